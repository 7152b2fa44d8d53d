package mail

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/podwright/podwright/connectors"
)

const maxRefs = 50

var (
	anyID        = regexp.MustCompile(`<([!-;=?-~]{1,250})>`)
	ownID        = regexp.MustCompile(`<pw\.([0-9a-f]{32})[.@]`)
	anyToken     = regexp.MustCompile(`(?i)` + connectors.TokenPattern)
	placedToken  = regexp.MustCompile(`(?i)[.\[]?` + connectors.TokenPattern + `\]?`)
	replyPrefix  = regexp.MustCompile(`(?i)^(re: *)+`)
	wellFormedID = regexp.MustCompile(`^[0-9a-f]{32}(\.` + connectors.TokenPattern + `)?$`)
)

// A thread is what a reply needs. It holds no token, so it is safe to keep.
type thread struct {
	Subject string   `json:"subject"`
	IDs     []string `json:"ids"` // oldest first
}

// link fills in how a mail hangs together with others.
func link(in *connectors.Incoming, h header, subject string) {
	own, parents, above := ids(h.Get("Message-Id")), ids(h.Get("In-Reply-To")), ids(h.Get("References"))
	if len(above) > maxRefs {
		above = slices.Delete(above, 1, len(above)-maxRefs+1) // the first opened the case
	}
	own, parents = own[:min(len(own), 1)], parents[:min(len(parents), maxRefs)]
	slices.Reverse(above)
	sources := strings.Join(slices.Concat(parents, []string{subject}, above), " ")
	in.Tokens = distinct(anyToken.FindAllString(strings.ToLower(sources), 2*maxRefs))

	nearestFirst := distinct(slices.Concat(parents, above))
	for _, id := range nearestFirst {
		in.Refs = append(in.Refs, withoutTokens(id))
	}
	if len(own) > 0 {
		in.Ref = withoutTokens(own[0])
	}
	t := thread{Subject: in.Subject, IDs: slices.DeleteFunc(slices.Concat(own, nearestFirst), anyToken.MatchString)}
	slices.Reverse(t.IDs)
	text, _ := json.Marshal(t) // strings always marshal
	in.Thread = string(text)
}

// parseThread gives the zero thread for one that is not a mail's.
func parseThread(text string) thread {
	var t thread
	if json.Unmarshal([]byte(text), &t) != nil {
		return thread{}
	}
	return thread{t.Subject, ids("<" + strings.Join(t.IDs, "><") + ">")}
}

// ids lists the message ids in a header, without their brackets.
func ids(field string) (list []string) {
	if !strings.ContainsAny(field, "<> ") {
		field = "<" + field + ">"
	}
	for _, match := range anyID.FindAllStringSubmatch(field, -1) {
		list = append(list, match[1])
	}
	return list
}

func distinct(list []string) (once []string) {
	for _, s := range list {
		if !slices.Contains(once, s) {
			once = append(once, s)
		}
	}
	return once
}

func withoutTokens(s string) string {
	for placedToken.MatchString(s) { // taking one out may join the halves of another
		s = placedToken.ReplaceAllString(s, "")
	}
	return s
}

func plainSubject(s string) string { return oneLine(withoutTokens(oneLine(s, 1000)), 200) }

// oneLine makes any text fit for a header or a log: valid, short and on one line.
func oneLine(s string, limit int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}
