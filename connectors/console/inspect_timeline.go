package console

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

// A timelineStep is one ledger entry in plain words.
type timelineStep struct {
	N, Leaf            int64
	At                 time.Time
	Says, Tone, Record string
	Lines              []string
}

// entryDetails is all that the timeline reads of any kind's details.
type entryDetails struct {
	Via                                   cases.Via
	Note, Reason, Text, Outcome, From, To string
	On, Blocked, Offered, Findings        []string
	PassedOver                            []string `json:"passed_over"`
	Level                                 int
	Files                                 []cases.File
	Document                              cases.File
	Asks                                  []cases.Ask
	Flags                                 []cases.Flag
	Set, Given                            []cases.Setting
	Drop                                  []int
	Fields                                cases.Values
	Items                                 []cases.Item
	Total, Model, Stopped                 string
	Stages                                []struct{ Name, Detail string }
	Called                                []cases.ToolUse
	Use                                   cases.Use
	Purpose                               cases.Purpose
	Status                                cases.DeliveryStatus
	System, Detail                        string
	Attempts                              int
}

func entryOf(l store.Leaf, zone *time.Location) (e ledger.Entry, at time.Time, err error) {
	if e, err = l.Entry(); err == nil {
		at, err = time.Parse(time.RFC3339, e.At)
	}
	if err != nil {
		return e, at, fmt.Errorf("read entry %d of case %s: %w", l.N, l.Case, err)
	}
	return e, at.In(zone), nil
}

// tellEntry names people as the pod did at the time, since an id can pass to a successor.
func (s *server) tellEntry(ctx context.Context, l store.Leaf, zone *time.Location) (timelineStep, error) {
	e, at, err := entryOf(l, zone)
	if err != nil {
		return timelineStep{}, err
	}
	p, err := s.Desk.Version(ctx, e.Pod)
	if err != nil {
		return timelineStep{}, err
	}
	step := timelineStep{N: l.N, Leaf: l.Index, At: at}
	d, err := readDetails(e.Kind, l.Details)
	var record bytes.Buffer
	if json.Indent(&record, l.Details, "", "  ") == nil {
		step.Record = record.String()
	}
	step.Says, step.Tone = d.headline(p, e.Kind, called(p, e.Actor))
	switch {
	case len(l.Details) == 0:
		step.Says, step.Lines = called(p, e.Actor)+": "+e.Kind, []string{"Its details have been erased."}
	case err != nil:
		step.Says, step.Lines = called(p, e.Actor)+": "+e.Kind, []string{"Its details are in a form that only the record below shows."}
	default:
		step.Lines = slices.Concat(d.said(), d.values(), d.thought())
	}
	return step, nil
}

func readDetails(kind string, raw []byte) (d entryDetails, err error) {
	list := bytes.HasPrefix(raw, []byte("["))
	switch {
	case bytes.HasPrefix(raw, []byte(`"`)):
		err = json.Unmarshal(raw, &d.Reason)
	case list && kind == "amended":
		err = json.Unmarshal(raw, &d.Files)
	case !list:
		err = json.Unmarshal(raw, &d)
	}
	return d, err
}

func (d entryDetails) headline(p *pods.Pod, kind, who string) (says, tone string) {
	on := called(p, d.On...)
	switch kind {
	case "opened":
		return "The request arrived", ""
	case "requested":
		if d.Level == 0 {
			return "The case was put to " + cmp.Or(on, who), "warn"
		}
		return fmt.Sprintf("Approval at level %d was asked of %s", d.Level, on), "warn"
	case "asked":
		return "A question was put to " + on, "warn"
	case "reminded":
		return "A reminder was due for " + on, "warn"
	case "expired":
		return "Time ran out at " + who, "bad"
	case "held":
		return "The case was held for the owner", "bad"
	case "passed":
		return "Every level of approval was met", "ok"
	case "routed":
		return who + " passed over a wire that names an absent value", ""
	case "responded":
		return who + " responded: " + d.Outcome, ""
	case "heard":
		return "A message came from " + cmp.Or(d.From, who) + ", and decided nothing", ""
	case "delivery", "sending":
		return d.delivery(p, kind)
	case "resent":
		return who + " queued " + d.parcel(p) + " again", ""
	case "settled":
		return who + " confirmed that " + d.parcel(p) + " arrived", "ok"
	}
	act := map[string][2]string{
		"accepted": {"took the case on"}, "read": {"read the values"}, "checked": {"applied the pod's rules"},
		"thought": {"worked with a model"}, "answered": {"answered"}, "amended": {"changed the request"},
		"skipped": {"did not run", "warn"}, "returned": {"returned it", "warn"}, "reopened": {"sent the case back", "warn"},
		"approved": {"approved", "ok"}, "released": {"released the case", "ok"}, "retried": {"had it tried again"},
		"issued": {"decided to issue the document", "ok"}, "published": {"stored the document", "ok"},
		"rejected": {"rejected it", "bad"}, "closed": {"closed the case", "bad"}, "withdrawn": {"withdrew the request", "bad"},
		"failed": {"could not finish its step", "bad"}, "erased": {"erased the personal details"},
	}[kind]
	return who + " " + cmp.Or(act[0], "recorded: "+kind), act[1]
}

