package cases_test

import (
	"testing"

	"github.com/podwright/podwright/pods/cases"
)

func TestAForgedAddressIsNobodysToLookUp(t *testing.T) {
	staff, outsider := cases.Requester{Person: "joiner", Address: "joiner@example.test"}, cases.Requester{Address: "buyer@customer.test"}
	for _, tc := range []struct {
		who  cases.Requester
		via  cases.Via
		want bool
	}{
		{staff, cases.Via{Channel: cases.Mail}, false},
		{staff, cases.Via{Channel: cases.Slack}, false},
		{staff, cases.Via{Channel: cases.Mail, Authenticated: true}, true},
		{staff, cases.Via{Channel: cases.Terminal}, true},
		{outsider, cases.Via{Channel: cases.Terminal}, false},
		{outsider, cases.Via{Channel: cases.Mail, Authenticated: true}, true},
	} {
		if got := (&cases.Case{Requester: tc.who, Via: tc.via}).Vouched(); got != tc.want {
			t.Errorf("%v by %+v: vouched is %t", tc.who, tc.via, got)
		}
	}
}
