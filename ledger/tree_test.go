package ledger_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/podwright/podwright/ledger"
)

func TestRootsAgreeWithTlog(t *testing.T) {
	var tree ledger.Tree
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	for n := range int64(1100) {
		if want := must(tlog.TreeHash(n, reader)); !tree.Matches(ledger.Checkpoint{Size: n, Root: want}) {
			t.Fatalf("size %d: root %v, want %v", n, tree.Root(), want)
		}
		data := fmt.Append(nil, n)
		stored = append(stored, must(tlog.StoredHashes(n, data, reader))...)
		tree.Append(tlog.RecordHash(data))
	}
}

func TestFrontierOfTheWrongShapeDoesNotMatch(t *testing.T) {
	root := tlog.RecordHash(nil)
	if tree := (ledger.Tree{Size: 3, Peaks: []tlog.Hash{root}}); tree.Matches(ledger.Checkpoint{Size: 3, Root: root}) {
		t.Error("one peak passed for three leaves")
	}
}

func TestExportFormat(t *testing.T) {
	b := newBook(1, 1)
	f := b.export()
	n := must(note.Open(f[ledger.CheckpointFile], note.VerifierList(must(note.NewVerifier(strings.TrimSpace(b.public))))))
	if want := fmt.Sprintf("podwright/f00d/1\n1\n%s\n", tlog.RecordHash(b.records[0].Line)); n.Text != want {
		t.Errorf("checkpoint %q, want %q", n.Text, want)
	}
	for name, pattern := range map[string]string{
		ledger.EntriesFile:  `{"v":1,"ledger":"f00d","case":"c0","n":1,"prev":"","at":"2026-01-05T09:30:00.000000Z","kind":"read","actor":"manager","pod":"(ab){32}","payload":"[0-9a-f]{64}"}`,
		ledger.HashesFile:   b.records[0].Head().Hash,
		ledger.PayloadsFile: `{"case":"c0","n":1,"salt":"[\w+/]{43}=","details":"eyJhbW91bnQiOjB9"}`,
	} {
		if !regexp.MustCompile(`^` + pattern + `\n$`).Match(f[name]) {
			t.Errorf("%s: %s", name, f[name])
		}
	}
}

func TestAppendMakesOnlyWhatVerifies(t *testing.T) {
	b := newBook(0, 1)
	c := ledger.Chain{Ledger: b.id, Case: "c"}
	for _, actor := range []string{"zoë", `a"b\`, "<&>", "\x1b\n\u2028", "\xff", ""} {
		b.records = append(b.records, must(c.Append(ledger.Event{Kind: "read", Actor: actor})))
	}
	wantOK(t, b.export().verify(nil))
	if _, err := c.Append(ledger.Event{Kind: "read", Actor: strings.Repeat("a", ledger.MaxLine)}); err == nil || c.Head.N != 6 {
		t.Errorf("a line over the limit: error %v, head %d", err, c.Head.N)
	}
}
