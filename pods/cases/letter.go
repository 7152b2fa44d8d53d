package cases

import "github.com/podwright/podwright/pods"

// A Letter is a message to a person, before a channel gives it its form. All
// of it is plain text, much of it from outside, and none of it is markup.
type Letter struct {
	Subject  string
	Lead     string // what has happened or is wanted; it may have several lines
	Sections []Section
	// Choices are the words that the person may decide with. The channel says
	// how: by a button, or by the first line of a reply.
	Choices []Word
	// Prompts are the questions to answer. The channel says how: in a form, or
	// by a reply with a line "Label: value" for each.
	Prompts []Prompt
	Link    string // the case's page, if the pod has a public address
}

// A Section is a titled list, such as the items or the flags.
type Section struct {
	Title string
	Lines []string
}

// A Prompt is one question. With no Field, it takes a note.
type Prompt struct {
	pods.Ref
	Label   string // "amount", or "amount (item 2)"
	Text    string
	Options []string
	Long    bool // the answer may run to several lines
}
