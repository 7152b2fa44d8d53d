package provision_test

import (
	"strings"
	"testing"

	"github.com/podwright/podwright/provision"
	"github.com/podwright/podwright/sql/pgtest"
)

// Each change is made by the superuser, and repaired by postgres.
func TestDrift(t *testing.T) {
	s := provisioned(t)
	s.must(s.append(chain(t, "kept", "opened")...))
	saved := s.saved
	const passes = " RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN coalesce(NEW, OLD); END'"
	for _, c := range []struct{ change, reported string }{
		{"ALTER TABLE @.ledger DISABLE TRIGGER insert_only_rows", "insert_only_rows on @.ledger is disabled"},
		{"ALTER TABLE @.leaves ENABLE TRIGGER insert_only", "does not fire in replica mode"},
		{"ALTER TABLE @.ledger ENABLE REPLICA TRIGGER check_chain", "fires only in replica mode"},
		{"DROP TRIGGER check_erasure ON @.erasures", "check_erasure on @.erasures is missing"},
		{"CREATE OR REPLACE TRIGGER insert_only_rows BEFORE UPDATE OF n OR DELETE ON @.ledger FOR EACH ROW EXECUTE FUNCTION @.refuse_change()", "was altered"},
		{"CREATE TRIGGER \"a\nb\" BEFORE INSERT ON @.ledger EXECUTE FUNCTION @.refuse_change()", "trigger \"a\uFFFDb\" on @.ledger does not belong"},
		{"CREATE RULE quiet AS ON INSERT TO @.leaves DO INSTEAD NOTHING", "rule quiet"},
		{"CREATE OR REPLACE FUNCTION @.refuse_change()" + passes, "refuse_change() differs"},
		{"ALTER FUNCTION @.keep_documents SECURITY INVOKER", "keep_documents() differs"},
		{"ALTER FUNCTION @.commit_change SECURITY DEFINER", "runs with its owner's rights"},
		{"DROP FUNCTION @.refuse_change, @.keep_documents CASCADE", "refuse_change() is missing"},
		{"ALTER TABLE storage.objects DISABLE TRIGGER @_once", "@_once on storage.objects is disabled"},
		{"ALTER TABLE @.ledger DROP CONSTRAINT ledger_pkey CASCADE", "primary key of @.ledger is missing"},
		{"DROP POLICY may_read ON @.ledger", "may_read on @.ledger is missing"},
		{"ALTER POLICY may_read ON @.ledger USING (n > 1)", "may_read on @.ledger was altered"},
		{"ALTER POLICY may_insert ON @.leaves TO PUBLIC", "may_insert on @.leaves was altered"},
		{"CREATE POLICY more ON @.ledger USING (true)", "policy more"},
		{"ALTER TABLE @.ledger DISABLE ROW LEVEL SECURITY", "off or not forced"},
		{"ALTER TABLE @.leaves NO FORCE ROW LEVEL SECURITY", "off or not forced"},
		{"ALTER TABLE @.cases ENABLE ROW LEVEL SECURITY", "hides its rows"},
		{"GRANT DELETE ON @.ledger TO @_daemon", "@_daemon was granted DELETE"},
		{"GRANT UPDATE (line) ON @.ledger TO service_role", "service_role was granted UPDATE (line)"},
		{"GRANT SELECT ON @.records TO PUBLIC", "PUBLIC was granted SELECT"},
		{"GRANT ALL ON SCHEMA @ TO anon, @_daemon", "anon was granted"},
		{"GRANT ALL ON ALL SEQUENCES IN SCHEMA @ TO anon", "sequence @.river_job_id_seq"},
		{"GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA @ TO PUBLIC", "add_record_column(text, text): PUBLIC"},
		{"GRANT SELECT ON @.cases TO @_daemon WITH GRANT OPTION; SET ROLE @_daemon; GRANT SELECT ON @.cases TO anon", "anon was granted SELECT"},
		{"REVOKE INSERT ON @.ledger FROM @_daemon, @_owner", "@_daemon lacks INSERT; @_owner lacks INSERT"},
		{"SET ROLE postgres; GRANT @_owner TO @_daemon", "@_daemon is a member of @_owner"},
		{"SET ROLE postgres; GRANT @_daemon TO authenticator", "authenticator is a member of @_daemon"},
		{"SET ROLE postgres; GRANT pg_read_all_data TO @_daemon", "member of pg_read_all_data"},
		{"SET ROLE postgres; REVOKE @_owner FROM postgres", "act as @_owner"},
		{"ALTER ROLE @_owner LOGIN", "set NOLOGIN"},
		{"ALTER ROLE @_daemon CREATEROLE CREATEDB NOLOGIN", "set NOCREATEDB NOCREATEROLE LOGIN"},
		{"ALTER ROLE @_daemon CONNECTION LIMIT 0", "CONNECTION LIMIT -1"},
		{"ALTER TABLE @.ledger OWNER TO postgres", "owned by postgres"},
		{"ALTER TABLE @.river_job OWNER TO @_daemon", "owned by @_daemon"},
		{"ALTER SCHEMA @ OWNER TO postgres; ALTER FUNCTION @.check_chain OWNER TO postgres", "schema @: it is owned by postgres"},
		{"UPDATE storage.buckets SET public = true", "bucket pod-{pod}-documents is public"},
		{"DELETE FROM storage.buckets", "bucket pod-{pod}-incoming is missing"},
	} {
		s.must(s.exec(s.db.SuperURL, c.change))
		plan := s.apply()
		_, drift, _ := strings.Cut(plan.String(), "Drift to repair:")
		s.contains(drift, c.reported)
		if len(plan.Create) > 0 || s.saved != saved {
			t.Fatalf("%s led to more than its repair:\n%s", c.change, plan)
		}
	}
	if failed := s.failures(); failed != "" {
		t.Error(failed)
	}
	s.want("SELECT count(*) FROM @.ledger", "1")
}

