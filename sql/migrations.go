package sql

import (
	_ "embed" // for the migrations
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

var (
	//go:embed migrations/001_tables.sql
	tablesSQL string
	//go:embed migrations/003_commit.sql
	commitSQL string
	//go:embed migrations/004_groups.sql
	groupsSQL string
)

// A Migration is one step of a pod's schema. Once released, it never changes.
type Migration struct {
	Number    int
	Name, SQL string
}

// Schema names the schema that holds a pod's tables.
func Schema(pod string) string { return "pod_" + pod }

// DaemonRole names the role that a pod's daemon logs in as.
func DaemonRole(pod string) string { return Schema(pod) + "_daemon" }

// Migrations returns every step, in order, for a schema that already exists.
// They may all run in one transaction. They grant nothing; the daemon needs:
//
//   - SELECT, INSERT and UPDATE on marks, versions, cases, entities, claims and issued_items;
//   - SELECT and INSERT on ledger, leaves and payloads;
//   - SELECT, INSERT and DELETE on unsealed;
//   - all four on River's tables, and USAGE on their sequences;
//   - EXECUTE on commit_change, offer_case and river_job_state_in_bitmask.
func Migrations(schema string) []Migration {
	quoted := pgx.Identifier{schema}.Sanitize()
	fill := strings.NewReplacer("@schema.", quoted+".", "/* TEMPLATE: schema */", quoted+".").Replace
	return []Migration{
		{1, "tables", fill(tablesSQL)},
		{2, "river", fill(riverSchema())},
		{3, "commit", fill(commitSQL)},
		{4, "groups", fill(groupsSQL)},
	}
}

// riverSchema joins River's first eight migrations. Any that River adds later
// need a new number here.
func riverSchema() string {
	files := riverpgxv5.New(nil).GetMigrationFS(riverdriver.MigrationLineMain)
	var all strings.Builder
	for version := 1; version <= 8; version++ {
		names, err := fs.Glob(files, fmt.Sprintf("migration/main/%03d_*.up.sql", version))
		if err != nil || len(names) != 1 {
			panic(fmt.Sprintf("River embeds no migration %d", version))
		}
		text, err := fs.ReadFile(files, names[0])
		if err != nil {
			panic(err)
		}
		all.Write(text)
		all.WriteString("\n")
	}
	all.WriteString(`INSERT INTO @schema.river_migration (line, version) SELECT 'main', generate_series(1, 8);
ALTER FUNCTION @schema.river_job_state_in_bitmask SET search_path = '';
`)
	// A value added to an enum cannot be used in the same transaction, so the
	// type gets it from the start, and River's ADD VALUE IF NOT EXISTS does nothing.
	return strings.Replace(all.String(), "  'discarded',\n", "  'discarded',\n  'pending',\n", 1)
}
