package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_./-]{1,128}$`)

func (c *checker) declaredTools(path string, s pods.System) {
	if len(s.Tools) > 0 && s.Kind != pods.MCPSystem {
		c.fault(path, "bad-tool", "only a system of kind mcp has tools", "Remove them, or write kind: mcp.")
		return
	}
	const fix = "Spell it as its server does: up to 128 letters, digits and the signs _ - . and /."
	seen := map[string]bool{}
	for i, t := range s.Tools {
		switch at := entry(path, i) + ".name"; {
		case !c.given(at, t.Name, fix):
		case !toolName.MatchString(t.Name):
			c.fault(at, "bad-tool", fmt.Sprintf("%.60q cannot be a tool's name", t.Name), fix)
		case seen[t.Name]:
			c.fault(at, "duplicate-name", fmt.Sprintf("the tool %.60q is declared twice", t.Name), "Keep one of the two.")
		}
		seen[t.Name] = true
	}
}

// offers proves that an agent is offered nothing that acts.
func (c *checker) offers(path string, m pods.Member) {
	seen := map[string]bool{}
	for i, use := range m.Tools {
		at := entry(path, i)
		system, tool, dotted := strings.Cut(use.Name, ".")
		switch {
		case !c.given(at, use.Name, "Name a tool, as in {name: SYSTEM.TOOL}."):
		case seen[use.Name]:
			c.fault(at, "duplicate-name", fmt.Sprintf("the tool %.60q is listed twice", use.Name), "Remove one.")
		case dotted:
			c.offer(at, m, system, tool)
			c.arguments(at+".given", use.Given)
		case use.Name != pods.EarlierCases && use.Name != pods.KnownTraits:
			c.fault(at, "unknown-tool", fmt.Sprintf("%.60q is no built-in lookup", use.Name),
				pods.Suggest(use.Name, []string{pods.EarlierCases, pods.KnownTraits})+" A system's tool is written SYSTEM.TOOL.")
		case len(use.Given) > 0:
			c.fault(at+".given", "bad-tool", "a built-in lookup is given nothing: code tells it whose case this is", "Remove given.")
		}
		seen[use.Name] = true
	}
}

func (c *checker) offer(path string, m pods.Member, system, name string) {
	s, ok := c.system(path, system)
	if !ok {
		return
	}
	if s.Kind != pods.MCPSystem {
		c.fault(path, "bad-tool", fmt.Sprintf("%.60s is of kind %.60s, and only a system of kind mcp has tools", system, s.Kind), "Remove it.")
		return
	}
	if !slices.Contains(m.Uses, system) {
		c.fault(path, "bad-tool", fmt.Sprintf("%.60s is not among the systems that %.60s uses", system, m.Name), fmt.Sprintf("Add %.60s to its uses, or remove the tool.", system))
	}
	offered := fmt.Sprintf("%.60s is offered %.60s.%.128s", m.Name, system, name)
	switch tool, declared := s.Tool(name); {
	case !declared:
		fix := fmt.Sprintf("If it only reads, add {name: %.128s, reads: true} to the tools of %.60s under systems.", name, system)
		if known := s.ToolNames(); len(known) > 0 {
			fix = pods.Suggest(name, known) + " " + fix
		}
		c.fault(path, "undeclared-tool", offered+", which is not declared and so counts as acting", fix)
	case !tool.Reads:
		c.fault(path, "acting-tool", offered+", which acts; only the finisher holds such a tool",
			fmt.Sprintf("Move it to job.send_to as {to: %.60s, tool: %.128s}, which runs after approval. If it only reads, declare it with reads: true.", system, name))
	case c.Job.SendsWith(system, name):
		c.fault(path, "acting-tool", offered+", with which the finisher delivers the approved result", "Remove it here, or the agent could deliver before anyone approves.")
	}
}

func (c *checker) toolCall(path string, r pods.Recipient) {
	c.given(path+".tool", r.Tool, fmt.Sprintf("Say which tool to call, as in {to: %.60s, tool: create_record}.", r.To))
	if tool, _ := c.systems[r.To].Tool(r.Tool); tool.Reads {
		c.warn(path+".tool", "reading-tool", fmt.Sprintf("%.60s is declared as only reading, so the result would be recorded nowhere", r.Tool),
			"Name the tool that takes the result. If this one does, remove reads: true from it.")
	}
	c.arguments(path+".args", r.Args)
}

// arguments checks that code can fill in each from the case.
func (c *checker) arguments(path string, args map[string]string) {
	for _, arg := range slices.Sorted(maps.Keys(args)) {
		at, source := path+"."+arg, args[arg]
		_, isField := c.scope.Field(source)
		switch {
		case source == pods.Total:
			c.needsTotal(at)
		case !isField && source != pods.Requester && source != pods.CaseID && !c.pos.Unread("job.fields"):
			c.fault(at, "unknown-field", fmt.Sprintf("there is no field %.60q", source),
				pods.Suggest(source, slices.Concat([]string{pods.Total, pods.Requester, pods.CaseID}, c.scope.Names())))
		}
	}
}
