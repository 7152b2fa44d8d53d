package check

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

// A graph is the members, by their place in the file, and the wires between
// them. It takes every wire to be one that can match, whatever its condition.
type graph struct {
	members pods.Members
	out, in [][]edge
}

type edge struct {
	pods.Wire
	from, to int
	index    int // among the wires of from
}

func newGraph(members pods.Members) *graph {
	g := &graph{members: members, out: make([][]edge, len(members)), in: make([][]edge, len(members))}
	index := make(map[string]int, len(members))
	for i, m := range members {
		index[m.Name] = i
	}
	for from, m := range members {
		for i, w := range m.Wires {
			if to, ok := index[w.To]; ok {
				e := edge{Wire: w, from: from, to: to, index: i}
				g.out[from], g.in[to] = append(g.out[from], e), append(g.in[to], e)
			}
		}
	}
	return g
}

func (g *graph) is(member int, role pods.Role) bool {
	return g.members[member].Role == role && g.members[member].Kind == role.Kind()
}

func (g *graph) all(role pods.Role) []int {
	var found []int
	for i := range g.members {
		if g.is(i, role) {
			found = append(found, i)
		}
	}
	return found
}

func (g *graph) approves(e edge) bool {
	return g.is(e.from, pods.Approval) && e.Verdict == pods.Approved
}

func (g *graph) path(e edge) string { return wirePath(g.members[e.from], e.index) }

// A search holds, for each member reached, the one before it on a shortest
// path. A start is before itself.
type search map[int]int

func (s search) reached(member int) bool {
	_, ok := s[member]
	return ok
}

func (g *graph) search(starts []int, follow func(edge) bool) search {
	return spread(starts, func(member int) (next []int) {
		for _, e := range g.out[member] {
			if follow(e) {
				next = append(next, e.to)
			}
		}
		return next
	})
}

// leadingTo returns the members from which some path reaches one of the ends.
func (g *graph) leadingTo(ends []int) search {
	return spread(ends, func(member int) (next []int) {
		for _, e := range g.in[member] {
			next = append(next, e.from)
		}
		return next
	})
}

func spread(starts []int, next func(member int) []int) search {
	s := search{}
	for _, start := range starts {
		s[start] = start
	}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, member := range next(queue[0]) {
			if !s.reached(member) {
				s[member], queue = queue[0], append(queue, member)
			}
		}
	}
	return s
}

// through prints the path by which s reached e, and e itself.
func (g *graph) through(s search, e edge) string {
	trail := []int{e.to, e.from}
	for at := e.from; s[at] != at; at = s[at] {
		trail = append(trail, s[at])
	}
	slices.Reverse(trail)
	return g.print(trail)
}

func (g *graph) print(trail []int) string {
	names := make([]string, len(trail))
	for i, member := range trail {
		names[i] = fmt.Sprintf("%.63s", g.members[member].Name)
	}
	return arrows(names)
}

// loops calls found for wires that close a loop on which no wire is bounded,
// and does so at least once if there is such a loop. The trail is only lent.
func (g *graph) loops(found func(closing edge, trail []int)) {
	const done = -1
	depth := make([]int, len(g.members)) // from 1 while a member is on the trail
	var trail []int
	var visit func(member int)
	visit = func(member int) {
		trail = append(trail, member)
		depth[member] = len(trail)
		for _, e := range g.out[member] {
			switch {
			case e.MaxRounds >= 1 || depth[e.to] == done:
			case depth[e.to] == 0:
				visit(e.to)
			default:
				found(e, trail[depth[e.to]-1:])
			}
		}
		depth[member], trail = done, trail[:len(trail)-1]
	}
	for member := range g.members {
		if depth[member] == 0 {
			visit(member)
		}
	}
}
