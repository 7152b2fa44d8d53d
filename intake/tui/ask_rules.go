package tui

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func spans() []option {
	return []option{example("4h", ""), example("1 workday", ""), example("3 workdays", ""), example("7 days", "")}
}

func (a *answers) approvalRows() []node {
	j := &a.Job
	rows := list("job.approvals", "Add a level", &j.Approvals, a.level)
	if len(j.Approvals) > 0 {
		for i, words := range intake.Explain(a.Pod()).Approvals {
			rows[i].label, rows[i].note = fmt.Sprintf("Level %d", i+1), when(len(j.Approvals[i].By) > 0, words)
		}
	}
	return append(rows,
		amount("job.never_above", "Highest total", "Is there a total that nobody may approve above?", &j.NeverAbove).
			or("No limit").helped("Nobody can waive it. Leave it empty for no limit."),
		more("job#approvals-",
			listPage("job.flags", "Warnings", "What should approvers be warned of?", "Add a warning", &j.Flags, a.rule).
				helped("A warning is shown to every approver, and stops nothing."),
			listPage("job.never", "Never allowed", "What must never be issued?", "Add a rule", &j.Never, a.rule).
				helped("Nobody can waive these."),
			a.atMost(),
			text("job.remind_after", "Reminders", "How soon are approvers reminded?", &j.RemindAfter).or(string(j.Reminder())).like(spans()...),
			text("job.expire_after", "Time limit", "How long may an approval wait?", &j.ExpireAfter).or(string(j.Expiry())).like(spans()...).
				helped("After that, the request is held for the owner."),
			yesNo("job.self_approval", "Own requests", "May people approve their own requests?", &j.SelfApproval,
				"someone else must", "for a firm of one; each document says so"),
		))
}

func (a *answers) level(path string, l *pods.Level) node {
	approvers := append(a.peopleOptions(""), opt(pods.RequesterManager, "The requester's own manager", ""))
	by := many(path+".by", "Approvers", "Who may approve at this level?", &l.By, approvers...).required()
	above := amount(path+".above", "Only above", "Does this level apply only above some total?", &l.Above)
	n := page(path, "Level", "A level of approval", func() []node {
		return []node{
			by,
			number(path+".need", "How many", "How many of them must approve?", l.Need, func(n int) { l.Need = n }).
				or("1").firstIf(len(l.By) > 1).helped("Leave it empty if any one of them will do."),
			above.or("Any total").firstIf(a.Job.Total != "" && len(a.Job.Approvals) > 1).helped("Leave it empty if the total does not matter."),
			more(path+"#",
				many(path+".else", "Stand-ins", "Who stands in when the approvers cannot decide?", &l.Else, approvers...).
					helped("As when the request is the approver's own."),
				a.condition(path+".when", "Does this level apply only in some cases?", &l.When)),
		}
	})
	n.shown = joined(when(l.Need > 1, fmt.Sprintf("%d of ", l.Need))+by.shown,
		when(l.Above != nil, "above "+above.shown), when(l.When != "", "if "+string(l.When)))
	return n
}

func (a *answers) condition(path, ask string, e *pods.Expr) node {
	return text(path, "Condition", ask, e).helped("A condition, such as: total > 500 and kind == 'other'. " + a.vocabulary())
}

func (a *answers) rule(path string, r *pods.Rule) node {
	n := page(path, r.Say, "A rule", func() []node {
		return []node{
			a.condition(path+".when", "When does it apply?", &r.When).required(),
			text(path+".say", "People are told", "What should people be told?", &r.Say).required(),
		}
	})
	n.shown = string(r.When)
	return n
}

func (a *answers) atMost() node {
	j := &a.Job
	m := cmp.Or(j.AtMost, &pods.AtMost{Per: pods.Requester, Within: "7 days"})
	n := page("job.at_most", "How often", "Is there a limit on how often?", func() []node {
		count := number("job.at_most.count", "At most", "How many may be issued at most?", m.Count, func(n int) {
			m.Count, j.AtMost = n, m
			if n == 0 {
				j.AtMost = nil
			}
		}).or("No limit").helped("Leave it empty for no limit.")
		if j.AtMost == nil {
			return []node{count}
		}
		return []node{
			count,
			one("job.at_most.per", "For each", "What is counted separately?", &m.Per, "", with(opt(pods.Requester, "person who asks", ""), a.fieldOptions())...),
			text("job.at_most.within", "Within", "Within how long?", &m.Within).required().like(spans()...),
		}
	})
	n.shown = when(j.AtMost != nil, fmt.Sprintf("At most %d for each %s within %s", m.Count, m.Per, m.Within))
	return n.or("No limit")
}

func (a *answers) resultRows() []node {
	j := &a.Job
	return append(list("job.send_to", "Add a recipient", &j.SendTo, a.recipient),
		one("job.message", "They get", "What do they get?", &j.Message, "",
			with(opt("", "The document", j.Produces), each(a.fieldOptions(pods.Text), func(o option) option {
				return opt(o.value, "The words of "+o.value, "as a message")
			}))...))
}

func (a *answers) recipient(path string, r *pods.Recipient) node {
	addresses := each(a.fieldOptions(pods.Email), func(o option) option {
		return opt(pods.FieldPrefix+o.value, "The address in "+o.value, "")
	})
	takesTool := func() bool { s, _ := a.System(r.To); return s.Kind == pods.MCPSystem }
	to := one(path+".to", "Goes to", "Who or what gets it?", &r.To, "",
		slices.Concat([]option{opt(pods.Requester, "Whoever asked", "")}, addresses, a.systemOptions(), a.peopleOptions(""))...,
	).required().after(func() {
		if !takesTool() {
			r.Tool, r.Args = "", nil
		}
	})
	n := page(path, to.shown, "A recipient", func() []node {
		if !takesTool() && r.Tool == "" && len(r.Args) == 0 {
			return []node{to}
		}
		tool := text(path+".tool", "Tool", "Which of its tools takes the result?", &r.Tool).helped("As the system names it, such as create_record.")
		tool.asked, tool.needed = true, takesTool()
		return []node{to, tool, arguments(path+".args", &r.Args).first().helped("Its name for each thing, then yours: account=customer, value=total. " + a.vocabulary())}
	})
	n.shown = when(r.Tool != "", "with "+r.Tool)
	return n
}

func arguments(path string, args *map[string]string) node {
	pairs := each(slices.Sorted(maps.Keys(*args)), func(k string) string { return k + "=" + (*args)[k] })
	return typed(path, "Is given", "What is the tool given?", commas(pairs), func(s string) error {
		pairs, err := uncomma(s)
		*args = map[string]string{}
		for _, pair := range pairs {
			key, value, ok := strings.Cut(pair, "=")
			key = strings.TrimSpace(key)
			if _, twice := (*args)[key]; !ok || key == "" || twice {
				return errors.New("write each once, as name=detail")
			}
			(*args)[key] = strings.TrimSpace(value)
		}
		return err
	})
}

func (a *answers) recordRows() []node {
	return []node{
		one("backend", "Kept in", "Does one of the systems already keep these records?", &a.Backend, "",
			with(opt(pods.NoBackend, "The pod's own database", "no system keeps them yet"), a.systemOptions())...,
		).required().noted(intake.Explain(a.Pod()).Records),
	}
}
