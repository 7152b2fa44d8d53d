package tui

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func (a *answers) triggerRows() []node {
	return append(list("triggers", "Add a way in", &a.Triggers, a.trigger),
		several("job.requesters", "Who may ask", "Who may make a request?", &a.Job.Requesters).or(pods.AllPeople).
			helped("Pick one, or type several with commas between them. Single addresses work too.").
			like(example(pods.AllPeople, "the people listed in this pod"), example(pods.Anyone, "outsiders included"),
				example("@example.com", "any address at a domain")))
}

func (a *answers) trigger(path string, t *pods.Trigger) node {
	was := t.Kind
	kind := one(path+".kind", "Arrives", "How does the request arrive?", &t.Kind, "",
		opt(pods.EmailTrigger, "By email", "to a mailbox that the pod reads"), opt(pods.ChatTrigger, "In Slack", "as a message to the pod"),
		opt(pods.FormTrigger, "On a web form", "which the pod serves"), opt(pods.WebhookTrigger, "From another program", "by webhook"),
		opt(pods.ScheduleTrigger, "On a schedule", "at set times"),
	).required().after(func() {
		*t = pods.Trigger{Name: t.Name, Kind: t.Kind}
		if t.Name == "" || t.Name == string(was) {
			t.Name = unused(string(t.Kind), a.connectionNames())
		}
	})
	n := page(path, t.Name, "A way in", func() []node {
		rows := []node{kind}
		if source := a.triggerSystem(path+".system", t); source.needed || t.System != "" {
			rows = append(rows, source)
		}
		if t.Kind == pods.ScheduleTrigger {
			rows = append(rows,
				text(path+".cron", "When", "When should it run?", &t.Cron).required().
					helped("Pick one, or type the minute, hour, day, month and weekday.").
					like(example("0 8 * * 1-5", "weekdays at 08:00"), example("0 9 * * 1", "Mondays at 09:00"), example("0 9 1 * *", "the first of the month")),
				one(path+".does", "Does", "What should happen then?", &t.Does, "",
					opt("digest", "Send a digest", "of what is waiting"), opt("open", "Open a request", "")).required())
		}
		return append(rows, named(path+".name", "What should this way in be called?", &t.Name, a.connectionNames(), nil).firstIf(false))
	})
	n.shown = joined(kind.shown, t.System, t.Cron)
	return n
}

// triggerSystem offers to add the system that a trigger needs.
func (a *answers) triggerSystem(path string, t *pods.Trigger) node {
	var fresh pods.System
	var ask, add string
	switch t.Kind {
	case pods.EmailTrigger:
		fresh, ask, add = pods.System{Name: "mail", Kind: pods.MailboxSystem, Holds: "The mailbox for requests"}, "Which mailbox does it arrive in?", "Add a mailbox"
	case pods.ChatTrigger:
		fresh, ask, add = pods.System{Name: "slack", Kind: pods.SlackSystem, Holds: "Team chat"}, "Which Slack does it arrive in?", "Add Slack"
	default:
		return one(path, "Through", "Which system does it come from?", &t.System, "", with(opt("", "None", ""), a.systemOptions())...)
	}
	fresh.Name = unused(fresh.Name, a.takenNames())
	const adding = "+" // no system can have this name
	offer := option{adding, add, "it joins the systems as " + fresh.Name, fmt.Sprintf("systems[%d].can", len(a.Systems))}
	return one(path, "Through", ask, &t.System, "", append(a.systemOptions(fresh.Kind), offer)...).required().after(func() {
		if t.System == adding {
			t.System, a.Systems = fresh.Name, append(a.Systems, fresh)
		}
	})
}

const staffPath = "people#file"

func (a *answers) peopleRows() []node {
	var rows []node
	if a.People.File == "" {
		rows = list("people", "Add a person", &a.People.List, a.person)
	}
	return append(rows, a.staffList(),
		one("job.ask", "Questions go to", "Who is asked when something is missing or unclear?", &a.Job.Ask, pods.Requester,
			with(opt(pods.Requester, "Whoever asked", "or the owner, if an outsider asked"), a.peopleOptions(""))...))
}

func (a *answers) person(path string, p *pods.Person) node {
	n := page(path, p.Name, "A person", func() []node {
		oldName, owner := p.Name, a.Owner().ID
		id := named(path+".id", "What should the pod's files call them?", &p.ID, a.takenNames(), a.renamePerson)
		id.label = "Short name"
		return []node{
			text(path+".name", "Name", "What is their name?", &p.Name).required().helped("As it should be printed on documents.").
				after(func() { a.nameAfter(p, oldName) }).noted(when(p.ID != "", "The pod will call them "+p.ID+".")),
			text(path+".email", "Email", "What is their email address?", &p.Email).first().helped("Leave it empty if they have none."),
			yesNo(path+".owner", "Owns the pod", "Is this the one person who is accountable for the pod?", &p.Owner, "", "whatever cannot go on is held for them").
				firstIf(owner == "" || owner == p.ID).after(func() {
				for i := range a.People.List {
					if other := &a.People.List[i]; other != p && p.Owner {
						other.Owner = false
					}
				}
			}),
			one(path+".reach", "Reached by", "Where should the pod write to them?", &p.Reach, "",
				with(opt("", "The pod's mailbox", "if it has one"), a.systemOptions(pods.MailboxSystem, pods.SlackSystem, pods.TeamsSystem))...),
			more(path+"#",
				one(path+".manager", "Manager", "Who is their manager?", &p.Manager, "", with(opt("", "Nobody", ""), a.peopleOptions(p.ID))...),
				several(path+".aliases", "Other addresses", "Which other addresses do they write from?", &p.Aliases).helped("With commas between them."),
				id),
		}
	})
	n.shown = joined(p.ID, when(p.Owner, "owner"), p.Email)
	return n
}

