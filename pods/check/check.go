// Package check proves that a pod's structure keeps its promises, and says
// where and how to mend one that does not.
package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// Scope says what a pod that passes has been shown to be, and what not.
const Scope = "This proves the pod's structure only: it tried no connection and ran no case."

// Pod parses a version and reports all that is wrong with it. The pod is nil if
// nothing could be decoded, and must not run if any finding is a fault.
func Pod(files pods.Files) (*pods.Pod, pods.Findings) {
	pod, pos, found := pods.Parse(files)
	if pod == nil {
		return nil, found.Sorted()
	}
	c := newChecker(&pod.Charter, pod.AllFields()[len(pod.Job.Fields):], pos)
	c.charter()
	c.members(pod.Members)
	c.agents(pod)
	c.skills(pod, files, found)
	c.budget(pod.Budget)
	c.prove(newGraph(pod.Members))
	return pod, append(found, c.found...).Sorted()
}

// Charter checks what intake.yaml and pod.yaml share. The yields are the fields
// that members add, in the file's order. pos may be nil.
func Charter(c *pods.Charter, yields []pods.Field, pos *pods.Positions) pods.Findings {
	ch := newChecker(c, yields, pos)
	ch.charter()
	return ch.found.Sorted()
}

var joined = regexp.MustCompile(`(?i)(^|[^\pL\pN_])and($|[^\pL\pN_])|&`)

// OneJob reports whether the words name one job, and not two joined by "and".
func OneJob(job string) bool { return !joined.MatchString(job) }

type checker struct {
	*pods.Charter
	yields      []pods.Field
	pos         *pods.Positions
	scope       *pods.Scope
	persons     map[string]pods.Person
	systems     map[string]pods.System
	personIDs   []string
	systemNames []string
	hasManagers bool
	found       pods.Findings
}

func newChecker(charter *pods.Charter, yields []pods.Field, pos *pods.Positions) *checker {
	c := &checker{
		Charter: charter, yields: yields, pos: pos, scope: pods.NewScope(charter, yields),
		persons: map[string]pods.Person{}, systems: map[string]pods.System{},
	}
	for _, p := range charter.People.List {
		c.persons[p.ID], c.personIDs = p, append(c.personIDs, p.ID)
		c.hasManagers = c.hasManagers || p.Manager != ""
	}
	for _, s := range charter.Systems {
		c.systems[s.Name], c.systemNames = s, append(c.systemNames, s.Name)
	}
	return c
}

func (c *checker) charter() {
	c.heading()
	c.people()
	c.connections()
	c.job()
	c.fields()
	c.levels()
}

// fault is silent about a value that the decoder has already refused.
func (c *checker) fault(path, code, message, fix string) {
	if !c.pos.Unread(path) {
		c.found = append(c.found, c.pos.Finding(path, code, message, fix))
	}
}

func (c *checker) warn(path, code, message, fix string) {
	if !c.pos.Unread(path) {
		f := c.pos.Finding(path, code, message, fix)
		f.Warning = true
		c.found = append(c.found, f)
	}
}

func entry(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func (c *checker) given(path, value, fix string) bool {
	if strings.TrimSpace(value) == "" {
		c.fault(path, "missing", path+" is not given", fix)
		return false
	}
	return true
}

func oneOf[T ~string](c *checker, path string, value T, known ...T) bool {
	if slices.Contains(known, value) {
		return true
	}
	words := make([]string, len(known))
	for i, k := range known {
		words[i] = string(k)
	}
	if value == "" {
		return c.given(path, "", "Use one of: "+strings.Join(words, ", ")+".")
	}
	c.fault(path, "unknown-word", fmt.Sprintf("%s cannot be %.60q", path, value), pods.Suggest(string(value), words))
	return false
}

func (c *checker) person(path, code, id string) bool {
	if _, ok := c.persons[id]; ok || c.pos.Unread("people") {
		return true
	}
	fix := pods.Suggest(id, c.personIDs)
	if _, ok := c.systems[id]; ok {
		fix = "That is a system, and only people can stand here. " + fix
	}
	c.fault(path, code, fmt.Sprintf("no person has the id %.60q", id), fix)
	return false
}

func (c *checker) system(path, name string) (pods.System, bool) {
	s, ok := c.systems[name]
	if !ok && !c.pos.Unread("systems") {
		c.fault(path, "unknown-system", fmt.Sprintf("there is no system %.60q", name), pods.Suggest(name, c.systemNames))
	}
	return s, ok
}

func (c *checker) field(path, name string) (pods.Field, bool) {
	f, ok := c.scope.Field(name)
	if !ok && !c.pos.Unread("job.fields") {
		c.fault(path, "unknown-field", fmt.Sprintf("there is no field %.60q", name), pods.Suggest(name, c.scope.Names()))
	}
	return f, ok
}

func (c *checker) condition(path string, e pods.Expr, outs []string) {
	if err := c.scope.Condition(e, outs); err != nil && !c.pos.Unread("job.fields") {
		c.fault(path, "bad-condition", err.Message, err.Fix)
	}
}
