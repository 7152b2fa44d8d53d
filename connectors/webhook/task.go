package webhook

import (
	"encoding/json"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

// A task asks a member system for its word on a case.
type task struct {
	Type      string              `json:"type"`
	Case      string              `json:"case"`
	Job       string              `json:"job"`
	Task      string              `json:"task"`
	Requester string              `json:"requester,omitempty"`
	Fields    map[string]string   `json:"fields"`
	Items     []map[string]string `json:"items"`
	Total     string              `json:"total,omitempty"`
	Currency  string              `json:"currency,omitempty"`
	Notes     []cases.Note        `json:"notes,omitempty"`
	Token     string              `json:"token"`
	Callback  string              `json:"callback"`
}

func encodeTask(m connectors.Message) ([]byte, error) {
	c, content := m.Case, m.Case.Content()
	member, _ := m.Pod.Member(c.At)
	d := task{Type: "case.task"}
	d.Case, d.Job, d.Task, d.Requester = c.ID, m.Pod.Job.Name, member.Job, c.Requester.String()
	d.Fields, d.Items, d.Total, d.Currency = content.Fields, content.Items, c.Total(m.Pod), c.Currency
	d.Notes, d.Token, d.Callback = c.Notes, m.Token, m.Letter.Link
	return json.Marshal(d)
}
