package read_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
)

func corpus(t *testing.T, folder string) string {
	t.Helper()
	root := os.Getenv("PODWRIGHT_CORPUS")
	if root == "" {
		t.Skip("PODWRIGHT_CORPUS is not set")
	}
	return filepath.Join(root, folder)
}

func load(t *testing.T, path string) read.Upload {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return read.Upload{Name: path, Data: data}
}

type score struct{ right, wrong, asked int }

func (s *score) count(t *testing.T, file, want string, v cases.Value, right bool) {
	t.Helper()
	switch {
	case v.Text == "":
		s.asked++
		t.Logf("%s: asked, want %s: %s", file, want, v.Doubt)
	case right:
		s.right++
	default:
		s.wrong++
		t.Logf("%s: WRONG: %s from %q, want %s", file, v.Text, v.Source.Words, want)
	}
}

func (s *score) require(t *testing.T, what string) {
	t.Helper()
	taken, all := s.right+s.wrong, s.right+s.wrong+s.asked
	t.Logf("%s of %d receipts: %d right, %d wrong, %d asked", what, all, s.right, s.wrong, s.asked)
	if all == 0 || taken*100 < all*80 || s.right*100 < taken*98 {
		t.Errorf("%s: want at least 80%% taken, and 98%% of those right", what)
	}
}

func TestCorpusReceipts(t *testing.T) {
	dir := corpus(t, "receipts")
	rows, err := csv.NewReader(strings.NewReader(string(load(t, filepath.Join(dir, "labels.csv")).Data))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var totals, dates score
	for _, row := range rows[1:] {
		file, date, total := row[0], row[2], row[3]
		values := request(t, claims("en-MY", "MYR"), load(t, filepath.Join(dir, file))).Documents[0].Items[0].Values
		totals.count(t, file, total, values["amount"], withinRounding(values["amount"].Text, total))
		dates.count(t, file, date, values["date"], values["date"].Text == labelledDate(date))
	}
	totals.require(t, "totals")
	dates.require(t, "dates")
}

// The labels are not consistent about cash rounding.
func withinRounding(got, label string) bool {
	a, errA := decimal.NewFromString(got)
	b, errB := decimal.NewFromString(strings.NewReplacer("RM", "", "$", "", ",", "", " ", "").Replace(label))
	return errA == nil && errB == nil && a.Sub(b).Abs().LessThanOrEqual(decimal.New(5, -2))
}

// labelledDate reads a label without the code under test.
func labelledDate(label string) string {
	label = strings.NewReplacer("-", " ", "/", " ", ".", " ", ",", "", "(", "", ")", "").Replace(label)
	for _, layout := range []string{"2 1 2006", "2 1 06", "2006 1 2", "2 Jan 2006", "2 Jan 06", "2 January 2006", "Jan 2 2006", "20060102", "02012006", "2Jan2006", "1 2 2006"} {
		if day, err := time.Parse(layout, label); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	return label
}

func TestCorpusMail(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(corpus(t, "mail"), "*.eml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no mail: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			request(t, claims("en-GB", "GBP"), load(t, file))
			if items := itemsOf(request(t, support(), load(t, file))); len(items) != 1 {
				t.Errorf("%d items for a job that needs no values, want 1", len(items))
			}
		})
	}
	t.Logf("%d mails read", len(files))
}