func (a *answers) staffList() node {
	n := typed(staffPath, "Staff list", "Which file lists the people?", cmp.Or(a.staffSource, a.People.File), a.readStaff).
		helped("A CSV file with the columns id and name, and any of email, aliases, manager, owner and reach. " +
			"It takes the place of the people listed so far. Empty this to edit its people here.")
	n.reread = a.staffSource != ""
	if a.People.File != "" {
		n.shown = joined(a.People.File, counted(len(a.People.List), "person", "people"))
		n.note = "It lists " + counted(len(a.People.List), "person", "people") + ", and is kept with the pod as " + a.People.File + "."
	}
	return n.or("None; a CSV file saves typing everyone")
}

// unquoted undoes what dragging a file into a terminal, or copying its path, adds to its name.
func unquoted(name string) string {
	if last := len(name) - 1; last > 0 && name[0] == name[last] && strings.ContainsAny(name[:1], `"'`) {
		return name[1:last]
	}
	return strings.ReplaceAll(name, `\ `, " ")
}

func (a *answers) readStaff(source string) error {
	source = unquoted(source)
	if source == "" {
		a.People.File, a.staff, a.staffSource = "", nil, ""
		return nil
	}
	name := filepath.Base(source)
	if !slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(name))) {
		return errors.New("give the name of a .csv file")
	}
	if a.readFile == nil {
		return errors.New("files cannot be read here, so add the people one by one")
	}
	data, err := a.readFile(source)
	if err != nil {
		return err
	}
	people, found := pods.ParsePeople(name, data)
	if faults := found.Faults(); len(faults) > 0 {
		return fmt.Errorf("on line %d, %s. %s", faults[0].Line, faults[0].Message, faults[0].Fix)
	}
	a.People, a.staff, a.staffSource = pods.People{File: name, List: people}, data, source
	return nil
}

func (a *answers) systemRows() []node {
	return append(list("systems", "Add a system", &a.Systems, a.system),
		listPage("specialists", "Specialists", "Is there work to do before a request is checked?", "Add a specialist", &a.Specialists, a.specialist).
			helped("A specialist is a further agent with one job, such as finding an order."))
}

func (a *answers) system(path string, s *pods.System) node {
	verdict := intake.Bar(*s)
	kind := one(path+".kind", "Kind", "What kind of system is it?", &s.Kind, "",
		opt(pods.MailboxSystem, "A mailbox", "Outlook, Gmail or any other"), opt(pods.SlackSystem, "Slack", ""), opt(pods.TeamsSystem, "Teams", ""),
		opt(pods.WebhookSystem, "Takes web calls", "by webhook"), opt(pods.MCPSystem, "Offers tools", "as an MCP server"),
		opt(pods.NoConnector, "Not connected", "people use it by hand")).required()
	n := page(path, s.Name, "A system", func() []node {
		rows := []node{
			named(path+".name", "What is the system called?", &s.Name, a.takenNames(), a.renameSystem),
			kind,
			text(path+".holds", "Holds", "What does it hold?", &s.Holds).first().helped("Such as: Customer orders."),
			many(path+".can", "On its own", "What can "+s.Name+" do on its own?", &s.Can,
				opt(pods.CanDecide, "Can it make a decision?", ""), opt(pods.CanAsk, "Can it ask a question when unsure?", ""),
				opt(pods.CanNegotiate, "Can it negotiate, or push back?", ""), opt(pods.CanAnswerFor, "Can it answer for an outcome?", ""),
			).first().noted(verdict.Reason).helped("Tick each yes. It takes all four to be a member of the pod."),
		}
		rows[3].shown = fmt.Sprintf("Yes to %d of the 4 questions", len(s.Can))
		if job := text(path+".job", "Its one job", "As a member, what is its one job?", &s.Job); verdict.Member {
			rows = append(rows, job.required().helped("Such as: Confirms that the goods arrived."))
		} else if s.Job != "" {
			rows = append(rows, job)
		}
		if s.Kind == pods.MCPSystem || len(s.Tools) > 0 {
			rows = append(rows, more(path+"#",
				listPage(path+".tools", "Tools", "Which of its tools does the pod use?", "Add a tool", &s.Tools, tool).
					helped("Agents that use "+s.Name+" are offered those that only read.")))
		}
		return rows
	})
	n.shown = joined(when(verdict.Member, "Member")+when(!verdict.Member, "Tool"), cmp.Or(s.Holds, kind.shown))
	return n.noted(verdict.Reason)
}

func tool(path string, t *pods.Tool) node {
	n := page(path, t.Name, "A tool", func() []node {
		return []node{
			text(path+".name", "Name", "What is the tool called?", &t.Name).required().helped("Exactly as the system names it, such as find_order."),
			yesNo(path+".reads", "Only reads", "Does it only read, and change nothing?", &t.Reads,
				"it acts, so it is called only after approval", "agents may call it before anyone approves").first(),
			yesNo(path+".safe", "Safe to repeat", "Is it harmless to call it twice?", &t.Safe,
				"a call that may have gone through is not repeated", "a failed call may be tried again").first(),
		}
	})
	n.shown = joined(cmp.Or(when(t.Reads, "Only reads"), "Acts"), when(t.Safe, "safe to repeat"))
	return n
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
