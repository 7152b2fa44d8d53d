//go:build linux

package limits

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	everyDoor = "submit mail webhook form"
	under     = 64 << 10 // bytes by which a size stays below its limit
	csvHead   = "date,amount\n"
	jsonHead  = `{"requester":"joiner","date":"2026-01-05",`
)

// An outcome is one of: a document of so many items, a refusal with these
// words, or a question with these words.
type outcome struct {
	items          int
	refused, asked string
}

func issued(items int) outcome     { return outcome{items: items} }
func refused(words string) outcome { return outcome{refused: words} }
func asked(words string) outcome   { return outcome{asked: words} }

type trial struct {
	name, doors string
	want        outcome
	files       func() []file
}

func one(f file) func() []file { return func() []file { return []file{f} } }

func later(f func() file) func() []file { return func() []file { return []file{f()} } }

func many(n int, f func(int) file) func() []file { return func() []file { return several(n, f) } }

func padded(size int) func(int) file { return func(n int) file { return pdf(n, 1, size) } }

func fullMail(n int) file { return mailOf(pdf(2*n, 1, 18*mb), pdf(2*n+1, 1, 18*mb)) }

func statedLimits() []trial {
	rows := func(n int) file { return named("rows.csv", once(csvHead), run{"2026-01-05,0.25\n", n}) }
	items := func(n int) file {
		return named("items.json", once(jsonHead+`"items":[`), run{`{"amount":0.25},`, n - 1}, once(`{"amount":0.25}]}`))
	}
	body := func(size int) file {
		return named("body.json", once(jsonHead+`"amount":4,"scan":"`), fill("a", size), once(`"}`))
	}
	return []trial{
		{"file under", everyDoor, issued(1), many(1, padded(25*mb-under))},
		{"file over", everyDoor, refused("25 MB"), many(1, padded(25*mb))},
		{"file 20x", "submit", refused("25 MB"), many(1, padded(500*mb))},
		{"file 20x 100 times", "submit", refused("25 MB"), many(100, padded(500*mb))},
		{"file under 100 times", "submit", issued(100), many(100, padded(25*mb-under))},
		{"mail under", everyDoor, issued(2), many(1, fullMail)},
		{"mail 20x", everyDoor, refused("50 MB"), one(rawMail(once("\r\n"), fill(strings.Repeat("a", 998)+"\r\n", 1000*mb)))},
		{"body under", "webhook form", issued(2), many(2, padded(25*mb-under))},
		{"body under as JSON", "webhook", issued(1), one(body(50*mb - under))},
		{"body 20x as JSON", "webhook", refused("50 MB"), one(body(1000 * mb))},
		{"files under", "submit webhook form", issued(100), many(100, receipt)},
		{"files under with their mail", "mail", issued(99), many(99, receipt)},
		{"files 100x", everyDoor, refused("100 files"), many(10_000, receipt)},
		{"items under as CSV", everyDoor, issued(1000), one(rows(1000))},
		{"items under as JSON", everyDoor, issued(1000), one(items(1000))},
		{"items 100x as CSV", everyDoor, refused("1000 items"), one(rows(100_000))},
		{"items 100x as JSON", everyDoor, refused("1000 items"), one(items(100_000))},
		{"forwards under", everyDoor, issued(1), one(forwarded(5, mailOf(receipt(1))))},
		{"forwards under of a full mail", "submit mail", issued(2), later(func() file { return forwarded(5, fullMail(0)) })},
		{"forwards 100x", everyDoor, refused("5 levels"), one(forwarded(500, mailOf(receipt(1))))},
		{"pages under", everyDoor, issued(1), one(pdf(1, 200, 0))},
		{"pages 100x", everyDoor, refused("200 pages"), one(pdf(1, 20_000, 0))},
	}
}

