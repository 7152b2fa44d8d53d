package check

import (
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

func memberPath(m pods.Member) string      { return "members." + m.Name }
func wirePath(m pods.Member, i int) string { return entry(memberPath(m)+".wires", i) }

// members checks each member and wire by itself; prove checks the paths.
func (c *checker) members(members pods.Members) {
	ns := newNamespace(pods.Requester, pods.Operator)
	roles := make(map[string]pods.Role, len(members))
	names := make([]string, len(members))
	for i, m := range members {
		roles[m.Name], names[i] = m.Role, m.Name
	}
	for _, m := range members {
		c.name(ns, memberPath(m), m.Name)
		c.uses(memberPath(m)+".uses", m.Uses)
		for i, w := range m.Wires {
			if role, ok := roles[w.To]; !ok {
				c.fault(wirePath(m, i)+".to", "unknown-member", fmt.Sprintf("there is no member %.60q", w.To), pods.Suggest(w.To, names))
			} else if role == pods.Supervisor {
				c.fault(wirePath(m, i)+".to", "bad-wire", "no wire goes to the supervisor", "Remove it: a case that matches no wire is held, and the supervisor tells the owner.")
			}
		}
		if !c.cast(memberPath(m), m) {
			continue
		}
		c.duties(memberPath(m), m)
		c.wires(m)
		if m.Role == pods.Reader && !slices.ContainsFunc(m.Wires, func(w pods.Wire) bool { return roles[w.To] == pods.Question }) {
			c.warn(memberPath(m), "no-question", "no wire takes what the reader could not read to a question gate", "Add {to: question, when: not out.complete, max_rounds: 3}.")
		}
	}
}

// cast reports whether the member's kind and role agree.
func (c *checker) cast(path string, m pods.Member) bool {
	if !oneOf(c, path+".kind", m.Kind, pods.AgentMember, pods.GateMember, pods.FinisherMember, pods.SystemMember) {
		return false
	}
	if m.Role == "" {
		return c.given(path+".role", "", "Say which gate this is, with role: approval or role: question.")
	}
	if !oneOf(c, path+".role", m.Role, pods.Coordinator, pods.Reader, pods.Drafter, pods.Specialist, pods.Checker,
		pods.Supervisor, pods.Question, pods.Approval, pods.Finisher, pods.Partner) {
		return false
	}
	if m.Role.Kind() != m.Kind {
		c.fault(path+".role", "wrong-role", fmt.Sprintf("a member of kind %s cannot have the role %s", m.Kind, m.Role),
			fmt.Sprintf("That role is for kind: %s. Change one of the two.", m.Role.Kind()))
		return false
	}
	return true
}

func (c *checker) duties(path string, m pods.Member) {
	switch m.Kind {
	case pods.AgentMember:
		if !OneJob(m.Job) {
			c.fault(path+".job", "two-jobs", fmt.Sprintf("%.80q is more than one job", m.Job), `Give the agent one job, without "and", and the rest to another agent.`)
		}
		if m.Role == pods.Specialist {
			c.given(path+".job", m.Job, "Say what this agent's one job is.")
		}
	case pods.SystemMember:
		if s, ok := c.system(path, m.Name); ok && !s.PassesBar() {
			c.fault(path, "below-the-bar", fmt.Sprintf("%.60s is not a member unless it can decide, ask, negotiate and answer_for", m.Name), "Remove the member, and list the system under an agent's uses.")
		}
	case pods.GateMember:
		if c.systems[m.Name].PassesBar() || len(m.Uses) > 0 {
			c.fault(path, "system-gate", "only people stand at a gate, never a system", "Give the system a member of kind: system, or list it under an agent's uses.")
		}
	case pods.FinisherMember:
	}
	if len(m.Yields) > 0 && m.Role != pods.Specialist && m.Role != pods.Partner {
		c.fault(path+".yields", "wrong-role", fmt.Sprintf("a member with the role %s yields no fields", m.Role), "Move them to job.fields, or to a specialist.")
	}
}

func (c *checker) wires(m pods.Member) {
	if m.Role == pods.Finisher || m.Role == pods.Supervisor {
		if len(m.Wires) > 0 {
			c.fault(memberPath(m)+".wires", "bad-wire", fmt.Sprintf("the %s has no wires", m.Role), "Remove them.")
		}
		return
	}
	type match struct {
		verdict pods.Outcome
		when    pods.Expr
	}
	seen := map[match]bool{}
	for i, w := range m.Wires {
		path := wirePath(m, i)
		c.verdict(path+".verdict", m, w.Verdict)
		if w.When != "" {
			c.condition(path+".when", w.When, m.Role.Outs())
		}
		if w.MaxRounds < 0 {
			c.fault(path+".max_rounds", "bad-rounds", "max_rounds cannot be below zero", "Say how often one case may take this wire, from 1.")
		}
		switch {
		case seen[match{}] || seen[match{verdict: w.Verdict}] || seen[match{w.Verdict, w.When}]:
			c.warn(path, "shadowed-wire", "this wire is never taken, since one above it always matches first", "Move it up, or remove it.")
		case w.When == "" && w.Verdict == "" && m.Kind != pods.GateMember:
			c.warn(path, "unconditional-wire", "this wire has no condition, so unfinished work takes it too", fmt.Sprintf("Add when: out.%s.", m.Role.Outs()[0]))
		}
		seen[match{w.Verdict, w.When}] = true
	}
}

func (c *checker) verdict(path string, m pods.Member, verdict pods.Outcome) {
	outcomes := m.Role.Outcomes()
	if m.Kind != pods.GateMember {
		if verdict != "" {
			c.fault(path, "bad-verdict", fmt.Sprintf("%.60s is no gate, and gives no verdict", m.Name), "Use when in place of verdict.")
		}
		return
	}
	if slices.Contains(outcomes, verdict) {
		return
	}
	fix := "Write verdict: " + string(outcomes[0])
	for _, other := range outcomes[1:] {
		fix += " or verdict: " + string(other)
	}
	switch verdict {
	case "":
		c.fault(path, "bad-verdict", "a gate's wire must name its verdict", fix+".")
	case "expired", "rejected":
		c.fault(path, "bad-verdict", fmt.Sprintf("no wire carries %q: a rejection ends the case, and an expiry holds it for the owner", verdict), "Remove the wire.")
	default:
		c.fault(path, "bad-verdict", fmt.Sprintf("this gate never gives the verdict %.60q", verdict), fix+".")
	}
}
