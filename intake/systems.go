package intake

import (
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

func seated(p *pods.Pod, system string) bool {
	return slices.ContainsFunc(p.Members, func(m pods.Member) bool {
		return m.Kind == pods.SystemMember && m.Name == system
	})
}

func tools(p *pods.Pod) []Tool {
	tools := []Tool{}
	for _, s := range p.Systems {
		if seated(p, s.Name) {
			continue
		}
		verdict := Bar(s)
		if verdict.Member {
			verdict.Reason = "It passes the membership bar, but has no seat under members."
		}
		users := usersOf(p, s.Name)
		reason := sentence(s.Holds) + " " + verdict.Reason + " " + useWords(p, s.Name, users)
		tools = append(tools, Tool{Part: part(s.Name, s.Kind, reason), UsedBy: each(users, plain)})
	}
	return tools
}

// usersOf names the members that call a system or take requests from it.
func usersOf(p *pods.Pod, system string) []string {
	triggers := slices.ContainsFunc(p.Triggers, func(t pods.Trigger) bool { return t.System == system })
	receives := slices.ContainsFunc(p.Job.SendTo, func(r pods.Recipient) bool { return route(&p.Charter, r.To) == system })
	drafts := slices.ContainsFunc(p.Job.Fields, func(f pods.Field) bool { return slices.Contains(f.Uses, system) })
	carries := carriesMessages(&p.Charter, system)
	var users []string
	for _, m := range p.Members {
		if slices.Contains(m.Uses, system) || triggers && m.Role == pods.Coordinator ||
			receives && m.Role == pods.Finisher || drafts && m.Role == pods.Drafter ||
			carries && m.Kind == pods.GateMember {
			users = append(users, m.Name)
		}
	}
	return users
}

// route names the system through which a recipient gets the result, if that is
// known before there is a case.
func route(c *pods.Charter, to string) string {
	if person, ok := c.Person(to); ok {
		return c.Reach(person)
	}
	if strings.HasPrefix(to, pods.FieldPrefix) {
		return c.Mailbox()
	}
	return to
}

func carriesMessages(c *pods.Charter, system string) bool {
	return slices.ContainsFunc(c.People.List, func(p pods.Person) bool { return c.Reach(p) == system })
}

func useWords(p *pods.Pod, system string, users []string) string {
	switch {
	case len(users) > 0:
		return "Used by " + join(users, "and") + "."
	case p.Mailbox() == system:
		return "It is the pod's mailbox, for writing to people outside the pod."
	case p.Backend == system:
		return "It is the system of record, but nothing in the pod writes to it."
	}
	return "Nothing in the pod uses it."
}

// connectors lists what must be wired before it carries anything.
func connectors(p *pods.Pod) []Part {
	needs := map[pods.SystemKind]string{
		pods.MailboxSystem: "Needs the mailbox's servers and a login.",
		pods.SlackSystem:   "Needs a Slack app's two tokens.",
		pods.TeamsSystem:   "Needs the address of a Teams workflow.",
		pods.WebhookSystem: "Needs an address to call and a signing secret.",
		pods.MCPSystem:     "Needs the command or address of its MCP server.",
	}
	parts := []Part{}
	for _, s := range p.Systems {
		if need, ok := needs[s.Kind]; ok {
			parts = append(parts, part(s.Name, s.Kind, need))
		}
	}
	for _, t := range p.Triggers {
		if t.Kind == pods.WebhookTrigger {
			parts = append(parts, part(t.Name, t.Kind, "Needs a secret for its callers."))
		}
	}
	return parts
}

func publicAddress(p *pods.Pod) PublicAddress {
	var needs []string
	for _, t := range p.Triggers {
		if t.Kind == pods.WebhookTrigger || t.Kind == pods.FormTrigger {
			needs = append(needs, "the "+string(t.Kind)+" “"+t.Name+"”")
		}
	}
	for _, s := range p.Systems {
		if s.Kind == pods.TeamsSystem && carriesMessages(&p.Charter, s.Name) {
			needs = append(needs, "the links sent through "+s.Name)
		}
		if s.Kind == pods.WebhookSystem && seated(p, s.Name) {
			needs = append(needs, "the replies of "+s.Name)
		}
	}
	if len(needs) == 0 {
		return PublicAddress{Reason: "No public address is needed: nothing has to reach the pod from outside."}
	}
	return PublicAddress{Needed: true, Reason: plain("A public address will be needed for " + join(needs, "and") + ".")}
}
