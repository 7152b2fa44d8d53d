package read_test

import "testing"

func TestJSON(t *testing.T) {
	expect(t, british(), "r.json", []sample{
		{`{"Amount_Due": 42.9, "DATE": "5 Jan 2026", "merchant": null, "category": ""}`, "amount=42.90 date=2026-01-05"},
		{"\ufeff" + `[{"amount": 9007199254740993.01}, {"total": "£2"}, {}]`, "amount=9007199254740993.01 | amount=2.00 | "},
		{`{"amount": 1, "amount": 2}`, "amount=?"},
		{`{"amount": 1, "total": 1.00}`, "amount=1.00"},
		{`{"amount": 1e999999999}`, "amount=?"},
		{`{"amount": true, "date": [1], "merchant": {}}`, "amount=? date=? merchant=?"},
		{`{"amount": 5, "currency": "gbp"}`, "amount=5.00"},
		{`{"items": [{"amount": 5}], "currency": "EUR"}`, "amount=?5 EUR"},
		{`{"date": "2026-01-05", "total": 3, "items": [{"amount": 1}, {"merchant": "x"}]}`, "amount=1.00 date=2026-01-05 | amount=? date=2026-01-05 merchant=x"},
		{"{\n\"amount\": 1,\n}", "error: line 3: not valid JSON"},
		{`{"amount": 1} {"amount": 2}`, "error: not valid JSON"},
		{``, "error: not valid JSON"},
		{`{"price": 1}`, "error: use the keys merchant, date, amount, category"},
		{`[]`, "error: list of items is empty"},
		{"[{\"amount\": 1},\n 2]", `error: line 2: "2" is not an object`},
		{`{"items": 3}`, "error: items is not one array"},
		{`[{"amount": 1, "requester": "a"}, {"requester": "b"}]`, `error: both "a" and "b"`},
	})
	expect(t, claims("de-DE", "EUR"), "r.json", []sample{
		{`[{"amount": 1.234}, {"amount": "1.234"}]`, "amount=1.234 | amount=?"},
		{`[{"amount": "1.234"}, {"amount": "1.234,5"}]`, "amount=1234.00 | amount=1234.50"},
		{`[{"date": "1/5/2026"}, {"date": "1/25/2026"}]`, "date=? | date=?"},
	})
	expect(t, quotes(), "r.json", []sample{
		{`{"customer": "A", "items": [{"price": 1, "line_price": 9}, {"customer": "B"}]}`, "customer=A price=1.00 | customer=?"},
	})
	expect(t, support(), "r.json", []sample{{`{"reply": "Hello", "order": 17}`, "order_number=17 reply=Hello"}})
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for _, data := range []string{
		"date,amount\n2026-01-05,42.90\n2026-01-25,1234.00\n",
		"\ufeffDATE;Total\r\n05.01.2026;42,90\r\n25.01.2026;1.234\r\n",
		"Date\tAmount (£)\n5 Jan 2026\t42.9\n25-Jan-26\t1,234\n",
		"Claims,\nDate,January\n,\ndate,amount\n\n5/1/26,£42.90\n,\n25/1/26,\"1,234.00\"\n",
		"date,amount\n2026-01-05,42.90\n2026-01-25,1234\nTotal,1276.90\n",
		"date,amount\n2026-01-05,42.90\n2026-01-25,1234\n,1276.90\n",
		"date,amount\n2026-01-05,42.90\nSubtotal,42.90\ndate,amount\n2026-01-25,1234\nSubtotal,1234\nGrand total:,=SUM(B2:B5)\n",
		"date,amount\n2026-01-05,42.90,\n2026-01-25,1234,\n",
		"date,amount,total,note\n2026-01-05,42.90,42.9,\n2026-01-25,,1234,x\n",
	} {
		expect(t, british(), "r.csv", []sample{{data, "amount=42.90 date=2026-01-05 | amount=1234.00 date=2026-01-25"}})
	}
}

func TestCSVGuessesNothing(t *testing.T) {
	expect(t, british(), "r.csv", []sample{
		{"date,amount\n2026-01-05,1,234.50\n", "amount=? date=?"},
		{"amount,note\n1,234.50,\n", "amount=?"},
		{"amount,note\n42,90\n7.00\n", "amount=? | amount=7.00"},
		{"amount,note\n42,90\n7.00,tea\n", "amount=? | amount=7.00"},
		{"amount,centre\n42,100\n7,200\n", "amount=42.00 | amount=7.00"},
		{"merchant,amount\nShop, 12,5.00\n", "amount=? merchant=?"},
		{"amount,total\n1.00,2.00\n", "amount=?"},
		{"amount;date\n1,50;\n1,234;\n", "amount=1.50 | amount=?"},
		{"date\n03/04/2026\n04/25/2026\n", "date=? | date=?"},
		{"amount,currency\n5,GBP\n6,EUR\n", "amount=5.00 | amount=?6 EUR"},
		{"date,Amount (EUR)\n,5\n", "amount=?5 EUR"},
		{"date,amount\n,€\n,5\n", "amount=?5 €"},
		{"merchant,date,amount\nShop,2026-01-05,€5\nTotal Fitness,,7\n", "amount=?€5 date=2026-01-05 merchant=Shop | amount=7.00 merchant=Total Fitness"},
		{"merchant,date,amount\nShop,2026-01-05,5\nTotal,5\n---\n", "amount=5.00 date=2026-01-05 merchant=Shop"},
		{"date,amount\nTotal,5\n2026-01-05,5\n", "amount=? date=? | amount=5.00 date=2026-01-05"},
		{"All sums in EUR\ndate,amount\n,5\n", "amount=?5 EUR"},
		{"merchant,date,amount\nShop,2026-01-05,5\nTotal,2026-01-06,7\n", "amount=5.00 date=2026-01-05 merchant=Shop | amount=7.00 date=2026-01-06 merchant=Total"},
		{"merchant,amount\nA,5\nB,7\nTotal for January,12\n", "amount=5.00 merchant=A | amount=7.00 merchant=B"},
		{"amount\n5\n5\n10\n", "amount=5.00 | amount=5.00 | amount=10.00"},
		{"date,amount\n2026-01-05,5\nTotal,9\n", "error: line 3: the row of totals says 9.00, but the rows above it add up to 5.00"},
		{"a,b\n1,2\n", "error: no column is a field"},
		{"date,amount\n", "error: no row below the headings"},
		{"amount,requester\n1,a\n2,b\n", `error: line 3: the requester is both "a" and "b"`},
	})
}

func TestRowsAndTheirSources(t *testing.T) {
	got := request(t, british(),
		file("a.csv", "Claims\nrequester,Total\njoiner,1\n\n,2\n"),
		file("b.json", `{"items": [{"amount": 3}, {"amount": 4}]}`))
	items := itemsOf(got)
	if got.Requester != "joiner" || len(items) != 4 {
		t.Fatalf("%q, %s", got.Requester, brief(got))
	}
	if s := items[1].Values["amount"].Source; items[1].Row != 2 || s.Where != "line 5, column Total" {
		t.Errorf("row %d, %+v", items[1].Row, s)
	}
	if s := items[3].Values["amount"].Source; items[3].Row != 2 || s.Where != "items[1].amount" || s.Kind != "key" {
		t.Errorf("row %d, %+v", items[3].Row, s)
	}
}
