package provision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/sql"
)

// names are those of one pod's objects. None needs quoting.
type names struct{ schema, owner, daemon, incoming, documents string }

func namesOf(pod string) names {
	n := names{schema: sql.Schema(pod), owner: sql.Schema(pod) + "_owner", daemon: sql.DaemonRole(pod)}
	n.incoming, n.documents = sql.Buckets(pod)
	return n
}

func (n names) in(name string) string { return n.schema + "." + name }

// A table is one that every pod has, with what its daemon may do there.
type table struct {
	name       string
	privileges []string
	insertOnly bool
	check      string // the function that admits a row to an insert-only table
	serial     bool   // its id comes from a sequence
}

func tables() []table {
	read := []string{"SELECT"}
	add := []string{"SELECT", "INSERT"}
	change := []string{"SELECT", "INSERT", "UPDATE"}
	all := []string{"SELECT", "INSERT", "UPDATE", "DELETE"}
	return []table{
		{name: "ledger", privileges: add, insertOnly: true, check: "check_chain"},
		{name: "leaves", privileges: add, insertOnly: true},
		{name: "erasures", privileges: add, insertOnly: true, check: "check_erasure"},
		{name: "payloads", privileges: add},
		{name: "unsealed", privileges: []string{"SELECT", "INSERT", "DELETE"}},
		{name: "marks", privileges: all},
		{name: "versions", privileges: change},
		{name: "cases", privileges: change},
		{name: "entities", privileges: all},
		{name: "claims", privileges: change},
		{name: "issued_items", privileges: all},
		{name: "migrations", privileges: read},
		{name: "river_migration", privileges: read},
		{name: "river_job", privileges: all, serial: true},
		{name: "river_leader", privileges: all},
		{name: "river_queue", privileges: all},
		{name: "river_notification", privileges: all, serial: true},
	}
}

// storeFunctions are the migrations' own, which the daemon calls with its own rights.
func storeFunctions() []string {
	return []string{"commit_change", "offer_case", "river_job_state_in_bitmask"}
}

const erasuresSQL = `CREATE TABLE %[1]s (
  name text NOT NULL,
  case_id text COLLATE "C" NOT NULL,
  n bigint NOT NULL,
  PRIMARY KEY (name, case_id, n)
);
COMMENT ON TABLE %[1]s IS 'The documents that may be deleted, each with the ledger entry that records its erasure.'`

// A planner compares a catalog with what a pod needs.
type planner struct {
	names
	*catalog
	Plan
	pod *pods.Pod
}

// fresh reports whether this is the pod's first provisioning here.
func (p *planner) fresh() bool { return len(p.Relations) == 0 }

func (p *planner) asOwner(statements ...string) []string {
	return slices.Concat([]string{"SET LOCAL ROLE " + p.owner}, statements, []string{"RESET ROLE"})
}

func (p *planner) plan() error {
	pending, err := p.pending()
	if err != nil {
		return err
	}
	if err := p.checkTables(len(pending) > 0); err != nil {
		return err
	}
	p.planRoles()
	p.planSchema()
	p.planExisting()
	p.planKeys()
	p.planMigrations(pending)
	if err := p.planFunctions(); err != nil {
		return err
	}
	for _, t := range tables() {
		if t.insertOnly {
			p.planInsertOnly(t)
		}
	}
	p.planRecords()
	p.planBuckets()
	if p.fresh() {
		p.note("Pods in one project cannot read each other's tables, but the Storage key opens every bucket. Use a project for each client.")
	}
	return nil
}

func (p *planner) pending() ([]sql.Migration, error) {
	all := sql.Migrations(p.schema)
	newest, known := 0, all[len(all)-1].Number
	for number := range p.applied {
		newest = max(newest, number)
	}
	if newest > known {
		return nil, fmt.Errorf("the schema %s is at migration %d, and this podwright knows only %d: install a newer podwright", p.schema, newest, known)
	}
	return slices.DeleteFunc(all, func(m sql.Migration) bool { _, done := p.applied[m.Number]; return done }), nil
}

