package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// Postgres cuts a name at 63 bytes, and the job's goes into a role's.
const (
	maxName    = 63
	maxJobName = 42 // River adds to the name of the schema, pod_NAME, and needs the rest
)

var (
	identifier = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	// A person's id may be a staff number.
	personID = regexp.MustCompile(`^[a-z0-9][a-z0-9_]*$`)
	notName  = regexp.MustCompile(`[^a-z0-9]+`)
)

// A namespace is a set of names that must differ.
type namespace struct {
	shape    *regexp.Regexp
	longest  int
	reserved []string
	taken    map[string]string // the path of each name
}

func newNamespace(reserved ...string) *namespace {
	return &namespace{shape: identifier, longest: maxName, reserved: reserved, taken: map[string]string{}}
}

// Name reports whether a member, field, system or trigger can be called this.
func Name(name string) bool { return len(name) <= maxName && identifier.MatchString(name) }

func (c *checker) name(ns *namespace, path, name string) {
	first, twice := ns.taken[name]
	switch {
	case !c.given(path, name, "Give it a short name in lower case."):
	case len(name) > ns.longest:
		c.fault(path, "bad-name", fmt.Sprintf("this name is longer than the limit of %d characters", ns.longest), "Shorten it.")
	case !ns.shape.MatchString(name):
		fix := "Use the letters a to z, digits and _, and start with a letter."
		if plain := strings.Trim(notName.ReplaceAllString(strings.ToLower(name), "_"), "_"); ns.shape.MatchString(plain) {
			fix = fmt.Sprintf("Use the letters a to z, digits and _, as in %s.", plain)
		}
		c.fault(path, "bad-name", fmt.Sprintf("%q cannot be a name", name), fix)
	case slices.Contains(ns.reserved, name):
		c.fault(path, "reserved-name", fmt.Sprintf("%q has a meaning of its own here", name), "Choose another name.")
	case twice:
		_, line, _ := c.pos.At(first)
		where := first
		if line > 0 {
			where += fmt.Sprintf(", on line %d", line)
		}
		c.fault(path, "duplicate-name", fmt.Sprintf("%q is already taken by %s", name, where), "Rename one of the two.")
	default:
		ns.taken[name] = path
	}
}

func personNames() *namespace {
	ns := newNamespace(pods.Requester, pods.Operator, pods.AllPeople, pods.Anyone)
	ns.shape = personID
	return ns
}

// Field names stand in expressions and tools' arguments, and beside "items" in a request.
func fieldNames() *namespace {
	return newNamespace(pods.Requester, pods.CaseID, "out", "items", "and", "or", "not", "in", "true", "false", "nil", "let", "if", "else", "contains", "matches")
}

// Systems and triggers share one namespace, since each name becomes
// PODWRIGHT_NAME_ variables, beside PODWRIGHT_MODEL_URL and its like.
func connectionNames() *namespace {
	return newNamespace(pods.NoBackend, pods.Requester, "terminal", "model", "public", "database")
}

// variables finds names that differ and still share a variable, as a mailbox
// "mail" and a webhook "mail_imap" share PODWRIGHT_MAIL_IMAP_URL.
func (c *checker) variables(ns *namespace) {
	infixes := map[pods.SystemKind][]string{pods.MailboxSystem: {"imap", "smtp", "oauth", "oauth_client", "oauth_token", "oauth_refresh"}, pods.SlackSystem: {"api", "app", "bot"}}
	for _, s := range c.Systems {
		for _, infix := range infixes[s.Kind] {
			if path, ok := ns.taken[s.Name+"_"+infix]; ok {
				c.fault(path, "duplicate-name", fmt.Sprintf("the variables PODWRIGHT_%s_… belong to the system %s", strings.ToUpper(s.Name+"_"+infix), s.Name), "Choose another name.")
			}
		}
	}
}
