package provision

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

//go:embed functions/*.sql
var bodies embed.FS

// A function is one of provisioning's own. Its body is functions/NAME.sql.
type function struct {
	name, args, returns string
	purpose             string
	pure                bool
	definer             bool // it runs as the owner
	daemon              bool // the daemon may call it
	records             bool // it exists only beside the records table
}

func functions() []function {
	return []function{
		{name: "parse_json", args: "source text", returns: "jsonb", pure: true, purpose: "reads stored JSON"},
		{name: "refuse_change", returns: "trigger", purpose: "keeps a table insert-only"},
		{name: "check_chain", returns: "trigger", definer: true, purpose: "refuses an entry that does not extend its chain"},
		{name: "check_erasure", returns: "trigger", definer: true, purpose: "admits only a recorded erasure"},
		{name: "keep_documents", returns: "trigger", definer: true, purpose: "keeps documents write-once"},
		{name: "erase_payloads", args: "chain text, place bigint", returns: "void", definer: true, daemon: true, purpose: "deletes the payloads that an erased entry lists"},
		{name: "add_record_column", args: "name text, kind text", returns: "void", definer: true, daemon: true, purpose: "gives a new field its column"},
		{name: "record_column", args: "field text", returns: "text", pure: true, records: true, purpose: "names a field's column"},
		{name: "record_fits", args: "value text, type oid", returns: "boolean", pure: true, records: true, purpose: "tests a value against its column"},
		{name: "put_record", args: "item_key text, source text", returns: "void", records: true, purpose: "writes one record"},
		{name: "feed_records", returns: "trigger", definer: true, records: true, purpose: "copies each issued item to records"},
	}
}

// signature is the name as the catalog gives it, without the arguments' names.
func (f function) signature() string {
	var types []string
	for arg := range strings.SplitSeq(f.args, ", ") {
		_, typ, _ := strings.Cut(arg, " ")
		types = append(types, typ)
	}
	return f.name + "(" + strings.Join(types, ", ") + ")"
}

func (f function) privileges() []string {
	if f.daemon {
		return []string{"EXECUTE"}
	}
	return nil
}

// attributes gives the function's clauses, and how the catalog shows them.
func (f function) attributes() (clauses, volatility string, config []string) {
	clauses, volatility, config = "SET search_path = pg_catalog, pg_temp", "v", []string{"search_path=pg_catalog, pg_temp"}
	if f.pure {
		clauses, volatility = "STABLE "+clauses, "s"
	}
	if f.definer {
		clauses = "SECURITY DEFINER " + clauses
	}
	switch f.name {
	case "check_chain": // a plan made while the ledger was small is kept for the session
		clauses, config = clauses+" SET enable_seqscan = off", append(config, "enable_seqscan=off")
	case "add_record_column": // a date that becomes text keeps its spelling
		clauses, config = clauses+" SET DateStyle = iso", append(config, "DateStyle=iso")
	}
	return clauses, volatility, config
}

func (p *planner) body(f function) (string, error) {
	text, err := bodies.ReadFile("functions/" + f.name + ".sql")
	if err != nil {
		return "", err
	}
	kinds, err := json.Marshal(columnTypes())
	return "\n" + strings.NewReplacer(
		"{schema}", p.schema, "{documents}", p.documents, "{used}", usedSQL,
		"{reserved}", reservedColumns, "{kinds}", string(kinds), "\r\n", "\n",
	).Replace(string(text)), err
}

func (p *planner) planFunctions() error {
	for _, f := range functions() {
		if f.records && !p.keepsRecords() {
			continue
		}
		body, err := p.body(f)
		if err != nil {
			return err
		}
		p.planFunction(f, body)
	}
	return nil
}

func (p *planner) planFunction(f function, body string) {
	name := p.in(f.signature())
	clauses, volatility, config := f.attributes()
	define := fmt.Sprintf("CREATE OR REPLACE FUNCTION %s(%s) RETURNS %s\nLANGUAGE plpgsql %s AS $body$%s$body$", p.in(f.name), f.args, f.returns, clauses, body)
	found, ok := p.function(f.signature())
	if !ok {
		statements := p.asOwner(append([]string{define}, p.resetGrants("FUNCTION "+name, []string{"PUBLIC"}, f.privileges())...)...)
		if p.fresh() || f.records && p.newRecords() {
			p.create("function "+name+", which "+f.purpose, statements...)
		} else {
			p.repair("function "+name+" is missing", statements...)
		}
		return
	}
	p.planAccess("FUNCTION", name, found.object, f.privileges()...)
	if found.Body != body || found.Definer != f.definer || found.Strict || found.Volatility != volatility || !slices.Equal(found.Config, config) {
		p.repair("function "+name+" differs from this version's", p.asOwner(define)...)
	}
}
