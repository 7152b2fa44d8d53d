// Package intake turns a client's answers into a pod, and a pod into the
// client's words. It is pure: the caller reads and writes the files.
package intake

import (
	"errors"

	"github.com/podwright/podwright/pods"
)

// FileName is the name of the answers in a pod's folder.
const FileName = "intake.yaml"

// Answers is intake.yaml.
type Answers struct {
	pods.Charter `yaml:",inline"`
	Specialists  []Specialist `yaml:"specialists,omitempty"`
}

// A Specialist is a further agent between the reader and the checker.
type Specialist struct {
	Name   string       `yaml:"name"`
	Job    string       `yaml:"job"`
	Uses   []string     `yaml:"uses,omitempty"`
	Yields []pods.Field `yaml:"yields,omitempty"`
}

// Parse reads answers and reports every fault at once. It calls read for a
// staff list. The answers are nil only if nothing could be decoded.
func Parse(name string, data []byte, read func(name string) ([]byte, error)) (*Answers, pods.Findings) {
	a := new(Answers)
	pos, found := pods.Decode(name, data, a)
	if pos.Unread("") {
		return nil, found
	}
	found = append(found, pos.LoadPeople(&a.Charter, read)...)
	return a, a.prove(pos, found)
}

// Check reports what Parse would find in the answers once they were saved.
// Its lines are those of Marshal's text.
func (a *Answers) Check() pods.Findings {
	saved := new(Answers)
	pos, found := pods.Decode(FileName, a.file(), saved)
	if pos.Unread("") {
		return found
	}
	if a.People.File != "" {
		saved.People = a.People
	}
	return saved.prove(pos, found)
}

// Marshal writes intake.yaml, of unfinished answers too. A staff list stays a
// file name.
func (a *Answers) Marshal() ([]byte, error) {
	data := a.file()
	if len(data) > pods.MaxFileSize {
		return nil, errors.New("the answers are larger than the limit of 1 MB: move the people to a staff list")
	}
	return data, nil
}

func (a *Answers) file() []byte {
	var s sheet
	s.line(0, schemaLine("intake"))
	s.comment(0, "The client's answers, from which podwright intake casts pod.yaml.")
	s.charter(&a.Charter)
	if len(a.Specialists) > 0 {
		s.gap()
		s.heading(0, "specialists", "Further agents, which work on a case after it is read and before it is checked.")
	}
	for _, sp := range a.Specialists {
		s.line(2, "- name: "+scalar(sp.Name))
		s.key(4, "job", optional(sp.Job), "")
		s.key(4, "uses", list(sp.Uses), "")
		s.fields(4, "yields", sp.Yields, "")
	}
	return []byte(s.String())
}
