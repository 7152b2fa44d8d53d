package storetest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/store"
)

func revisions(s *suite) {
	s.same("a missing row", s.get("a"), []store.Row{row("a", 0, "")})
	s.same("no keys", s.get(), []store.Row{})
	s.commit(store.Change{})
	s.refused("updating a missing row", store.Change{Rows: []store.Row{row("a", 1, "0")}}, store.ErrStale)
	s.put(row("a", 0, "1"), row("b", 0, "2"))
	s.put(row("a", 1, "3"))
	for _, rev := range []int64{0, 1, 3} {
		s.refused(fmt.Sprint("revision ", rev), store.Change{Rows: []store.Row{row("a", rev, "0")}}, store.ErrStale)
	}
	s.same("rows in the order asked", s.get("b", "x", "a", "b"),
		[]store.Row{row("b", 1, "2"), row("x", 0, ""), row("a", 2, "3"), row("b", 1, "2")})

	var each []store.Row
	for i, table := range store.TableNames() {
		each = append(each, store.Row{Table: table, Key: "shared", Tags: []string{"t"}, Data: []byte(strconv.Itoa(i))})
	}
	s.put(each...)
	for _, want := range each {
		want.Rev = 1
		s.same("one key in every table", s.rows(store.RowQuery{Table: want.Table, Tag: "t"}), []store.Row{want})
	}
}

// awkwardJSON is what jsonb, or a decode and an encode, would change or refuse.
func awkwardJSON() []string {
	return []string{
		`{"z":1,"a":2,"z":3}`, `"\u0000"`, `{"\u0000":"\ud800"}`, `null`, `"\/\u00e9é<>&` + "\u2028😀" + `"`,
		`[123456789012345678901234567890,1.10,1E+400,-0,0.1e-999]`, `{"":{"a.b":{"$ref":"'; --"}}}`,
		`{"size":1,"json":{},"sum":"00000000"}`, ` { "a" :	1 } `, "{\r\n\"a\":1\n}\n",
		`"` + strings.Repeat("long", 1<<18) + `"`,
	}
}

func rowBytes(s *suite) {
	for i, data := range awkwardJSON() {
		key := strconv.Itoa(i)
		s.put(row(key, 0, data))
		s.same("by Get", string(s.get(key)[0].Data), data)
	}
	for _, r := range s.rows(store.RowQuery{Table: store.Cases.Name}) {
		i, _ := strconv.Atoi(r.Key)
		s.same("by Rows", string(r.Data), awkwardJSON()[i])
	}

	mine := dueRow("mine", 0, time.Time{}, "tag")
	s.put(mine)
	mine.Data[0], mine.Tags[0] = 'x', "x"
	got := s.get("mine")[0]
	got.Data[0], got.Tags[0] = 'x', "x"
	want := []store.Row{dueRow("mine", 1, time.Time{}, "tag")}
	for _, h := range []store.Store{s.a, s.b} {
		rows, err := collect(h.Rows(s.Context(), store.RowQuery{Table: store.Cases.Name, Tag: "tag"}))
		s.must(err)
		s.same("after callers changed their copies", rows, want)
	}
}

func oddKeys(s *suite) {
	keys := []string{
		"a", "A", "B", "a ", " a", "a/b", "a/10", "a/2", "a%", "a_", `a\`, `a"`, "a'--", "a\nb", "../x",
		"{a,b}", "NULL", "\u00e9", "e\u0301", "\uffff", "😀", "😀😀", "\U0010ffff", strings.Repeat("k", store.MaxKey),
	}
	for _, key := range keys {
		s.put(dueRow(key, 0, time.Time{}, key, "all"))
	}
	slices.Sort(keys)
	s.same("byte order", s.keys(store.RowQuery{}), keys)
	for _, key := range keys {
		s.same("by tag", s.rows(store.RowQuery{Table: store.Cases.Name, Tag: key}), []store.Row{dueRow(key, 1, time.Time{}, key, "all")})
		want := slices.DeleteFunc(slices.Clone(keys), func(k string) bool { return !strings.HasPrefix(k, key) })
		s.same("by prefix "+key, s.keys(store.RowQuery{Prefix: key}), want)
	}
	// People type keys, so one that no row can have is simply not found.
	s.same("impossible keys", s.get("", "a\x00", "\xff"), []store.Row{row("", 0, ""), row("a\x00", 0, ""), row("\xff", 0, "")})
	s.same("an impossible prefix", s.keys(store.RowQuery{Prefix: "a\x00"}), []string{})
}

