package store

import (
	"time"

	"github.com/podwright/podwright/pods/cases"
)

// Spendings is keyed "spent/" and a date in the pod's zone.
var Spendings = Table[Spending]{Name: marks}

// Spending is one day's use of the model, by every daemon together.
type Spending struct {
	Used     cases.Use              `json:"used"`
	Reserved map[string]Reservation `json:"reserved,omitempty"` // for the calls under way
}

// A Reservation is the most that one call may use. If it is not settled by
// Until, as after a crash, all of it counts as used.
type Reservation struct {
	Use   cases.Use `json:"use"`
	Until time.Time `json:"until"`
}
