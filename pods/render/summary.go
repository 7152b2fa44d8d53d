package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// A Dossier is what one case's entries say of it, for the summary of an
// evidence pack. A verifier writes that summary again and compares, so a change
// to its words needs a new pack format.
type Dossier struct {
	ID                 string
	Sources, Documents []cases.File

	opened     opening
	content    *cases.Content
	total      string
	signatures []cases.Signature
	steps      []step
	end        string
}

type opening struct {
	Requester cases.Requester `json:"requester"`
	Subject   string          `json:"subject"`
	Rehearsal bool            `json:"rehearsal"`
	Files     []cases.File    `json:"files"`
	Reverses  cases.Reversal  `json:"reverses"`
}

type step struct {
	n                          int64
	at, kind, actor, pod, said string
	verdict                    *cases.Verdict
}

// Add takes the case's next entry.
func (d *Dossier) Add(e ledger.Proved) error {
	s := step{n: e.N, at: strings.Replace(e.At[:len("2006-01-02T15:04:05")], "T", " ", 1), kind: e.Kind, actor: e.Actor, pod: e.Pod}
	var err error
	switch {
	case e.Withheld:
		s.said = "details withheld"
	case e.Details == nil:
		s.said = "details erased"
	default:
		err = d.read(&s, e.Details)
	}
	if slices.Contains([]string{"issued", "published", "rejected", "closed", "withdrawn", "reversed"}, e.Kind) {
		d.end = e.Kind + " at " + s.at
	}
	d.steps = append(d.steps, s)
	return err
}

func (d *Dossier) read(s *step, details []byte) (err error) {
	var v struct {
		Content    *cases.Content    `json:"content"`
		Total      string            `json:"total"`
		Signatures []cases.Signature `json:"signatures"`
		Document   *cases.File       `json:"document"`
		Copy       *cases.File       `json:"copy"`
		Reason     string            `json:"reason"`
		Note       string            `json:"note"`
		Case       string            `json:"case"`
	}
	switch s.kind {
	case "opened":
		err = json.Unmarshal(details, &d.opened)
		d.Sources = append(d.Sources, d.opened.Files...)
	case "amended":
		if details[0] == '[' { // later files, where an object is a change of values
			var files []cases.File
			err = json.Unmarshal(details, &files)
			d.Sources = append(d.Sources, files...)
		}
	case "approved", "rejected", "returned":
		err = json.Unmarshal(details, &s.verdict)
	case "passed":
		err = json.Unmarshal(details, &v.Signatures)
	case "requested", "issued", "published", "held", "released", "retried", "closed", "withdrawn", "answered", "reversed":
		err = json.Unmarshal(details, &v)
	}
	for _, f := range []*cases.File{v.Document, v.Copy} {
		if f != nil {
			d.Documents = append(d.Documents, *f)
		}
	}
	d.content, d.total = cmp.Or(v.Content, d.content), cmp.Or(v.Total, d.total)
	d.signatures = append(d.signatures, v.Signatures...)
	s.said = join("; ", v.Reason, labelled("note: ", v.Note), labelled("by case ", v.Case))
	return err
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// Summary is the case as plain text. Paths are its files' places in the pack,
// and versions holds those that its entries name and that can be read.
func (d *Dossier) Summary(paths []string, versions map[string]*pods.Pod) string {
	var b strings.Builder
	section := func(title string, lines ...string) {
		if lines = slices.DeleteFunc(lines, func(s string) bool { return s == "" }); len(lines) > 0 {
			b.WriteString("\n" + Line(title) + "\n")
		}
		for _, line := range lines {
			b.WriteString("  " + Line(line) + "\n")
		}
	}
	about := []string{
		labelled("Subject: ", d.opened.Subject), labelled("Requester: ", d.opened.Requester.String()),
		labelled("Reverses case ", d.opened.Reverses.Case), "Outcome: " + cmp.Or(d.end, "none is recorded here"),
	}
	if d.opened.Rehearsal {
		about = append(about, "This was a rehearsal.")
	}
	section("CASE "+d.ID, about...)
	section("Values, as last put to an approver or issued", d.values()...)
	var verdicts, history []string
	for _, s := range d.steps {
		verdicts = append(verdicts, d.verdict(s, versions[s.pod])...)
		history = append(history, join(": ", fmt.Sprintf("%3d  %s  %-10s %s", s.n, s.at, s.kind, s.actor), s.said))
	}
	section("Verdicts", verdicts...)
	section("Files", paths...)
	section("Entries", history...)
	return b.String()
}

func (d *Dossier) values() []string {
	if d.content == nil {
		return nil
	}
	pairs := func(values map[string]string) (all []string) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			all = append(all, name+": "+values[name])
		}
		return all
	}
	lines := pairs(d.content.Fields)
	for i, item := range d.content.Items {
		lines = append(lines, fmt.Sprintf("Item %d: %s", i+1, strings.Join(pairs(item), "; ")))
	}
	lines = append(lines, labelled("Total: ", d.total), labelled("Currency: ", d.content.Currency))
	for _, flag := range d.content.Flags {
		lines = append(lines, "Flag: "+flag)
	}
	return lines
}

func (d *Dossier) verdict(s step, p *pods.Pod) []string {
	head, version := fmt.Sprintf("%s  %s by %s", s.at, s.kind, s.actor), "  Version in force: "+s.pod
	switch v := s.verdict; {
	case v != nil:
		return []string{
			fmt.Sprintf("%s, at level %d in round %d, through %s", head, v.Level, v.Round, join(", user ", v.Via.Channel, v.Via.User)),
			"  Authority: " + d.authority(*v, p), version, "  Content digest: " + v.Digest, labelled("  Note: ", v.Note),
		}
	case slices.Contains([]string{"released", "retried", "closed"}, s.kind):
		return []string{head, "  Authority: owner, on a held case", version}
	case slices.Contains([]string{"approved", "rejected", "returned"}, s.kind):
		return []string{head + " (" + s.said + ")", version}
	}
	return nil
}

// authority is the one recorded with an approval that counted. For any other
// verdict, it is what the version in force says of that person.
func (d *Dossier) authority(v cases.Verdict, p *pods.Pod) string {
	names := map[string]string{"by": "by (a named approver)", "else": "else (the fallback approver)", "owner": "owner (for want of an eligible approver)"}
	for _, sig := range d.signatures {
		if sig.By == v.By && sig.At.Equal(v.At) && sig.Word == v.Word && sig.Digest == v.Digest {
			text := join(", ", sig.Name, labelled("stand-in for ", sig.For), cmp.Or(names[sig.Authority], sig.Authority), fmt.Sprintf("counted at level %d", sig.Level))
			if sig.Own {
				text += ", on their own request"
			}
			return text
		}
	}
	if p == nil || v.Level < 1 || v.Level > len(p.Job.Approvals) {
		return "not recorded: see the version in force"
	}
	level := p.Job.Approvals[v.Level-1]
	requester, _ := d.opened.Requester.In(p)
	among := func(ids []string) bool {
		return slices.Contains(ids, v.By) || slices.Contains(ids, pods.RequesterManager) && requester.Manager == v.By
	}
	how := "stand-in (the level does not name them)"
	switch {
	case among(level.By):
		how = names["by"]
	case among(level.Else):
		how = names["else"] + ", or a stand-in"
	case p.Owner().ID == v.By:
		how = names["owner"] + ", or a stand-in"
	}
	return how + ", going by the version in force"
}
