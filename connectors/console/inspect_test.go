package console

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func (p *inspected) shows(path string, wants ...string) {
	p.Helper()
	page := p.get(path, http.StatusOK)
	for _, want := range wants {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(page, text) == absent {
			p.Errorf("%s does not meet %q:\n%s", path, want, page)
		}
	}
}

func TestInspectorShowsWhatJustHappened(t *testing.T) {
	p := inspect(t, nil)
	p.shows("/inspect/cases", "No cases yet")
	p.shows("/inspect/charts", "None in this period", "!<rect")
	taxi := p.claim(`{"merchant": "<b>Éclair</b> Cabs", "date": "2026-07-01", "amount": "0.10"}`, false)
	saw := p.claim(`{"merchant": "Saws", "date": "2026-07-02", "amount": "0.20"}`, false)
	p.shows("/inspect", "approval, with 2 open cases", "Workshop Manager could not be reached about 2 cases", `class="wire loop"`, "!example.test")
	p.now = p.now.Add(90 * time.Minute)
	p.approve(taxi)
	p.shows("/inspect/cases?at=approval&on=manager", saw, "!"+taxi)
	p.shows("/inspect/cases?q=%C3%89CLAIR+site", taxi, "!"+saw)
	p.shows("/inspect/cases?from=2026-07-07&to=2026-07-07", "2 cases")
	p.shows("/inspect/cases?to=2026-07-06", "No case matches")
	p.shows("/inspect/cases/"+taxi, "Workshop Manager approved", "&lt;b&gt;Éclair", "!<b>", "!only the record", "!recorded: ")
	p.approve(saw)
	p.approve(p.claim(`{"date": "2026-07-03", "amount": "7.00"}`, true))
	p.shows("/inspect/charts", "Tue 7 Jul, opened: 2<", "gbp: 0.30<", "half within: 1.5 h<")
	p.must(p.mesh.Notary.Seal(t.Context()))
	p.shows("/inspect", "7 Jul 2026, 02:00:00 BST", "— podwright ")
	for _, query := range []string{"page=0", "page=x", "from=07/07/2026", "from=2026-07-08&to=2026-07-07", "status=lost"} {
		p.get("/inspect/cases?"+query, http.StatusBadRequest)
	}
	p.get("/inspect/cases?page=9223372036854775807", http.StatusSeeOther)
	p.get("/inspect/cases/none", http.StatusNotFound)
}

// sealsBetween runs seal after each read of the ledger.
type sealsBetween struct {
	store.Store
	seal func()
}

func (s sealsBetween) Entries(ctx context.Context, q store.EntryQuery) iter.Seq2[store.Leaf, error] {
	return func(yield func(store.Leaf, error) bool) {
		s.Store.Entries(ctx, q)(yield)
		s.seal()
	}
}

func TestCatalogMissesNoEntry(t *testing.T) {
	p := inspect(t, nil)
	id := p.claim(`{"merchant": "Saws", "date": "2026-07-02", "amount": "20"}`, false)
	seal := func() { p.must(p.mesh.Notary.Seal(t.Context())) }
	racing := desk.NewCatalog(desk.New(sealsBetween{p.desk.Store, seal}, p.desk.Files, p.desk.Now))
	for _, step := range []struct {
		subject string
		catalog *desk.Catalog
		sealed  bool
	}{{"a", racing, false}, {"b", racing, false}, {"c", racing, true}, {"d", p.server.Catalog, false}, {"e", p.server.Catalog, false}, {"", p.server.Catalog, true}} {
		_, err := p.desk.Update(t.Context(), id, func(w *desk.Work) error {
			w.Case.Subject = step.subject
			w.Record("heard", "operator", "")
			return nil
		})
		if p.must(err); step.sealed {
			seal()
		}
		page, err := step.catalog.Find(t.Context(), desk.Query{})
		if p.must(err); page.Total != 1 || page.Rows[0].Subject != step.subject {
			t.Fatalf("got %+v, want the subject %q", page, step.subject)
		}
	}
}

func TestCatalogOrdersAndPages(t *testing.T) {
	p := inspect(t, nil)
	first := p.claim(`{"merchant": "Saws", "amount": "20"}`, false)
	p.now = p.now.Add(time.Minute)
	second := p.claim(`{"date": "2026-07-02", "amount": "30"}`, false)
	p.now = p.now.Add(time.Minute)
	answer := desk.Answer{By: "joiner", Via: cases.Via{Channel: cases.Terminal}, Set: []desk.Typed{{Text: "2026-07-01"}}}
	answer.Set[0].Item, answer.Set[0].Field = 1, "date"
	_, err := p.desk.Answer(t.Context(), first, answer)
	p.must(err)
	p.must(p.mesh.UntilIdle(t.Context()))
	for q, want := range map[desk.Query][]string{
		{}: {second, first}, {Oldest: true}: {first, second}, {WaitingOn: "manager", Oldest: true}: {second, first},
		{Page: 2, PerPage: 1}: {first}, {Page: 3, PerPage: 1}: nil, {Requester: "join"}: nil, {Requester: "joiner", Text: "saws"}: {first},
	} {
		page, err := p.server.Catalog.Find(t.Context(), q)
		p.must(err)
		var got []string
		for _, row := range page.Rows {
			got = append(got, row.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v found %v, want %v", q, got, want)
		}
	}
}

func TestCatalogKeepsCurrenciesApart(t *testing.T) {
	p := inspect(t, nil)
	p.approve(p.claim(`{"date": "2026-07-01", "amount": "20"}`, false))
	id := p.claim(`{"date": "2026-07-02", "amount": "30"}`, false)
	p.approve(id)
	p.must(desk.Change(t.Context(), p.desk, store.Cases, id, func(row *store.Stored[cases.Case]) bool {
		row.Value.Currency = "EUR"
		row.Value.Items[0].Values["amount"] = cases.Value{Text: "92233720368547758.09"}
		return true
	}))
	p.shows("/inspect/charts", "gbp: 20.00<", "eur: 92,233,720,368,547,758.09<")
}

func TestTimelineTellsOfModelsAndTools(t *testing.T) {
	d, err := readDetails("thought", []byte(`{"model":"small","called":[{"tool":"crm.find","found":"unreachable","detail":"timed out"}],
		"use":{"calls":2,"input_tokens":1200,"output_tokens":80,"nanoseconds":1500000000}}`))
	want := []string{"Model: small, 2 calls, 1,200 tokens in and 80 out, 1.5 s", "Tool crm.find could not be reached: timed out"}
	if got := d.thought(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestCreditIsDrawnBelowZero(t *testing.T) {
	c := barChart{Series: []string{"GBP"}, Rows: []chartRow{{Cells: []string{""}, heights: []float64{-100}}, {Cells: []string{""}, heights: []float64{100}}}}
	c.draw("", false)
	if zero := c.YTicks[2]; zero.Label != "0" || c.Bars[0].Y != zero.At || c.Bars[1].Y+c.Bars[1].Height != zero.At {
		t.Errorf("bars %+v do not stand on %+v", c.Bars, zero)
	}
}