func dueTimes(s *suite) {
	exact := past(0).Add(123456 * time.Microsecond)
	for i, c := range []struct{ put, want time.Time }{
		{exact.Add(999), exact},
		{exact.In(time.FixedZone("", -7*3600)), exact},
		{time.Unix(0, 0), time.Unix(0, 0)},
		{exact.AddDate(7000, 0, 0), exact.AddDate(7000, 0, 0)},
		{},
	} {
		s.put(dueRow("a", int64(i), c.put))
		s.same("due, cut to the microsecond", s.get("a")[0].Due, c.want)
	}
	s.put(dueRow("b", 0, exact))
	s.same("due at that moment", s.keys(store.RowQuery{DueBy: exact}), []string{"b"})
	s.same("due just after", s.keys(store.RowQuery{DueBy: exact.Add(-1)}), []string{})
}

func invalidRows(s *suite) {
	for what, bad := range map[string]store.Row{
		"a row twice":         row("good", 0, "2"),
		"an unknown table":    {Table: "nothing", Key: "a", Data: []byte("1")},
		"an empty key":        row("", 0, "1"),
		"a zero byte":         row("a\x00", 0, "1"),
		"a key not in UTF-8":  row("\xff", 0, "1"),
		"a long key":          row(strings.Repeat("k", store.MaxKey+1), 0, "1"),
		"a tag not in UTF-8":  dueRow("a", 0, time.Time{}, "\xff"),
		"a negative revision": row("a", -1, "1"),
		"no data":             row("a", 0, ""),
		"data that is cut":    row("a", 0, `{"a":`),
		"data not in UTF-8":   row("a", 0, "\"\xff\""),
		"a five-digit year":   dueRow("a", 0, past(0).AddDate(8000, 0, 0)),
	} {
		s.refused(what, store.Change{Rows: []store.Row{row("good", 0, "1"), bad}}, store.ErrInvalid)
	}
	s.same("rows saved", s.keys(store.RowQuery{}), []string{})

	_, err := s.a.Get(s.Context(), "nothing", "a")
	s.is("Get from an unknown table", err, store.ErrInvalid)
	for _, q := range []store.RowQuery{{Table: "nothing"}, {Table: store.Cases.Name, Limit: -1}} {
		_, err = collect(s.a.Rows(s.Context(), q))
		s.is(fmt.Sprint(q), err, store.ErrInvalid)
	}
}

func rowQueries(s *suite) {
	s.put(dueRow("b/2", 0, past(1), "open"), dueRow("a/1", 0, past(3), "open", "urgent"),
		dueRow("b/1", 0, past(2), "held"), dueRow("c", 0, time.Time{}, "open"))
	check := func(q store.RowQuery, want string) {
		s.Helper()
		s.same(fmt.Sprintf("%+v", q), strings.Join(s.keys(q), " "), want)
	}
	check(store.RowQuery{}, "a/1 b/1 b/2 c")
	check(store.RowQuery{Limit: 2}, "a/1 b/1")
	check(store.RowQuery{Prefix: "b/"}, "b/1 b/2")
	check(store.RowQuery{Prefix: "1"}, "")
	check(store.RowQuery{Tag: "urgent"}, "a/1")
	check(store.RowQuery{Tag: "ope"}, "")
	check(store.RowQuery{Tag: "open", Limit: 2}, "a/1 b/2")
	check(store.RowQuery{DueBy: past(9)}, "b/2 b/1 a/1")
	check(store.RowQuery{DueBy: past(2)}, "b/2 b/1")
	check(store.RowQuery{DueBy: past(9), Limit: 1}, "b/2")
	check(store.RowQuery{DueBy: past(9), Prefix: "a", Tag: "open", Limit: 1}, "a/1")

	s.put(dueRow("b/2", 1, time.Time{}), dueRow("a/1", 1, past(0), "held"), dueRow("c", 1, past(5), "open"))
	check(store.RowQuery{DueBy: past(9)}, "a/1 b/1 c")
	check(store.RowQuery{Tag: "open"}, "c")
	check(store.RowQuery{Tag: "held"}, "a/1 b/1")
}

// many is more than a back end is likely to fetch at once.
const many = 1200

func rowsWhileCommitting(s *suite) {
	var rows []store.Row
	var want []string
	for i := range many {
		want = append(want, fmt.Sprintf("%04d", i))
		rows = append(rows, dueRow(want[i], 0, past(0), "open"))
	}
	s.put(rows...)
	s.same("a long limit", s.keys(store.RowQuery{Limit: many - 1}), want[:many-1])
	s.same("rows due together", slices.Sorted(slices.Values(s.keys(store.RowQuery{DueBy: past(0)}))), want)

	// An iteration that is left early must give back whatever it holds.
	for range 20 {
		for _, err := range s.a.Rows(s.Context(), store.RowQuery{Table: store.Cases.Name}) {
			s.must(err)
			break
		}
	}
	var got []string
	for r, err := range s.a.Rows(s.Context(), store.RowQuery{Table: store.Cases.Name, Tag: "open"}) {
		s.must(err)
		if got = append(got, r.Key); len(got)%100 == 0 {
			s.put(dueRow(r.Key, r.Rev, time.Time{}, "done"))
		}
	}
	s.same("each row once, though some left the query", got, want)
}
