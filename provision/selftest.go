package provision

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/sql"
)

// A Trial is one thing that the self-test tried.
type Trial struct {
	What   string `json:"what"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail,omitempty"` // what went wrong
}

// SelfTest logs in as the daemon, and tries the writes that must fail as each
// role. It rolls all of it back. A guard that gives way is a Trial that is not
// OK; an error means that the test could not be run.
func (p *Project) SelfTest(ctx context.Context, daemonURL string) ([]Trial, error) {
	t := &tester{names: p.names}
	err := p.locked(ctx, pgx.ReadWrite, func(tx pgx.Tx) error {
		plan, c, err := p.survey(ctx, tx)
		if err != nil {
			return err
		}
		if c.Schema == nil {
			return fmt.Errorf("there is no schema %s to test: run podwright provision supabase", p.names.schema)
		}
		if err := t.prepare(); err != nil {
			return err
		}
		conn, err := p.login(ctx, daemonURL, c.Identity)
		if err != nil {
			t.report(p.names.daemon+" logs in", sql.Explain(err, daemonURL).Error())
		} else {
			t.report(p.names.daemon + " logs in")
			if err := errors.Join(undone(ctx, conn, func(tx pgx.Tx) error { return t.asDaemon(ctx, tx) }), conn.Close(ctx)); err != nil {
				return err
			}
		}
		err = undone(ctx, tx, func(tx pgx.Tx) error { return t.asAdmin(ctx, tx, c.Admin) })
		// One guard can hide the loss of another behind it.
		var drift []string
		for _, s := range plan.Repair {
			drift = append(drift, s.What)
		}
		t.report("every guard is in place", drift...)
		return errors.Join(err, ctx.Err())
	})
	return t.trials, err
}

type beginner interface {
	Begin(context.Context) (pgx.Tx, error)
}

// undone runs f in a transaction or a savepoint, and rolls it back.
func undone(ctx context.Context, db beginner, f func(pgx.Tx) error) error {
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	return errors.Join(f(tx), tx.Rollback(ctx))
}

type tester struct {
	names
	trials  []Trial
	id      string          // of a case that never exists
	entries []ledger.Record // its first two, of which the second is an erasure
	stray   ledger.Record   // a third from another history
}

func (t *tester) prepare() error {
	t.id = "self-test-" + rand.Text()
	chain := ledger.Chain{Case: t.id}
	for _, kind := range []string{"tested", ledger.KindErased} {
		r, err := chain.Append(ledger.Event{At: time.Now(), Kind: kind})
		if err != nil {
			return err
		}
		t.entries = append(t.entries, r)
	}
	chain.Head.Hash = t.entries[0].Head().Hash
	var err error
	t.stray, err = chain.Append(ledger.Event{At: time.Now(), Kind: "tested"})
	return err
}

func (t *tester) report(what string, faults ...string) {
	t.trials = append(t.trials, Trial{What: what, OK: len(faults) == 0, Detail: printable(strings.Join(faults, "; "))})
}

func (t *tester) insertEntry(r ledger.Record) string {
	return fmt.Sprintf("INSERT INTO %s (case_id, n, line) VALUES ('%s', %d, decode('%x', 'hex'))", t.in("ledger"), r.Case, r.N, r.Line)
}

func (t *tester) insertErasure(n int) string {
	return fmt.Sprintf("INSERT INTO %s (name, case_id, n) VALUES ('%s/erased', '%[2]s', %d)", t.in("erasures"), t.id, n)
}

// seed gives each insert-only table a row, since a row trigger is silent without one.
func (t *tester) seed(ctx context.Context, tx pgx.Tx, role string) bool {
	_, err := tx.Exec(ctx, strings.Join([]string{
		t.insertEntry(t.entries[0]), t.insertEntry(t.entries[1]), t.insertErasure(2),
		fmt.Sprintf("INSERT INTO %s (idx, case_id, n) VALUES (%d, '%s', 1)", t.in("leaves"), int64(math.MaxInt64), t.id),
	}, ";"))
	if err != nil {
		t.report(role+" can append to the ledger", err.Error())
	} else {
		t.report(role + " can append to the ledger")
	}
	return err == nil
}

// An attempt is SQL with the SQLSTATE that it must end in, or none if it must pass.
type attempt struct{ label, sql, want string }

