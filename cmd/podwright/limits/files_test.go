//go:build linux

package limits

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	bin "encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A file is runs of repeated text, so that a huge one costs this process nothing.
type file struct {
	name string
	runs []run
}

type run struct {
	text  string
	times int
}

func once(format string, args ...any) run { return run{fmt.Sprintf(format, args...), 1} }

func fill(text string, size int) run { return run{text, size / len(text)} }

func numbered(n int, format string) run {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return run{b.String(), 1}
}

func named(name string, runs ...run) file { return file{name, runs} }

func (f file) reader() io.Reader {
	var readers []io.Reader
	for _, r := range f.runs {
		each := min(r.times, 1+64<<10/max(len(r.text), 1))
		block := strings.Repeat(r.text, each)
		for left := r.times; left > 0; left -= each {
			readers = append(readers, strings.NewReader(block[:min(left, each)*len(r.text)]))
		}
	}
	return io.MultiReader(readers...)
}

func (f file) bytes() []byte {
	var b bytes.Buffer
	for _, r := range f.runs {
		b.Grow(len(r.text)*r.times + bytes.MinRead)
	}
	_, _ = b.ReadFrom(f.reader())
	return b.Bytes()
}

// save leaves a hole where the file has a run of zeros.
func (p *pod) save(dir string, f file) string {
	out, err := os.Create(filepath.Join(dir, f.name))
	p.must(err)
	for _, r := range f.runs {
		if r.text == "\x00" {
			_, err = out.Seek(int64(r.times), io.SeekCurrent)
		} else {
			_, err = io.Copy(out, named("", r).reader())
		}
		p.must(err)
	}
	p.must(out.Close())
	return out.Name()
}

func receipt(n int) file {
	return named(fmt.Sprintf("receipt-%d.txt", n), once("Merchant: Shop %d\nDate: 2026-01-05\nTotal: %d.%02d\n", n, 1+n/100, n%100))
}

func several(n int, one func(int) file) (files []file) {
	for i := range n {
		files = append(files, one(i))
	}
	return files
}

// pdf is a receipt with more pages behind it, and padding that nothing refers to.
// If there is more, the first page's compressed stream ends with it.
func pdf(n, pages, padding int, more ...run) file {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	first := once("BT /F 12 Tf 50 700 Td (Date: 2026-01-05) Tj 0 -20 Td (Total: 1.%02d) Tj ET\n", n)
	_, _ = io.Copy(w, named("", append([]run{first}, more...)...).reader())
	_ = w.Close()
	const (
		terms = "BT /F 12 Tf 50 700 Td (Terms and conditions) Tj ET"
		page  = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
	)
	var kids strings.Builder
	for i := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", 6+i)
	}
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R>>", fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", pages, &kids),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
		fmt.Sprintf("<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream", packed.Len(), &packed),
		fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(terms), terms), fmt.Sprintf(page, 4),
	}, slices.Repeat([]string{fmt.Sprintf(page, 5)}, pages-1)...)
	body, table := bytes.NewBufferString("%PDF-1.4\n"), bytes.NewBufferString("0000000000 65535 f \n")
	for i, object := range objects {
		fmt.Fprintf(table, "%010d 00000 n \n", body.Len())
		fmt.Fprintf(body, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return named(fmt.Sprintf("receipt-%d.pdf", n), once("%s", body), fill("\x00", padding),
		once("\nxref\n0 %d\n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, body.Len()+padding+1))
}

// png is the header of a picture, with no pixels behind it.
func png(side uint32) file {
	header := append(bin.BigEndian.AppendUint32(bin.BigEndian.AppendUint32([]byte("IHDR"), side), side), 8, 6, 0, 0, 0)
	return named("photo.png", once("\x89PNG\r\n\x1a\n\x00\x00\x00\r%s", bin.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header))))
}

const mailHead = "Authentication-Results: mx.example.com; dmarc=pass header.from=example.test\r\n" +
	"From: joiner@example.test\r\nSubject: Receipts\r\nMessage-Id: <claim@example.test>\r\nMIME-Version: 1.0\r\n"

func rawMail(runs ...run) file { return named("mail.eml", append([]run{{mailHead, 1}}, runs...)...) }

func mailOf(files ...file) file {
	boundary := fmt.Sprintf("b%dx", len(files[0].runs)) // unlike any in a mail that is attached
	m := rawMail(once("Content-Type: multipart/mixed; boundary=%s\r\n\r\n--%[1]s\r\n\r\nAs attached.\r\n", boundary))
	for _, f := range files {
		m.runs = append(m.runs, once("--%s\r\nContent-Disposition: attachment; filename=%s\r\n", boundary, f.name))
		if f.name == m.name {
			m.runs = slices.Concat(m.runs, []run{once("Content-Type: message/rfc822\r\n\r\n")}, f.runs)
			continue
		}
		var lines strings.Builder
		for chunk := range slices.Chunk(f.bytes(), 57) {
			lines.WriteString(base64.StdEncoding.EncodeToString(chunk) + "\r\n")
		}
		m.runs = append(m.runs, once("Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n\r\n"), run{lines.String(), 1})
	}
	m.runs = append(m.runs, once("\r\n--%s--\r\n", boundary))
	return m
}

func forwarded(levels int, m file) file {
	for range levels {
		m = mailOf(m)
	}
	return m
}
