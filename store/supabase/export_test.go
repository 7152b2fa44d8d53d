package supabase

import "time"

// SetLease shortens the wait for a dead daemon. Call it before Wake.
func (s *Store) SetLease(lease time.Duration) { s.lease = lease }
