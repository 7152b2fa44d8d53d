package render_test

import (
	"testing"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/render"
)

func TestPhrases(t *testing.T) {
	key := cases.Value{Text: "5", Source: cases.Source{Kind: cases.FromKey, Where: "items[2].amount"}}
	doubt := cases.Value{Doubt: "two lines differ", Source: cases.Source{Kind: cases.FromDocument, File: "a.txt"}}
	for _, tt := range []struct{ got, want string }{
		{render.Line("Café 領収 😀 \ufffd"), "Café 領収 😀 \ufffd"},
		{render.Line("a\r\nb\nc\rd\te\u2028f"), "a b c d e f"},
		{render.Line("\x1b[2J\u009b\x7f\b"), "[U+001B][2J[U+009B][U+007F][U+0008]"},
		{render.Line("\u202e\u2066\u200b\u3164\U000e0041"), "[U+202E][U+2066][U+200B][U+3164][U+E0041]"},
		{render.Line("\x9b"), "[0x9B]"},
		{render.Label("line_price"), "Line price"},
		{render.Label("état"), "État"},
		{render.Label(""), ""},
		{render.Via(cases.Via{Channel: cases.Terminal, User: "o\x1b"}), "entered at the terminal by OS user o[U+001B]"},
		{render.Via(cases.Via{Channel: cases.Terminal}), "entered at the terminal by an unknown OS user"},
		{render.Via(cases.Via{Channel: "slack"}), "by Slack"},
		{render.Source(read("9.00", "a\x1b.txt", "line 2", "Total\n9")), "read from a[U+001B].txt, line 2: “Total 9”"},
		{render.Source(key), "given in the request, items[2].amount"},
		{render.Source(computed("6", "a * b")), "computed as a * b"},
		{render.Source(typed("6")), "entered by joiner"},
		{render.Source(doubt), "read from a.txt; not taken, as two lines differ"},
		{render.Source(cases.Value{Text: "6"}), "source not recorded"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}
