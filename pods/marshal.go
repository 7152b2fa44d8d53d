package pods

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/shopspring/decimal"
)

var (
	plainNumber = regexp.MustCompile(`^[-+]?\d{1,60}(\.\d{1,60})?$`)
	// Much of the world writes a thousand as 1.000.
	maybeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}\.\d{3}$`)
)

// ParseAmount reads digits with at most a decimal point. Its error says how to
// write anything else.
func ParseAmount(s string) (Amount, error) {
	if maybeThousands.MatchString(s) {
		return Amount{}, fmt.Errorf("write %s if the point marks thousands, or %s0 if it marks decimals", strings.Replace(s, ".", "", 1), s)
	}
	if !plainNumber.MatchString(s) {
		return Amount{}, errors.New("write digits with at most a decimal point, as in 1000 or 12.50: no currency sign, comma or space")
	}
	d, err := decimal.NewFromString(s)
	return Amount{d}, err
}

// MarshalYAML writes a number that ParseAmount reads back exactly.
func (a Amount) MarshalYAML() ([]byte, error) {
	s := a.String()
	if maybeThousands.MatchString(s) {
		s += "0"
	}
	return []byte(s), nil
}

// IsZero is true only of an amount that is not there, so that omitempty keeps
// "above: 0". Ask Sign whether the number is zero.
func (a *Amount) IsZero() bool { return a == nil }

// MarshalYAML writes the staff list's name if there is one, and else the people.
func (p People) MarshalYAML() (any, error) {
	if p.File != "" {
		return p.File, nil
	}
	return p.List, nil
}

// MarshalYAML writes a plain word where that says it all.
func (r Recipient) MarshalYAML() (any, error) {
	if r.Tool == "" && len(r.Args) == 0 {
		return r.To, nil
	}
	type mapping Recipient
	return mapping(r), nil
}

// MarshalYAML writes a plain word where that says it all.
func (t ToolUse) MarshalYAML() (any, error) {
	if len(t.Given) == 0 {
		return t.Name, nil
	}
	type mapping ToolUse
	return mapping(t), nil
}

// MarshalYAML writes a mapping from name to member, in order.
func (ms Members) MarshalYAML() (any, error) {
	mapping := make(yaml.MapSlice, len(ms))
	for i, m := range ms {
		mapping[i] = yaml.MapItem{Key: m.Name, Value: m}
	}
	return mapping, nil
}
