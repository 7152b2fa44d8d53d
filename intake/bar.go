package intake

import (
	"slices"

	"github.com/podwright/podwright/pods"
)

// A Verdict is how a system fared at the membership bar.
type Verdict struct {
	Member bool
	Reason string // in the client's language
}

// Bar says whether a system is a member of the pod or a tool, and why.
func Bar(s pods.System) Verdict {
	var can, cannot []string
	for _, a := range []struct {
		ability pods.Ability
		words   string
	}{
		{pods.CanDecide, "decide"},
		{pods.CanAsk, "ask questions"},
		{pods.CanNegotiate, "negotiate"},
		{pods.CanAnswerFor, "answer for an outcome"},
	} {
		if slices.Contains(s.Can, a.ability) {
			can = append(can, a.words)
		} else {
			cannot = append(cannot, a.words)
		}
	}
	switch {
	case s.PassesBar():
		return Verdict{Member: true, Reason: "A member: it can " + join(can, "and") + "."}
	case len(can) == 0:
		return Verdict{Reason: "A tool: it cannot " + join(cannot, "or") + "."}
	}
	return Verdict{Reason: "A tool: it can " + join(can, "and") + ", but it cannot " + join(cannot, "or") + "."}
}
