package mail

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
)

var (
	daemon      = regexp.MustCompile(`(?i)(^|[\s<"])(mailer-daemon|postmaster)($|[\s>"@])`)
	robot       = regexp.MustCompile(`^(.*[-._+])?(no|do[-._]?not)[-._]?reply([-._+].*)?@`)
	awaySubject = regexp.MustCompile(`(?i)^\s*(auto|automatic reply|auto[- ]?(reply|response)|out of (the )?office( auto ?reply| reply)?|automatische antwort|réponse automatique|respuesta automática)\s*:`)
	action      = regexp.MustCompile(`(?im)^Action:\s*(\w+)`)
	delay       = regexp.MustCompile(`(?i)^(warning|delayed|delivery delayed)|\(delay\)`)
	returnedID  = regexp.MustCompile(`(?i)Message-ID:\s*` + ownID.String() + `\w*`)
)

// automatic reports whether no person wrote the mail, by RFC 3834 and the
// marks that came before it.
func automatic(h header, from string) bool {
	has := func(name string) bool { return len(h.Values(name)) > 0 }
	return slices.ContainsFunc(h.Values("Auto-Submitted"), func(v string) bool { return keyword(v) != "no" }) ||
		slices.Contains([]string{"bulk", "junk", "list", "auto_reply"}, keyword(h.Get("Precedence"))) ||
		has("X-Autoreply") || has("X-Autorespond") || has("X-Failed-Recipients") || has(ownHeader) ||
		keyword(h.Get("Content-Type")) == "multipart/report" ||
		has("Return-Path") && strings.Trim(h.Get("Return-Path"), "<> ") == "" ||
		daemon.MatchString(h.Get("From")) || robot.MatchString(from) ||
		awaySubject.MatchString(enmime.DecodeRFC2047(h.Get("Subject")))
}

// keyword is a header's first word, without parameters or comments.
func keyword(value string) string {
	if end := strings.IndexAny(value, "; \t("); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(value)
}

// bounced gives the key of our message that a mail reports as not delivered.
// A delay, a read receipt and an out-of-office are no bounces.
func bounced(h header, leaves []*enmime.Part) (key string, tokens []string) {
	var actions []string
	for _, p := range leaves {
		if strings.HasSuffix(p.ContentType, "delivery-status") {
			for _, match := range action.FindAllSubmatch(p.Content, -1) {
				actions = append(actions, strings.ToLower(string(match[1])))
			}
		}
	}
	failed := slices.Contains(actions, "failed") && keyword(h.Get("Content-Type")) == "multipart/report"
	if len(actions) == 0 {
		failed = (daemon.MatchString(h.Get("From")) || h.Get("X-Failed-Recipients") != "") && !delay.MatchString(h.Get("Subject"))
	}
	if !failed {
		return "", nil
	}
	for _, p := range leaves {
		if match := returnedID.FindSubmatch(p.Content); match != nil {
			return string(match[1]), anyToken.FindAllString(string(match[0]), 1)
		}
	}
	if match := ownID.FindStringSubmatch(h.Get("In-Reply-To")); match != nil {
		return match[1], nil
	}
	return "", nil
}
