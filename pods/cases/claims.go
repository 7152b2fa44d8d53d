package cases

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"github.com/podwright/podwright/pods"
)

// Known is what the store held, beside the case, when a step looked.
type Known struct {
	Claims map[string]Claim
	Traits map[string]Trait
	Rivals map[string]*Case // the other holders of same_when claims, by id
}

// Lookup names what a step needs to know.
type Lookup struct {
	Same   []string // same_when claims, whose holders are read too
	Claims []string
	Traits []string
}

// KeyedHash names a claim without giving away what is claimed.
func KeyedHash(key []byte, parts ...string) string {
	mac := hmac.New(sha256.New, key)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// Fold reduces a value to what two spellings of it have in common, so that
// "INV-001" and "inv 001" meet.
func Fold(f pods.Field, text string) string {
	if d, err := decimal.NewFromString(text); err == nil && (f.Type == pods.Money || f.Type == pods.Number) {
		return d.String()
	}
	if f.Type != pods.Text {
		return text
	}
	folded := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
	if folded == "" {
		return text
	}
	return folded
}

// Folded is the folded value of a field, or of the requester, for one item.
func (c *Case) Folded(p *pods.Pod, item int, name string) string {
	if name == pods.Requester {
		return strings.ToLower(c.Requester.String())
	}
	f, _ := p.Field(name)
	return Fold(f, c.Get(pods.Ref{Item: item, Field: name}).Text)
}

// Same returns the items that make each same_when claim, and those that lack a
// value to make one.
func (s *Step) Same() (claims map[string][]int, unknown []int) {
	names := slices.Sorted(slices.Values(s.Current.Job.SameWhen))
	if len(names) == 0 {
		return nil, nil
	}
	claims = map[string][]int{}
	for item := 1; item <= len(s.Case.Items); item++ {
		parts := []string{"same"}
		for _, name := range names {
			parts = append(parts, name, s.Case.Folded(s.Current, item, name))
		}
		if slices.Contains(parts, "") {
			unknown = append(unknown, item)
			continue
		}
		key := KeyedHash(s.ClaimKey, parts...)
		claims[key] = append(claims[key], item)
	}
	return claims, unknown
}

// SameKeys lists the claims that count in the duplicate check: none for a rehearsal.
func (s *Step) SameKeys() []string {
	if s.Case.Rehearsal || s.Case.Reverses != nil || s.Case.ReversedBy != "" {
		return nil
	}
	claims, _ := s.Same()
	return slices.Sorted(maps.Keys(claims))
}

// Queue takes the case's place on each of its same_when claims, behind those
// that were there first. Because the claim is fenced, of two cases that arrive
// together exactly one is ahead.
func (s *Step) Queue(k Known) {
	c := s.Case
	if c.Erased { // it keeps the claims that it had
		return
	}
	keys := s.SameKeys()
	for _, key := range keys {
		if slices.Contains(c.Claims, key) {
			continue
		}
		claim := Claim{Holders: append(c.Ahead(k, key), Holder{Case: c.ID, At: s.Now})}
		if c.Issue != nil { // same_when has changed since: what is issued comes before all that is open
			claim.Holders = append([]Holder{{Case: c.ID, At: c.Opened}}, c.Ahead(k, key)...)
		}
		s.Claim(key, claim)
		k.Claims[key] = claim
	}
	c.Claims = keys
}

// Ahead lists the open and finished cases that made the claim before this one.
func (c *Case) Ahead(k Known, key string) []Holder {
	var ahead []Holder
	for _, h := range k.Claims[key].Holders {
		if h.Case == c.ID && slices.Contains(c.Claims, key) {
			break
		}
		rival := k.Rivals[h.Case]
		if h.Case != c.ID && (rival == nil || rival.Status != Rejected && rival.Status != Closed && slices.Contains(rival.Claims, key)) {
			ahead = append(ahead, h)
		}
	}
	return ahead
}

// Claim adds a claim to what the step saves.
func (s *Step) Claim(key string, claim Claim) {
	if s.Claims == nil {
		s.Claims = map[string]Claim{}
	}
	s.Claims[key] = claim
}
