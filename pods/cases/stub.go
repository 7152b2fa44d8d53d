package cases

// Stub is what erasure leaves of a case: what the ledger and the duplicate check
// need, and none of its words. It has no work pending and nothing to send.
func (c *Case) Stub() Case {
	stub := Case{
		ID: c.ID, Version: c.Version, Opened: c.Opened, Part: c.Part, Rehearsal: c.Rehearsal, Round: c.Round, Sent: c.Sent,
		Status: c.Status, Claims: c.Claims, ReversedBy: c.ReversedBy, Head: c.Head,
		Erased: true, Subject: "(erased)", Items: []Item{},
	}
	if !c.Ended() {
		stub.Status, stub.Reason = Closed, "it was erased while open"
	} else if c.Erased {
		stub.Reason = c.Reason
	}
	if c.Reverses != nil {
		stub.Reverses = &Reversal{Case: c.Reverses.Case}
	}
	return stub
}
