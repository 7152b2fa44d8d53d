package intake_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// faults gives each fault as its line and code.
func faults(t *testing.T, findings pods.Findings) []string {
	t.Helper()
	var got []string
	for _, f := range findings.Faults() {
		if f.Fix == "" {
			t.Errorf("no fix for %v", f)
		}
		got = append(got, fmt.Sprint(f.Line, " ", f.Code))
	}
	return got
}

func TestParseReportsEveryFaultAtOnce(t *testing.T) {
	const answers = `version: 1
client: Example Shop
locale: en-GB
timezone: Europe/London
backend: none
job:
  name: refunds
  does: Refunds orders
  fields: [{name: order, type: text}]
  approvals:
    - {by: [leed]}
    - {by: [lead], need: 2}
  produces: Refund note
  sendto: [requester]
people:
  - {id: lead, name: Shop Lead}
systems:
  - {name: shop, kind: mcp}
  - {name: checker, kind: webhook, can: [decide, ask, negotiate, answer_for], job: Checks}
specialists:
  - {name: finder, job: Finds and files orders}
  - {name: finder, job: Finds orders}
  - {name: drafter, job: Finds orders}
  - {name: shop, job: Finds orders}
  - {name: Order Finder, job: Finds orders}
  - {name: idler}
  - name: pricer
    job: Prices orders
    uses: [shopp]
    yields:
      - {name: price, type: number}
      - {name: order, type: text}
`
	_, findings := intake.Parse("answers.yaml", []byte(answers), reader(nil))
	same(t, "faults", []string{
		"11 unknown-approver", "12 unfillable-level", "14 unknown-key", "15 no-owner", "19 reserved-name",
		"21 two-jobs", "22 duplicate-name", "23 reserved-name", "24 duplicate-name", "25 bad-name", "26 missing",
		"29 unknown-system", "32 duplicate-name",
	}, faults(t, findings))
}

func TestParseNamesAMissingStaffListOnce(t *testing.T) {
	_, files := starter(t, "leave")
	_, findings := intake.Parse("leave.yaml", files[intake.FileName], func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	same(t, "faults", []string{"30 staff-list"}, faults(t, findings))
}

func TestParseRefusesAnswersWhosePodIsTooLarge(t *testing.T) {
	_, files := starter(t, "expenses")
	// The name is repeated in the comments of two levels.
	data := strings.Replace(string(files[intake.FileName]), "Managing Director", strings.Repeat("Director ", 45_000), 1)
	_, findings := intake.Parse(intake.FileName, []byte(data), reader(nil))
	same(t, "faults", []string{"1 too-large"}, faults(t, findings))
}

func TestCastRefusesASecretTypedIntoAnAnswer(t *testing.T) {
	a, _ := starter(t, "expenses")
	secret := "xoxb-" + strings.Repeat("1234567890-", 2) + "AbCdEfGhIjKlMnOpQrStUvWx"
	a.Systems[1].Holds = "Team chat, " + secret
	_, err := intake.Cast(a)
	if err == nil || !strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v", err)
	}
}

func TestTheManualsExampleCasts(t *testing.T) {
	page, err := os.ReadFile("../docs/intake.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	a, findings := intake.Parse(intake.FileName, []byte(example), reader(nil))
	same(t, "findings", pods.Findings{}, findings)
	_, findings = castAndCheck(t, a, nil)
	same(t, "warnings", pods.Findings{}, findings)
}
