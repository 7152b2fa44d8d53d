package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const (
	maxToolCalls = 200      // in one turn
	maxResult    = 16 << 10 // bytes
)

// A kit is a member's tools for one turn, with what came of them.
type kit struct {
	turn     Turn
	tools    []tool
	lacking  []tool
	log      []cases.ToolUse
	failed   map[string]cases.ToolUse // calls that no later one has made good
	evidence *evidence
}

func (t Turn) newKit(ctx context.Context, m pods.Member) *kit {
	k := &kit{turn: t, failed: map[string]cases.ToolUse{}, evidence: newEvidence(&t.Pod.Charter)}
	for _, tl := range (&catalog{pod: t.Pod, current: t.Current, toolbox: t.Toolbox, rehearsal: t.Case.Rehearsal}).tools(ctx, m) {
		if _, why := t.givens(tl.use); tl.Offered && why != "" {
			tl = tl.withheld(cases.Skipped, why)
		}
		if tl.Offered {
			k.tools = append(k.tools, tl)
			continue
		}
		k.lacking = append(k.lacking, tl)
		k.log = append(k.log, cases.ToolUse{Tool: tl.Tool, Found: tl.found, Detail: tl.Why})
	}
	return k
}

func (k *kit) specs() (specs []connectors.ToolSpec) {
	for _, tl := range k.tools {
		specs = append(specs, tl.spec)
	}
	return specs
}

func (k *kit) names() (names []string) {
	for _, tl := range k.tools {
		names = append(names, tl.Tool)
	}
	return names
}

// givens lists each distinct set of given arguments that the case's items make,
// or says why there is none.
func (t Turn) givens(use pods.ToolUse) (sets []map[string]string, why string) {
	c := t.Case
	for item := 1; item <= len(c.Items); item++ {
		set := map[string]string{}
		for _, arg := range slices.Sorted(maps.Keys(use.Given)) {
			set[arg] = t.given(use.Given[arg], item)
			if set[arg] == "" {
				return nil, "it needs the " + use.Given[arg] + ", which is not known"
			}
		}
		if !slices.ContainsFunc(sets, func(o map[string]string) bool { return maps.Equal(o, set) }) {
			sets = append(sets, set)
		}
	}
	return sets, ""
}

func (t Turn) given(name string, item int) string {
	c := t.Case
	switch _, isField := t.Pod.Field(name); {
	case name == pods.Requester && !c.Vouched():
		return "" // anybody can put another's address on a mail
	case name == pods.Requester:
		return c.Requester.String()
	case !isField && name == pods.CaseID:
		return c.ID
	case name == pods.Total:
		return c.Total(t.Pod)
	}
	return c.Get(pods.Ref{Item: item, Field: name}).Text
}

func (k *kit) call(ctx context.Context, call connectors.ToolCall) connectors.ToolResult {
	result := connectors.ToolResult{ID: call.ID}
	at := slices.IndexFunc(k.tools, func(tl tool) bool { return tl.spec.Name == call.Name || tl.Tool == call.Name })
	var args object
	refuse := func(name, why string) connectors.ToolResult {
		k.log = append(k.log, cases.ToolUse{Tool: name, Found: cases.Skipped, Detail: why})
		result.Text, result.Failed = "skipped: "+why, true
		return result
	}
	if at < 0 {
		return refuse(clip(call.Name, 80), "no such tool was offered")
	}
	tl := k.tools[at]
	if len(call.Args) > 0 && json.Unmarshal(call.Args, &args) != nil {
		return refuse(tl.Tool, "its arguments were not a JSON object")
	}
	if tl.Tool == loadSkill {
		name, _ := scalar(args["name"])
		skills := skillsOf(k.turn.Pod, k.turn.Member())
		at := slices.IndexFunc(skills, func(s pods.Skill) bool { return s.Name == name })
		if at < 0 {
			return refuse(loadSkill, "there is no such skill")
		}
		k.log = append(k.log, cases.ToolUse{Tool: loadSkill, Found: cases.Something, Detail: name})
		result.Text = skills[at].Body
		return result
	}
	sets, _ := k.turn.givens(tl.use)
	for _, set := range sets {
		use, text := k.look(ctx, tl, args, set, maxResult/len(sets))
		k.log = append(k.log, use)
		result.Failed = result.Failed || !looked(use)
		result.Text += fmt.Sprintf("%s:\n%s", use.Found, quoted("result", text))
	}
	return result
}

