package read_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"

	"github.com/podwright/podwright/pods/read"
)

// pdfOf draws each page's cells, which bars separate, column by column.
func pdfOf(t *testing.T, finish func(*fpdf.Fpdf), pages ...string) string {
	t.Helper()
	doc := fpdf.New("P", "pt", "A4", "")
	doc.SetFont("Helvetica", "", 10)
	for _, page := range pages {
		doc.AddPage()
		for column := range 3 {
			for row, words := range strings.Split(page, "\n") {
				if cells := strings.Split(words, "|"); column < len(cells) {
					doc.Text(float64(40+170*column), float64(60+14*row), cells[column])
				}
			}
		}
	}
	if finish != nil {
		finish(doc)
	}
	var out bytes.Buffer
	if err := doc.Output(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPDF(t *testing.T) {
	invoice := pdfOf(t, nil, "Supplier:|Example Pallets\nInvoice No|Invoice Date|Due Date\nA-17|03/04/2026|04/03/2026\nSubtotal||1,000.00\nTax||80.00\nTotal||$1,080.00")
	const want = "amount=1080.00 date=2026-03-04 number=A-17 supplier=Example Pallets"
	expect(t, invoices(), "a.pdf", []sample{
		{invoice, want},
		{pdfOf(t, nil, "Invoice No: 1\nTotal|4.00", "Invoice No: 2\nTotal|4.00"), "amount=4.00 number=1 | amount=4.00 number=2"},
	})
	expect(t, invoices(), "a.eml", []sample{{mailOf("Hello", attached("a.pdf", invoice)), want}})

	long := pdfOf(t, nil, make([]string, read.MaxPages+1)...)
	if _, err := read.Request(british(), []read.Upload{file("a.pdf", long)}); !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), "a.pdf: past the limit of 200 pages") {
		t.Errorf("201 pages gave %v", err)
	}
}

func TestUnreadPDF(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	scan := func(doc *fpdf.Fpdf) {
		doc.RegisterImageOptionsReader("scan", fpdf.ImageOptions{ImageType: "png"}, bytes.NewReader(picture.Bytes()))
		doc.Image("scan", 40, 100, 400, 600, false, "", 0, "")
	}
	lock := func(doc *fpdf.Fpdf) { doc.SetProtection(0, "secret", "owner") }
	for reason, data := range map[string]string{
		"encrypted":          pdfOf(t, lock, "Total 4.00"),
		"such as a scan":     pdfOf(t, scan, ""),
		"page 2 has no text": pdfOf(t, scan, "Total 4.00", "Scanned with a phone"),
		"cut short":          pdfOf(t, nil, "Total 4.00")[:500],
		"damaged":            "%PDF-1.4\nTotal 4.00\n%%EOF",
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			got := request(t, british(), file("a.pdf", data))
			if unread := got.Documents[0].File.Unread; !strings.Contains(unread, reason) || brief(got) != "" {
				t.Errorf("got %q, %q", brief(got), unread)
			}
		})
	}
}

func TestValuesUnderHeadings(t *testing.T) {
	expect(t, invoices(), "a.txt", []sample{
		{"Invoice Date:   Due Date:\n03/20/2026      04/04/2026", "date=2026-03-20"},
		{"Invoice No   Terms   Amount Due\nA-17                 $12.00", "amount=12.00 number=A-17"},
		{"Subtotal   Tax    Total\n10.00      2.00   12.00", "amount=12.00"},
		{"Description   Total\nNails         4.00", ""},
		{"Order   Total\nA1      4.00\nA2      5.00", ""},
		{"Vendor    Example Pallets\nYard 12   Dock 3", ""},
		{"Vendor:   Ship To:", ""},
	})
}

func TestSeveralBillsAreNeverTakenForOne(t *testing.T) {
	const first, second = "Cafe\n1 March 2026\nTotal 4.00\n", "Taxi\n2 March 2026\nTotal 7.00\n"
	expect(t, british(), "a.txt", []sample{
		{first + "\f" + second, "amount=4.00 date=2026-03-01 | amount=7.00 date=2026-03-02"},
		{"1 March 2026\nTotal £4.00\f2 March 2026\nTotal €7.00", "amount=4.00 date=2026-03-01 | amount=?€7.00 date=2026-03-02"},
		{first + second, "amount=? date=?"},
		{first + first, "amount=? date=2026-03-01"},
		{first + "\f" + first, "amount=? date=2026-03-01"},
		{first + "Bus\n2 March 2026\nTotal 4.00", "amount=? date=?"},
		{first + "\fTaxi\nFare 7.00", "amount=? date=2026-03-01"},
		{first + "Card 4.00\nBus\nCard 3.00", "amount=? date=2026-03-01"},
		{"Cafe\nTotal 4.00\nCash 4.00\nBus\nTotal 4.00\nCard 4.00", "amount=?"},
		{first + "\f" + second + "\fTrip\n3 March 2026\nTotal 11.00", "amount=? date=?"},
		{first + "\fThank you for coming", "amount=4.00 date=2026-03-01"},
		{"1 March 2026\nTea 1.00\fPage 2 of 2\nSoup 3.00\nTotal 4.00", "amount=4.00 date=2026-03-01"},
	})
}
