package render_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

func TestBooksHoldNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+1": "'-1+1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1", "\tx": "' x", "\r=1": "' =1",
		"a;=1;-2": "a;'=1;'-2", "a\n=1": "a\n'=1", "-12.50": "-12.50", "Café, \"Le\" 1-2": "Café, \"Le\" 1-2",
	} {
		var out strings.Builder
		if err := render.Books(&out, []cases.Record{{Values: map[string]string{text: text}}}, []string{text}, time.UTC); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || rows[0][7] != want || rows[1][7] != want {
			t.Errorf("%q: want %q, got %q, %v", text, want, rows, err)
		}
	}
}
