package devjson

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/podwright/podwright/store"
)

// A table that is not indexed must not pass for an empty one.
func TestAStoreOpenToVerifyRefusesWhatItDoesNotHold(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	must(t, open(t, dir).Commit(ctx, store.Change{Rows: []store.Row{
		{Table: store.Cases.Name, Key: "a", Due: time.Now(), Tags: []string{"waiting"}, Data: []byte("1")},
		{Table: store.Claims.Name, Key: "b", Data: []byte("2")},
	}}))
	s, err := OpenToVerify(dir)
	must(t, err)
	defer s.Close()
	if rows, err := s.Get(ctx, store.Cases.Name, "a"); err != nil || string(rows[0].Data) != "1" || len(rows[0].Tags) != 1 {
		t.Errorf("the case is %v, with error %v", rows, err)
	}
	first := func(q store.RowQuery) error {
		for _, err := range s.Rows(ctx, q) {
			return err
		}
		return nil
	}
	_, claim := s.Get(ctx, store.Claims.Name, "b")
	for what, err := range map[string]error{
		"a claim":    claim,
		"the claims": first(store.RowQuery{Table: store.Claims.Name}),
		"by tag":     first(store.RowQuery{Table: store.Cases.Name, Tag: "waiting"}),
		"by due":     first(store.RowQuery{Table: store.Cases.Name, DueBy: time.Now()}),
		"wake":       s.Wake(ctx, 1, func(context.Context, string) {}),
		"commit":     s.Commit(ctx, store.Change{Rows: []store.Row{{Table: store.Claims.Name, Key: "b", Data: []byte("3")}}}),
		"erase":      s.Erase(ctx, store.Erasure{Drop: []store.Row{{Table: store.Traits.Name, Key: "c", Rev: 1}}}),
	} {
		if !errors.Is(err, errNarrow) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}
