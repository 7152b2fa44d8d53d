package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// The tables. Everything that a pod keeps, but for its ledger and its files,
// is a row in one of them.
var (
	// Cases is keyed by the case's id. Its tags are its status, ByTag, and
	// StuckTag with one for each system that a stuck delivery is for.
	Cases = Table[cases.Case]{Name: "cases", index: func(c *cases.Case) (time.Time, []string) {
		tags := []string{string(c.Status), ByTag(c.Requester.String())}
		for _, d := range c.Stuck() {
			tags = append(tags, StuckTag, StuckTag+"/"+d.System)
		}
		slices.Sort(tags)
		return c.NextDue(), slices.Compact(tags)
	}}
	// Versions is keyed by the version's hash.
	Versions = Table[Version]{Name: "versions"}
	// Traits is keyed by domain, a slash, and the key within it.
	Traits = Table[cases.Trait]{Name: "traits"}
	// Claims is keyed by a keyed hash of what is claimed.
	Claims = Table[cases.Claim]{Name: "claims"}
	// Records is keyed by the case's id, a slash, and the item's number.
	Records = Table[cases.Record]{Name: "records"}

	// Identities has one row, IdentityKey.
	Identities = Table[Identity]{Name: marks}
	// Currents has one row, CurrentKey.
	Currents = Table[Current]{Name: marks}
	// Trees has one row, TreeKey.
	Trees = Table[Tree]{Name: marks}
	// Arrivals has one row, ArrivalKey, in a store that a pod was copied into.
	Arrivals = Table[Arrival]{Name: marks}
)

// StuckTag marks a case with a delivery that will not go out by itself.
const StuckTag = "stuck"

// ByTag marks the cases of one requester.
func ByTag(requester string) string { return fmt.Sprintf("by/%.12x", sha256.Sum256([]byte(requester))) }

// marks holds the rows that a pod has one of, and cursors.
const marks TableName = "marks"

// The keys of the rows that a pod has one of.
const (
	IdentityKey = "identity"
	CurrentKey  = "current"
	TreeKey     = "tree"
	ArrivalKey  = "arrival"
)

// TableNames lists every table.
func TableNames() []TableName {
	return []TableName{marks, Versions.Name, Cases.Name, Traits.Name, Claims.Name, Records.Name}
}

// Identity is made once, with the ledger.
type Identity struct {
	Ledger string `json:"ledger"` // the id in every entry
	// ClaimKey keys the hashes that name claims. It lives here so that claims
	// outlive a lost signing key.
	ClaimKey []byte `json:"claim_key"`
}

// Current names the running version, and ends the pod's own chain.
type Current struct {
	Version string      `json:"version"`
	Head    ledger.Head `json:"head"`
	// Unreviewed is set until the waiting cases have been brought up to date with Version.
	Unreviewed bool            `json:"unreviewed,omitempty"`
	Paused     bool            `json:"paused,omitempty"`
	Away       []cases.Absence `json:"away,omitempty"`
	// Left says when each id last lost its person, which ends their sessions for good.
	Left map[string]time.Time `json:"left,omitempty"`
	// Restored is the last break at which entries may have been lost.
	Restored *cases.Break `json:"restored,omitempty"`
	// Unqueued is set until the earlier cases have made their claims under a changed same_when.
	Unqueued bool `json:"unqueued,omitempty"`
}

// Tree is the sealed part of the ledger. It changes with every Seal.
type Tree struct {
	Keys       string      `json:"keys"`       // verifier keys, one a line
	Checkpoint string      `json:"checkpoint"` // the signed note
	Frontier   ledger.Tree `json:"frontier"`
}

// An Arrival is the progress of a copy into this store. Until Open is set, the
// store refuses every other use.
type Arrival struct {
	From  string `json:"from"`            // the source's ledger
	Fresh bool   `json:"fresh,omitempty"` // cases and ledger stay behind
	Whole bool   `json:"whole,omitempty"` // all is copied and compared
	Open  bool   `json:"open,omitempty"`
}

// A Version is the pod's files as they were applied.
type Version struct {
	Files   pods.Files `json:"files"`
	Applied time.Time  `json:"applied"`
}
