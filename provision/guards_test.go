package provision_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql/pgtest"
)

// chain makes a case's entries. Their actor is what jsonb cannot hold.
func chain(t testing.TB, id string, kinds ...string) (records []ledger.Record) {
	c := ledger.Chain{Case: id}
	for _, kind := range kinds {
		r, err := c.Append(ledger.Event{At: time.Now(), Kind: kind, Actor: "\x00\\u0000\\"})
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, r)
	}
	return records
}

const appendSQL = "INSERT INTO @.ledger (case_id, n, line) SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[])"

func columnsOf(records ...ledger.Record) []any {
	var (
		ids   []string
		ns    []int64
		lines [][]byte
	)
	for _, r := range records {
		ids, ns, lines = append(ids, r.Case), append(ns, r.N), append(lines, r.Line)
	}
	return []any{ids, ns, lines}
}

func (s *site) append(records ...ledger.Record) error {
	return s.exec(s.saved, appendSQL, columnsOf(records...)...)
}

func TestChain(t *testing.T) {
	s := provisioned(t)
	a, b, fork := chain(t, "a", "1", "2", "3", "4", "5"), chain(t, `b"\u0000é<`, "1", "2"), chain(t, "a", "1", "2", "3", "4")
	s.must(s.append(a[0], b[0], a[1], a[2], b[1]))
	for _, r := range []ledger.Record{
		a[2], a[4], fork[0], fork[3],
		{Case: "a", N: 4, Line: a[4].Line},
		{Case: "c", N: 1, Line: a[0].Line},
		{Case: "c", N: 1, Line: []byte("not JSON")},
		{Case: "c", N: 1, Line: []byte(`{"case":"c","n":1}`)},
	} {
		s.refused("PW001", s.saved, appendSQL, columnsOf(r)...)
		s.refused("PW001", s.admin, appendSQL, columnsOf(r)...)
	}
	s.must(s.append(a[3:]...))
	s.want("SELECT count(*) FROM @.ledger", "7")
}

func TestRowTriggerStandsAlone(t *testing.T) {
	s := provisioned(t)
	s.must(s.append(chain(t, "a", "1")...))
	s.must(s.exec(s.admin, "ALTER TABLE @.ledger DISABLE TRIGGER insert_only"))
	s.refused("PW002", s.admin, "SET session_replication_role = replica; DELETE FROM @.ledger")
}

func TestDocumentsAreWriteOnce(t *testing.T) {
	s := provisioned(t)
	provisiontest.Pod(t, s.db, s.pod.Job.Name+"_b")
	const service = "SET ROLE service_role; "
	put := func(bucket, version string) string {
		return service + fmt.Sprintf(`INSERT INTO storage.objects (bucket_id, name, version) VALUES ('%s', 'x', '%s')
			ON CONFLICT (bucket_id, name) DO UPDATE SET version = excluded.version`, bucket, version)
	}
	remove := func(bucket string) string {
		return service + "DELETE FROM storage.objects WHERE bucket_id = '" + bucket + "'"
	}
	const incoming, documents, others = "pod-{pod}-incoming", "pod-{pod}-documents", "pod-{pod}_b-documents"
	for _, query := range []string{put(incoming, "1"), put(incoming, "2"), remove(incoming), put(documents, "1"), put(others, "1"), service + "UPDATE storage.objects SET metadata = '{}'"} {
		s.must(s.exec(s.admin, query))
	}
	for _, query := range []string{put(documents, "2"), remove(documents), service + "TRUNCATE storage.objects", service + "UPDATE storage.objects SET bucket_id = '" + incoming + "'"} {
		s.refused("42501", s.admin, query)
	}

	s.must(s.append(chain(t, "a", "opened", ledger.KindErased)...))
	s.refused("PW003", s.saved, "INSERT INTO @.erasures VALUES ('x', 'a', 1)")
	s.refused("PW003", s.saved, "INSERT INTO @.erasures VALUES ('x', 'a', 3)")
	s.must(s.exec(s.saved, "INSERT INTO @.erasures VALUES ('x', 'a', 2)"))
	s.refused("42501", s.admin, put(documents, "2"))
	s.refused("42501", s.admin, remove(others))
	s.must(s.exec(s.admin, remove(documents)))
	s.want("SELECT string_agg(bucket_id, ',') FROM storage.objects", s.fill(others))
}

// BenchmarkAppend inserts 1,000 entries a statement, five for each case.
func BenchmarkAppend(b *testing.B) {
	s := newSite(b, pgtest.Project(b))
	s.apply()
	for round := range b.N {
		b.StopTimer()
		var records []ledger.Record
		for i := range 200 {
			records = append(records, chain(b, fmt.Sprint(round, "-", i), "1", "2", "3", "4", "5")...)
		}
		b.StartTimer()
		s.must(s.append(records...))
	}
}
