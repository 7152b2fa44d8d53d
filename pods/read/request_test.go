package read_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods/read"
)

func mailOf(body string, parts ...string) string {
	boundary := fmt.Sprintf("b%dx", len(body)+len(strings.Join(parts, "")))
	return "From: Joiner <Joiner@example.test>\nSubject: =?utf-8?q?Caf=C3=A9?=\nMessage-ID: <1@example.test>\n" +
		"Content-Type: multipart/mixed; boundary=" + boundary + "\n\n--" + boundary + "\n" +
		strings.Join(append([]string{"Content-Type: text/plain\n\n" + body}, parts...), "\n--"+boundary+"\n") + "\n--" + boundary + "--\n"
}

func part(disposition, name, data string) string {
	return "Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\nContent-Disposition: " + disposition +
		"; filename=\"" + name + "\"\n\n" + base64.StdEncoding.EncodeToString([]byte(data))
}

func attached(name, data string) string { return part("attachment", name, data) }

func forwarded(levels int) string {
	mail := mailOf("Total 4.00")
	for range levels {
		mail = mailOf("See below", "Content-Type: message/rfc822\n\n"+mail)
	}
	return mail
}

func picture(t *testing.T, height int) string {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 300, height))); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestMail(t *testing.T) {
	four, six := attached("a.txt", "Total 4.00"), attached("b.txt", "Total 6.00")
	expect(t, british(), "m.eml", []sample{
		{mailOf("Total 4.00"), "amount=4.00"},
		{mailOf("Attached", four, six, four), "amount=4.00 | amount=6.00"},
		{mailOf("Total 10.00", four, six), "amount=4.00 | amount=6.00"},
		{mailOf("Total 4.00\nTotal 6.00", four, six), "amount=4.00 | amount=6.00"},
		{mailOf("Total 11.00", four, six), "amount=? | amount=4.00 | amount=6.00"},
		{mailOf("Total 11.00", four, attached("c.pdf", "%PDF-1.4\n")), "amount=4.00 | "},
		{mailOf("Total 4.00", part("inline", "logo.png", picture(t, 60))), "amount=4.00"},
		{mailOf("Attached", four, part("inline", "photo.png", picture(t, 900))), "amount=4.00 | "},
		{mailOf("Attached", attached("bad.json", "{"), four), " | amount=4.00"},
		{forwarded(read.MaxForwards), "amount=4.00"},
		{"Content-Type: text/html; charset=iso-8859-1\n\n<style>p{}</style><table><tr><td>Subtotal</td><td>3.00</td></tr>" +
			"<tr><td><b>Total</b></td><td><s>\xa35.00</s> <b>\xa34.00</b></td></tr><tr><td>Date</td><td>5 Jan 2026</td></tr></table>", "amount=4.00 date=2026-01-05"},
		{"Content-Type: text/plain\n\nTotal \x804.00", "amount=?¤4.00"},
		{"Subject: No content type\n\nTotal £4.00", "amount=4.00"},
		{"Date: Mon, 5 Jan 2026 10:00:00 +0000\nSubject: 5 Jan 2026\n\nHello", ""},
	})
	expect(t, support(), "m.eml", []sample{
		{mailOf("Hello", attached("a.txt", "Order 12345"), attached("c.pdf", "%PDF-1.4\n")), ""},
		{"Subject: Order 12345\n\nIt has not come", "order_number=12345"},
	})
}

func TestMailHeaders(t *testing.T) {
	got := request(t, british(), file("mail", mailOf("Hello", attached("../../a.txt", "Total 4.00"))))
	if got.Requester != "joiner@example.test" || got.Subject != "Café" || got.MessageID != "1@example.test" {
		t.Errorf("%q, %q, %q", got.Requester, got.Subject, got.MessageID)
	}
	if d := got.Documents; len(d) != 2 || !d[0].File.Supporting || d[0].File.Media != "message/rfc822" || d[1].File.Name != "a.txt" {
		t.Errorf("%+v", d)
	}
}

func TestAttachmentsKeepTheirBytes(t *testing.T) {
	for _, data := range []string{"Total £4.00\r\n", "Total \xa34.00", "\xff\xfeT\x00o\x00"} {
		text := strings.Replace(attached("a.txt", data), "application/octet-stream", "text/plain", 1)
		if got := request(t, british(), file("m.eml", mailOf("", text)), file("b.txt", data)).Documents; len(got) != 2 || string(got[1].Data) != data {
			t.Errorf("%q: %d documents, the second %q", data, len(got), got[1].Data)
		}
	}
}

