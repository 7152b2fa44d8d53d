package mesh_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func TestPromise8ARepeatOpensNoSecondCase(t *testing.T) {
	for _, key := range []string{"", "key-1"} {
		r := newRig(t, "expenses")
		req := request("joiner", "r.json", claim("10"))
		req.Key = key
		receipts := make([]desk.Receipt, 8)
		var wg sync.WaitGroup
		for i := range receipts {
			wg.Go(func() { receipts[i], _ = r.desk.Submit(r.ctx, req) })
		}
		wg.Wait()
		for _, receipt := range receipts {
			if len(receipt.Cases) != 1 || receipt.Cases[0] != receipts[0].Cases[0] || r.rows(store.Cases.Name) != 1 {
				t.Fatalf("key %q: receipts %+v", key, receipts)
			}
		}
		id := receipts[0].Cases[0]
		r.run()
		r.decide(id, cases.Reject, "manager")
		if again := r.submit(req)[0]; (again == id) != (key != "") {
			t.Errorf("key %q: after a rejection the same request gave case %s, and the first was %s", key, again, id)
		}
	}
}

func TestPromise8AKeyIsForOneRequest(t *testing.T) {
	r := newRig(t, "expenses")
	first, second := request("joiner", "r.json", claim("10")), request("joiner", "r.json", claim("11"))
	first.Key, second.Key = "k", "k"
	r.submit(first)
	_, err := r.desk.Submit(r.ctx, second)
	r.refused(err, "different request")
}

func TestPromise8NothingUnstoredIsAcknowledged(t *testing.T) {
	r := newRig(t, "expenses")
	r.faults.failFiles.Store(true)
	if _, err := r.desk.Submit(r.ctx, request("joiner", "r.json", claim("10"))); err == nil || r.rows(store.Cases.Name) > 0 {
		t.Errorf("got %v, though the file was not stored", err)
	}
}

// Each commit of a case's life fails in turn, unsaved or saved but unconfirmed.
func TestPromise8EveryCommitMayFail(t *testing.T) {
	for _, saved := range []bool{false, true} {
		for n := int64(1); ; n++ {
			r := newRig(t, "expenses")
			r.faults.afterCommit.Store(saved)
			r.faults.failCommit.Store(r.faults.commits.Load() + n)
			_, _ = r.desk.Submit(r.ctx, request("joiner", "r.json", claim("10")))
			id := r.submit(request("joiner", "r.json", claim("10")))[0]
			for range 3 {
				_ = r.mesh.UntilIdle(r.ctx)
				_ = r.try(id, cases.Approve, "manager")
				r.pass(time.Minute)
			}
			r.expect(id, "done")
			kinds := r.kinds(id)
			once := slices.DeleteFunc(slices.Clone(kinds), func(k string) bool { return k != "approved" && k != "issued" && k != "published" })
			if len(once) != 3 || r.rows(store.Cases.Name) != 1 || r.rows(store.Records.Name) != 1 {
				t.Fatalf("commit %d, saved %v: %v", n, saved, kinds)
			}
			r.verify()
			if r.faults.commits.Load() < r.faults.failCommit.Load() {
				break
			}
		}
	}
}

func TestPromise12LinesHoldNothingPersonal(t *testing.T) {
	r := newRig(t, "invoices")
	id := r.open("billing@supplier.test", invoice("INV-SEVEN", "GBACCOUNT"))
	r.decide(id, cases.Approve, "buyer")
	r.verify()
	var stored strings.Builder
	for leaf, err := range r.desk.Store.Entries(r.ctx, store.EntryQuery{}) {
		r.must(err)
		stored.Write(leaf.Line)
	}
	for row, err := range r.desk.Store.Rows(r.ctx, store.RowQuery{Table: store.Claims.Name}) {
		r.must(err)
		stored.WriteString(row.Key + string(row.Data))
	}
	for _, personal := range []string{"@", "mills", "seven", "gbaccount", "tester", "request.json"} {
		if strings.Contains(strings.ToLower(stored.String()), personal) {
			t.Errorf("%q can never be erased:\n%s", personal, stored.String())
		}
	}
}

func TestTheDaemonCarriesAndSeals(t *testing.T) {
	r := newRig(t, "expenses")
	r.pass(time.Since(monday) - time.Minute)
	ctx, stop := context.WithTimeout(r.ctx, time.Minute)
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- r.mesh.Run(ctx) }()
	id := r.submit(request("joiner", "r.json", claim("10")))[0]
	r.must(archive.Tail(ctx, r.desk.Store, 100, true, func(leaf store.Leaf) error {
		switch e, _ := leaf.Entry(); e.Kind {
		case "requested":
			return r.try(id, cases.Approve, "manager")
		case "published":
			stop()
		}
		return nil
	}))
	r.must(<-stopped)
	r.expect(id, "done")
	r.verify()
}
