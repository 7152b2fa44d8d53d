package supabase

import (
	"context"

	"github.com/podwright/podwright/pods"
)

// AddRecordColumns gives the records table, if there is one, a column for each
// field of p that lacks one.
func (s *Store) AddRecordColumns(ctx context.Context, p *pods.Pod) error {
	var names, kinds []string
	for _, f := range p.AllFields() {
		names, kinds = append(names, f.Name), append(kinds, string(f.Type))
	}
	return s.retry(ctx, func(ctx context.Context) error {
		_, err := s.pool.Exec(ctx, s.in(`SELECT @schema.add_record_column(name, kind) FROM unnest($1::text[], $2::text[]) AS f (name, kind)`), names, kinds)
		return err
	})
}