func (d entryDetails) parcel(p *pods.Pod) string {
	parcel := "the " + string(d.Purpose) + " to " + called(p, d.To)
	if d.System != "" && d.System != d.To {
		parcel += " by " + d.System
	}
	return parcel
}

func (d entryDetails) delivery(p *pods.Pod, kind string) (says, tone string) {
	switch {
	case kind == "sending":
		return "About to send " + d.parcel(p), ""
	case d.Status == cases.Sent:
		return "Sent " + d.parcel(p), ""
	case d.Status == cases.Queued:
		return "Queued " + d.parcel(p), ""
	case d.Status == cases.Unknown:
		return "Nobody knows whether " + d.parcel(p) + " arrived", "bad"
	case d.Status == cases.Unavailable:
		return "Nothing could carry " + d.parcel(p), "warn"
	}
	return "Could not send " + d.parcel(p), "bad"
}

type stepLines []string

func (l *stepLines) add(label string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			*l = append(*l, label+render.Line(text))
		}
	}
}

func (d entryDetails) said() (l stepLines) {
	if d.Via.Channel != "" {
		l.add("Channel: ", render.Via(d.Via))
	}
	l.add("Reason: ", d.Reason)
	l.add("Note: ", d.Note)
	l.add("Message: ", d.Text)
	l.add("", d.Detail)
	l.add("", d.PassedOver...)
	l.add("Blocked: ", d.Blocked...)
	l.add("Total: ", d.Total)
	l.add("File: ", d.Document.Name)
	for _, f := range d.Files {
		l.add("File: ", f.Name)
	}
	for _, f := range d.Flags {
		l.add("Flag: ", f.Text)
	}
	for _, a := range d.Asks {
		l.add("Question: ", a.Text)
	}
	if d.Attempts > 1 {
		l.add("", counted(d.Attempts, "attempt"))
	}
	return l
}

func (d entryDetails) values() (l stepLines) {
	list := func(values cases.Values) string {
		var all stepLines
		for _, name := range slices.Sorted(maps.Keys(values)) {
			all.add(render.Label(name)+" ", values[name].Text)
		}
		return strings.Join(all, " · ")
	}
	l.add("", list(d.Fields))
	for i, item := range d.Items {
		l.add(fmt.Sprintf("Item %d: ", i+1), list(item.Values))
	}
	for _, s := range slices.Concat(d.Given, d.Set) {
		label := render.Label(s.Field)
		if s.Item > 0 {
			label += fmt.Sprintf(" of item %d", s.Item)
		}
		l.add(label+" set to ", cmp.Or(s.Text, "nothing"))
	}
	for _, item := range d.Drop {
		l.add("", fmt.Sprintf("Item %d was taken out", item))
	}
	return l
}

func (d entryDetails) thought() (l stepLines) {
	if u := d.Use; u.Calls > 0 {
		l.add("Model: ", fmt.Sprintf("%s, %s, %s in and %s out, %s", d.Model, counted(u.Calls, "call"), counted(u.Input, "token"), grouped(u.Output), lasted(u.Time)))
	}
	l.add("Tools offered: ", strings.Join(d.Offered, ", "))
	came := map[cases.Found]string{
		cases.Something: "found something", cases.Empty: "found nothing", cases.Unreachable: "could not be reached", cases.Skipped: "was not called",
	}
	for _, t := range d.Called {
		l.add("Tool ", strings.TrimSuffix(t.Tool+" "+came[t.Found]+": "+t.Detail, ": "))
	}
	for _, s := range d.Stages {
		l.add(render.Label(s.Name)+": ", s.Detail)
	}
	l.add("Not let pass: ", d.Findings...)
	l.add("Stopped: ", d.Stopped)
	return l
}
