package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// finish takes two turns, so that the decision to issue has committed before
// any document exists.
func (t Turn) finish(ctx context.Context) error {
	if t.Case.Issue == nil {
		return t.decideToIssue(ctx)
	}
	return t.publish(ctx)
}

func (t Turn) decideToIssue(ctx context.Context) error {
	c := t.Case
	b, k, err := t.inspect(ctx)
	if err != nil || t.stop(b, k) {
		return err
	}
	if len(b.asks) > 0 {
		checker, _ := t.Pod.First(pods.Checker)
		t.Reopen(checker.Name, "a rule needs a value that the case lacks")
		return nil
	}
	t.Address()
	if !t.Standing().Met() {
		gate, _ := t.Pod.First(pods.Approval)
		if c.Gate != "" {
			gate.Name = c.Gate
		}
		t.Reopen(gate.Name, "its approvals do not cover it as it stands now")
		return nil
	}
	if !c.Rehearsal && c.Reverses == nil {
		for _, key := range append(t.sourceKeys(), t.quotaKeys()...) {
			if key != "" {
				t.Claim(key, cases.Claim{Holders: append(slices.Clone(k.Claims[key].Holders), cases.Holder{Case: c.ID, At: t.Now})})
			}
		}
		t.remember()
	}
	return t.Issue()
}

func (t Turn) publish(ctx context.Context) error {
	document, err := t.document(ctx, render.Insider, "")
	if err != nil {
		return err
	}
	var outside *cases.File
	if slices.ContainsFunc(t.Case.Recipients, func(r cases.Recipient) bool { return r.Outsider }) {
		file, err := t.document(ctx, render.Outsider, "-copy")
		if err != nil {
			return err
		}
		outside = &file
	}
	t.Publish(document, outside)
	return nil
}

func (t Turn) document(ctx context.Context, audience render.Audience, suffix string) (cases.File, error) {
	if t.Print == nil {
		t.Print = render.PDF
	}
	pdf, err := t.Print(t.Pod, t.Case, audience)
	if err != nil {
		return cases.File{}, fmt.Errorf("render the document: %w", err)
	}
	hash, err := t.Files.Put(ctx, store.Documents, pdf)
	if err != nil {
		return cases.File{}, fmt.Errorf("store the document: %w", err)
	}
	words := strings.FieldsFunc(strings.ToLower(render.Title(t.Pod, t.Case)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := strings.Join(append(words[:min(len(words), 6)], t.Case.ID), "-") + suffix + ".pdf"
	return cases.File{Name: name, SHA256: hash, Size: int64(len(pdf)), Media: "application/pdf"}, nil
}
