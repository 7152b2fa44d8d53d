package provision

import (
	"fmt"
	"slices"
	"strings"
)

const objectsTable = "storage.objects"

// The bits of pg_trigger.tgtype.
const (
	eachRow = 1 << iota
	before
	onInsert
	onDelete
	onUpdate
	onTruncate
)

type trigger struct {
	table, name string
	fires       int
	function    string
}

func (p *planner) define(t trigger) []string {
	timing, level := "AFTER", "STATEMENT"
	if t.fires&before != 0 {
		timing = "BEFORE"
	}
	if t.fires&eachRow != 0 {
		level = "ROW"
	}
	var events []string
	for i, event := range []string{"INSERT", "DELETE", "UPDATE", "TRUNCATE"} {
		if t.fires&(onInsert<<i) != 0 {
			events = append(events, event)
		}
	}
	statements := []string{fmt.Sprintf("CREATE OR REPLACE TRIGGER %s %s %s ON %s FOR EACH %s EXECUTE FUNCTION %s()",
		t.name, timing, strings.Join(events, " OR "), t.table, level, p.in(t.function))}
	if t.table == objectsTable { // Storage owns it, and only an owner can say ALWAYS
		return statements
	}
	return append(statements, fmt.Sprintf("ALTER TABLE %s ENABLE ALWAYS TRIGGER %s", t.table, t.name))
}

// triggerFault says what is wrong with a trigger, or nothing.
func (p *planner) triggerFault(t trigger) string {
	found, ok := find(p.Triggers, func(f foundTrigger) bool { return f.Table == t.table && f.Name == t.name })
	fault := ""
	switch {
	case !ok:
		fault = "is missing"
	case found.Type != t.fires || found.Narrowed || found.Function != p.in(t.function)+"()":
		fault = "was altered"
	case found.Enabled == "D":
		fault = "is disabled"
	case found.Enabled == "R":
		fault = "fires only in replica mode"
	case found.Enabled == "O" && t.table != objectsTable:
		fault = "does not fire in replica mode"
	default:
		return ""
	}
	return fmt.Sprintf("trigger %s on %s %s", t.name, t.table, fault)
}

// A guard is a part of one protection: what is wrong with it, and how to make it.
type guard struct {
	fault      string
	statements []string
}

// planGuards makes a new protection in one step, and repairs an old one part by part.
func (p *planner) planGuards(what string, guards []guard) {
	var all []string
	for _, g := range guards {
		switch {
		case g.fault == "":
		case p.fresh():
			all = append(all, g.statements...)
		default:
			p.repair(g.fault, g.statements...)
		}
	}
	if len(all) > 0 {
		p.create(what, all...)
	}
}

func (p *planner) planInsertOnly(t table) {
	name := p.in(t.name)
	triggers := []trigger{
		{name, "insert_only", before | onUpdate | onDelete | onTruncate, "refuse_change"},
		{name, "insert_only_rows", before | onUpdate | onDelete | eachRow, "refuse_change"},
	}
	if t.check != "" {
		triggers = append(triggers, trigger{name, t.check, before | onInsert | eachRow, t.check})
	}
	guards := p.policyGuards(name)
	rel, _ := p.relation(t.name)
	if !rel.Secured || !rel.Forced {
		guards = append(guards, guard{"row-level security on " + name + " is off or not forced",
			[]string{"ALTER TABLE " + name + " ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"}})
	}
	for _, want := range triggers {
		guards = append(guards, guard{p.triggerFault(want), p.define(want)})
	}
	// Another trigger or a rule could rewrite an entry, or swallow it.
	for _, f := range p.Triggers {
		if f.Table == name && !slices.ContainsFunc(triggers, func(t trigger) bool { return t.name == f.Name }) {
			p.repair(fmt.Sprintf("trigger %s on %s does not belong: drop it", f.Name, name), "DROP TRIGGER "+f.Name+" ON "+name)
		}
	}
	for _, rule := range rel.Rules {
		p.repair(fmt.Sprintf("rule %s on %s does not belong: drop it", rule, name), "DROP RULE "+rule+" ON "+name)
	}
	p.planGuards("the policies and triggers that keep "+name+" insert-only", guards)
}

