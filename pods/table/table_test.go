package table_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/podwright/podwright/pods/table"
)

func hasAmount(cells []string) bool { return slices.Contains(cells, "amount") }

func TestReadGivesTheSameRowsHoweverSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("item\tamount\r\n12\" pipe\t1,50\r\n")
	for name, tc := range map[string]struct {
		data string
		line int
	}{
		"commas":     {"item, amount\n\"12\"\" pipe\", \"1,50\"\n", 2},
		"semicolons": {"\ufeffitem;amount\r\n12\" pipe;1,50", 2},
		"old Mac":    {"item|amount\r12\" pipe|1,50\r", 2},
		"UTF-16":     {utf16, 2},
		"title":      {"Parts, March\n\nitem;amount\n;\n12\" pipe;1,50\n ; \n", 5},
		"sep line":   {"sep=:\nitem:amount\n12\" pipe:1,50\n", 3},
	} {
		sheet, err := table.Read([]byte(tc.data), hasAmount)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff([]table.Row{{Line: tc.line, Cells: []string{`12" pipe`, "1,50"}}}, sheet.Rows); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestReadNamesWhatItCannotRead(t *testing.T) {
	for data, want := range map[string]string{
		"item,amount\n\"pipe,1\nnail,2\n": "line 2 has a cell that opens",
		"item,amount\ncaf\xe9,1\n":        "line 2 is not UTF-8",
		"i\x00t\x00":                      "line 1 is not UTF-8",
	} {
		if _, err := table.Read([]byte(data), hasAmount); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
	if _, err := table.Read([]byte("a,b\n"), hasAmount); !errors.Is(err, table.ErrNoHeader) {
		t.Errorf("no header: got %v", err)
	}
}
