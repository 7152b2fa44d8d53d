package supabase

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/podwright/podwright/store"
)

// maxGets is the most calls of Get in a group.
const maxGets = 256

const selectRows = `SELECT key, rev, due, tags, data FROM @schema.`

// A lookup is one call of Get. found is shared with the rest of its group.
type lookup struct {
	table store.TableName
	keys  []string
	found map[string]store.Row
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, table store.TableName, keys ...string) ([]store.Row, error) {
	if err := table.Validate(); err != nil {
		return nil, err
	}
	l := &lookup{table: table, keys: slices.DeleteFunc(slices.Clone(keys), impossible)}
	if err := join(ctx, s.life, s.gets, l, 0); err != nil {
		return nil, err
	}
	rows := make([]store.Row, len(keys))
	for i, key := range keys {
		row := l.found[key]
		row.Table, row.Key, row.Tags, row.Data = table, key, slices.Clone(row.Tags), bytes.Clone(row.Data)
		rows[i] = row
	}
	return rows, nil
}

// getGroup reads each table once, all in one round trip.
func (s *Store) getGroup(lookups []*lookup) ([]error, error) {
	keys := map[store.TableName][]string{}
	for _, l := range lookups {
		keys[l.table] = append(keys[l.table], l.keys...)
	}
	found := map[store.TableName]map[string]store.Row{}
	err := s.retry(context.Background(), func(ctx context.Context) error {
		var batch pgx.Batch
		for table, keys := range keys {
			found[table] = map[string]store.Row{}
			batch.Queue(s.in(selectRows+relation(table)+` WHERE key = ANY($1)`), keys).Query(func(rows pgx.Rows) error {
				all, err := pgx.CollectRows(rows, scanRow(table))
				for _, row := range all {
					found[table][row.Key] = row
				}
				return err
			})
		}
		return s.pool.SendBatch(ctx, &batch).Close()
	})
	for _, l := range lookups {
		l.found = found[l.table]
	}
	return make([]error, len(lookups)), err
}

func scanRow(table store.TableName) pgx.RowToFunc[store.Row] {
	return func(r pgx.CollectableRow) (store.Row, error) {
		row := store.Row{Table: table}
		var due pgtype.Timestamptz
		err := r.Scan(&row.Key, &row.Rev, &due, &row.Tags, &row.Data)
		row.Due = due.Time.UTC()
		return row, err
	}
}

// impossible reports whether Postgres would refuse the text, which no row can then hold.
func impossible(text string) bool { return !utf8.ValidString(text) || strings.ContainsRune(text, 0) }
