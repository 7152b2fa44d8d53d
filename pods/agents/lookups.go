package agents

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

const errUnvouched = cases.Refusal("nobody vouches for who the requester is")

// builtIn runs a built-in lookup, which takes nothing from the model. A
// cases.Refusal says why it chose not to look.
func (k *kit) builtIn(ctx context.Context, name string) (string, error) {
	if k.turn.audience().third {
		return "", cases.Refusal("the draft goes to an outsider who is not the requester")
	}
	if name == pods.EarlierCases {
		return k.turn.earlierCases(ctx, k.evidence)
	}
	return k.turn.knownTraits(ctx)
}

func (t Turn) earlierCases(ctx context.Context, e *evidence) (string, error) {
	if !t.Case.Vouched() {
		return "", errUnvouched
	}
	earlier, err := t.Books.Earlier(ctx, t.Case)
	views := make([]view, len(earlier))
	for i, c := range earlier {
		views[i] = t.view(&c, e)
		if views[i].Status = "open"; c.Ended() {
			views[i].Status = string(c.Status)
		}
	}
	return jsonText(views), err
}

// knownTraits tells a draft for an outsider only of the requester's own, since
// anybody can name another's key.
func (t Turn) knownTraits(ctx context.Context) (string, error) {
	all, outsider := t.sightings(), t.audience().outsider
	allowed := slices.DeleteFunc(slices.Clone(all), func(s sighting) bool {
		own := strings.HasPrefix(s.Domain, pods.Requester+".")
		return s.Key == "" || own && !t.Case.Vouched() || outsider && (!own || s.field.Internal)
	})
	if len(allowed) == 0 && len(all) > 0 {
		return "", cases.Refusal("it is not known for sure whose traits these would be")
	}
	var lookup cases.Lookup
	for _, s := range allowed {
		lookup.Traits = append(lookup.Traits, s.row)
	}
	known, err := t.Look(ctx, lookup)
	traits := []cases.Trait{}
	for _, row := range slices.Sorted(maps.Keys(known.Traits)) {
		traits = append(traits, known.Traits[row])
	}
	return jsonText(traits), err
}

func said(use cases.ToolUse) string {
	return fmt.Sprintf("%s was %s (%s)", use.Tool, use.Found, use.Detail)
}

// cannotLook names the systems of which no tool at all could be offered.
func (k *kit) cannotLook() (why []string) {
	for _, tl := range k.lacking {
		if !slices.ContainsFunc(k.tools, func(o tool) bool { return o.system == tl.system }) {
			why = append(why, said(cases.ToolUse{Tool: tl.Tool, Found: tl.found, Detail: tl.Why}))
		}
	}
	return why
}

// didNotLook names what was out of reach or failed. If the member must look, so
// is each system that it never called, or the built-in lookups if it has no other.
func (k *kit) didNotLook(must bool) (why []string) {
	for _, tl := range k.lacking {
		why = append(why, said(cases.ToolUse{Tool: tl.Tool, Found: tl.found, Detail: tl.Why}))
	}
	for _, key := range slices.Sorted(maps.Keys(k.failed)) {
		why = append(why, said(k.failed[key]))
	}
	if !must || len(why) > 0 {
		return slices.Compact(why)
	}
	hasSystems := slices.ContainsFunc(k.tools, func(tl tool) bool { return tl.system != "" })
	for _, tl := range k.tools {
		called := slices.ContainsFunc(k.tools, func(o tool) bool {
			return o.system == tl.system && o.Tool != loadSkill &&
				slices.ContainsFunc(k.log, func(use cases.ToolUse) bool { return use.Tool == o.Tool && looked(use) })
		})
		if !called && tl.Tool != loadSkill && (tl.system != "" || !hasSystems) {
			use := cases.ToolUse{Tool: tl.Tool, Found: cases.Skipped, Detail: "the model never called it"}
			k.log, why = append(k.log, use), append(why, said(use))
		}
	}
	return why
}

// emptyFlags tells the approvers of each system that looked and found nothing,
// whatever the model made of that.
func (k *kit) emptyFlags(m pods.Member) (flags []string) {
	for _, tl := range k.tools {
		count := map[cases.Found]int{}
		for _, use := range k.log {
			if use.Tool == tl.Tool {
				count[use.Found]++
			}
		}
		if empty := count[cases.Empty]; empty > 0 && (tl.system != "" || m.Role == pods.Specialist) {
			flags = append(flags, fmt.Sprintf("Nothing found: %s looked in %s, and it came back empty (%d of %d lookups)",
				m.Name, tl.Tool, empty, empty+count[cases.Something]))
		}
	}
	return flags
}
