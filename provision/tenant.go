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

// sameClient refuses to hand this folder a login to a schema in which another
// client's pod of the same name is running.
func (p *Project) sameClient(ctx context.Context, tx pgx.Tx) error {
	marks, versions := pgx.Identifier{p.names.schema, "marks"}.Sanitize(), pgx.Identifier{p.names.schema, "versions"}.Sanitize()
	var there bool
	if err := tx.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, versions).Scan(&there); err != nil || !there {
		return err
	}
	var data []byte
	err := tx.QueryRow(ctx, `SELECT v.data FROM `+marks+` m JOIN `+versions+` v ON v.key = m.data::json ->> 'version' WHERE m.key = $1`,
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
