package provision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// reservedColumns are the fixed columns of records, and those of every table.
// A field with such a name gets a leading underscore.
const reservedColumns = "id,case_id,item,issued_at,requester,approved_by,currency,other_values,tableoid,xmin,xmax,cmin,cmax,ctid"

// usedSQL is true of a column, a, whose type a view or the like holds in place.
const usedSQL = `EXISTS (SELECT FROM pg_depend d WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum AND d.deptype = 'n')`

const recordsSQL = `CREATE TABLE %[1]s (
  id text COLLATE "C" PRIMARY KEY,
  case_id text,
  item integer,
  issued_at timestamptz,
  requester text,
  approved_by text,
  currency text,
  other_values jsonb
);
COMMENT ON TABLE %[1]s IS 'One row for each finished item. It is a copy: an edit here changes neither the document nor the ledger.';
COMMENT ON COLUMN %[1]s.id IS 'The case, a slash, and the item.';
COMMENT ON COLUMN %[1]s.case_id IS 'The case, as podwright show takes it.';
COMMENT ON COLUMN %[1]s.item IS 'The item''s place in its case, from 1.';
COMMENT ON COLUMN %[1]s.issued_at IS 'When the case was issued.';
COMMENT ON COLUMN %[1]s.requester IS 'Who asked.';
COMMENT ON COLUMN %[1]s.approved_by IS 'Who approved, in order.';
COMMENT ON COLUMN %[1]s.currency IS 'The currency of the amounts.';
COMMENT ON COLUMN %[1]s.other_values IS 'Values that have no column, or do not fit their column''s type.'`

func columnTypes() map[pods.FieldType]string {
	return map[pods.FieldType]string{
		pods.Text: "text", pods.Choice: "text", pods.Email: "text",
		pods.Money: "numeric", pods.Number: "numeric", pods.Date: "date",
	}
}

// keepsRecords stays true for a pod that has since named a system of record.
func (p *planner) keepsRecords() bool {
	_, exists := p.relation("records")
	return exists || p.pod.Backend == pods.NoBackend
}

func (p *planner) newRecords() bool {
	_, exists := p.relation("records")
	return !exists && p.keepsRecords()
}

func (p *planner) planRecords() {
	if !p.keepsRecords() {
		return
	}
	name := p.in("records")
	if p.newRecords() {
		p.create("table "+name+", with a row for each finished item", p.asOwner(fmt.Sprintf(recordsSQL, name))...)
	}
	if p.pod.Backend == pods.NoBackend {
		for _, field := range p.pod.AllFields() {
			p.planColumn(field)
		}
	} else {
		p.note("%s is kept, but gets no new rows while the backend is %s.", name, p.pod.Backend)
	}
	feed := trigger{p.in("issued_items"), "feed_records", onInsert | onUpdate | onDelete | eachRow, "feed_records"}
	statements := append(p.define(feed), fmt.Sprintf(
		"SELECT count(%s(i.key, i.data)) FROM %s i WHERE NOT EXISTS (SELECT FROM %s r WHERE r.id = i.key)",
		p.in("put_record"), feed.table, name))
	if p.newRecords() {
		p.create("the trigger that fills "+name+", and the rows of earlier items", statements...)
	} else if fault := p.triggerFault(feed); fault != "" {
		p.repair(fault+": restore it, and add the rows that it missed", statements...)
	}
}

// planColumn follows functions/add_record_column.sql.
func (p *planner) planColumn(field pods.Field) {
	name, want := field.Name, columnTypes()[field.Type]
	if slices.Contains(strings.Split(reservedColumns, ","), name) {
		name = "_" + name
	}
	call := fmt.Sprintf("SELECT %s(%s, %s)", p.in("add_record_column"), literal(field.Name), literal(string(field.Type)))
	switch c, ok := find(p.Columns, func(c column) bool { return c.Name == name }); {
	case !ok:
		p.create(fmt.Sprintf("column records.%s (%s)", name, want), call)
	case c.Type == want:
	case c.Type == "text":
		p.note("records.%s stays text, which holds the values from before its field became %s.", name, field.Type)
	case c.Used:
		p.note("records.%s stays %s because a view or a constraint uses it. Values that do not fit are in other_values.", name, c.Type)
	default:
		p.create(fmt.Sprintf("column records.%s as text, to hold both its %s values and the new ones", name, c.Type), call)
	}
}

// literal quotes text for SQL.
func literal(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}
