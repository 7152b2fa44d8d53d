package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	loadSkill  = "load_skill"
	listWithin = 30 * time.Second
	noArgs     = `{"type":"object","properties":{}}`
)

var unfitForName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// An Offer is one of an agent's tools, and whether a request really carries it.
type Offer struct {
	Tool    string `json:"tool"` // as pod.yaml names it, or a system of which it lists no tool
	Offered bool   `json:"offered"`
	// Fault means that pod.yaml is wrong: the server has no such tool, or it acts.
	// A tool that is neither offered nor a fault could not be looked for.
	Fault bool   `json:"fault,omitempty"`
	Why   string `json:"why,omitempty"` // it is not offered
}

// A tool is an Offer with all that calling it takes.
type tool struct {
	Offer
	found  cases.Found // if it is not offered
	use    pods.ToolUse
	system string // "" for a built-in one
	remote string // the server's name for it
	box    connectors.Toolbox
	spec   connectors.ToolSpec // as the model gets it
	types  map[string]string   // of the given arguments
}

func (tl tool) withheld(found cases.Found, why string) tool {
	tl.Offered, tl.found, tl.Why = false, found, why
	return tl
}

// Offers says which of the member's tools a request would carry.
func Offers(ctx context.Context, p *pods.Pod, m pods.Member, toolbox func(string) connectors.Toolbox) []Offer {
	offers := []Offer{}
	for _, tl := range (&catalog{pod: p, current: p, toolbox: toolbox, rehearsal: p.Rehearsal}).tools(ctx, m) {
		offers = append(offers, tl.Offer)
	}
	return offers
}

// A catalog finds a member's tools, and asks each server once.
type catalog struct {
	pod, current *pods.Pod
	toolbox      func(string) connectors.Toolbox
	rehearsal    bool
	listed       map[string]listing
}

type listing struct {
	specs []connectors.ToolSpec
	err   error
}

func (c *catalog) tools(ctx context.Context, m pods.Member) []tool {
	c.listed = map[string]listing{}
	var tools []tool
	for _, use := range m.Tools {
		tl := c.find(ctx, use)
		// The providers take only short, plain names.
		name := unfitForName.ReplaceAllString(strings.Replace(use.Name, ".", "__", 1), "_")
		if len(name) > 64 || slices.ContainsFunc(tools, func(o tool) bool { return o.spec.Name == name }) {
			name = fmt.Sprintf("%.58s_%d", name, len(tools))
		}
		tl.spec.Name = name
		tools = append(tools, tl)
	}
	for _, system := range m.Uses {
		if !slices.ContainsFunc(tools, func(tl tool) bool { return tl.system == system }) {
			tools = append(tools, tool{Offer: Offer{Tool: system}, system: system}.withheld(cases.Skipped, "pod.yaml lists none of its tools for "+m.Name))
		}
	}
	if len(skillsOf(c.pod, m)) > 0 {
		tools = append(tools, tool{Offer: Offer{Tool: loadSkill, Offered: true}, spec: connectors.ToolSpec{
			Name: loadSkill, Description: "Gives the full text of one of your skills.",
			Schema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
		}})
	}
	return tools
}

func (c *catalog) find(ctx context.Context, use pods.ToolUse) tool {
	tl := tool{Offer: Offer{Tool: use.Name, Offered: true}, use: use}
	if about, ok := map[string]string{
		pods.EarlierCases: "Lists the latest cases that this case's requester sent before.",
		pods.KnownTraits:  "Gives what the pod remembers of this case's own values, such as a payee's usual account.",
	}[use.Name]; ok {
		tl.spec = connectors.ToolSpec{Description: about, Schema: json.RawMessage(noArgs)}
		return tl
	}
	tl.system, tl.remote, _ = strings.Cut(use.Name, ".")
	for _, p := range []*pods.Pod{c.pod, c.current} {
		system, _ := p.System(tl.system)
		if declared, _ := system.Tool(tl.remote); !declared.Reads {
			tl.Fault = true
			return tl.withheld(cases.Skipped, "pod.yaml does not declare that it only reads")
		}
	}
	if c.rehearsal {
		return tl.withheld(cases.Skipped, "a rehearsal reaches nobody")
	}
	if tl.box = c.toolbox(tl.system); tl.box == nil {
		return tl.withheld(cases.Unreachable, tl.system+" is not wired")
	}
	l := c.list(ctx, tl)
	if l.err != nil {
		return tl.withheld(cases.Unreachable, clip(l.err.Error(), 200))
	}
	at := slices.IndexFunc(l.specs, func(s connectors.ToolSpec) bool { return s.Name == tl.remote })
	if at < 0 {
		tl.Fault = true
		return tl.withheld(cases.Unreachable, "its server has no such tool")
	}
	tl.spec.Description = bounded(l.specs[at].Description, 2000)
	tl.spec.Schema, tl.types = without(l.specs[at].Schema, use.Given)
	return tl
}

func (c *catalog) list(ctx context.Context, tl tool) listing {
	l, ok := c.listed[tl.system]
	if !ok {
		ctx, cancel := context.WithTimeout(ctx, listWithin)
		defer cancel()
		l.specs, l.err = tl.box.Tools(ctx)
		c.listed[tl.system] = l
	}
	return l
}

// without takes the given arguments out of a schema, and returns their types.
func without(schema json.RawMessage, given map[string]string) (json.RawMessage, map[string]string) {
	var whole object
	if json.Unmarshal(schema, &whole) != nil || whole == nil {
		return json.RawMessage(noArgs), nil
	}
	// A part that is absent or of another shape has nothing to take out.
	properties, required := object{}, []string{}
	_ = json.Unmarshal(whole["properties"], &properties)
	_ = json.Unmarshal(whole["required"], &required)
	types := map[string]string{}
	for name := range given {
		var property object
		_ = json.Unmarshal(properties[name], &property)
		types[name] = string(property["type"])
		delete(properties, name)
		required = slices.DeleteFunc(required, func(r string) bool { return r == name })
	}
	whole["properties"], whole["required"] = json.RawMessage(jsonText(properties)), json.RawMessage(jsonText(required))
	if len(required) == 0 {
		delete(whole, "required")
	}
	return json.RawMessage(jsonText(whole)), types
}