// expanding lists files within the limits whose parsed form is far larger or slower.
func expanding() []trial {
	const most = 25*mb - under
	var nested []run
	for i := range 900 {
		nested = append(nested, once("Content-Type: multipart/mixed; boundary=n%dx\r\n\r\n--n%[1]dx\r\n", i))
	}
	line := fill(strings.Repeat("a", 76)+"\r\n", 45*mb)
	html := func(runs ...run) file {
		return rawMail(append([]run{once("Content-Type: text/html\r\n\r\n")}, runs...)...)
	}
	stream := func(runs ...run) func() []file { return later(func() file { return pdf(1, 1, 0, runs...) }) }
	return []trial{
		{"JSON nested", "submit webhook", refused("depth"), one(named("deep.json", fill("[", most)))},
		{"JSON of keys", "submit webhook", refused("100000 keys"), one(named("keys.json", once("{"), fill(`"":0,`, most), once(`"":0}`)))},
		{"CSV of commas", "submit webhook", refused("cells"), one(named("wide.csv", once(csvHead), fill(",", most)))},
		{"CSV of wide rows", "submit webhook", refused("cells"), one(named("wide.csv", once(csvHead), fill("a"+strings.Repeat(",", 300)+"\n", most)))},
		{"CSV of dashes", "submit webhook", refused("cells"), one(named("long.csv", once(csvHead), fill("-\n", most)))},
		{"text of lines", "submit mail", asked("1 MB of text"), one(named("long.txt", fill("a\r", most)))},
		{"text of sums", "submit", asked("amount"), one(named("sums.txt", numbered(70_000, "Total %d.00\n")))},
		{"text of sums on one line", "submit", asked("amount"), one(named("sums.txt", numbered(70_000, "Total %d.00 ")))},
		{"PDF of a 2 GB stream", everyDoor, asked("PDF"), stream(fill(" ", 2000*mb))},
		{"PDF of letters", "submit webhook", asked("PDF"), stream(fill("BT /F 1 Tf 9 9 Td ("+strings.Repeat("a", 30_000)+") Tj ET 1 0 0 1 0 2 cm\n", 2*mb))},
		{"PDF of shapes", "submit webhook", asked("PDF"), stream(fill("0 0 1 1 re f\n", 100*mb))},
		{"picture of 2 billion pixels a side", everyDoor, asked("image"), one(png(1<<31 - 1))},
		{"mail of nested parts", "submit mail", refused("levels"), one(rawMail(append(nested, once("\r\n"), line)...))},
		{"mail of headers", "submit mail", refused("header"), one(rawMail(fill("A: b\r\n", 45*mb), once("\r\nTotal 4.00\r\n")))},
		{"mail of one folded header", "submit mail", refused("header"), one(rawMail(once("Content-Type: text/plain"), fill(";\r\n a=b", 45*mb), once("\r\n\r\nTotal 4.00\r\n")))},
		{"mail of bodies", "submit mail", asked("1 MB of text"), one(rawMail(once("Content-Type: multipart/mixed; boundary=b\r\n\r\n"),
			run{"--b\r\n\r\n" + strings.Repeat(line.text, 640), 990}, once("--b--\r\n")))},
		{"HTML nested", "submit mail", asked("could not be read"), one(html(fill("<div>", 4*mb)))},
		{"HTML of open tags", "submit mail", asked("could not be read"), one(html(once("<p>"), numbered(400, "<b id=%d>"), fill("<p>a", 4*mb)))},
	}
}

func (b binary) requests(t *testing.T) {
	for _, tr := range slices.Concat(statedLimits(), expanding()) {
		t.Run(tr.name, func(t *testing.T) {
			files := sync.OnceValue(tr.files)
			for door := range strings.FieldsSeq(tr.doors) {
				t.Run(door, func(t *testing.T) {
					if p := b.pod(t); door == "submit" {
						p.submit(files(), tr.want)
					} else {
						p.daemon(door == "mail").serve(door, files(), tr.want)
					}
				})
			}
		})
	}
}

func (p *pod) submit(files []file, want outcome) {
	args, dir := []string{"submit", "--as", "joiner"}, p.TempDir()
	for _, f := range files {
		args = append(args, p.save(dir, f))
	}
	began := time.Now()
	r := p.run(args...)
	spent := r.cost
	p.expect(want, p.refusal(r), func() listed {
		spent = spent.and(p.do("run", "--until-idle").cost)
		return p.cases()[0]
	})
	p.report(began, spent)
}

func (d *daemon) serve(door string, files []file, want outcome) {
	send := map[string]func([]file) string{"mail": d.mail, "webhook": d.webhook, "form": d.form}[door]
	began := time.Now()
	d.expect(want, send(files), func() listed { return d.settled(1)[0] })
	d.report(began, d.stop())
}

