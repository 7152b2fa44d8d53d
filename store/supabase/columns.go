package supabase

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/podwright/podwright/store"
)

// columns holds changes as the arrays that commit_change takes. It shares no
// memory with the caller, who may give up while it is on its way.
type columns struct {
	tables, keys, tags, data, jobs []string
	revs, ends                     []int64
	dues                           []pgtype.Timestamptz

	cases                        []string
	ns                           []int64
	prevs, lines, salts, details [][]byte

	sealCases []string
	sealNs    []int64
	sealFrom  pgtype.Int8

	unders []int64
	bytes  int
}

// columnsOf lays out a valid change, with what each row does to its jobs.
func columnsOf(ch store.Change, jobs jobPlan) (*columns, error) {
	c := &columns{unders: []int64{ch.Under}}
	for i, row := range ch.Rows {
		tags, err := json.Marshal(append([]string{}, row.Tags...))
		if err != nil {
			return nil, err
		}
		c.tables, c.keys, c.revs = append(c.tables, relation(row.Table)), append(c.keys, row.Key), append(c.revs, row.Rev)
		c.dues, c.tags, c.data = append(c.dues, timestamp(row.Due)), append(c.tags, string(tags)), append(c.data, string(row.Data))
		c.jobs, c.ends = append(c.jobs, string(jobs[i].next)), append(c.ends, jobs[i].ends)
		c.bytes += len(row.Data)
	}
	begun := map[string]bool{}
	for _, r := range ch.Entries {
		var prev []byte
		if !begun[r.Case] {
			entry, err := r.Entry()
			if err != nil {
				return nil, err
			}
			prev, begun[r.Case] = append([]byte{}, entry.Prev...), true
		}
		c.cases, c.ns, c.prevs = append(c.cases, r.Case), append(c.ns, r.N), append(c.prevs, prev)
		c.lines, c.salts, c.details = append(c.lines, bytes.Clone(r.Line)), append(c.salts, bytes.Clone(r.Salt)), append(c.details, bytes.Clone(r.Details))
		c.bytes += len(r.Line) + len(r.Details)
	}
	if ch.Seal != nil {
		c.sealFrom = pgtype.Int8{Int64: ch.Seal.From, Valid: true}
		for _, ref := range ch.Seal.Leaves {
			c.sealCases, c.sealNs = append(c.sealCases, ref.Case), append(c.sealNs, ref.N)
		}
	}
	return c, nil
}

// merge makes one change of several, none of which has a seal.
func merge(changes []*columns) *columns {
	c := &columns{}
	for _, o := range changes {
		c.tables, c.keys, c.revs = append(c.tables, o.tables...), append(c.keys, o.keys...), append(c.revs, o.revs...)
		c.dues, c.tags, c.data = append(c.dues, o.dues...), append(c.tags, o.tags...), append(c.data, o.data...)
		c.jobs, c.ends, c.unders = append(c.jobs, o.jobs...), append(c.ends, o.ends...), append(c.unders, o.unders...)
		c.cases, c.ns, c.prevs = append(c.cases, o.cases...), append(c.ns, o.ns...), append(c.prevs, o.prevs...)
		c.lines, c.salts, c.details = append(c.lines, o.lines...), append(c.salts, o.salts...), append(c.details, o.details...)
	}
	return c
}

const commitStatement = `SELECT @schema.commit_change($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)`

func (c *columns) arguments() []any {
	return []any{
		c.unders, c.tables, c.keys, c.revs, c.dues, c.tags, c.data, c.jobs, c.ends,
		c.cases, c.ns, c.prevs, c.lines, c.salts, c.details, c.sealFrom, c.sealCases, c.sealNs,
	}
}

func timestamp(t time.Time) pgtype.Timestamptz {
	return pgtype.Timestamptz{Time: t.Truncate(time.Microsecond), Valid: !t.IsZero()}
}
