package provision

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

//go:embed catalog.sql
var catalogSQL string

// A catalog is the database as it was found. Names that go back into SQL are
// already quoted.
type catalog struct {
	Admin, Database, Identity string
	Version                   int
	CanCreateRoles, Storage   bool

	Roles       []role
	Memberships []struct{ Role, Member, Grantor string }
	Schema      *object
	Relations   []relation
	Functions   []foundFunction
	Triggers    []foundTrigger
	Policies    []foundPolicy
	Columns     []column // of records

	applied map[int]string  // the names of migrations, by number
	public  map[string]bool // by bucket
	keyed   []string        // the tables that have a primary key
}

type role struct {
	Name                   string
	Login, Barred, Expires bool
	Held                   bool // the administrator has its privileges
	Trusted                bool // it administers the database
	Powers                 []string
}

type object struct {
	Name, Owner string
	Grants      []grant
}

type grant struct {
	To, Privilege, Column string
	Grantable             bool
}

type relation struct {
	object
	Kind            string
	Of              string // a sequence's table
	Secured, Forced bool   // row-level security
	Rules           []string
}

type foundFunction struct {
	object
	Body, Volatility string
	Definer, Strict  bool
	Config           []string
}

type foundTrigger struct {
	Table, Name, Enabled, Function string
	Type                           int
	Narrowed                       bool // by a condition or a list of columns
}

type foundPolicy struct {
	Table, Name, Command, Using, Check string
	Permissive                         bool
	Roles                              []string
}

type column struct {
	Name, Type string
	Used       bool
}

func readCatalog(ctx context.Context, tx pgx.Tx, n names) (*catalog, error) {
	query := strings.NewReplacer("{identity}", identitySQL, "{used}", usedSQL).Replace(catalogSQL)
	c := &catalog{applied: map[int]string{}, public: map[string]bool{}}
	var text string
	if err := tx.QueryRow(ctx, query, n.schema, n.owner, n.daemon).Scan(&text); err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	if err := json.Unmarshal([]byte(text), c); err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	switch {
	case !c.CanCreateRoles:
		return nil, fmt.Errorf("the role %s cannot create roles: put the project's postgres login in SUPABASE_DB_URL", c.Admin)
	case c.Version < 150000:
		return nil, fmt.Errorf("this is Postgres %d, and a pod needs 15 or later: upgrade the project", c.Version/10000)
	case !c.Storage:
		return nil, errors.New("this database has no storage.objects table: name the Supabase project's database, postgres, in SUPABASE_DB_URL, or wait for a new project's Storage to start")
	}
	return c, c.readRows(ctx, tx, n)
}

// readRows reads what is kept in tables: the buckets and the applied migrations.
func (c *catalog) readRows(ctx context.Context, tx pgx.Tx, n names) error {
	var (
		name   string
		public bool
		number int
	)
	rows, _ := tx.Query(ctx, "SELECT id, coalesce(public, false) FROM storage.buckets WHERE id IN ($1, $2)", n.incoming, n.documents)
	if _, err := pgx.ForEachRow(rows, []any{&name, &public}, func() error { c.public[name] = public; return nil }); err != nil {
		return fmt.Errorf("read the buckets: %w%s", err, remedy(err))
	}
	if _, ok := c.relation("migrations"); !ok {
		return nil
	}
	if err := tx.QueryRow(ctx, `SELECT array(SELECT c.relname::text FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
		WHERE k.contype = 'p' AND k.connamespace = $1::text::regnamespace)`, n.schema).Scan(&c.keyed); err != nil {
		return fmt.Errorf("read the keys: %w", err)
	}
	rows, _ = tx.Query(ctx, "SELECT number, name FROM "+n.in("migrations"))
	if _, err := pgx.ForEachRow(rows, []any{&number, &name}, func() error { c.applied[number] = name; return nil }); err != nil {
		return fmt.Errorf("read %s: %w%s", n.in("migrations"), err, remedy(err))
	}
	return nil
}

func (c *catalog) role(name string) (role, bool) {
	return find(c.Roles, func(r role) bool { return r.Name == name })
}

func (c *catalog) relation(name string) (relation, bool) {
	return find(c.Relations, func(r relation) bool { return r.Name == name })
}

func (c *catalog) function(signature string) (foundFunction, bool) {
	return find(c.Functions, func(f foundFunction) bool { return f.Name == signature })
}

func find[T any](all []T, match func(T) bool) (found T, ok bool) {
	for _, v := range all {
		if match(v) {
			return v, true
		}
	}
	return found, false
}
