package tui

import (
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// steps is the interview, in order. The review follows the last.
func (a *answers) steps() []node {
	return []node{
		page("#job", "Job", "What is the job?", a.jobRows).
			helped("A pod carries one job, from a request to a signed-off document."),
		page("#details", "Details", "What does each request need to say?", a.detailRows).
			helped("The pod reads these from what people send, and asks when one is missing."),
		page("#triggers", "Triggers", "How do requests arrive?", a.triggerRows).
			helped("Besides these, a request can always be handed in at the terminal."),
		page("#people", "People", "Who takes part?", a.peopleRows).
			helped("Everyone who asks, approves or gets the result. One of them owns the pod."),
		page("#systems", "Systems", "Which systems are already in use?", a.systemRows).
			helped("One that can act like a colleague is a member. The others are tools."),
		page("#approvals", "Approvals", "Who approves, and when?", a.approvalRows).
			helped("Every level that applies must approve, in order. Silence approves nothing."),
		page("#result", "Result", "Who gets the result, once it is approved?", a.resultRows).
			helped("Nothing is sent before the last approval."),
		page("#records", "Records", "Where will the records live?", a.recordRows).
			helped("If a system already keeps them, no second copy of it is built."),
	}
}

func (a *answers) jobRows() []node {
	j := &a.Job
	return []node{
		text("client", "Organisation", "What is the organisation called?", &a.Client).required().
			helped("As it should be printed on documents."),
		named("job.name", "What do you call this job?", &j.Name, nil, nil).
			helped("A word or two, such as refunds or purchase requests."),
		text("job.does", "What it does", "What does the job do?", &j.Does).required().
			helped("In one line, such as: Refunds customers for returned goods."),
		text("job.produces", "Document", "What is the finished document called?", &j.Produces).required().
			helped("Its title, such as Refund note or Purchase order."),
		text("locale", "Dates, numbers", "How are dates and numbers written here?", &a.Locale).required().
			helped("Pick one, or type any language and country.").
			like(example("en-GB", "31/12/2026 and 1,234.50"), example("en-US", "12/31/2026 and 1,234.50"),
				example("de-DE", "31.12.2026 and 1.234,50"), example("fr-FR", "31/12/2026 and 1 234,50")),
		text("timezone", "Time zone", "Whose clock counts?", &a.Timezone).required().
			helped("For reminders and schedules. Pick one, or type any region and city.").
			like(example("Europe/London", ""), example("Europe/Berlin", ""), example("America/New_York", ""),
				example("America/Los_Angeles", ""), example("Australia/Sydney", ""), example("UTC", "")),
	}
}

func (a *answers) detailRows() []node {
	j := &a.Job
	rows := list("job.fields", "Add a detail", &j.Fields, func(path string, f *pods.Field) node { return a.field(path, f, true) })
	currency := text("job.currency", "Currency", "Which currency are the amounts in?", &j.Currency).
		after(func() { j.Currency = strings.ToUpper(j.Currency) }).
		like(example("EUR", ""), example("GBP", ""), example("USD", ""))
	if len(a.fieldOptions(pods.Money)) > 0 {
		rows = append(rows, currency.required())
	} else if j.Currency != "" {
		rows = append(rows, currency)
	}
	sums := a.fieldOptions(pods.Money, pods.Number)
	return append(rows,
		one("job.total", "Total", "What is added up to give a request's total?", &j.Total, "",
			append(sums, opt("", "No total", ""))...).firstIf(len(sums) > 0).
			helped("Approval levels and limits can depend on the total."),
		more("job#details-",
			one("job.several", "Several documents", "What if one request brings several documents?", &j.Several, pods.Together,
				opt(pods.Together, "Together", "they are approved as one"), opt(pods.Apart, "Apart", "each is approved on its own")),
			many("job.same_when", "Duplicates", "What makes two requests look like the same one?", &j.SameWhen,
				append(a.fieldOptions(), opt(pods.Requester, "who asked", ""))...).or("Not looked for").
				helped("One that agrees with an earlier one on all of these is held."),
			a.remember(),
		),
	)
}

func fieldTypes() []option {
	return []option{
		opt(pods.Text, "Words", "a name, a reference, a reason"), opt(pods.Money, "Money", "a price or an amount"),
		opt(pods.Number, "A number", "a quantity, or days"), opt(pods.Date, "A date", ""),
		opt(pods.Choice, "One of a list", "such as a category"), opt(pods.Email, "An email address", ""),
	}
}

// field describes one of the job's own fields, or one that a specialist yields.
func (a *answers) field(path string, f *pods.Field, own bool) node {
	kind := one(path+".type", "Kind", "What kind of thing is it?", &f.Type, "", fieldTypes()...).required().after(func() {
		if f.Type != pods.Choice {
			f.Options = nil
		}
	})
	n := page(path, f.Name, "A detail of the request", func() []node {
		// Renamed to total, it would turn its conditions into ones on the case's total.
		taken := append(values(a.fieldOptions()), pods.Total)
		rows := []node{
			named(path+".name", "What is this detail called?", &f.Name, taken, a.renameField).
				helped("Such as amount, order number or first day."),
			kind,
		}
		if f.Type == pods.Choice || len(f.Options) > 0 {
			options := several(path+".options", "The list", "What are the choices?", &f.Options).helped("With commas between them.")
			options.asked, options.needed = true, f.Type == pods.Choice
			rows = append(rows, options)
		}
		return append(rows,
			yesNo(path+".optional", "May be left out", "May a request leave it out?", &f.Optional, "the pod asks for it", "the request goes on without it"),
			more(path+"#", a.rareFieldRows(path, f, own)...))
	})
	n.shown = joined(kind.shown, when(f.Optional, "optional"), when(f.PerCase(), "once per request"),
		when(f.Compute != "", "worked out"), when(f.Draft != "", "drafted"), when(f.Internal, "internal"))
	return n
}

func (a *answers) rareFieldRows(path string, f *pods.Field, own bool) []node {
	rows := []node{
		several(path+".labels", "Other names", "What else do documents call it?", &f.Labels).
			helped("With commas between them, such as: amount due, balance."),
		one(path+".per", "How often", "Is it given for each item, or once?", &f.Per, "item",
			opt("item", "For each item", "each line or document has its own"), opt("case", "Once", "it holds for the whole request")),
		yesNo(path+".internal", "Internal", "Should it be kept from outsiders?", &f.Internal, "", "their copy leaves it out"),
	}
	if !own && f.Read() && len(f.Uses) == 0 {
		return rows
	}
	return append(rows,
		text(path+".compute", "Worked out", "How is it worked out from the other details?", &f.Compute).
			helped("Such as quantity * price. Leave it empty if the request says it. "+a.vocabulary()),
		text(path+".draft", "Drafted", "Should the pod write it? Say what to write.", &f.Draft).
			helped("Such as: A short, polite answer. Leave it empty if the request says it."),
		many(path+".uses", "Drafted from", "Which systems may be consulted for the draft?", &f.Uses, a.systemOptions()...),
	)
}

func (a *answers) vocabulary() string {
	names := values(a.fieldOptions())
	if a.Job.Total != "" {
		names = append(names, pods.Total)
	}
	return when(len(names) > 0, "You can use: "+strings.Join(names, ", ")+".")
}

func (a *answers) remember() node {
	j := &a.Job
	watched := slices.Sorted(maps.Keys(j.Remember))
	n := page("job.remember#list", "Watch for changes", "What should stay the same from one request to the next?", func() []node {
		keys := values(a.fieldOptions())
		for _, key := range watched {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		return each(keys, func(key string) node {
			traits := j.Remember[key]
			others := slices.DeleteFunc(a.fieldOptions(), func(o option) bool { return o.value == key })
			return many("job.remember."+key, "For each "+key, "What should stay the same for each "+key+"?", &traits, others...).after(func() {
				if j.Remember == nil {
					j.Remember = map[string][]string{}
				}
				j.Remember[key] = traits
				if len(traits) == 0 {
					delete(j.Remember, key)
				}
			})
		})
	})
	n.shown = strings.Join(watched, ", ")
	return n.or("Nothing").helped("Such as each supplier's bank account. A change is held for the owner.")
}

func (a *answers) specialist(path string, s *intake.Specialist) node {
	n := page(path, s.Name, "A specialist", func() []node {
		return append([]node{
			named(path+".name", "What is this specialist called?", &s.Name, a.connectionNames(), nil).helped("Such as matcher."),
			text(path+".job", "Its one job", "What is its one job?", &s.Job).required().helped("Such as: Finds the order behind each request."),
			many(path+".uses", "Consults", "Which systems may it consult?", &s.Uses, a.systemOptions()...).firstIf(len(a.Systems) > 0),
		}, list(path+".yields", "Add something that it finds out", &s.Yields, func(path string, f *pods.Field) node { return a.field(path, f, false) })...)
	})
	n.shown = s.Job
	return n
}

func when(holds bool, words string) string {
	if holds {
		return words
	}
	return ""
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " · ")
}
