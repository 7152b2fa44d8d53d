package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods/read"
)

func twoRows(key, first, second string) []string {
	return []string{"key", key, "value.1.date", "2026-01-02", "value.1.amount", first, "value.3.date", "2026-01-03", "value.3.amount", second}
}

func TestADoubleSubmitOpensOneCase(t *testing.T) {
	s := newSite(t, "expenses")
	key := s.get("joiner", "/forms/claim").field("key")
	id := s.fill("joiner", twoRows(key, "10", "2.50")...).caseID()
	if again := s.fill("joiner", twoRows(key, "10", "2.50")...).caseID(); again != id || s.stands(id, "approval by manager").Total != "12.50" {
		t.Fatalf("the form opened %s and %s", id, again)
	}
	if s.fill("joiner", twoRows(key, "11", "2.50")...).is(409, "already sent", `value="11"`).field("key") == key {
		t.Fatal("the form can never be sent again")
	}
	if s.fill("finance", twoRows(key, "10", "2.50")...).caseID() == id {
		t.Fatal("one person's key led to another's case")
	}
}

func TestTypedSumsKeepTheirValue(t *testing.T) {
	for _, c := range [][4]string{{"en-GB", "1,234.50", "0.125", "1234.625"}, {"de-DE", "1.234,50", "1,5", "1236.00"}} {
		s := newSite(t, "expenses", "en-GB", c[0])
		if total := s.stands(s.fill("joiner", twoRows("k", c[1], c[2])...).caseID(), "approval").Total; total != c[3] {
			t.Errorf("in %s, %s and %s make %s", c[0], c[1], c[2], total)
		}
	}
}

func TestATypedItemAndItsReceiptCountOnce(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.fill("joiner", "key", "k", "value.1.amount", "640", "value.1.category", "travel", "@receipt.txt", cafeReceipt).caseID()
	if v := s.stands(id, "approval"); v.Total != "640.00" || v.Items[0]["category"] != "travel" {
		t.Fatalf("the items are %v", v.Items)
	}
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	s := newSite(t, "expenses")
	rows := twoRows("k", "10", "20")
	s.fill("joiner", "key", "k").is(422, "empty")
	s.fill("joiner", twoRows("k", "10", `"much"`)...).is(422, "Item 3, amount", `value="&#34;much&#34;"`)
	s.fill("joiner", slices.Concat(rows, []string{"@receipt.txt", cafeReceipt})...).is(422, "count twice", "choose them again", `value="20"`)
	for limit, size := range map[string]int{"25 MB a file": read.MaxFileSize + 1, "50 MB for all": read.MaxMailSize + 2<<20} {
		s.fill("joiner", "key", "k", "value.1.amount", "77", "@big.txt", strings.Repeat("x", size)).is(413, limit, `value="77"`)
	}
	s.get("joiner", "/requests").is(200, "No requests")
	s.get("joiner", "/forms/api").is(404)
}