func looked(use cases.ToolUse) bool { return use.Found == cases.Something || use.Found == cases.Empty }

// look makes one call, and returns what came of it with the words for the model.
func (k *kit) look(ctx context.Context, tl tool, args object, given map[string]string, limit int) (cases.ToolUse, string) {
	var out connectors.ToolOutput
	var err error
	sent := tl.arguments(args, given)
	if tl.system == "" {
		out.Text, err = k.builtIn(ctx, tl.Tool)
	} else {
		k.evidence.suspect(jsonText(args))
		served := connectors.Served{Case: k.turn.Case.ID, Requester: k.turn.given(pods.Requester, 1)}
		out, err = tl.box.Call(connectors.Serving(ctx, served), tl.remote, sent)
	}
	use := cases.ToolUse{Tool: tl.Tool, Found: cases.Unreachable}
	// Mended arguments make good a call that was turned down. Only the same call makes good one that was lost.
	turnedDown, lost := tl.Tool+jsonText(given), tl.Tool+"/"+string(sent)
	switch {
	case errors.As(err, new(cases.Refusal)):
		use.Found, use.Detail = cases.Skipped, err.Error()
		k.failed[turnedDown] = use
	case errors.Is(err, connectors.ErrRefused):
		use.Detail = clip(err.Error(), 200)
		k.failed[turnedDown] = use
	case err != nil:
		use.Detail = clip(err.Error(), 200)
		k.failed[lost] = use
	case out.Failed:
		use.Detail = "it reported an error: " + clip(out.Text, 200)
		k.failed[turnedDown] = use
	default:
		delete(k.failed, turnedDown)
		delete(k.failed, lost)
		if use.Found = cases.Something; isEmpty(out.Text) {
			use.Found = cases.Empty
		}
		text := bounded(out.Text, limit)
		k.evidence.addResult(text)
		if tl.system != "" { // the built-in lookups repeat what senders said before
			k.evidence.back(k.evidence.inData(text)...)
		}
		return use, text
	}
	return use, use.Detail
}

// arguments puts the given ones over the model's, in any letter case, since some
// servers read JSON that way.
func (tl tool) arguments(args object, given map[string]string) json.RawMessage {
	all := object{}
	maps.Copy(all, args)
	for name := range given {
		maps.DeleteFunc(all, func(key string, _ json.RawMessage) bool { return strings.EqualFold(key, name) })
	}
	for name, text := range given {
		all[name] = json.RawMessage(jsonText(text))
		if kind := tl.types[name]; (strings.Contains(kind, "number") || strings.Contains(kind, "integer")) && plainNumber.MatchString(text) {
			all[name] = json.RawMessage(plain(text))
		}
	}
	return json.RawMessage(jsonText(all))
}

// envelopeKey names what a server says about a list, in any of the usual spellings.
var envelopeKey = regexp.MustCompile(`^(?:(?:total|num|result|item|record|row)?(?:count|results|items|records|rows|hits|size|elements)|` +
	`total|(?:total|per|next|prev|previous|current|last|first)?(?:pages?|cursor|offset)(?:size|token|number|count)?|` +
	`limit|skip|start|startat|maxresults|next|prev|previous|has(?:more|next|prev|previous)(?:page)?|more|islast|done|truncated|` +
	`ok|success|status|statuscode|code|message|found|object|kind|took|requestid)$`)

// isEmpty reports whether a result is blank, or JSON that holds nothing. Paging
// and status beside an empty list are nothing; with no list they are the answer.
func isEmpty(text string) bool {
	var v any
	if json.Unmarshal([]byte(text), &v) != nil {
		return strings.TrimSpace(text) == ""
	}
	var list, envelope bool
	var holds func(key string, v any) bool
	holds = func(key string, v any) bool {
		switch v := v.(type) {
		case []any:
			// No errors beside a status is an answer, and not a search that missed.
			list = list || key != "errors" && key != "warnings"
			return len(v) > 0
		case map[string]any:
			for key, inner := range v {
				if holds(strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key)), inner) {
					return true
				}
			}
			return false
		}
		if v == nil || v == "" {
			return false
		}
		envelope = true
		return !envelopeKey.MatchString(key)
	}
	return !holds("", v) && (list || !envelope)
}
