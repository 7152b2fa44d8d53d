package check

import (
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"golang.org/x/text/language"

	"github.com/podwright/podwright/pods"
)

func (c *checker) heading() {
	if c.Version != 1 {
		c.fault("version", "version", "the version of the format must be 1", "Write version: 1.")
	}
	c.given("client", c.Client, "Give the client's name, as documents should print it.")
	const localeFix = "Give a language and a country, such as en-GB or de-DE."
	if c.given("locale", c.Locale, localeFix) {
		if tag, err := language.Parse(c.Locale); err != nil || tag == language.Und {
			c.fault("locale", "bad-locale", fmt.Sprintf("%.60q is not a locale", c.Locale), localeFix)
		} else if region, _ := tag.Region(); region.String() == "UK" {
			c.fault("locale", "bad-locale", "the code of the United Kingdom is GB", "Write en-GB.")
		}
	}
	const zoneFix = "Give a zone's name, such as Europe/London, America/Chicago or UTC."
	if c.given("timezone", c.Timezone, zoneFix) {
		if _, err := time.LoadLocation(c.Timezone); err != nil || c.Timezone == "Local" {
			c.fault("timezone", "bad-timezone", fmt.Sprintf("%.60q is not a time zone", c.Timezone), zoneFix)
		}
	}
	if c.given("backend", c.Backend, "Write none, or the name of the system of record.") && c.Backend != pods.NoBackend {
		if _, ok := c.systems[c.Backend]; !ok {
			c.fault("backend", "unknown-system", fmt.Sprintf("there is no system %.60q", c.Backend), pods.Suggest(c.Backend, append([]string{pods.NoBackend}, c.systemNames...)))
		}
	}
}

func (c *checker) people() {
	ids, holders := personNames(), map[string]int{}
	owner := -1
	for i, p := range c.People.List {
		path := entry("people", i)
		c.name(ids, path+".id", p.ID)
		if c.systems[p.ID].PassesBar() {
			c.fault(path+".id", "system-approver", fmt.Sprintf("%.60s is a member system, and cannot also be one of the people, who approve", p.ID), "Remove this entry, or rename one of the two.")
		}
		c.given(path+".name", p.Name, "Give the name that documents should print.")
		if p.Email != "" {
			c.address(path+".email", p.Email, i, holders)
		}
		for j, alias := range p.Aliases {
			c.address(entry(path+".aliases", j), alias, i, holders)
		}
		if p.Manager != "" && c.person(path+".manager", "unknown-person", p.Manager) && p.Manager == p.ID {
			c.fault(path+".manager", "own-manager", fmt.Sprintf("%.60s is their own manager", p.ID), "Name someone else, or leave it out.")
		}
		c.reach(path+".reach", p)
		if p.Owner && owner >= 0 {
			c.fault(path+".owner", "several-owners", fmt.Sprintf("%.60s is the owner already", c.People.List[owner].ID), "Keep one owner: one person is accountable.")
		} else if p.Owner {
			owner = i
		}
	}
	if owner < 0 {
		c.fault("people", "no-owner", "nobody is the owner", "Mark the one accountable person with owner: true, or with yes in a staff list's owner column.")
	}
}

func isAddress(s string) bool {
	parsed, err := mail.ParseAddress(s)
	return err == nil && parsed.Address == s
}

func (c *checker) address(path, address string, person int, holders map[string]int) {
	key := strings.ToLower(address)
	holder, held := holders[key]
	switch {
	case !isAddress(address):
		c.fault(path, "bad-address", fmt.Sprintf("%.80q is not an email address", address), "Write one bare address, such as name@example.com.")
	case held && holder != person:
		c.fault(path, "shared-address", fmt.Sprintf("%.80s is also the address of %.60s", address, c.People.List[holder].ID), "Give each address to one person: it says who is asking and who is approving.")
	default:
		holders[key] = person
	}
}

