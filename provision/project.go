// Package provision makes a Supabase project fit to keep a pod. It compares the
// database's catalog with what the pod needs, plans the difference, applies it
// in one transaction, and tries the writes that must fail.
package provision

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
	"github.com/podwright/podwright/sql"
)

// lockKey is the same for every pod, because they share Storage's tables.
const lockKey int64 = 0x706f64777269 // "podwri"

// settings keep provisioning from queueing a running daemon behind it for long.
const settings = "SET LOCAL search_path = '';\nSET LOCAL lock_timeout = '15s';"

// A Target is a database and the pod that it is to keep.
type Target struct {
	AdminURL  string
	Options   sql.Options
	Pod       *pods.Pod
	DaemonURL string // the saved one, if any
	Ledger    string // for a pod that is already on Supabase, its ledger's id
	// Reload, if set, reads the saved URL again once Apply has its turn, so that
	// the second of two runs at once keeps the password that the first one set.
	Reload func() (daemonURL string, err error)
}

// A Project is an administrator's connection to a Target. It is not safe for
// concurrent use.
type Project struct {
	target  Target
	names   names
	pool    *pgxpool.Pool
	refused map[string]error // logins that failed, which are never tried again
}

// Open connects as the administrator.
func Open(ctx context.Context, t Target) (*Project, error) {
	if name := t.Pod.Job.Name; !check.Name(name) || !check.Name(sql.DaemonRole(name)) {
		return nil, fmt.Errorf("the job's name %q cannot name a schema and a role: podwright check says why", name)
	}
	config, err := sql.Connect(t.AdminURL, t.Options)
	if err != nil {
		return nil, err
	}
	config.MinConns, config.MaxConns = 0, 1
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, sql.Explain(err, t.AdminURL)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, sql.Explain(err, t.AdminURL)
	}
	return &Project{target: t, names: namesOf(t.Pod.Job.Name), pool: pool, refused: map[string]error{}}, nil
}

// Close ends the connection.
func (p *Project) Close() { p.pool.Close() }

// Inspect returns what Apply would do, and changes nothing.
func (p *Project) Inspect(ctx context.Context) (plan Plan, err error) {
	err = p.locked(ctx, pgx.ReadOnly, func(tx pgx.Tx) error {
		plan, err = p.inspect(ctx, tx)
		return err
	})
	return plan, err
}

// Apply inspects again, with other runs locked out, and makes every change or
// none. If the daemon gets a new password, save gets its URL just before the
// commit: saves come in the order of commits, and a password is never in force
// without having been saved. A run that ends between the two leaves a wrong
// URL, which the next one replaces.
func (p *Project) Apply(ctx context.Context, save func(daemonURL string) error) (plan Plan, err error) {
	saved := ""
	err = p.locked(ctx, pgx.ReadWrite, func(tx pgx.Tx) error {
		if p.target.Reload != nil {
			if p.target.DaemonURL, err = p.target.Reload(); err != nil {
				return fmt.Errorf("read the daemon's saved URL: %w", err)
			}
		}
		if plan, err = p.inspect(ctx, tx); err != nil || plan.Empty() {
			return err
		}
		if err := p.converge(ctx, tx, plan); err != nil || !plan.setsPassword() {
			return err
		}
		if saved, err = p.setPassword(ctx, tx); err != nil {
			return err
		}
		if err := save(saved); err != nil {
			return fmt.Errorf("save the daemon's URL: %w; the database was not changed", err)
		}
		return nil
	})
	if err == nil && saved != "" {
		p.target.DaemonURL = saved
	}
	return plan, err
}

// converge runs the plan and checks the result. A second pass takes back what
// the project's default privileges granted on the objects that the first made.
func (p *Project) converge(ctx context.Context, tx pgx.Tx, plan Plan) error {
	for range 2 {
		for _, s := range plan.steps {
			if s.setsPassword {
				continue
			}
			if _, err := tx.Exec(ctx, s.SQL); err != nil {
				return fmt.Errorf("%s: %w; the database was not changed%s", s.What, err, remedy(err))
			}
		}
		var err error
		if plan, _, err = p.survey(ctx, tx); err != nil || plan.Empty() {
			return err
		}
	}
	return fmt.Errorf("%s: this role's repair had no effect, so the database was not changed; have the role that made the change undo it", plan.steps[0].What)
}

func remedy(err error) string {
	switch code(err) {
	case denied:
		return ". Connect as postgres; what a superuser changed, only a superuser can undo"
	case lockTimeout, deadlock:
		return ". Another session is using the table: stop the daemon, or run this again"
	}
	return ""
}

// locked runs f in a transaction that has its turn. Only a transaction's own
// locks and settings hold through a transaction pooler.
func (p *Project) locked(ctx context.Context, mode pgx.TxAccessMode, f func(pgx.Tx) error) error {
	options := pgx.TxOptions{IsoLevel: pgx.ReadCommitted, AccessMode: mode}
	return pgx.BeginTxFunc(ctx, p.pool, options, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, fmt.Sprintf("SELECT pg_advisory_xact_lock(%d);\n%s", lockKey, settings)); err != nil {
			return fmt.Errorf("wait for another run to finish: %w", err)
		}
		return f(tx)
	})
}

func (p *Project) inspect(ctx context.Context, tx pgx.Tx) (Plan, error) {
	plan, c, err := p.survey(ctx, tx)
	if err != nil {
		return Plan{}, err
	}
	if err := p.planPassword(ctx, &plan, c); err != nil {
		return Plan{}, err
	}
	return plan, p.samePod(ctx, tx)
}

// survey plans all but the password.
func (p *Project) survey(ctx context.Context, tx pgx.Tx) (Plan, *catalog, error) {
	c, err := readCatalog(ctx, tx, p.names)
	if err != nil {
		return Plan{}, nil, err
	}
	conn := p.pool.Config().ConnConfig
	pl := planner{names: p.names, catalog: c, pod: p.target.Pod, Plan: Plan{
		Target: fmt.Sprintf("%s, database %s, schema %s", endpoint(conn), c.Database, p.names.schema),
		Create: []Step{}, Repair: []Step{}, Notes: []string{},
	}}
	if strings.Contains(conn.User, ".") {
		// A pooler's host is shared by every project of its region.
		pl.Target = conn.User + " at " + pl.Target
	}
	err = pl.plan()
	return pl.Plan, c, err
}

// The SQLSTATEs that provisioning tells apart.
const (
	denied      = "42501"
	lockTimeout = "55P03"
	deadlock    = "40P01"
	brokenChain = "PW001"
	insertOnly  = "PW002"
	notErased   = "PW003"
)

func code(err error) string {
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pg.Code
	}
	return ""
}
