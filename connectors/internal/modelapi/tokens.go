package modelapi

import (
	"fmt"
	"strings"

	"github.com/podwright/podwright/connectors"
)

const imageTokens = 1500

// tokens estimates low: four characters each, and a run of spaces or of one
// mark, such as a rule on a receipt, as a single character.
func tokens(text string) int {
	n, last := 0, rune(0)
	for _, r := range text {
		if r != last || !strings.ContainsRune(" \t\n-_=*.#~", r) {
			n++
		}
		last = r
	}
	return (n + 3) / 4
}

func saidTokens(r connectors.Reply) int {
	n := tokens(r.Text)
	for _, c := range r.Calls {
		n += tokens(c.Name) + tokens(string(c.Args))
	}
	return n
}

func textTokens(p connectors.Prompt) int {
	n := tokens(p.System)
	for _, t := range p.Tools {
		n += tokens(t.Name) + tokens(t.Description) + tokens(string(t.Schema))
	}
	for _, x := range p.Exchanges {
		n += tokens(x.Text)
		for _, r := range x.Results {
			n += tokens(r.Text)
		}
		if x.Reply != nil {
			n += saidTokens(*x.Reply)
		}
	}
	return n
}

func images(p connectors.Prompt) (n int) {
	for _, x := range p.Exchanges {
		n += len(x.Images)
	}
	return n
}

// readWhole notices a server that dropped part of a prompt and did not say so:
// it counted far fewer tokens than were sent, and just as many as a usual window holds.
func (e *Endpoint) readWhole(p connectors.Prompt, counted int) error {
	sent := textTokens(p)
	if counted >= sent*3/4 {
		return nil
	}
	for window := 2048; window <= 1<<18; window *= 2 {
		if counted >= window-window/16 && counted <= window+window/64 {
			return fmt.Errorf("%w: %s cut the prompt: it read %d tokens of about %d. Raise the server's context window (for Ollama, OLLAMA_CONTEXT_LENGTH)",
				connectors.ErrRefused, e.URL.Host, counted, sent)
		}
	}
	return nil
}