// checkTables refuses to put an empty table in the place of one that held data.
// Which are missing is known only once every migration has run.
func (p *planner) checkTables(migrating bool) error {
	if p.fresh() && len(p.Functions) == 0 {
		return nil
	}
	_, ours := p.function("refuse_change()")
	if !ours && len(p.applied) == 0 {
		return fmt.Errorf("the schema %s holds objects that podwright did not make: rename the schema, or the job", p.schema)
	}
	var missing []string
	for _, t := range tables() {
		if r, _ := p.relation(t.name); r.Kind != "r" && (!migrating || len(p.applied) == 0) {
			missing = append(missing, p.in(t.name))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s was dropped or renamed, and an empty table would hide the loss: rename it back or restore a backup, then run podwright ledger verify", strings.Join(missing, ", "))
	}
	for _, name := range storeFunctions() {
		if !migrating && !slices.ContainsFunc(p.Functions, func(f foundFunction) bool { return strings.HasPrefix(f.Name, name+"(") }) {
			return fmt.Errorf("the function %s was dropped or renamed: rename it back or restore it from a backup", p.in(name))
		}
	}
	if r, _ := p.relation("records"); r.Kind != "r" {
		if _, had := p.function("feed_records()"); had {
			return fmt.Errorf("%s was dropped or renamed: rename it back, or run DROP FUNCTION %s CASCADE and provision again to rebuild it from the issued items", p.in("records"), p.in("feed_records"))
		}
	}
	return nil
}

func (p *planner) planSchema() {
	if p.Schema != nil {
		p.planAccess("SCHEMA", p.schema, *p.Schema, "USAGE")
		return
	}
	p.create("private schema "+p.schema,
		"CREATE SCHEMA "+p.schema+" AUTHORIZATION "+p.owner, "GRANT USAGE ON SCHEMA "+p.schema+" TO "+p.daemon)
}

// planExisting repairs access to the tables that are there, and to the store's
// functions. What someone else put in the schema is theirs.
func (p *planner) planExisting() {
	known := append(tables(), table{name: "records"})
	for _, r := range p.Relations {
		name := p.in(r.Name)
		t, ours := find(known, func(t table) bool { return t.name == r.Name || p.in(t.name) == r.Of })
		switch {
		case !ours && r.Kind != "S":
			p.note("%s is not podwright's, and is left as it is.", name)
		case !ours, r.Kind == "S" && !t.serial:
		case r.Kind == "S":
			p.planSequence(r, t)
		default:
			p.planAccess("TABLE", name, r.object, t.privileges...)
			if r.Secured && !t.insertOnly && (r.Forced || t.name != "records") {
				p.repair("row-level security on "+name+" hides its rows from the daemon: turn it off, as the schema is private",
					"ALTER TABLE "+name+" DISABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY")
			}
		}
	}
	for _, f := range p.Functions {
		if bare, _, _ := strings.Cut(f.Name, "("); slices.Contains(storeFunctions(), bare) {
			p.planAccess("FUNCTION", p.in(f.Name), f.object, "EXECUTE")
			if f.Definer {
				p.repair("function "+p.in(f.Name)+" runs with its owner's rights", "ALTER FUNCTION "+p.in(f.Name)+" SECURITY INVOKER")
			}
		}
	}
}

// planSequence leaves a sequence's owner to follow its table's.
func (p *planner) planSequence(r relation, of table) {
	if t, _ := p.relation(of.name); t.Owner != p.owner {
		r.Grants = slices.DeleteFunc(slices.Clone(r.Grants), func(g grant) bool { return g.To == r.Owner })
		r.Owner = p.owner
	}
	p.planAccess("SEQUENCE", p.in(r.Name), r.object, "USAGE")
}

func (p *planner) planMigrations(pending []sql.Migration) {
	if p.fresh() {
		p.create("tables "+p.in("migrations")+" and "+p.in("erasures"), p.asOwner(
			"CREATE TABLE "+p.in("migrations")+" (number int PRIMARY KEY, name text NOT NULL)",
			fmt.Sprintf(erasuresSQL, p.in("erasures")))...)
	}
	if len(pending) == 0 {
		return
	}
	for _, m := range pending {
		p.create(fmt.Sprintf("migration %d (%s)", m.Number, m.Name), p.asOwner(
			strings.TrimSuffix(strings.TrimSpace(m.SQL), ";"),
			fmt.Sprintf("INSERT INTO %s VALUES (%d, %s)", p.in("migrations"), m.Number, literal(m.Name)))...)
	}
	var grants []string
	for _, t := range tables() {
		grants = append(grants, p.resetGrants("TABLE "+p.in(t.name), nil, t.privileges)...)
		if t.serial {
			grants = append(grants, p.resetGrants("SEQUENCE "+p.in(t.name+"_id_seq"), nil, []string{"USAGE"})...)
		}
	}
	for _, name := range storeFunctions() {
		grants = append(grants, p.resetGrants("FUNCTION "+p.in(name), []string{"PUBLIC"}, []string{"EXECUTE"})...)
	}
	p.create("the least that "+p.daemon+" needs on the tables", grants...)
}
