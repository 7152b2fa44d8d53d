package desk

import (
	"context"
	"crypto/subtle"
	"regexp"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

// A token is "pw", the case's id, a secret that ties it to one address, and for
// a request to decide, a secret that covers that person, round and digest.
var tokenShape = regexp.MustCompile(`^` + connectors.TokenPattern + `$`)

func caseOfToken(token string) string {
	if !tokenShape.MatchString(token) {
		return ""
	}
	return token[2:18]
}

// Token is the secret that goes out with a delivery and comes back with its reply.
func (w *Work) Token(d cases.Delivery) string {
	if d.Purpose == cases.SendTask {
		return w.taskToken()
	}
	if w.Case.Awaited(d) && w.Case.Wait.Kind != cases.QuestionWait {
		return w.decidingToken(d.Address)
	}
	return w.addressToken(d.Address)
}

func (w *Work) addressToken(address string) string {
	return "pw" + w.Case.ID + "x" + cases.KeyedHash(w.ClaimKey, "token", w.Case.ID, strings.ToLower(address))[:16]
}

// decidingToken outlives a retry of the same approval, so that its buttons
// still work. Each hold has a token of its own.
func (w *Work) decidingToken(address string) string {
	c := w.Case
	wait := string(cases.ApprovalWait)
	if c.Status == cases.Held {
		wait = c.Wait.ID()
	}
	return w.addressToken(address) + "x" + cases.KeyedHash(w.ClaimKey, "verdict", strings.ToLower(address), wait, c.Digest())[:24]
}

// proves reports whether the token was sent to this address about this case,
// and whether it was to decide on the case as it is now.
func (w *Work) proves(token, address string) (addressed, deciding bool) {
	same := func(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
	short := w.addressToken(address)
	return address != "" && same(token[:min(len(token), len(short))], short), address != "" && same(token, w.decidingToken(address))
}

// Follows makes replies to a sent message find this case.
func (w *Work) Follows(ctx context.Context, system, ref string) error {
	if ref == "" {
		return nil
	}
	key := threadKey(w.ClaimKey, system, ref)
	known, err := w.Look(ctx, cases.Lookup{Claims: []string{key}})
	if _, followed := known.Claims[key]; !followed {
		w.Claim(key, cases.Claim{Holders: []cases.Holder{{Case: w.Case.ID, At: w.Now}}})
	}
	return err
}

func threadKey(claimKey []byte, system, ref string) string {
	return cases.KeyedHash(claimKey, "thread", system, ref)
}
