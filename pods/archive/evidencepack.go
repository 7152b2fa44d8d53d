package archive

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// What a pack holds beside its partial export.
const (
	manifestFile   = "pack.json"
	summaryFile    = "summary.txt"
	casesFolder    = "cases"
	versionsFolder = "versions"

	packFormat = 1
)

type manifest struct {
	Format int    `json:"format"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
}

// A pack is what a partial export's entries say. Its maker and its verifier
// both work from this alone.
type pack struct {
	report   ledger.Report
	dossiers []*render.Dossier
	versions map[string]*pods.Pod // nil for one that has not been read
}

func readPack(fsys fs.FS, outside []byte) (*pack, error) {
	pk := &pack{versions: map[string]*pods.Pod{}}
	byID := map[string]*render.Dossier{}
	var unread []ledger.Fault
	report, err := ledger.VerifyPartial(fsys, outside, func(e ledger.Proved) {
		if e.Case == ledger.PodCase {
			return
		}
		if byID[e.Case] == nil {
			byID[e.Case] = &render.Dossier{ID: e.Case}
			pk.dossiers = append(pk.dossiers, byID[e.Case])
		}
		pk.versions[e.Pod] = nil
		if byID[e.Case].Add(e) != nil {
			unread = append(unread, ledger.Fault{Code: ledger.CodePayload, Case: e.Case, N: e.N, Problem: "its details are not those of its kind"})
		}
	})
	if pk.report = report; report.OK() {
		pk.report.Faults = append(report.Faults, unread...)
	}
	return pk, err
}

// takeVersion reports whether the files are that version.
func (pk *pack) takeVersion(hash string, files pods.Files) bool {
	if files.Hash() != hash {
		return false
	}
	pk.versions[hash], _, _ = pods.Parse(files)
	return true
}

// An enclosure is a file that an entry names, with its place in the pack.
type enclosure struct {
	cases.File
	shelf store.Shelf
	path  string
}

func enclosures(d *render.Dossier) []enclosure {
	var all []enclosure
	add := func(shelf store.Shelf, folder string, files []cases.File) {
		for _, f := range files {
			place := func(prefix string) string { return path.Join(casesFolder, d.ID, folder, prefix+path.Base(f.Name)) }
			e := enclosure{f, shelf, place("")}
			for n := 2; slices.ContainsFunc(all, func(o enclosure) bool { return strings.EqualFold(o.path, e.path) }); n++ {
				e.path = place(fmt.Sprintf("%d-", n))
			}
			all = append(all, e)
		}
	}
	add(store.Documents, "documents", d.Documents)
	add(store.Incoming, "sources", d.Sources)
	return all
}

func (pk *pack) summary(m manifest) []byte {
	b := fmt.Appendf(nil, "EVIDENCE PACK\n\nLedger: %s\nCheckpoint root: %s\nSigned by: %s\nCases: %d\n",
		pk.report.Ledger, pk.report.Root, pk.report.Key, len(pk.dossiers))
	if m.From != "" {
		b = fmt.Appendf(b, "Period, as stated by the pack's maker and not proved: %s to %s\n", m.From, m.To)
	}
	for _, at := range pk.report.Breaks {
		b = fmt.Appendf(b, "The ledger records a break at %s: %s\n", at.At, render.Line(at.Reason))
	}
	b = append(b, "\nTimes are in UTC. To check this page and every file: podwright ledger verify --from FOLDER\n"+
		"A pack cannot prove that a case has no later entry, or that no other case belongs in it.\n"...)
	for _, d := range pk.dossiers {
		var paths []string
		for _, f := range enclosures(d) {
			paths = append(paths, f.path+"  SHA-256 "+f.SHA256)
		}
		b = append(b, "\n"+strings.Repeat("=", 78)+d.Summary(paths, pk.versions)...)
	}
	return b
}
