package slack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/pods/cases"
)

const (
	maxHeader  = 150
	maxSection = 3000
	// maxCard is all of a card's text. Slack refuses a message long before
	// it has 50 full sections.
	maxCard = 11_000
	// maxParts leaves room in 50 blocks for split sections and the buttons.
	maxParts = 25

	noteBlock    = "note"
	inputAction  = "value"
	decidePrefix = "decide:"
	answerAction = "answer"
)

// A card is a letter laid out within Slack's limits.
type card struct {
	letter  cases.Letter
	token   string
	body    []slack.Block
	cut     bool     // some of the letter is not in body
	notices []string // what became of the files
}

func newCard(l cases.Letter, token string) *card {
	c := &card{letter: l, token: token}
	parts := partsOf(l)
	if len(l.Subject) > maxHeader {
		parts = slices.Insert(parts, 0, cases.Section{Lines: []string{l.Subject}})
	} else if strings.TrimSpace(l.Subject) != "" {
		c.body = append(c.body, slack.NewHeaderBlock(plain(l.Subject, maxHeader)))
	}
	if len(parts) > maxParts {
		parts = fold(parts)
	}
	for i, room := range shares(parts) {
		text := textOf(parts[i])
		if len(text) > room {
			text, c.cut = shorten(parts[i], room), true
		}
		c.body = append(c.body, sections(text)...)
	}
	return c
}

func partsOf(l cases.Letter) []cases.Section {
	parts := append([]cases.Section{{Lines: strings.Split(l.Lead, "\n")}}, l.Sections...)
	if len(l.Prompts) == 0 {
		return parts
	}
	questions := cases.Section{Title: "Questions"}
	for _, p := range l.Prompts {
		questions.Lines = append(questions.Lines, strings.Trim(p.Label+": "+p.Text, ": "))
	}
	return append(parts, questions)
}

func textOf(s cases.Section) string {
	return strings.TrimSpace(s.Title + "\n" + strings.Join(s.Lines, "\n"))
}

// wholeText is the letter with nothing left out.
func wholeText(l cases.Letter) string {
	text := l.Subject
	for _, part := range partsOf(l) {
		text += "\n\n" + textOf(part)
	}
	return text + "\n"
}

// vital reports whether nobody should decide without having seen s: the lead,
// the summary with its total, and the flags.
func vital(s cases.Section) bool {
	return slices.Contains([]string{"", "Summary", "Flags"}, s.Title)
}

// fold runs the middle sections together, where there are too many for a block
// each. A letter has its items there, between the flags and the notes.
func fold(parts []cases.Section) []cases.Section {
	const ends = 8
	var kept, rest cases.Section
	for _, p := range parts[ends : len(parts)-ends] {
		into := &rest
		if vital(p) {
			into = &kept
		}
		into.Lines = append(into.Lines, strings.Split(textOf(p), "\n")...)
	}
	if len(rest.Lines) > 0 {
		rest.Title, rest.Lines = rest.Lines[0], rest.Lines[1:]
	}
	return slices.Concat(parts[:ends], []cases.Section{kept, rest}, parts[len(parts)-ends:])
}

// shares divides the card among its parts. Short ones stay whole, and of the
// long ones a vital part gets several times the room of another.
func shares(parts []cases.Section) []int {
	size, weight, order := make([]int, len(parts)), make([]int, len(parts)), make([]int, len(parts))
	left, weights := maxCard, 0
	for i, p := range parts {
		size[i], weight[i], order[i] = len(textOf(p)), 1, i
		if vital(p) {
			weight[i] = 4
		}
		weights += weight[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size[a]*weight[b], size[b]*weight[a]) })
	for _, i := range order {
		size[i] = min(size[i], left*weight[i]/weights)
		left, weights = left-size[i], weights-weight[i]
	}
	return size
}

// shorten keeps a section's first lines and its last, where a sum stands, and
// counts the rest.
func shorten(s cases.Section, room int) string {
	if len(s.Lines) < 2 {
		return clip(textOf(s), room)
	}
	const gap = "… %d of %d lines left out …"
	title, last := clip(s.Title, room/4), clip(s.Lines[len(s.Lines)-1], room/4)
	longest := room / 4
	room -= len(title) + len(last) + len(gap) + 12
	var kept []string
	for _, line := range s.Lines[:len(s.Lines)-1] {
		line = clip(line, longest)
		if room -= len(line) + 1; room < 0 {
			kept = append(kept, fmt.Sprintf(gap, len(s.Lines)-1-len(kept), len(s.Lines)))
			break
		}
		kept = append(kept, line)
	}
	return textOf(cases.Section{Title: title, Lines: append(kept, last)})
}

// sections spreads text over as many blocks as it needs, between lines if it can.
func sections(text string) []slack.Block {
	var blocks []slack.Block
	for text != "" {
		end := len(text)
		if end > maxSection {
			if end = strings.LastIndexByte(text[:maxSection], '\n'); end < maxSection/2 {
				end = boundary(text, maxSection)
			}
		}
		blocks = append(blocks, slack.NewSectionBlock(plain(text[:end], maxSection), nil, nil))
		text = strings.TrimSpace(text[end:])
	}
	return blocks
}

func (c *card) blocks() []slack.Block {
	blocks := slices.Concat(c.body, sections(clip(strings.Join(c.notices, "\n"), 900)))
	if c.token != "" && len(c.letter.Choices) > 0 {
		note := slack.NewInputBlock(noteBlock, plain("Note", maxLabel), nil, slack.NewPlainTextInputBlockElement(nil, inputAction))
		note.Optional = true
		blocks = append(blocks, note)
	}
	if buttons := c.buttons(); len(buttons) > 0 {
		blocks = append(blocks, slack.NewActionBlock("buttons", buttons...))
	}
	return blocks
}

// buttons carry all that a click needs, so that they outlive the daemon.
func (c *card) buttons() []slack.BlockElement {
	var buttons []slack.BlockElement
	add := func(action, value, label string) *slack.ButtonBlockElement {
		b := slack.NewButtonBlockElement(action, value, plain(label, maxOption))
		buttons = append(buttons, b)
		return b
	}
	if c.token != "" {
		styles := map[cases.Word]slack.Style{cases.Approve: slack.StylePrimary, cases.Reject: slack.StyleDanger}
		for _, word := range c.letter.Choices {
			add(decidePrefix+string(word), c.token, capital(string(word))).Style = styles[word]
		}
		if len(c.letter.Prompts) > 0 {
			add(answerAction, c.token, "Answer")
		}
	}
	if c.letter.Link != "" {
		add("link", "", "Open the case").URL = c.letter.Link
	}
	return buttons
}

func capital(word string) string {
	if word == "" || word[0] < 'a' || word[0] > 'z' {
		return word
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// inert gives a message its blocks, and a notification that can neither ping nor link.
func inert(text string, blocks []slack.Block) []slack.MsgOption {
	return []slack.MsgOption{
		slack.MsgOptionText(clip(text, 600), true), slack.MsgOptionBlocks(blocks...),
		slack.MsgOptionDisableMarkdown(), slack.MsgOptionParse(false),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl(),
	}
}
