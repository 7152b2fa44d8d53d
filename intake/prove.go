package intake

import (
	"fmt"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

// prove adds to what decoding found all else that would make the pod fail check.
func (a *Answers) prove(pos *pods.Positions, found pods.Findings) pods.Findings {
	var yields []pods.Field
	for _, s := range a.Specialists {
		yields = append(yields, s.Yields...)
	}
	c := &casting{Answers: a, pos: pos}
	c.newMembers()
	found = append(append(found, c.found...), check.Charter(&a.Charter, yields, pos)...)
	if found.Err() != nil {
		return found.Sorted()
	}
	// With its members and comments, the pod can pass a limit that the answers keep.
	_, unreadable := pods.Decode(pods.FileName, a.podFile(), new(pods.Pod))
	for _, f := range unreadable.Faults() {
		found = append(found, pos.Finding("", f.Code, "in the pod.yaml that these answers give, "+f.Message, f.Fix))
	}
	_, unreadable = pods.ParseSkills(Skills(a))
	for _, f := range unreadable.Faults() {
		found = append(found, pos.Finding("", f.Code, "in the "+f.File+" that these answers give, "+f.Message, f.Fix))
	}
	return found.Sorted()
}

// A casting checks the answers that become members.
type casting struct {
	*Answers
	pos   *pods.Positions
	found pods.Findings
}

func (c *casting) fault(path, code, message, fix string) {
	if !c.pos.Unread(path) {
		c.found = append(c.found, c.pos.Finding(path, code, message, fix))
	}
}

func (c *casting) newMembers() {
	taken := map[string]string{}
	for i, s := range c.Systems {
		taken[s.Name] = "a system"
		if s.PassesBar() && reserved(s.Name) {
			c.fault(fmt.Sprintf("systems[%d].name", i), "reserved-name",
				fmt.Sprintf("this system is a member, and %q has a meaning of its own among members", s.Name), "Choose another name.")
		}
	}
	for i, s := range c.Specialists {
		path := fmt.Sprintf("specialists[%d]", i)
		c.name(path+".name", s.Name, taken[s.Name])
		taken[s.Name] = "another specialist"
		c.job(path+".job", s.Job)
		c.uses(path+".uses", s.Uses)
	}
}

func reserved(name string) bool {
	role := pods.Role(name)
	return name == pods.Requester || name == pods.Operator ||
		role.Kind() != "" && role != pods.Specialist && role != pods.Partner
}

func (c *casting) name(path, name, holder string) {
	switch {
	case name == "":
		c.fault(path, "missing", path+" is not given", "Give it a short name in lower case, such as matcher.")
	case !check.Name(name):
		c.fault(path, "bad-name", fmt.Sprintf("%.70q cannot be a name", name),
			"Use up to 63 of the letters a to z, digits and _, and start with a letter.")
	case reserved(name):
		c.fault(path, "reserved-name", fmt.Sprintf("%q has a meaning of its own among members", name), "Choose another name.")
	case holder != "":
		c.fault(path, "duplicate-name", fmt.Sprintf("%q is already taken by %s", name, holder), "Rename one of the two.")
	}
}

func (c *casting) job(path, job string) {
	switch {
	case strings.TrimSpace(job) == "":
		c.fault(path, "missing", path+" is not given", "Say what this agent's one job is.")
	case !check.OneJob(job):
		c.fault(path, "two-jobs", fmt.Sprintf("%.80q is more than one job", job),
			`Give this specialist one job, without "and", and the rest to another specialist.`)
	}
}

func (c *casting) uses(path string, systems []string) {
	for i, name := range systems {
		if _, ok := c.System(name); !ok && !c.pos.Unread("systems") {
			c.fault(fmt.Sprintf("%s[%d]", path, i), "unknown-system", fmt.Sprintf("there is no system %.60q", name),
				pods.Suggest(name, each(c.Systems, func(s pods.System) string { return s.Name })))
		}
	}
}
