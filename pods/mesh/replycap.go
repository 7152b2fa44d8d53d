package mesh

import (
	"sync"
	"time"

	"github.com/podwright/podwright/pods/cases"
)

const repliesAnHour = 20

// replyCap ends a loop with a robot that does not say that it is one.
type replyCap struct {
	mu    sync.Mutex
	hour  time.Time
	count map[string]int
}

// allow counts a message that a sender's own mail has set off.
func (r *replyCap) allow(d cases.Delivery, now time.Time) bool {
	if d.Purpose != cases.SendReceipt && d.Purpose != cases.SendReply {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.hour) >= time.Hour {
		r.hour, r.count = now, map[string]int{}
	}
	r.count[d.Address]++
	return r.count[d.Address] <= repliesAnHour
}