func (c *checker) reach(path string, p pods.Person) {
	if p.Reach == "" {
		return
	}
	s, ok := c.system(path, p.Reach)
	switch {
	case !ok:
	case !slices.Contains([]pods.SystemKind{pods.MailboxSystem, pods.SlackSystem, pods.TeamsSystem}, s.Kind):
		c.fault(path, "bad-reach", fmt.Sprintf("%.60s cannot carry a message to a person", s.Name), "Name a system of kind mailbox, slack or teams.")
	case s.Kind == pods.MailboxSystem && p.Email == "":
		c.warn(path, "no-address", fmt.Sprintf("%.60s is reached by mail and has no email", p.ID), "Give their email.")
	}
}

func (c *checker) connections() {
	names := connectionNames()
	for i, s := range c.Systems {
		path := entry("systems", i)
		c.name(names, path+".name", s.Name)
		oneOf(c, path+".kind", s.Kind, pods.MailboxSystem, pods.SlackSystem, pods.TeamsSystem, pods.WebhookSystem, pods.MCPSystem, pods.NoConnector)
		for j, ability := range s.Can {
			oneOf(c, entry(path+".can", j), ability, pods.CanDecide, pods.CanAsk, pods.CanNegotiate, pods.CanAnswerFor)
		}
		c.declaredTools(path+".tools", s)
		if s.PassesBar() {
			c.given(path+".job", s.Job, "This system passes the membership bar: say what its one job is.")
		}
	}
	for i, t := range c.Triggers {
		path := entry("triggers", i)
		c.name(names, path+".name", t.Name)
		if oneOf(c, path+".kind", t.Kind, pods.EmailTrigger, pods.ChatTrigger, pods.WebhookTrigger, pods.FormTrigger, pods.ScheduleTrigger) {
			c.triggerSystem(path+".system", t)
			c.schedule(path, t)
		}
	}
	c.variables(names)
}

func (c *checker) triggerSystem(path string, t pods.Trigger) {
	// A Teams webhook only posts, so no request can arrive through it.
	kind := map[pods.TriggerKind]pods.SystemKind{pods.EmailTrigger: pods.MailboxSystem, pods.ChatTrigger: pods.SlackSystem}[t.Kind]
	if kind == "" {
		if t.System != "" {
			c.system(path, t.System)
		}
		return
	}
	fix := fmt.Sprintf("Name a system of kind %s.", kind)
	if !c.given(path, t.System, fix) {
		return
	}
	if s, ok := c.system(path, t.System); ok && s.Kind != kind {
		c.fault(path, "bad-trigger", fmt.Sprintf("%s cannot arrive through %.60s, which is of kind %.60s", t.Kind, s.Name, s.Kind), fix)
	}
}

func (c *checker) schedule(path string, t pods.Trigger) {
	if t.Kind != pods.ScheduleTrigger {
		if t.Cron != "" || t.Does != "" {
			c.fault(path, "bad-trigger", "only a schedule has cron and does", "Remove them, or write kind: schedule.")
		}
		return
	}
	oneOf(c, path+".does", t.Does, "digest", "open")
	const fix = `Give minute, hour, day, month and weekday in quotes, as in "0 8 * * 1-5".`
	if !c.given(path+".cron", t.Cron, fix) {
		return
	}
	if strings.Contains(t.Cron, "TZ=") {
		c.fault(path+".cron", "bad-cron", "a schedule runs in the pod's time zone", "Remove the zone from it.")
		return
	}
	schedule, err := cron.ParseStandard(t.Cron)
	if err != nil {
		c.fault(path+".cron", "bad-cron", fmt.Sprintf("%.60q is not a schedule: %.200v", t.Cron, err), fix)
	} else if schedule.Next(time.Unix(0, 0).UTC()).IsZero() {
		c.fault(path+".cron", "bad-cron", fmt.Sprintf("%.60q names a day that never comes", t.Cron), fix)
	}
}
