package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"github.com/podwright/podwright/pods"
)

func (c *checker) job() {
	job, names := &c.Job, newNamespace()
	names.longest = maxJobName
	c.name(names, "job.name", job.Name)
	c.given("job.does", job.Does, "Say in a few words what the pod does.")
	c.given("job.produces", job.Produces, "Give the title of the finished document.")
	if job.Several != "" {
		oneOf(c, "job.several", job.Several, pods.Together, pods.Apart)
	}
	if job.Ask != "" && job.Ask != pods.Requester {
		c.person("job.ask", "unknown-person", job.Ask)
	}
	if job.RemindAfter != "" {
		c.span("job.remind_after", job.RemindAfter)
	}
	if job.ExpireAfter != "" {
		c.span("job.expire_after", job.ExpireAfter)
	}
	c.currency()
	c.requesters()
	c.memory()
	c.limits()
	c.rules("job.flags", job.Flags)
	c.rules("job.never", job.Never)
	c.message()
	for i, r := range job.SendTo {
		c.recipient(entry("job.send_to", i), r)
	}
}

func (c *checker) span(path string, s pods.Span) {
	if err := s.Check(); err != nil {
		c.fault(path, "bad-span", err.Error(), "Write a time such as 4h, 2 days or 3 workdays. It cannot be turned off.")
	}
}

func (c *checker) currency() {
	const fix = "Give the three capital letters of the currency, such as EUR, GBP or USD."
	code := c.Job.Currency
	if code == "" && !slices.ContainsFunc(slices.Concat(c.Job.Fields, c.yields), func(f pods.Field) bool { return f.Type == pods.Money }) {
		return
	}
	if !c.given("job.currency", code, "The job has a money field. "+fix) {
		return
	}
	if unit, err := currency.ParseISO(code); err != nil || unit.String() != code || unit == currency.XXX {
		c.fault("job.currency", "bad-currency", fmt.Sprintf("%.60q is not a currency code", code), fix)
	}
}

func (c *checker) requesters() {
	if c.Job.Requesters != nil && len(c.Job.Requesters) == 0 {
		c.warn("job.requesters", "bad-requester", "an empty list admits the pod's people", "Write [people], or say who may ask.")
	}
	for i, rule := range c.Job.Requesters {
		if rule == pods.AllPeople || rule == pods.Anyone || isAddress(rule) || strings.HasPrefix(rule, "@") && isAddress("a"+rule) {
			continue
		}
		c.fault(entry("job.requesters", i), "bad-requester", fmt.Sprintf("%.60q does not say who may ask", rule), `Write people, anyone, "@example.com" or an address.`)
	}
}

func (c *checker) fieldOrRequester(path, name string) {
	if name != pods.Requester {
		c.field(path, name)
	}
}

func (c *checker) memory() {
	for i, name := range c.Job.SameWhen {
		c.fieldOrRequester(entry("job.same_when", i), name)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Job.Remember)) {
		path, traits := "job.remember."+key, c.Job.Remember[key]
		c.field(path, key)
		if len(traits) == 0 {
			c.given(path, "", "List the fields to remember for each value of this one.")
		}
		for i, name := range traits {
			if _, ok := c.field(entry(path, i), name); ok && name == key {
				c.fault(entry(path, i), "bad-field", fmt.Sprintf("%.60s is remembered by itself, so it can never differ", name), "Name another field.")
			}
		}
	}
}

func (c *checker) limits() {
	if c.Job.Total != "" {
		if f, ok := c.field("job.total", c.Job.Total); ok && f.Type != pods.Money && f.Type != pods.Number {
			c.fault("job.total", "bad-total", fmt.Sprintf("%.60s is of type %.60s, and cannot be added up", f.Name, f.Type), "Name a money or number field.")
		}
	}
	if limit := c.Job.NeverAbove; limit != nil {
		c.needsTotal("job.never_above")
		if limit.Sign() <= 0 {
			c.fault("job.never_above", "bad-limit", "no case could be issued under this limit", "Give an amount above zero, or remove the key.")
		}
	}
	if most := c.Job.AtMost; most != nil {
		if most.Count < 1 {
			c.fault("job.at_most.count", "bad-limit", "count must be 1 or more", "Say how many cases may be issued.")
		}
		if c.given("job.at_most.per", most.Per, "Name a field, or requester.") {
			c.fieldOrRequester("job.at_most.per", most.Per)
		}
		c.span("job.at_most.within", most.Within)
	}
}

func (c *checker) needsTotal(path string) {
	if c.Job.Total == "" {
		c.fault(path, "no-total", "this compares with the total, and the job has none", "Set job.total to a money or number field.")
	}
}

func (c *checker) rules(list string, rules []pods.Rule) {
	for i, rule := range rules {
		path := entry(list, i)
		if c.given(path+".when", string(rule.When), "Give the condition.") {
			c.condition(path+".when", rule.When, nil)
		}
		c.given(path+".say", rule.Say, "Give the words that people see when it holds.")
	}
}

func (c *checker) message() {
	if c.Job.Message == "" {
		return
	}
	if f, ok := c.field("job.message", c.Job.Message); ok && (f.Type != pods.Text || f.Internal) {
		c.fault("job.message", "bad-message", fmt.Sprintf("%.60s cannot be sent as the message", f.Name), "Name a text field that is not internal.")
	}
}

func (c *checker) recipient(path string, r pods.Recipient) {
	name, isField := strings.CutPrefix(r.To, pods.FieldPrefix)
	_, isPerson := c.persons[r.To]
	system, isSystem := c.systems[r.To]
	switch {
	case isField:
		if f, ok := c.field(path+".to", name); ok && f.Type != pods.Email {
			c.fault(path+".to", "bad-recipient", fmt.Sprintf("%.60s is of type %.60s, and holds no address", name, f.Type), "Name a field of type email.")
		}
	case isPerson && isSystem:
		c.fault(path+".to", "bad-recipient", fmt.Sprintf("%.60q is both a person and a system", r.To), "Rename one of the two.")
	case !isPerson && !isSystem && r.To != pods.Requester:
		if !c.pos.Unread("people") && !c.pos.Unread("systems") {
			c.fault(path+".to", "unknown-recipient", fmt.Sprintf("%.60q is no person or system", r.To), pods.Suggest(r.To, slices.Concat([]string{pods.Requester}, c.personIDs, c.systemNames)))
		}
		return
	}
	if system.Kind == pods.MCPSystem {
		c.toolCall(path, r)
	} else if r.Tool != "" || len(r.Args) > 0 {
		c.fault(path+".tool", "bad-recipient", "only a system of kind mcp takes tool and args", "Remove them.")
	}
}
