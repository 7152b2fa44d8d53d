package store

import (
	"time"

	"github.com/podwright/podwright/pods/cases"
)

// The rows by which daemons keep their place and share out work. Each kind has
// a prefix of its own in one table.
var (
	// Cursors is keyed "cursor/SYSTEM/NAME".
	Cursors = Table[string]{Name: marks}
	// Leases is keyed "lease/SYSTEM".
	Leases = Table[Lease]{Name: marks}
	// Outages is keyed "outage/SYSTEM", and holds when it began, or zero.
	Outages = Table[time.Time]{Name: marks}
	// Passes is keyed "link/" or "session/" and the secret's hash, or "asked/PERSON".
	Passes = Table[Pass]{Name: marks}
	// Notices is keyed "notice/" and a keyed hash, and tagged NoticeTag until it is settled.
	Notices = Table[Notice]{Name: marks, index: func(n *Notice) (time.Time, []string) {
		if n.Status == cases.Queued {
			return time.Time{}, []string{NoticeTag}
		}
		return time.Time{}, nil
	}}
)

// NoticeTag marks the notices that are still to be sent.
const NoticeTag = "notice"

// A Lease says which daemon reads a system.
type Lease struct {
	Holder string    `json:"holder"`
	Host   string    `json:"host"`
	PID    int       `json:"pid"`
	Until  time.Time `json:"until"`
}

// A Notice is a message that belongs to no case, such as a digest. Once it is
// settled, only its status is kept.
type Notice struct {
	cases.Delivery
	Letter cases.Letter `json:"letter,omitzero"`
	// Checkpoint is a signed note that goes with the letter as a file.
	Checkpoint string `json:"checkpoint,omitempty"`
}

// A Pass is a sign-in link or a session. The zero Pass has ended.
type Pass struct {
	Person   string    `json:"person,omitempty"`
	Seat     string    `json:"seat,omitempty"` // a hash of the person's id and address
	Made     time.Time `json:"made,omitzero"`
	Expires  time.Time `json:"expires,omitzero"`
	Code     string    `json:"code,omitempty"` // a hash of the link and its code
	Tries    int       `json:"tries,omitempty"`
	Operator string    `json:"operator,omitempty"` // the OS user who made the link, if one did
}