// expect follows a request that was taken. Each call of carry lets the pod do what is due.
func (p *pod) expect(want outcome, refusal string, carry func() listed) {
	if refusal != "" || want.refused != "" {
		if want.refused == "" || !strings.Contains(refusal, want.refused) {
			p.Fatalf("want %+v, and the refusal is %.2500q", want, refusal)
		}
		return
	}
	c := carry()
	if want.asked != "" {
		if shown := p.do("cases", "show", c.ID).out.String(); c.Waiting.Kind != "question" || !strings.Contains(shown, want.asked) {
			p.Fatalf("want a question about %q:\n%.1000s", want.asked, shown)
		}
		return
	}
	if c.Waiting.Kind != "approval" || len(c.Items) != want.items {
		p.Fatalf("want %d items to approve:\n%.1000s", want.items, &p.do("cases", "show", c.ID).out)
	}
	p.do("decide", c.ID, "approve", "--as", "manager", "--digest", c.Digest)
	if c = carry(); c.Document == nil {
		p.Fatalf("there is no document: %s, %s", c.Status, c.Reason)
	}
}

// crowd sends, all at once, more than would fit in memory together.
func (b binary) crowd(t *testing.T) {
	bomb := sync.OnceValue(func() file { return pdf(1, 1, 0, fill(" ", 400*mb)) })
	full := func(i int) []file { return []file{pdf(2*i, 1, 25*mb-under), pdf(2*i+1, 1, 25*mb-under)} }
	for _, tr := range []struct {
		name    string
		senders int
		send    func(d *daemon, i int) string
	}{
		{"full bodies by webhook", 16, func(d *daemon, i int) string { return d.webhook(full(i)) }},
		{"full bodies by form", 16, func(d *daemon, i int) string { return d.form(full(i)) }},
		{"PDF streams by webhook", 6, func(d *daemon, i int) string { return d.webhook([]file{bomb(), receipt(i)}) }},
	} {
		t.Run(tr.name, func(t *testing.T) {
			d, began := b.pod(t).daemon(false), time.Now()
			var all sync.WaitGroup
			for i := range tr.senders {
				all.Go(func() {
					if refusal := tr.send(d, i); refusal != "" {
						t.Errorf("sender %d: %.1500s", i, refusal)
					}
				})
			}
			all.Wait()
			d.settled(tr.senders)
			d.report(began, d.stop())
		})
	}
}

func (b binary) rate(t *testing.T) {
	flood := func(d *daemon, n int, body func(int) string) map[int]int {
		const callers = 32
		d.client.Transport = &http.Transport{MaxIdleConnsPerHost: callers}
		defer d.client.CloseIdleConnections()
		var all sync.WaitGroup
		statuses := make([]int, n)
		for caller := range callers {
			all.Go(func() {
				for i := caller; i < n; i += callers {
					status, text := d.post("/hooks/api", "application/json", strings.NewReader(body(i)))
					if statuses[i] = status; status == http.StatusTooManyRequests && !strings.Contains(text, "1,000 requests a second") {
						d.Errorf("the refusal is %s", text)
					}
				}
			})
		}
		all.Wait()
		counts := map[int]int{}
		for _, status := range statuses {
			counts[status]++
		}
		return counts
	}
	t.Run("under", func(t *testing.T) {
		d, began := b.pod(t).daemon(false), time.Now()
		counts := flood(d, 1000, func(i int) string { return fmt.Sprintf(jsonHead+`"amount":%d.%02d}`, 1+i/100, i%100) })
		if counts[http.StatusAccepted] != 1000 {
			t.Fatalf("the answers were %v", counts)
		}
		d.settled(1000)
		d.report(began, d.stop())
	})
	// Empty bodies, since only they can be answered faster than the limit on any machine.
	t.Run("50x", func(t *testing.T) {
		d, began := b.pod(t).daemon(false), time.Now()
		counts := flood(d, 50_000, func(int) string { return "" })
		admitted := counts[http.StatusBadRequest]
		if len(counts) != 2 || counts[http.StatusTooManyRequests] == 0 || float64(admitted) > 1000*(1+time.Since(began).Seconds()) {
			t.Errorf("in %v the answers were %v", time.Since(began), counts)
		}
		d.report(began, d.stop())
	})
}
