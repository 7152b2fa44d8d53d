package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	maxLabel   = 2000
	maxOption  = 75
	maxOptions = 100
	maxPrompts = 90 // of the 100 blocks in a modal

	errNoQuestions = cases.Refusal("there is nothing left to answer")
	errNoAnswers   = cases.Refusal("answer at least one question")
)

// An origin is the card that a click came from. A form carries its own, so
// that it can be submitted to a daemon that did not open it.
type origin struct{ Token, Channel, Thread string }

// inputs are what was typed or chosen, by block and action.
type inputs struct {
	Values map[string]map[string]struct {
		Value  string
		Chosen struct{ Value string } `json:"selected_option"`
	}
}

func (in inputs) text(block string) string {
	v := in.Values[block][inputAction]
	return strings.TrimSpace(cmp.Or(v.Value, v.Chosen.Value))
}

// A formBlock is a block of a submitted form.
type formBlock struct {
	Type  slack.MessageBlockType
	ID    string `json:"block_id"`
	Label struct{ Text string }
}

func (l *listener) openForm(ctx context.Context, i interaction, from origin) error {
	address, err := l.address(ctx, i.User.ID)
	if err != nil {
		return err
	}
	letter, err := l.in.Form(ctx, connectors.Action{Token: from.Token, From: address})
	if err != nil {
		return err
	}
	if len(letter.Prompts) == 0 {
		return errNoQuestions
	}
	carried, err := json.Marshal(from)
	if err != nil {
		return err
	}
	_, err = l.app.api.OpenViewContext(ctx, i.TriggerID, slack.ModalViewRequest{
		Type: slack.VTModal, Title: plain("Questions", 24), Submit: plain("Send", 24), Close: plain("Cancel", 24),
		PrivateMetadata: string(carried), Blocks: slack.Blocks{BlockSet: formBlocks(letter)},
	})
	return l.app.explain("open a Slack form", err)
}

func formBlocks(l cases.Letter) []slack.Block {
	blocks := sections(clip(strings.TrimSpace(l.Subject+"\n"+l.Lead), maxSection))
	for n, p := range l.Prompts[:min(len(l.Prompts), maxPrompts)] {
		label := plain(cmp.Or(p.Label, p.Field, "Note"), maxLabel)
		element, hint := inputFor(p)
		input := slack.NewInputBlock(fmt.Sprintf("%d:%d:%s", n, p.Item, p.Field), label, nil, element)
		if input.Optional = len(l.Prompts) > 1; hint != "" {
			input.Hint = plain(hint, maxLabel)
		}
		blocks = append(blocks, input)
	}
	if more := len(l.Prompts) - maxPrompts; more > 0 {
		blocks = append(blocks, sections(fmt.Sprintf("Questions that do not fit here: %d. Send these, then press Answer again.", more))...)
	}
	return blocks
}

// inputFor gives a menu if Slack can show all of p's options, and else a box.
func inputFor(p cases.Prompt) (element slack.BlockElement, hint string) {
	unfit := func(option string) bool { return option == "" || len(option) > maxOption }
	if len(p.Options) > 0 && len(p.Options) <= maxOptions && !slices.ContainsFunc(p.Options, unfit) {
		menu := slack.NewOptionsSelectBlockElement(slack.OptTypeStatic, nil, inputAction)
		for _, option := range p.Options {
			menu.Options = append(menu.Options, slack.NewOptionBlockObject(option, plain(option, maxOption), nil))
		}
		return menu, p.Text
	}
	box := slack.NewPlainTextInputBlockElement(nil, inputAction)
	box.Multiline = p.Long
	if len(p.Options) > 0 {
		return box, p.Text + " One of: " + strings.Join(p.Options, ", ")
	}
	return box, p.Text
}

// submit closes the form only once its answers are stored, so that nothing
// typed is lost.
func (l *listener) submit(ctx context.Context, i interaction, ack acknowledge) {
	var from origin
	fields := slices.DeleteFunc(i.View.Blocks, func(b formBlock) bool { return b.Type != slack.MBTInput })
	if json.Unmarshal([]byte(i.View.Origin), &from) != nil || len(fields) == 0 {
		ack(nil) // not a form of ours
		return
	}
	done := l.inTime(ack, objection(fields, "This is taking longer than usual. A message will tell you how it went."))
	answer := answers(fields, i.View.State)
	answer.Token = from.Token
	said, err := "", error(errNoAnswers)
	if len(answer.Set) > 0 || answer.Note != "" {
		said, err = l.act(ctx, i.User.ID, answer)
	}
	text := l.words(said, err)
	if err == nil {
		done(nil)
	} else if done(objection(fields, text)) {
		return
	}
	l.tell(ctx, from, i.User.ID, text)
}

func answers(fields []formBlock, state inputs) connectors.Action {
	var a connectors.Action
	for _, b := range fields {
		id, text := strings.SplitN(b.ID, ":", 3), state.text(b.ID)
		if len(id) < 3 || text == "" {
			continue
		}
		if item, err := strconv.Atoi(id[1]); err == nil && id[2] != "" {
			a.Set = append(a.Set, connectors.Entry{Ref: pods.Ref{Item: item, Field: id[2]}, Text: text})
		} else {
			a.Note = strings.TrimSpace(a.Note + "\n" + text)
		}
	}
	return a
}

// objection keeps a form open, with text under the field that it names, or the first.
func objection(fields []formBlock, text string) *slack.ViewSubmissionResponse {
	at, longest := fields[0].ID, 0
	for _, b := range fields {
		if label := b.Label.Text; len(label) > longest && strings.Contains(strings.ToLower(text), strings.ToLower(label)) {
			at, longest = b.ID, len(label)
		}
	}
	return slack.NewErrorsViewSubmissionResponse(map[string]string{at: clip(text, maxLabel)})
}