// try reports the attempts as one trial. The role and the mode are set apart
// from each, so that a refusal to set them does not pass for a guard's.
func (t *tester) try(ctx context.Context, tx pgx.Tx, what, setup string, attempts ...attempt) {
	var faults []string
	err := undone(ctx, tx, func(tx pgx.Tx) error {
		// TRUNCATE waits for a lock. It must give way before a daemon's commit is
		// chosen as a deadlock's victim, which takes a second.
		if _, err := tx.Exec(ctx, "SET LOCAL lock_timeout = '300ms';"+setup); err != nil {
			return err
		}
		for _, a := range attempts {
			switch err := a.run(ctx, tx); {
			case err == nil && a.want != "":
				faults = append(faults, a.label+" was allowed")
			case err != nil && (a.want == "" || code(err) != a.want):
				faults = append(faults, a.label+" ended in an unexpected way: "+err.Error())
			}
		}
		return nil
	})
	if err != nil {
		faults = append(faults, "it could not be tried: "+err.Error())
	}
	t.report(what, faults...)
}

func (a attempt) run(ctx context.Context, tx pgx.Tx) (err error) {
	for range 10 {
		err = undone(ctx, tx, func(tx pgx.Tx) error { _, err := tx.Exec(ctx, a.sql); return err })
		if code(err) != lockTimeout {
			break
		}
	}
	return err
}

func (t *tester) changes(want string) (attempts []attempt) {
	for _, table := range tables() {
		if name := t.in(table.name); table.insertOnly {
			attempts = append(attempts,
				attempt{"UPDATE of " + table.name, fmt.Sprintf("UPDATE %s SET n = n WHERE case_id = '%s'", name, t.id), want},
				attempt{"DELETE from " + table.name, fmt.Sprintf("DELETE FROM %s WHERE case_id = '%s'", name, t.id), want},
				attempt{"TRUNCATE of " + table.name, "TRUNCATE " + name, want})
		}
	}
	return attempts
}

const cannotChange = " cannot UPDATE, DELETE or TRUNCATE the ledger"

func (t *tester) asDaemon(ctx context.Context, tx pgx.Tx) error {
	if !t.seed(ctx, tx, t.daemon) {
		return nil
	}
	t.try(ctx, tx, t.daemon+cannotChange, "", t.changes(denied)...)
	t.try(ctx, tx, "an entry that does not extend its chain is refused", "",
		attempt{"a wrong prev", t.insertEntry(t.stray), brokenChain},
		attempt{"a repeated entry", t.insertEntry(t.entries[1]), brokenChain})
	t.try(ctx, tx, "an erasure needs its entry in the ledger", "", attempt{"an unrecorded erasure", t.insertErasure(1), notErased})
	return nil
}

func (t *tester) asAdmin(ctx context.Context, tx pgx.Tx, admin string) error {
	if !t.seed(ctx, tx, admin) {
		return nil
	}
	const replica = "SET LOCAL session_replication_role = replica"
	for _, role := range []string{"anon", "authenticated", "service_role"} {
		read := attempt{"SELECT", "SELECT FROM " + t.in("ledger") + " LIMIT 1", denied}
		t.try(ctx, tx, role+cannotChange+", or read it", "SET LOCAL ROLE "+role, append(t.changes(denied), read)...)
	}
	changes := append(t.changes(insertOnly), attempt{"a wrong prev", t.insertEntry(t.stray), brokenChain})
	t.try(ctx, tx, admin+cannotChange, "", changes...)
	t.try(ctx, tx, admin+cannotChange+" in replica mode", replica, changes...)
	t.documentTrials(ctx, tx)
	return nil
}

func (t *tester) documentTrials(ctx context.Context, tx pgx.Tx) {
	// Storage's own trigger refuses a DELETE by SQL unless this setting allows it.
	setup := fmt.Sprintf(`SET LOCAL storage.allow_delete_query = 'true';
INSERT INTO storage.objects (bucket_id, name, version) VALUES ('%s', '%s/kept', '1'), ('%[1]s', '%[2]s/erased', '1');
SET LOCAL ROLE service_role`, t.documents, t.id)
	where := func(name string) string {
		return fmt.Sprintf(" WHERE bucket_id = '%s' AND name = '%s/%s'", t.documents, t.id, name)
	}
	t.try(ctx, tx, "service_role cannot replace, move or delete a document", setup,
		attempt{"replacing it", "UPDATE storage.objects SET version = '2'" + where("kept"), denied},
		attempt{"moving it", "UPDATE storage.objects SET name = name || '2'" + where("kept"), denied},
		attempt{"deleting it", "DELETE FROM storage.objects" + where("kept"), denied})
	t.try(ctx, tx, "a document can be deleted once its erasure is recorded", setup,
		attempt{"deleting it", "DELETE FROM storage.objects" + where("erased"), ""})
}
