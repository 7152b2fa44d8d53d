package desk

import (
	"context"

	"github.com/podwright/podwright/pods/cases"
)

// A Tally counts every case, rehearsals included.
type Tally struct {
	ByStatus map[cases.Status]int
	// Oldest is the case whose wait or hold began first. It has no ID if none waits.
	Oldest Summary
	// Held and Stuck are the ids of the held cases, and of those with a stuck delivery, oldest first.
	Held, Stuck []string
}

// Tally counts the cases as they are now.
func (c *Catalog) Tally(ctx context.Context) (Tally, error) {
	t := Tally{ByStatus: map[cases.Status]int{}, Held: []string{}, Stuck: []string{}}
	var oldest *card
	err := c.each(ctx, func(k *card) {
		st := k.standing.Value()
		t.ByStatus[st.status]++
		if st.status == cases.Held {
			t.Held = append(t.Held, k.part(idPart))
		}
		if st.stuck {
			t.Stuck = append(t.Stuck, k.part(idPart))
		}
		if (st.status == cases.Waiting || st.status == cases.Held) && (oldest == nil || k.since < oldest.since) {
			oldest = k
		}
	})
	if oldest != nil {
		t.Oldest = oldest.summary()
	}
	return t, err
}