func TestRefusals(t *testing.T) {
	db := pgtest.Project(t)
	for change, want := range map[string]string{
		"DROP TABLE @.ledger":                           "@.ledger was dropped",
		"DROP TABLE @.migrations":                       "@.migrations was dropped",
		"DROP TABLE @.records":                          "@.records was dropped",
		"DROP FUNCTION @.offer_case":                    "@.offer_case was dropped",
		"DROP SCHEMA @ CASCADE":                         "schema @ was dropped",
		"INSERT INTO @.migrations VALUES (99, 'later')": "install a newer podwright",
		"ALTER TABLE @.ledger OWNER TO supabase_admin":  "the database was not changed",

		"DROP SCHEMA @ CASCADE; CREATE SCHEMA @; CREATE TABLE @.theirs ()": "podwright did not make",
	} {
		s := newSite(t, db)
		s.apply()
		s.must(s.exec(db.SuperURL, change))
		p := s.open()
		_, err := p.Apply(t.Context(), s.save)
		p.Close()
		if err == nil {
			t.Fatalf("%s went unnoticed", change)
		}
		s.contains(err.Error(), want)
	}
}

func TestDaemonCannotProvision(t *testing.T) {
	s := provisioned(t)
	p, err := provision.Open(t.Context(), provision.Target{AdminURL: s.saved, Pod: s.pod})
	s.must(err)
	defer p.Close()
	if _, err := p.Inspect(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot create roles") {
		t.Errorf("got %v", err)
	}
}

func TestOpenStoragePolicyIsNoted(t *testing.T) {
	s := provisioned(t)
	s.must(s.exec(s.db.SuperURL, `CREATE POLICY everything ON storage.objects FOR SELECT TO anon USING (true);
		CREATE POLICY avatars ON storage.objects FOR SELECT TO anon USING (bucket_id = 'avatars')`))
	if notes := s.inspect().Notes; len(notes) != 1 || !strings.Contains(notes[0], "everything") {
		t.Errorf("notes: %q", notes)
	}
}

func TestSelfTestFailsWithoutAGuard(t *testing.T) {
	s := provisioned(t)
	for change, want := range map[string]string{
		"ALTER TABLE @.ledger DISABLE TRIGGER insert_only":      "TRUNCATE of ledger was allowed",
		"ALTER TABLE @.ledger DISABLE TRIGGER insert_only_rows": "every guard is in place: trigger insert_only_rows",
		"ALTER TABLE @.leaves DISABLE TRIGGER USER":             "UPDATE of leaves was allowed; DELETE from leaves was allowed",
		"ALTER TABLE @.ledger ENABLE TRIGGER USER":              "in replica mode: UPDATE of ledger was allowed",
		"DROP TRIGGER check_chain ON @.ledger":                  "a wrong prev was allowed",
		"DROP TRIGGER check_erasure ON @.erasures":              "an unrecorded erasure was allowed",
		"DROP TRIGGER @_once ON storage.objects":                "replacing it was allowed",
		"GRANT UPDATE ON @.ledger TO @_daemon":                  "@_daemon cannot UPDATE, DELETE or TRUNCATE the ledger: UPDATE",
		"DROP POLICY may_insert ON @.ledger":                    "@_daemon can append to the ledger: ",

		"GRANT USAGE ON SCHEMA @ TO service_role; GRANT SELECT ON @.ledger TO service_role": "SELECT was allowed",
	} {
		s.must(s.exec(s.db.SuperURL, change))
		s.contains(s.failures(), want)
		s.want("SELECT count(*) FROM @.ledger", "0")
		s.apply()
	}
}
