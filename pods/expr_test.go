package pods_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/pods"
)

const priced = `
job:
  currency: USD
  total: line
  fields:
    - {name: share, type: number, compute: line / total}
    - {name: line, type: money, compute: quantity * price}
    - {name: quantity, type: number}
    - {name: price, type: money}
    - {name: kind, type: choice, options: [Meals, travel]}
    - {name: note, type: text, per: case}
    - {name: mail, type: email, per: case}
    - {name: first, type: date, per: case}
    - {name: last, type: date, per: case}
people: [{id: lead, email: lead@example.test}]
`

func facts() pods.Facts {
	return pods.Facts{
		Fields: map[string]string{"mail": "a@example.test", "first": "2026-01-02", "last": "2026-01-12"},
		Items: []map[string]string{
			{"quantity": "3", "price": "0.10", "line": "0.30", "kind": "Meals"},
			{"quantity": "1", "price": "70.00", "line": "70.00"},
		},
		Total: "70.30", Requester: "lead", Out: map[string]bool{"complete": true},
	}
}

func TestConditions(t *testing.T) {
	pod := mustParse(t, priced)
	for want, conditions := range map[pods.Truth][]pods.Expr{
		pods.True: {
			"0.1 + 0.2 == 0.3", "10 / 3 * 3 == 10", "0.30000000000000000001 > 0.3", "'é' == 'É' and 1.5 > 1", "total == sum(line)",
			"kind == 'meals'", "kind not in ['travel']", "mail endsWith '@EXAMPLE.test'", "requester in ['lead']", "out.complete",
			"note == 'x' or total > 1", "count() == 2", "count(price > 1) == 1", "abs(-2) >= 2", "first < '2026-01-05'", "1 < 2 <= 2",
			"workdays(first, last) == 7", "days(first, last) == 11", "workdays(last, first) == 0", "days('0001-01-01', '9999-12-31') == 3652059",
		},
		pods.False:   {"note == 'x' and total < 1", "price > 70", "not out.complete", "first != first", "mail contains 'z'"},
		pods.Unknown: {"note == 'x'", "not (note == 'x')", "kind == 'travel'", "total / 0 > 1", "out.accepted", "prise > 1", "", "count(kind == 'meals') > 0"},
	} {
		for _, e := range conditions {
			if got := pod.Test(e, facts()); got.Truth != want || (got.Why != "") != (want == pods.Unknown) {
				t.Errorf("%s: got %+v, want %v", e, got, want)
			}
		}
	}
}

func TestResultNamesItemsAndAbsentValues(t *testing.T) {
	got := mustParse(t, priced).Test("kind == 'meals' or (false and note == 'x')", facts())
	want := pods.Result{Truth: pods.True, Items: []int{1}, Unsure: []int{2}, Absent: []pods.Ref{{Field: "note"}, {Item: 2, Field: "kind"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistypedConditions(t *testing.T) {
	scope := pods.NewScope(&mustParse(t, priced).Charter, nil)
	for e, want := range map[pods.Expr]string{
		"prise > 1": `"price"?`, "kind == 'meal'": `"Meals"?`, "kind in ['travle']": `"travel"?`, "requester == 'laed'": `"lead"?`,
		"requester == 'lead@example.test'": "Write 'lead'", "price": "not a condition", "price > '5'": "cannot be compared",
		"price > 1,000": "cannot read", "price > 1.000": "thousands", "price > 1e999999": "cannot read", "price > 1e300": "plain number",
		"first > 2026-01-05": "dates in quotes", "first > '5/1/2026'": "not a date", "note > 'a'": "numbers or dates", "note == ''": "never empty",
		"not price > 1": "brackets", "out.complete": "not known here", "len(note) > 1": "no function", "2 ** 9 > 1": "cannot be used",
		"price = 1": "cannot read", pods.Expr(strings.Repeat("(", 5000)): "longer than",
	} {
		if err := scope.Condition(e, nil); err == nil || !strings.Contains(err.Message+err.Fix, want) {
			t.Errorf("%.40s: got %#v, want %q", e, err, want)
		}
	}
}

func TestCompute(t *testing.T) {
	pod := mustParse(t, priced)
	for _, tc := range []struct {
		as   pods.FieldType
		e    pods.Expr
		want string
	}{
		{pods.Money, "quantity * price", "0.30"},
		{pods.Money, "1.005", "1.01"},
		{pods.Money, "-0.01 / 3 * 1.5", "-0.01"},
		{pods.Money, "-0.001", "0.00"},
		{pods.Money, "total", "70.30"},
		{pods.Number, "2 / 3", "0.666666666667"},
		{pods.Number, "0.3 - 1 / 100000000000000000", "0.29999999999999999"},
		{pods.Date, "first", "2026-01-02"},
		{pods.Number, "1 / (quantity - 3)", "division by zero"},
		{pods.Text, "note", "note is not known"},
		{pods.Number, pods.Expr(strings.Repeat("999999999 * ", 20) + "1"), "a number is too large"},
	} {
		got, r := pod.Compute(pods.Field{Type: tc.as, Compute: tc.e}, facts(), 1)
		if got+r.Why != tc.want || (r.Truth == pods.True) != (got != "") {
			t.Errorf("%s: got %q, %+v, want %s", tc.e, got, r, tc.want)
		}
	}
	if order := pod.Computed(); len(order) != 2 || order[0].Name != "line" {
		t.Errorf("order: %v", order)
	}
	if diff := cmp.Diff([]string{"quantity", "price"}, pod.Inputs("share")); diff != "" {
		t.Error(diff)
	}
}

func TestAFieldNamedTotal(t *testing.T) {
	pod := mustParse(t, "job: {total: total, fields: [{name: total, type: number}]}")
	f := pods.Facts{Total: "7", Items: []map[string]string{{"total": "3"}, {"total": "4"}}}
	if got := pod.Test("total == 7 and sum(total) == 7", f); got.Truth != pods.True {
		t.Errorf("in a condition: %+v", got)
	}
	if got, _ := pod.Compute(pods.Field{Type: pods.Number, Compute: "total * 2"}, f, 2); got != "8" {
		t.Errorf("in an item's compute: %q", got)
	}
}
