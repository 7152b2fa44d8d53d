package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

func (c *checker) fields() {
	if len(c.Job.Fields) == 0 {
		c.given("job.fields", "", "List what a request holds, as in {name: date, type: date}.")
	}
	names := fieldNames()
	for i, f := range c.Job.Fields {
		c.declared(names, entry("job.fields", i), f)
	}
	for i, f := range c.yields {
		path := c.pos.Yield(i)
		c.declared(names, path, f)
		if !f.Read() {
			c.fault(path, "bad-field", "a member supplies what it yields, so that has no compute or draft", "Move the field to job.fields.")
		}
	}
	if _, circle := c.scope.Order(); circle != nil {
		c.fault(strings.TrimSuffix(names.taken[circle[0]], ".name")+".compute", "circular-compute",
			"these fields are computed from each other: "+arrows(circle), "Read one of them from the request.")
	}
}

func (c *checker) declared(names *namespace, path string, f pods.Field) {
	c.name(names, path+".name", f.Name)
	if f.Name == pods.Total && c.Job.Total != pods.Total {
		c.fault(path+".name", "reserved-name", `"total" means the case's total`, "Rename the field, or write total: total under job.")
	}
	if f.Per != "" {
		oneOf(c, path+".per", f.Per, "item", "case")
	}
	for i, label := range f.Labels {
		c.given(entry(path+".labels", i), label, "Fill it in or remove it.")
	}
	c.uses(path+".uses", f.Uses)
	if len(f.Uses) > 0 && f.Draft == "" {
		c.fault(path+".uses", "bad-field", "only a drafted field uses systems", "Add draft, or remove uses.")
	}
	if f.Compute != "" && f.Draft != "" {
		c.fault(path+".draft", "bad-field", "a field is either computed or drafted", "Remove compute or draft.")
	}
	if !oneOf(c, path+".type", f.Type, pods.Text, pods.Money, pods.Number, pods.Date, pods.Choice, pods.Email) {
		return
	}
	c.options(path+".options", f)
	if f.Compute != "" {
		if err := c.scope.Computation(f); err != nil {
			c.fault(path+".compute", "bad-compute", err.Message, err.Fix)
		}
	}
}

func (c *checker) uses(path string, systems []string) {
	for i, name := range systems {
		c.system(entry(path, i), name)
	}
}

func (c *checker) options(path string, f pods.Field) {
	if f.Type != pods.Choice {
		if len(f.Options) > 0 {
			c.fault(path, "bad-field", "only a choice has options", "Write type: choice, or remove the options.")
		}
		return
	}
	if len(f.Options) == 0 {
		c.given(path, "", "List the words to choose from.")
	}
	seen := map[string]bool{}
	for i, option := range f.Options {
		key := strings.ToLower(strings.TrimSpace(option))
		if c.given(entry(path, i), option, "Fill it in or remove it.") && seen[key] {
			c.fault(entry(path, i), "duplicate-name", fmt.Sprintf("the option %.60q is listed twice", option), "Remove one. Letter case does not tell options apart.")
		}
		seen[key] = true
	}
}

// arrows prints a path, without its middle if it is very long.
func arrows(names []string) string {
	const end = 12
	if len(names) > 2*end+1 {
		names = slices.Concat(names[:end], []string{"…"}, names[len(names)-end:])
	}
	return strings.Join(names, " → ")
}
