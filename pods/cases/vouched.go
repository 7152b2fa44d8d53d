package cases

// Vouched reports whether the requester is who the request says. A message can
// bear anyone's address, so its provider must have stood for that. By any other
// way, whoever named one of the pod's people had the right to.
func (c *Case) Vouched() bool {
	if c.Via.Channel == Mail || c.Via.Channel == Slack || c.Requester.Person == "" {
		return c.Requester.Address != "" && c.Via.Authenticated
	}
	return true
}