func TestAttachmentIsReadByItsCharsetAndKeptAsSent(t *testing.T) {
	const data = "Merchant: Caf\xe9\r\nTotal \xa34.00"
	text := strings.Replace(attached("a.txt", data), "application/octet-stream", "text/plain; charset=iso-8859-1", 1)
	d := request(t, british(), file("m.eml", mailOf("", text))).Documents[1]
	if v := d.Items[0].Values; string(d.Data) != data || v["merchant"].Text != "Café" || v["amount"].Text != "4.00" {
		t.Errorf("kept %q, and read %+v", d.Data, v)
	}
}

func TestWhatYieldsNothingIsUnread(t *testing.T) {
	for cause, u := range map[string]read.Upload{
		"image":       file("r.csv", picture(t, 10)),
		"PDF":         file("r.txt", "%PDF-1.4\nTotal 4.00"),
		"empty":       file("r.txt", ""),
		"not a kind":  file("r.bin", "\x00\x01\x02\x03"),
		"no labelled": file("r.txt", "Hello"),
		"too much":    file("r.txt", strings.Repeat("Total 4.00\n", 100000)),
	} {
		d := request(t, british(), u).Documents[0]
		if !strings.Contains(d.File.Unread, cause) || len(d.Items) != 1 || len(d.Items[0].Values) > 0 {
			t.Errorf("%s: %+v, %+v", cause, d.File, d.Items)
		}
	}
	if f := request(t, support(), file("r.txt", "Hello")).Documents[0].File; f.Unread != "" {
		t.Errorf("a job that needs no values: %+v", f)
	}
}

func TestNames(t *testing.T) {
	var uploads []read.Upload
	for i, name := range []string{`C:\a\r.txt`, "/b/R.TXT", "..", ".env", "con.txt", "a\x1b\xff\u202e.txt", strings.Repeat("é", 200) + ".txt"} {
		uploads = append(uploads, file(name, fmt.Sprint("Total ", i)), file("copy.txt", fmt.Sprint("Total ", i)))
	}
	var got []string
	for _, d := range request(t, british(), uploads...).Documents {
		got = append(got, d.File.Name)
	}
	if want := []string{"r.txt", "R-2.TXT", "file.txt", "_.env", "_con.txt", "a___.txt", strings.Repeat("é", 58) + ".txt"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	rows := func(n int) string { return "amount\n" + strings.Repeat("1\n", n) }
	var parts []string
	for i := range read.MaxFiles {
		parts = append(parts, attached("a.txt", fmt.Sprint(i)))
	}
	for _, c := range []struct {
		limit   string
		uploads []read.Upload
	}{
		{"25 MB a file", []read.Upload{{Name: "r.txt", Data: make([]byte, read.MaxFileSize+1)}}},
		{"50 MB a mail", []read.Upload{{Name: "r.eml", Data: make([]byte, read.MaxMailSize+1)}}},
		{"100 files", make([]read.Upload, read.MaxFiles+1)},
		{"100 files", []read.Upload{file("m.eml", mailOf("", parts...))}},
		{"1000 items", []read.Upload{file("a.csv", rows(600)), file("b.csv", rows(401))}},
		{"1000 items", []read.Upload{file("m.eml", mailOf("", attached("a.csv", rows(1001))))}},
		{"1000 items", []read.Upload{file("a.json", "["+strings.Repeat("{},", read.MaxItems)+"{}]")}},
		{"5 levels", []read.Upload{file("m.eml", forwarded(read.MaxForwards+1))}},
	} {
		if _, err := read.Request(british(), c.uploads); !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), c.limit) {
			t.Errorf("%s: %v", c.limit, err)
		}
	}
	if n := len(itemsOf(request(t, british(), file("a.csv", rows(read.MaxItems))))); n != read.MaxItems {
		t.Errorf("%d items at the limit", n)
	}
}

func FuzzRequest(f *testing.F) {
	for kind, seed := range []string{
		"Merchant: A, Date: 5 Jan 2026\nTotal (£4.00)\nCash 5.00\nChange 1.00\nOrder #12\nInvoice no: 1",
		"date;amount\n5.1.26;4,00\nTotal;4,00\n",
		`{"date": "2026-01-05", "items": [{"amount": 4}]}`,
		mailOf("Total 4.00", attached("a.txt", "Total 5.00")),
	} {
		f.Add(uint8(kind), seed)
	}
	f.Fuzz(func(t *testing.T, kind uint8, data string) {
		u := file([]string{"r.txt", "r.csv", "r.json", "r.eml"}[kind%4], data)
		for _, c := range charters() {
			if got, err := read.Request(c, []read.Upload{u}); err == nil {
				checkReading(t, got)
			}
		}
	})
}
