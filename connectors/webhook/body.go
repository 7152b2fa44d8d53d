package webhook

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

// issued is the body that docs/webhooks.md describes. It holds only what was
// fixed when the case was issued, so every attempt sends the same bytes.
type issued struct {
	Type             string              `json:"type"`
	Timestamp        time.Time           `json:"timestamp"`
	Client           string              `json:"client,omitempty"`
	Job              string              `json:"job,omitempty"`
	Case             string              `json:"case"`
	Reverses         string              `json:"reverses,omitempty"`
	Subject          string              `json:"subject,omitempty"`
	Requester        string              `json:"requester,omitempty"`
	RequesterName    string              `json:"requester_name,omitempty"`
	RequesterAddress string              `json:"requester_address,omitempty"`
	Fields           map[string]string   `json:"fields"`
	Items            []map[string]string `json:"items"`
	Total            string              `json:"total,omitempty"`
	Currency         string              `json:"currency,omitempty"`
	Flags            []string            `json:"flags,omitempty"`
	Approvals        []approval          `json:"approvals"`
	Digest           string              `json:"digest"`
	Ledger           reference           `json:"ledger"`
	Document         document            `json:"document"`
}

type approval struct {
	By      string    `json:"by"`
	Name    string    `json:"name,omitempty"`
	Level   int       `json:"level"`
	At      time.Time `json:"at"`
	Channel string    `json:"channel,omitempty"`
	Note    string    `json:"note,omitempty"`
}

type reference struct {
	ID    string `json:"id"`
	Entry int64  `json:"entry"`
	Hash  string `json:"hash"`
}

type document struct {
	Name   string `json:"name"`
	Media  string `json:"media,omitempty"`
	SHA256 string `json:"sha256"`
	Base64 []byte `json:"base64"`
}

func encode(m connectors.Message) ([]byte, error) {
	c := m.Case
	if c == nil || c.Issue == nil || m.Pod == nil || len(m.Files) == 0 {
		return nil, fmt.Errorf("%w: a webhook carries issued documents, and no messages for people", connectors.ErrRefused)
	}
	file, content := m.Files[0], c.Content()
	sum := sha256.Sum256(file.Data)
	kind, reverses, total := "case.issued", "", c.Issue.Total
	if c.Reverses != nil {
		// Negated, so that a receiver which ignores the type does not pay twice.
		kind, reverses, total = "case.reversed", c.Reverses.Case, strings.TrimSuffix("-"+total, "-")
		for i, record := range c.Records(m.Pod) {
			for name := range content.Items[i] {
				content.Items[i][name] = record.Values[name]
			}
			for name := range content.Fields {
				content.Fields[name] = record.Values[name]
			}
		}
	}
	return json.Marshal(issued{
		Type: kind, Reverses: reverses, Timestamp: c.Issue.At.UTC(), Client: m.Pod.Client, Job: m.Pod.Job.Name, Case: c.ID, Subject: c.Subject,
		Requester: c.Requester.String(), RequesterName: c.Issue.RequesterName, RequesterAddress: c.Requester.Address,
		Fields: content.Fields, Items: append([]map[string]string{}, content.Items...),
		Total: total, Currency: c.Currency, Flags: content.Flags,
		Approvals: approvals(c.Issue), Digest: c.Issue.Digest,
		Ledger:   reference{ID: c.Issue.Ledger, Entry: c.Issue.Entry.N, Hash: c.Issue.Entry.Hash},
		Document: document{Name: file.Name, Media: file.Media, SHA256: hex.EncodeToString(sum[:]), Base64: file.Data},
	})
}

func approvals(issue *cases.Issue) []approval {
	list := make([]approval, len(issue.Signatures))
	for i, s := range issue.Signatures {
		list[i] = approval{By: s.By, Name: s.Name, Level: s.Level, At: s.At.UTC(), Channel: s.Via.Channel, Note: s.Note}
	}
	return list
}
