package provision_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/sql/pgtest"
)

const issueSQL = "INSERT INTO @.issued_items (key, rev, data) VALUES ($1, 1, $2)"

func (s *site) issue(id string, values map[string]string) {
	s.t.Helper()
	data, err := json.Marshal(cases.Record{
		Case: id, Item: 1, Issued: time.Date(2026, 1, 5, 9, 30, 0, 0, time.UTC), Requester: "clerk",
		ApprovedBy: []string{"manager", "director"}, Currency: "EUR", Values: values,
	})
	s.must(err)
	s.must(s.exec(s.saved, issueSQL, id+"/1", string(data)))
}

func TestRecordsHaveTypedColumns(t *testing.T) {
	s := provisioned(t,
		pods.Field{Name: "amount", Type: pods.Money}, pods.Field{Name: "when", Type: pods.Date}, pods.Field{Name: "order", Type: pods.Text},
		pods.Field{Name: "currency", Type: pods.Choice}, pods.Field{Name: "xmin", Type: pods.Number}, pods.Field{Name: "id", Type: pods.Email})
	s.issue("a", map[string]string{"amount": "-1234.50", "when": "2024-02-29", "order": "it's\x00 \\u0000 %s", "currency": "USD", "xmin": "7", "id": "x"})
	s.want(`SELECT concat_ws('|', id, case_id, item, issued_at AT TIME ZONE 'UTC', requester, approved_by, currency, other_values) FROM @.records`,
		"a/1|a|1|2026-01-05 09:30:00|clerk|manager, director|EUR")
	s.want(`SELECT concat_ws('|', amount * 2, "when" + 1, "order", _currency, _xmin + 1, _id) FROM @.records`, "-2469.00|2024-03-01|it's\uFFFD \\u0000 %s|USD|8|x")

	s.issue("b", map[string]string{"amount": "NaN", "when": "2026-02-30", "order": "", "item": "pen"})
	s.want("SELECT other_values FROM @.records WHERE case_id = 'b' AND amount IS NULL", `{"item": "pen", "when": "2026-02-30", "amount": "NaN"}`)
	for _, data := range []string{`[1]`, `"\ud800"`, `{"item":"x"}`, `{"values":[]}`, `{"approved_by":3}`, `{"n":1e999999}`, `null`} {
		s.must(s.exec(s.saved, issueSQL, data, data))
	}
	s.want("SELECT count(*) FROM @.records", "9")
	s.must(s.exec(s.saved, `UPDATE @.issued_items SET data = '{"case":"a"}' WHERE key = 'a/1'`))
	s.want("SELECT count(*) FROM @.records WHERE case_id = 'a' AND amount IS NULL", "1")
}

func TestNewFieldAddsAColumn(t *testing.T) {
	s := provisioned(t)
	s.issue("a", map[string]string{"miles": "12.5", "due": "2026-03-01", "item": "pen"})
	for range 2 {
		s.must(s.exec(s.saved, "SELECT @.add_record_column('miles', 'number'), @.add_record_column('item', 'text')"))
	}
	s.pod.Job.Fields = []pods.Field{{Name: "miles", Type: pods.Number}, {Name: "due", Type: pods.Date}}
	s.contains(s.apply().String(), "1 to create, 0 to repair.")
	s.want("SELECT concat_ws('|', miles * 2, due - 1, _item, other_values) FROM @.records", "25.0|2026-02-28|pen")
	s.refused("22023", s.saved, "SELECT @.add_record_column('a b', 'text')")
	s.refused("22023", s.saved, "SELECT @.add_record_column('a', 'jsonb')")
	s.refused("42501", s.saved, "DELETE FROM @.records")
}

func TestChangedTypeLosesNothing(t *testing.T) {
	s := provisioned(t, pods.Field{Name: "ref", Type: pods.Number}, pods.Field{Name: "day", Type: pods.Date}, pods.Field{Name: "size", Type: pods.Text})
	s.must(s.exec(s.admin, "CREATE VIEW public.days AS SELECT day FROM @.records"))
	s.issue("a", map[string]string{"ref": "7", "day": "2026-01-05", "size": "large"})
	s.issue("b", map[string]string{"ref": "A-8", "day": "Monday", "size": "9"})
	s.pod.Job.Fields = []pods.Field{{Name: "ref", Type: pods.Text}, {Name: "day", Type: pods.Text}, {Name: "size", Type: pods.Number}}
	plan := s.apply().String()
	s.contains(plan, "records.day stays date")
	s.contains(plan, "records.size stays text")
	s.must(s.exec(s.saved, "SELECT @.add_record_column('day', 'text')"))
	s.want("SELECT string_agg(concat_ws('|', ref, day, size, other_values), ' ' ORDER BY id) FROM @.records", `7|2026-01-05|large A-8|9|{"day": "Monday"}`)
}

func TestRecordsComeLate(t *testing.T) {
	s := newSite(t, pgtest.Project(t), pods.Field{Name: "amount", Type: pods.Money})
	s.pod.Backend = "books"
	s.apply()
	s.issue("a", map[string]string{"amount": "1.00"})
	s.must(s.exec(s.saved, "SELECT @.add_record_column('amount', 'money')"))
	s.want("SELECT to_regclass('@.records')", "null")

	s.pod.Backend = pods.NoBackend
	s.contains(s.apply().String(), "0 to repair.")
	s.must(s.exec(s.admin, "ALTER TABLE @.issued_items DISABLE TRIGGER feed_records"))
	s.issue("b", map[string]string{"amount": "2.00"})
	s.apply()
	s.want("SELECT sum(amount) FROM @.records", "3.00")

	s.must(s.exec(s.admin, "DROP TABLE @.records"))
	s.issue("c", map[string]string{"amount": "4.00"})
	s.must(s.exec(s.admin, "DROP FUNCTION @.feed_records CASCADE"))
	s.apply()
	s.pod.Backend = "books"
	s.contains(s.apply().String(), "@.records is kept")
	s.want("SELECT sum(amount) FROM @.records", "7.00")
}
