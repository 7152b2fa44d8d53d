package provision

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/store"
)

// samePod refuses a database that lacks a live pod's ledger, and a schema in
// which another client's pod of the same name is running.
func (p *Project) samePod(ctx context.Context, tx pgx.Tx) error {
	marks, versions := p.names.in("marks"), p.names.in("versions")
	var there bool
	var found string
	err := tx.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, versions).Scan(&there)
	if err == nil && there {
		err = tx.QueryRow(ctx, `SELECT coalesce((SELECT data::json ->> 'ledger' FROM `+marks+` WHERE key = $1), '')`, store.IdentityKey).Scan(&found)
	}
	switch want := p.target.Ledger; {
	case err != nil:
		return err
	case want != "" && found != want:
		return fmt.Errorf("this pod is running on Supabase, and this database does not hold its ledger (%s): give its own project's SUPABASE_DB_URL", want)
	case want != "" || found == "":
		return nil
	}
	var data []byte
	err = tx.QueryRow(ctx, `SELECT v.data FROM `+marks+` m JOIN `+versions+` v ON v.key = m.data::json ->> 'version' WHERE m.key = $1`,
		store.CurrentKey).Scan(&data)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	var version store.Version
	if err == nil {
		err = json.Unmarshal(data, &version)
	}
	if err != nil {
		return fmt.Errorf("read the version that runs in %s: %w", p.names.schema, err)
	}
	if running, _, _ := pods.Parse(version.Files); running != nil && running.Client != p.target.Pod.Client {
		return fmt.Errorf("schema %s holds the pod of %q, and this one is for %q: give this job another name, or use a project of its own",
			p.names.schema, running.Client, p.target.Pod.Client)
	}
	return nil
}
