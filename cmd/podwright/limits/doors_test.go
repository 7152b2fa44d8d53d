//go:build linux

package limits

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/podwright/podwright/connectors/mail/mailtest"
)

// A daemon is a running pod, with the requester signed in to its console.
type daemon struct {
	*pod
	*process
	url    string
	client *http.Client
	box    *mailtest.IMAP
}

var listening = regexp.MustCompile(`Listening on (\S+)\n`)

func (p *pod) daemon(withMail bool) *daemon {
	jar, err := cookiejar.New(nil)
	p.must(err)
	d := &daemon{pod: p, client: &http.Client{Jar: jar, Timeout: patience}}
	if withMail {
		d.box = mailtest.Dovecot(p.T)
		p.env = append(p.env, "PODWRIGHT_OUTLOOK_ADDRESS="+d.box.User, "PODWRIGHT_OUTLOOK_PASSWORD="+d.box.Password,
			"PODWRIGHT_OUTLOOK_IMAP_URL="+d.box.IMAPURL, "PODWRIGHT_OUTLOOK_SMTP_URL="+mailtest.SMTP(p.T).URL)
		p.do("run", "--until-idle") // a first start begins at new mail
	}
	d.process = p.start("run", "--listen", "127.0.0.1:0")
	d.await(func() bool { return listening.MatchString(d.log.String()) })
	d.url = listening.FindStringSubmatch(d.log.String())[1]
	var login struct{ Link, Code string }
	p.must(json.Unmarshal([]byte(p.do("login", "joiner", "--json").out.String()), &login))
	link, err := url.Parse(login.Link)
	p.must(err)
	form := url.Values{"code": {login.Code}}.Encode()
	if status, page := d.post(link.Path, "application/x-www-form-urlencoded", strings.NewReader(form)); status != http.StatusOK {
		p.Fatalf("sign in: %d %s", status, page)
	}
	return d
}

// await fails if the daemon ends first, as it does when patience runs out.
func (d *daemon) await(ready func() bool) {
	d.Helper()
	for tick := time.Tick(200 * time.Millisecond); !ready(); {
		select {
		case <-d.done:
			d.Fatalf("the daemon ended: %v\n%.2500s", d.err, &d.log)
		case <-tick:
		}
	}
}

// settled waits for n cases, none of them working.
func (d *daemon) settled(n int) (list []listed) {
	d.Helper()
	d.await(func() bool {
		list = d.cases()
		return len(list) >= n && !slices.ContainsFunc(list, func(c listed) bool { return c.Status == "working" })
	})
	return list
}

// stop first shows that the daemon still takes a claim to its approver.
func (d *daemon) stop() cost {
	d.Helper()
	before := len(d.cases())
	if refusal := d.webhook([]file{receipt(9999)}); refusal != "" {
		d.Fatalf("the next claim was refused: %s", refusal)
	}
	if c := d.settled(before + 1)[before]; c.Waiting.Kind != "approval" {
		d.Errorf("the next claim is %s: %s", c.Status, c.Reason)
	}
	d.must(d.cmd.Process.Signal(syscall.SIGTERM))
	<-d.done
	d.must(d.err)
	return d.cost
}

// post states no length, so that the daemon cannot refuse by the header alone.
// Its status is 0 if no answer came.
func (d *daemon) post(path, media string, body io.Reader) (status int, text string) {
	req, err := http.NewRequestWithContext(d.Context(), http.MethodPost, d.url+path, io.NopCloser(body))
	if err != nil {
		return 0, err.Error()
	}
	req.Header = http.Header{"Content-Type": {media}, "Authorization": {"Bearer " + secret}}
	resp, err := d.client.Do(req)
	if err != nil {
		return 0, fmt.Sprintf("%v\n%.2500s", err, &d.log)
	}
	defer resp.Body.Close()
	page, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(page)
}

func (d *daemon) postForm(path string, files []file, fields ...run) (int, string) {
	for _, f := range files {
		head := once("--part\r\nContent-Disposition: form-data; name=file; filename=%q\r\n\r\n", f.name)
		fields = append(append(append(fields, head), f.runs...), once("\r\n"))
	}
	return d.post(path, "multipart/form-data; boundary=part", named("", append(fields, once("--part--\r\n"))...).reader())
}

// Each door returns its refusal, or "" if it took the request.

func (d *daemon) webhook(files []file) string {
	if strings.HasSuffix(files[0].name, ".json") {
		return refusalIn(d.post("/hooks/api", "application/json", files[0].reader()))
	}
	return refusalIn(d.postForm("/hooks/api", files, once("--part\r\nContent-Disposition: form-data; name=requester\r\n\r\njoiner\r\n")))
}

func (d *daemon) form(files []file) string {
	return refusalIn(d.postForm("/forms/claim", files, once("--part\r\nContent-Disposition: form-data; name=key\r\n\r\n%s\r\n", files[0].name)))
}

// A mail cannot be turned away, so its refusal is a case held for the owner.
func (d *daemon) mail(files []file) string {
	if files[0].name != "mail.eml" {
		files = []file{mailOf(files...)}
	}
	d.box.Deliver(files[0].bytes())
	if c := d.settled(1)[0]; c.Status == "held" {
		return c.Reason
	}
	return ""
}

var markup = regexp.MustCompile(`(?s)<[^>]*>\s*`)

func refusalIn(status int, text string) string {
	if status/100 == 2 {
		return ""
	}
	return fmt.Sprintf("%d %s", status, markup.ReplaceAllString(text, ""))
}
