package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/store"
)

// An Application is one time that a version became the running one.
type Application struct {
	Version string    `json:"version"`
	At      time.Time `json:"applied"`
	By      string    `json:"by"` // the OS user
	Running bool      `json:"running"`
}

// Applications reads the pod's versions from its own chain, oldest first.
func (d *Desk) Applications(ctx context.Context) ([]Application, error) {
	var all []Application
	for leaf, err := range d.Store.Entries(ctx, store.EntryQuery{Case: ledger.PodCase}) {
		if err != nil {
			return nil, err
		}
		entry, err := leaf.Entry()
		if err != nil {
			return nil, err
		}
		if entry.Kind != "applied" {
			continue
		}
		var details applied
		at, err := time.Parse(time.RFC3339Nano, entry.At)
		if err == nil && leaf.Details != nil {
			err = json.Unmarshal(leaf.Details, &details)
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of the pod's chain: %w", entry.N, err)
		}
		all = append(all, Application{Version: entry.Pod, At: at, By: details.Via.User})
	}
	if len(all) == 0 {
		return nil, ErrNoVersion
	}
	all[len(all)-1].Running = true
	return all, nil
}

// ResolveVersion returns the hash of the one version that starts with prefix.
func (d *Desk) ResolveVersion(ctx context.Context, prefix string) (string, error) {
	if len(prefix) < minPrefix {
		return "", fmt.Errorf("give at least %d characters of the version, not %q", minPrefix, prefix)
	}
	var hashes []string
	for row, err := range d.Store.Rows(ctx, store.RowQuery{Table: store.Versions.Name, Prefix: strings.ToLower(prefix), Limit: 2}) {
		if err != nil {
			return "", err
		}
		hashes = append(hashes, row.Key)
	}
	switch len(hashes) {
	case 0:
		return "", fmt.Errorf("no version starts with %q", prefix)
	case 1:
		return hashes[0], nil
	}
	return "", fmt.Errorf("several versions start with %q: give more of it", prefix)
}

const maxChangesTold = 100

// announce adds the owners' letters to the change that applies a version, so
// that neither can be saved without the other.
func (d *Desk) announce(ch *store.Change, claimKey []byte, n int64, old, next *pods.Pod, via cases.Via) error {
	if old.Rehearsal && next.Rehearsal {
		return nil
	}
	lines := Changes(old, next)
	if more := len(lines) - maxChangesTold; more > 0 {
		lines = append(lines[:maxChangesTold], fmt.Sprintf("And %d more. To see all: podwright versions diff %.12s %.12s", more, old.Hash, next.Hash))
	}
	letter := cases.Letter{
		Subject:  "The " + next.Job.Name + " pod was changed",
		Lead:     fmt.Sprintf("The OS user %s applied version %.12s in place of %.12s.", cmp.Or(via.User, "(unknown)"), next.Hash, old.Hash),
		Sections: []cases.Section{{Title: "What changed", Lines: lines}},
	}
	owners := []pods.Person{next.Owner()}
	if was := old.Owner(); seatOf(was) != seatOf(owners[0]) {
		if _, ok := next.System(was.Reach); !ok {
			was.Reach = ""
		}
		owners = append(owners, was)
	}
	for i, owner := range owners {
		delivery := cases.Delivery{
			Recipient: cases.Recipient{To: owner.ID, Address: owner.Email, System: cmp.Or(next.ReachPrivately(owner), next.Reach(owner))},
			Key:       cases.KeyedHash(claimKey, "notice", fmt.Sprintf("applied/%d/%s/%d", n, next.Hash, i))[:32],
			Purpose:   cases.SendAlert, Status: cases.Queued, Queued: d.Now(), Next: d.Now(),
		}
		notice := store.Stored[store.Notice]{Key: "notice/" + delivery.Key, Value: store.Notice{Delivery: delivery, Letter: letter}}
		if err := store.Notices.Put(ch, notice); err != nil {
			return err
		}
	}
	return nil
}
