package check

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

// maxPaths is how many offending paths one proof prints. Each costs a walk of the graph.
const maxPaths = 50

func (c *checker) prove(g *graph) {
	c.boundedLoops(g)
	starts, ends := c.onlyOne(g, pods.Coordinator), c.onlyOne(g, pods.Finisher)
	if len(starts) == 0 {
		return
	}
	reached := g.search(starts, func(edge) bool { return true })
	c.connected(g, reached, ends)
	c.gated(g, starts, reached)
	c.examined(g, starts, reached)
}

func (c *checker) onlyOne(g *graph, role pods.Role) []int {
	found := g.all(role)
	if len(found) == 0 {
		c.fault("members", "no-"+string(role), fmt.Sprintf("the pod has no %s", role), fmt.Sprintf("Add a member named %s, of kind: %s.", role, role.Kind()))
		return nil
	}
	for _, extra := range found[1:] {
		c.fault(memberPath(g.members[extra]), "several-"+string(role)+"s", fmt.Sprintf("%.60s is the %s already", g.members[found[0]].Name, role), "Keep one.")
	}
	return found
}

func (c *checker) connected(g *graph, reached search, ends []int) {
	finishing := g.leadingTo(ends)
	finishes := slices.ContainsFunc(ends, reached.reached)
	for i, m := range g.members {
		path := memberPath(m)
		switch {
		case g.is(i, pods.Supervisor):
		case !reached.reached(i) && g.is(i, pods.Finisher):
			c.fault(path, "unreachable-finisher", "no path leads from the coordinator to the finisher", fmt.Sprintf("Give the approval gate the wire {to: %.60s, verdict: approved}.", m.Name))
		case !reached.reached(i):
			c.fault(path, "unreachable-member", fmt.Sprintf("no path leads from the coordinator to %.60s", m.Name), "Add a wire to it, or remove it.")
		case g.is(i, pods.Finisher) || c.pos.Unread(path+".wires"):
		case len(m.Wires) == 0 || finishes && !finishing.reached(i):
			c.fault(path, "dead-end", fmt.Sprintf("a case that reaches %.60s can never finish", m.Name), "Give it a wire that leads on towards approval.")
		}
	}
}

// into calls report for the wires that offend on their way into members with the role.
func (g *graph) into(role pods.Role, offends func(edge) bool, report func(edge)) {
	printed := 0
	for _, member := range g.all(role) {
		for _, e := range g.in[member] {
			if printed < maxPaths && offends(e) {
				printed++
				report(e)
			}
		}
	}
}

// gated proves that the last wire of every path to a finisher is an approval.
func (c *checker) gated(g *graph, starts []int, reached search) {
	const fix = "Send this wire to the checker or the approval gate. Only an approval gate's verdict: approved may lead to the finisher."
	unapproved := g.search(starts, func(e edge) bool { return !g.approves(e) })
	g.into(pods.Finisher, func(e edge) bool { return reached.reached(e.from) && !g.approves(e) }, func(e edge) {
		if unapproved.reached(e.from) {
			c.fault(g.path(e), "ungated-finisher", g.through(unapproved, e)+" passes no approval", fix)
		} else {
			c.fault(g.path(e), "changed-after-approval", fmt.Sprintf("%s lets %.60s change the case after its approval", g.through(reached, e), g.members[e.from].Name), fix)
		}
	})
}

// examined proves that what approvers see was read, and was checked after the
// last member that could change it.
func (c *checker) examined(g *graph, starts []int, reached search) {
	skipping := func(starts []int, role pods.Role, code, fix string) {
		s := g.search(starts, func(e edge) bool { return !g.is(e.to, role) && !g.is(e.to, pods.Approval) })
		g.into(pods.Approval, func(e edge) bool { return s.reached(e.from) }, func(e edge) {
			c.fault(g.path(e), code, fmt.Sprintf("%s reaches approval without the %s", g.through(s, e), role), fix)
		})
	}
	skipping(starts, pods.Reader, "skips-reader", "Send the case to the reader first: nothing else fills its fields.")

	const fix = "Send this wire to the checker: without it, flags and duplicate checks do not run."
	before := len(c.found)
	if skipping(starts, pods.Checker, "skips-checker", fix); len(c.found) > before {
		return
	}
	var changers []int
	for i := range g.members {
		if reached.reached(i) && !g.is(i, pods.Checker) && !g.is(i, pods.Approval) {
			changers = append(changers, i)
		}
	}
	skipping(changers, pods.Checker, "skips-checker", fix)
}

func (c *checker) boundedLoops(g *graph) {
	printed := 0
	g.loops(func(closing edge, trail []int) {
		if printed++; printed <= maxPaths {
			c.fault(g.path(closing), "unbounded-loop", g.print(append(slices.Clone(trail), closing.to))+" can go round for ever", "Add max_rounds, from 1, to a wire on this loop.")
		}
	})
}
