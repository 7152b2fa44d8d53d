package console

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
)

// The graph is one column, so that it fits a phone. Wires that skip ahead run
// down its left, and loops run up its right.
const (
	nodeWidth  = 240
	nodeHeight = 56
	nodePitch  = 92
	laneWidth  = 14
)

type podGraph struct {
	Left, Width, Height int
	Nodes               []graphNode
	Wires               []graphWire
}

type graphNode struct {
	Y, Count                      int
	Name, Note, Title, Kind, Link string
	Held                          bool
}

type graphWire struct {
	From, To, When string
	Path, Label    string
	LabelY         int
	Loop           bool
}

// Shown is the count as it is drawn.
func (n graphNode) Shown() string { return grouped(n.Count) }

func drawPod(e intake.Explanation, counts desk.Counts) podGraph {
	members := inTravelOrder(e.Members)
	var kinds []string
	for _, t := range e.Triggers {
		kinds = append(kinds, t.Kind)
	}
	by := strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), ", ")
	g := podGraph{Nodes: []graphNode{{Name: "requests", Note: "from " + counted(len(e.Triggers), "trigger"), Title: "Requests arrive by " + by, Kind: "trigger"}}}
	place := map[string]int{}
	for i, m := range members {
		place[m.Name] = i + 1
		g.Nodes = append(g.Nodes, memberNode(m, (i+1)*nodePitch, counts.At[m.Name]))
	}
	var ahead, back lanes
	g.Wires = []graphWire{{Path: straightWire(0)}}
	for _, m := range members {
		for _, w := range m.Wires {
			from, to := place[m.Name], place[w.To]
			wire := graphWire{From: m.Name, To: w.To, When: w.When, Loop: to <= from}
			switch {
			case wire.Loop:
				wire.Path = sideWire(from, to, nodeWidth, 1, back.to(to))
			case to > from+1:
				wire.Path = sideWire(from, to, 0, -1, ahead.to(to))
			case !slices.ContainsFunc(g.Wires, func(o graphWire) bool { return o.Path == straightWire(from) }):
				wire.Path, wire.Label, wire.LabelY = straightWire(from), shorten(w.When, 22), from*nodePitch+nodeHeight+21
			}
			g.Wires = append(g.Wires, wire)
		}
	}
	margin := (max(len(ahead), len(back), 1) + 2) * laneWidth
	g.Left, g.Width, g.Height = -margin, nodeWidth+2*margin, len(members)*nodePitch+nodeHeight+4
	return g
}

func memberNode(m intake.Member, y int, at map[cases.Status]int) graphNode {
	n := graphNode{
		Y: y, Name: shorten(m.Name, 18), Kind: m.Kind, Held: at[cases.Held] > 0,
		Link: "/inspect/cases?" + url.Values{"at": {m.Name}}.Encode(),
	}
	var notes []string
	for _, status := range []cases.Status{cases.Held, cases.Waiting, cases.Working} {
		if at[status] > 0 {
			n.Count += at[status]
			notes = append(notes, grouped(at[status])+" "+string(status))
		}
	}
	if n.Note = shorten(strings.Join(notes, ", "), 28); n.Count == 0 {
		n.Note = m.Kind
	}
	n.Title = fmt.Sprintf("%s, with %s. %s", m.Name, counted(n.Count, "open case"), m.Job)
	return n
}

// inTravelOrder puts each member below those that lead to it, loops aside, and
// next to the one whose first wire it is where it can.
func inTravelOrder(all []intake.Member) []intake.Member {
	var order []intake.Member
	seen := map[string]bool{}
	var visit func(m intake.Member)
	visit = func(m intake.Member) {
		if seen[m.Name] || m.Kind == intake.PersonKind {
			return
		}
		seen[m.Name] = true
		for _, w := range slices.Backward(m.Wires) {
			if i := slices.IndexFunc(all, func(o intake.Member) bool { return o.Name == w.To && o.Kind != intake.PersonKind }); i >= 0 {
				visit(all[i])
			}
		}
		order = append(order, m)
	}
	if i := slices.IndexFunc(all, func(m intake.Member) bool { return m.Role == pods.Coordinator }); i >= 0 {
		visit(all[i])
	}
	slices.Reverse(order)
	for _, m := range all {
		visit(m)
	}
	return order
}

// lanes gives all the wires to one member the same lane.
type lanes []int

func (l *lanes) to(node int) int {
	if !slices.Contains(*l, node) {
		*l = append(*l, node)
	}
	return slices.Index(*l, node)
}

func straightWire(from int) string {
	return fmt.Sprintf("M%d %dV%d", nodeWidth/2, from*nodePitch+nodeHeight, (from+1)*nodePitch-1)
}

// sideWire leaves low on one box and arrives high on another. side is 1 for
// the right edge and -1 for the left.
func sideWire(from, to, edge, side, lane int) string {
	const bend = 8
	y1, y2 := from*nodePitch+nodeHeight-18, to*nodePitch+18
	x, down := edge+side*(lane+2)*laneWidth-side*4, -side*bend
	return fmt.Sprintf("M%d %dH%dQ%d %d %d %dV%dQ%d %d %d %dH%d",
		edge, y1, x-side*bend, x, y1, x, y1+down, y2-down, x, y2, x-side*bend, y2, edge+side)
}
