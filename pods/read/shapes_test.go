package read_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods/read"
)

func TestShapesThatOutgrowTheirSizeAreRefused(t *testing.T) {
	const part = "Content-Type: multipart/mixed; boundary=b\n\n--b\n"
	var nested strings.Builder
	for i := range 900 {
		fmt.Fprintf(&nested, "Content-Type: multipart/mixed; boundary=%dx\n\n--%[1]dx\n", i)
	}
	for want, u := range map[string]read.Upload{
		"a row":          file("r.csv", "date,amount\n"+strings.Repeat(",", 300_000)),
		"cells a table":  file("r.csv", "date,amount\n"+strings.Repeat("-\n", 500_000)),
		"of headers":     file("r.eml", part+strings.Repeat("A: b\n", 250_000)),
		"names a part":   file("r.eml", "Content-Type: text/plain"+strings.Repeat("; a=b", 4000)+"\n\nTotal 4.00"),
		"levels of part": file("r.eml", nested.String()+"\n"+strings.Repeat("a\n", 4<<20)),
	} {
		if _, err := read.Request(british(), []read.Upload{u}); !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a limit with %q", err, want)
		}
	}
}

func TestOpenTagsAreNotCopiedIntoEveryParagraph(t *testing.T) {
	var page strings.Builder
	for i := range 100 {
		fmt.Fprintf(&page, "<B id=%d><s id=%[1]d>", i)
	}
	root, err := read.ParseHTML("<p>" + page.String() + strings.Repeat("<p>a", 100))
	if err != nil {
		t.Fatal(err)
	}
	nodes := 0
	for range root.Descendants() {
		nodes++
	}
	if nodes > 1000 {
		t.Errorf("300 tags made %d nodes", nodes)
	}
}

func TestWhatALargeRequestLetGoIsLoadedAgain(t *testing.T) {
	contents := []string{
		strings.Repeat("\x00", read.MaxFileSize), strings.Repeat("\x01", read.MaxFileSize),
		mailOf("Both attached", attached("a.txt", "Total 5.00"), attached("b.txt", "Total 6.00")), "Total 7.00", "Total 8.00",
	}
	var uploads []read.Upload
	for i, name := range []string{"a.bin", "b.bin", "c.eml", "d.txt", "e.txt"} {
		uploads = append(uploads, read.Upload{Name: name, Load: func() ([]byte, error) { return []byte(contents[i]), nil }})
	}
	got, err := read.Request(british(), uploads)
	if err != nil || len(got.Documents) != 7 {
		t.Fatalf("%d documents, %v", len(got.Documents), err)
	}
	contents[3] = "Total 700.00"
	for i, want := range []string{contents[2], "Total 5.00", "Total 6.00"} {
		doc := got.Documents[2+i]
		if data, err := doc.Bytes(); doc.Data != nil || string(data) != want {
			t.Errorf("%s was kept, or is %q, %v", doc.File.Name, data, err)
		}
	}
	if data, err := got.Documents[5].Bytes(); err == nil {
		t.Errorf("a file that changed after it was read gave %q", data)
	}
}

func TestRowsPaddedToTheLastColumnAreRead(t *testing.T) {
	padding := strings.Repeat(",", 16_382) + "\n"
	got, err := read.Request(british(), []read.Upload{file("r.csv", "date,amount"+padding+strings.Repeat("2026-01-05,4.20"+padding, 250))})
	if err != nil {
		t.Fatal(err)
	}
	if items := got.Documents[0].Items; len(items) != 250 || items[249].Values["amount"].Text != "4.20" {
		t.Errorf("%d items, the last being %v", len(items), items[len(items)-1])
	}
}

func TestAMailsOwnTotalIsNeverLostToItsMarkup(t *testing.T) {
	const said = "<p><b>To</b>tal: £142.90</p>"
	for page, doubt := range map[string]string{
		said + strings.Repeat("<a name=n>line<br>", 600):           "142.90",
		said + strings.Repeat("<font><div>line</font></div>", 600): "142.90",
		said + strings.Repeat("<br>", 100_001):                     "too tangled",
		said + strings.Repeat("<div>", 600):                        "too tangled",
	} {
		mail := "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n" + page +
			"\n--b\nContent-Type: text/plain\nContent-Disposition: attachment; filename=a.txt\n\nTotal 42.90\n--b--\n"
		got, err := read.Request(british(), []read.Upload{file("m.eml", mail)})
		if err != nil {
			t.Fatal(err)
		}
		if items := got.Documents[0].Items; len(items) != 1 || !strings.Contains(items[0].Values["amount"].Doubt, doubt) {
			t.Errorf("%.60s gives %v, want a doubt with %q", page, items, doubt)
		}
	}
}
