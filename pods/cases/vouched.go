package cases

// Vouched reports whether the requester is one of the pod's people, or an
// outsider whose address the channel's provider stood for.
func (c *Case) Vouched() bool {
	return c.Requester.Person != "" || c.Requester.Address != "" && c.Via.Authenticated
}
