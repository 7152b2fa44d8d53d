package desk

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/render"
)

// A response is what a member system sends, in its reply or by callback.
type response struct {
	Token   string                     `json:"token"`
	Outcome string                     `json:"outcome"`
	Text    string                     `json:"text"`
	Values  map[string]json.RawMessage `json:"values"`
}

func (w *Work) taskToken() string {
	return w.addressToken(w.Case.At) + "x" + cases.KeyedHash(w.ClaimKey, "task", w.Case.ID, w.Case.Wait.ID())[:24]
}

// Responded takes the body of a member system's reply to a task. One with no
// outcome leaves the case waiting for a callback, and a bad one holds it.
func (w *Work) Responded(task cases.Delivery, body []byte) {
	var r response
	if !w.Case.Awaited(task) || json.Unmarshal(body, &r) != nil || r.Outcome == "" {
		return
	}
	if err := w.respond(r); err != nil {
		w.Hold(fmt.Sprintf("the reply of %s could not be taken: %v", task.To, err))
	}
}

func (w *Work) respond(r response) error {
	taken := cases.Response{Outcome: r.Outcome, Text: render.Clip(strings.TrimSpace(r.Text), 2000)}
	yields := w.Member().Yields
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		i := slices.IndexFunc(yields, func(f pods.Field) bool { return f.Name == name })
		if i < 0 {
			return cases.Refusal(fmt.Sprintf("%.40q is not one of this member's yields", name))
		}
		text := string(r.Values[name])
		if text == "null" {
			continue
		}
		_ = json.Unmarshal(r.Values[name], &text) // a number keeps its digits
		value, err := read.Canonical(&w.Pod.Charter, yields[i], text)
		if err != nil {
			return cases.Refusal(err.Error())
		}
		taken.Set = append(taken.Set, cases.Setting{Ref: pods.Ref{Field: name}, Text: value})
	}
	for _, f := range yields {
		given := slices.ContainsFunc(taken.Set, func(s cases.Setting) bool { return s.Field == f.Name })
		if r.Outcome == "answer" && !f.Optional && !given {
			return cases.Refusal("the answer lacks a value for " + f.Name)
		}
	}
	return w.Respond(taken)
}

// callback takes a member system's later word. A repeat of it is refused, and changes nothing.
func (in Inbox) callback(ctx context.Context, req connectors.Request) ([]string, error) {
	var r response
	if len(req.Files) != 1 || json.Unmarshal(req.Files[0].Data, &r) != nil || caseOfToken(r.Token) == "" {
		return nil, cases.Refusal("send a JSON object with the task's token, an outcome and a text")
	}
	const stale = cases.Refusal("no case waits for an answer under that token")
	id := caseOfToken(r.Token)
	_, err := in.desk.act(ctx, id, func(w *Work) error {
		if w.Case.At != in.system || w.Case.Status != cases.Waiting || subtle.ConstantTimeCompare([]byte(r.Token), []byte(w.taskToken())) != 1 {
			return stale
		}
		return w.respond(r)
	})
	if errors.Is(err, ErrNoCase) {
		err = stale
	}
	return []string{id}, err
}
