package slacktest

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

type text struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// An element is a button, an input or an option.
type element struct {
	Type    string    `json:"type,omitempty"`
	Action  string    `json:"action_id,omitempty"`
	Text    *text     `json:"text,omitempty"`
	Value   string    `json:"value,omitempty"`
	Options []element `json:"options,omitempty"`
}

type block struct {
	Type     string    `json:"type"`
	ID       string    `json:"block_id,omitempty"`
	Text     *text     `json:"text,omitempty"`
	Label    *text     `json:"label,omitempty"`
	Hint     *text     `json:"hint,omitempty"`
	Element  *element  `json:"element,omitempty"`
	Elements []element `json:"elements,omitempty"`
}

// check is stricter than Slack in one way: it allows no markup.
func (t *text) check(limit int) string {
	if t == nil || t.Type != "plain_text" {
		return "text is missing or not plain_text"
	}
	if n := utf8.RuneCountInString(t.Text); n < 1 || n > limit {
		return fmt.Sprintf("a text has %d characters, and must have 1 to %d", n, limit)
	}
	return ""
}

// checkBlocks says what Slack would refuse, or gives "".
func checkBlocks(blocks []block, limit int) (problem string) {
	if len(blocks) > limit {
		return fmt.Sprintf("%d blocks, of at most %d", len(blocks), limit)
	}
	ids := map[string]bool{}
	for _, b := range blocks {
		if b.ID != "" && ids[b.ID] || len(b.ID) > 255 {
			return "a block_id is repeated or too long"
		}
		ids[b.ID] = true
		problem = cmp.Or(problem, b.check())
	}
	return problem
}

func (b block) check() string {
	switch {
	case b.Type == "header":
		return b.Text.check(150)
	case b.Type == "section":
		return b.Text.check(3000)
	case b.Type == "actions" && len(b.Elements) > 0:
		return checkElements(b.Elements, 25, 2000)
	case b.Type == "input" && b.Element != nil:
		return cmp.Or(b.Label.check(2000), cmp.Or(b.Hint, b.Label).check(2000), checkElements(b.Element.Options, 100, 150))
	}
	return "an unknown or empty block: " + b.Type
}

func checkElements(elements []element, count, value int) (problem string) {
	actions := map[string]bool{}
	for _, e := range elements {
		if len(elements) > count || utf8.RuneCountInString(e.Value) > value || e.Action != "" && actions[e.Action] {
			return "too many elements, too long a value or a repeated action_id"
		}
		actions[e.Action] = true
		problem = cmp.Or(problem, e.Text.check(75))
	}
	return problem
}

func textOf(blocks []block) string {
	var lines []string
	for _, b := range blocks {
		if t := cmp.Or(b.Text, b.Hint); t != nil {
			lines = append(lines, t.Text)
		}
	}
	return strings.Join(lines, "\n")
}
