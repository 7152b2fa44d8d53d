package main

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

func (m *migration) showPlan(ctx context.Context) error {
	rows := map[store.TableName]int{}
	var open int
	for _, table := range store.TableNames() {
		for row, err := range m.dev.Rows(ctx, store.RowQuery{Table: table}) {
			if err != nil {
				return err
			}
			rows[table]++
			if table == store.Cases.Name && slices.ContainsFunc(row.Tags, isOpen) {
				open++
			}
		}
	}
	tree, err := store.Trees.Get(ctx, m.dev, store.TreeKey)
	if err != nil {
		return err
	}
	unsealed, err := length(m.dev.Entries(ctx, store.EntryQuery{Unsealed: true}))
	if err != nil {
		return err
	}
	m.print("From  the dev store in %s\nTo    %s\n\nTo copy:", m.path("data"), m.home)
	m.print("  %s, %s and the cursors", count(rows[store.Claims.Name], "claim"), count(rows[store.Traits.Name], "trait"))
	if m.copy.Fresh {
		m.print("  the running version, which starts a new ledger\nTo leave behind:")
	}
	m.print("  %s (%d open), with their files", count(rows[store.Cases.Name], "case"), open)
	m.print("  %s", count(int(tree.Value.Frontier.Size)+unsealed, "ledger entry"))
	m.print("  %s and %s", count(rows[store.Records.Name], "record"), count(rows[store.Versions.Name], "version"))
	if m.copy.Fresh && open > 0 {
		m.print("\nOpen cases will never finish. To send one in again, give it a --key of its own.")
	}
	m.print("\nThe dev store is frozen during the copy, and retired after it.")
	return nil
}

func isOpen(status string) bool {
	return slices.Contains([]cases.Status{cases.Working, cases.Waiting, cases.Held}, cases.Status(status))
}

func length[T any](items iter.Seq2[T, error]) (n int, _ error) {
	for _, err := range items {
		if err != nil {
			return 0, err
		}
		n++
	}
	return n, nil
}

// copyProgress prints a line as each part ends, and one every few seconds before.
func (a *app) copyProgress() func(part string, done, of int64) {
	last := time.Now()
	return func(part string, done, of int64) {
		if done == of || time.Since(last) > 3*time.Second {
			last = time.Now()
			a.say("  %-15s %d of %d", part, done, of)
		}
	}
}
