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
	tables, keys, tags, data []string
	revs                     []int64
	dues                     []pgtype.Timestamptz
	offers                   []bool

	cases                        []string
	ns                           []int64
	prevs, lines, salts, details [][]byte

	sealCases []string
	sealNs    []int64

	// These have one element for each change.
	rowEnds, entryEnds, sealEnds []int
	sealFroms                    []pgtype.Int8

	bytes int
}

// columnsOf lays out a valid change. Each case that is due gets a job, unless
// the errand goes straight on with it.
func columnsOf(ch store.Change, e *errand, now time.Time) (*columns, error) {
	c := &columns{sealFroms: make([]pgtype.Int8, 1)}
	for _, row := range ch.Rows {
		tags, err := json.Marshal(append([]string{}, row.Tags...))
		if err != nil {
			return nil, err
		}
		c.tables, c.keys, c.revs = append(c.tables, relation(row.Table)), append(c.keys, row.Key), append(c.revs, row.Rev)
		c.dues, c.tags, c.data = append(c.dues, timestamp(row.Due)), append(c.tags, string(tags)), append(c.data, string(row.Data))
		c.offers = append(c.offers, row.Table == store.Cases.Name && !row.Due.IsZero() && !e.goesOn(row, now))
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
		c.sealFroms[0] = pgtype.Int8{Int64: ch.Seal.From, Valid: true}
		for _, ref := range ch.Seal.Leaves {
			c.sealCases, c.sealNs = append(c.sealCases, ref.Case), append(c.sealNs, ref.N)
		}
	}
	return c, nil
}

// add appends one change.
func (c *columns) add(o *columns) {
	c.tables, c.keys, c.revs = append(c.tables, o.tables...), append(c.keys, o.keys...), append(c.revs, o.revs...)
	c.dues, c.tags, c.data = append(c.dues, o.dues...), append(c.tags, o.tags...), append(c.data, o.data...)
	c.offers = append(c.offers, o.offers...)
	c.cases, c.ns, c.prevs = append(c.cases, o.cases...), append(c.ns, o.ns...), append(c.prevs, o.prevs...)
	c.lines, c.salts, c.details = append(c.lines, o.lines...), append(c.salts, o.salts...), append(c.details, o.details...)
	c.sealCases, c.sealNs = append(c.sealCases, o.sealCases...), append(c.sealNs, o.sealNs...)
	c.rowEnds, c.entryEnds = append(c.rowEnds, len(c.keys)), append(c.entryEnds, len(c.cases))
	c.sealEnds, c.sealFroms = append(c.sealEnds, len(c.sealCases)), append(c.sealFroms, o.sealFroms...)
}

// commitStatement cuts each change's part out of the group's arrays.
const commitStatement = `
SELECT @schema.commit_change(
	($1::text[])[r0:r1], ($2::text[])[r0:r1], ($3::bigint[])[r0:r1], ($4::timestamptz[])[r0:r1],
	($5::text[])[r0:r1], ($6::text[])[r0:r1], ($7::boolean[])[r0:r1],
	($8::text[])[e0:e1], ($9::bigint[])[e0:e1], ($10::bytea[])[e0:e1],
	($11::bytea[])[e0:e1], ($12::bytea[])[e0:e1], ($13::bytea[])[e0:e1],
	seal_from, ($14::text[])[s0:s1], ($15::bigint[])[s0:s1])
FROM unnest($16::int[], $17::int[], $18::int[], $19::bigint[]) WITH ORDINALITY AS c (r1, e1, s1, seal_from, i),
	LATERAL (VALUES (coalesce(($16::int[])[i - 1], 0) + 1, coalesce(($17::int[])[i - 1], 0) + 1, coalesce(($18::int[])[i - 1], 0) + 1)) AS starts (r0, e0, s0)
ORDER BY i`

func (c *columns) arguments() []any {
	return []any{
		c.tables, c.keys, c.revs, c.dues, c.tags, c.data, c.offers,
		c.cases, c.ns, c.prevs, c.lines, c.salts, c.details, c.sealCases, c.sealNs,
		c.rowEnds, c.entryEnds, c.sealEnds, c.sealFroms,
	}
}

func timestamp(t time.Time) pgtype.Timestamptz {
	return pgtype.Timestamptz{Time: t.Truncate(time.Microsecond), Valid: !t.IsZero()}
}