// policyGuards include the owner, from whom forced security would hide the rows.
func (p *planner) policyGuards(table string) (guards []guard) {
	roles := []string{p.daemon, p.owner}
	wanted := []foundPolicy{{Name: "may_read", Command: "SELECT", Using: "true"}, {Name: "may_insert", Command: "INSERT", Check: "true"}}
	for _, want := range wanted {
		clause := "USING (true)"
		if want.Check != "" {
			clause = "WITH CHECK (true)"
		}
		label := fmt.Sprintf("policy %s on %s", want.Name, table)
		create := fmt.Sprintf("CREATE POLICY %s ON %s FOR %s TO %s %s", want.Name, table, want.Command, strings.Join(roles, ", "), clause)
		switch f, ok := find(p.Policies, func(f foundPolicy) bool { return f.Table == table && f.Name == want.Name }); {
		case !ok:
			guards = append(guards, guard{label + " is missing", []string{create}})
		case f.Command != want.Command || f.Using != want.Using || f.Check != want.Check || !f.Permissive || !slices.Equal(f.Roles, roles):
			guards = append(guards, guard{label + " was altered", []string{"DROP POLICY " + f.Name + " ON " + table, create}})
		}
	}
	for _, f := range p.Policies {
		if f.Table == table && !slices.ContainsFunc(wanted, func(w foundPolicy) bool { return w.Name == f.Name }) {
			p.repair(fmt.Sprintf("policy %s on %s does not belong: drop it", f.Name, table), "DROP POLICY "+f.Name+" ON "+table)
		}
	}
	return guards
}

func (p *planner) planBuckets() {
	for _, bucket := range []string{p.incoming, p.documents} {
		insert := fmt.Sprintf("INSERT INTO storage.buckets (id, name, public) VALUES ('%s', '%[1]s', false)", bucket)
		switch public, ok := p.public[bucket]; {
		case !ok && p.fresh():
			p.create("private bucket "+bucket, insert)
		case !ok:
			p.repair("bucket "+bucket+" is missing: make it again, without the files that it held", insert)
		case public:
			p.repair("bucket "+bucket+" is public", fmt.Sprintf("UPDATE storage.buckets SET public = false WHERE id = '%s'", bucket))
		}
	}
	var guards []guard
	for _, t := range []trigger{
		{objectsTable, p.schema + "_once", before | onUpdate | onDelete | eachRow, "keep_documents"},
		{objectsTable, p.schema + "_whole", before | onTruncate, "keep_documents"},
	} {
		guards = append(guards, guard{p.triggerFault(t), p.define(t)})
	}
	p.planGuards("the triggers that keep "+p.documents+" write-once", guards)
	for _, f := range p.Policies {
		open := slices.ContainsFunc(f.Roles, func(r string) bool { return r == "public" || r == "anon" || r == "authenticated" })
		rule := f.Using + f.Check
		reaches := !strings.Contains(rule, "bucket_id") || strings.Contains(rule, "'"+p.incoming+"'") || strings.Contains(rule, "'"+p.documents+"'")
		if f.Table == objectsTable && f.Permissive && open && reaches {
			p.note("The Storage policy %s may open this pod's files to %s. Limit it to other buckets in the dashboard.", f.Name, strings.Join(f.Roles, ", "))
		}
	}
}

// planKeys restores the keys without which a chain could fork, or a row be written twice.
func (p *planner) planKeys() {
	for _, key := range [][2]string{
		{"ledger", "case_id, n"}, {"payloads", "case_id, n"}, {"unsealed", "case_id, n"}, {"leaves", "idx"},
		{"marks", "key"}, {"versions", "key"}, {"cases", "key"}, {"entities", "key"}, {"claims", "key"}, {"issued_items", "key"},
	} {
		if _, there := p.relation(key[0]); there && !slices.Contains(p.keyed, key[0]) {
			p.repair("the primary key of "+p.in(key[0])+" is missing", "ALTER TABLE "+p.in(key[0])+" ADD PRIMARY KEY ("+key[1]+")")
		}
	}
}
