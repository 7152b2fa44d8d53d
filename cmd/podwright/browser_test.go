//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/podwright/podwright/connectors/mail/mailtest"
)

const (
	timberReceipt = "Merchant: Example Timber Yard\nDate: 5 January 2026\nCategory: supplies\n\n" +
		"Oak worktop  2 x 240.00  480.00\nVAT 20%                   96.00\nTOTAL                   £576.00\n"
	lunchReceipt = "Merchant: Example Canteen\nDate: 5 January 2026\nCategory: meals\n\n" +
		"Set lunch    4 x 16.00    64.00\nAmount paid              £64.00\n"
)

// A visit is a browser at the console of a running pod that reaches everyone by mail.
type visit struct {
	*tab
	office *office
}

func newVisit(t *testing.T) visit {
	t.Helper()
	o := &office{dir: t.TempDir(), relay: mailtest.SMTP(t)}
	o.env = []string{"PODWRIGHT_OUTLOOK_ADDRESS=pod@example.test", "PODWRIGHT_OUTLOOK_PASSWORD=unused", "PODWRIGHT_OUTLOOK_SMTP_URL=" + o.relay.URL}
	o.do(t, "intake", "--starter", "expenses", "--yes")
	editPod(t, o.dir, `  - {name: morning, kind: schedule, cron: "0 8 * * 1-5", does: digest}`+"\n", "")
	editPod(t, o.dir, "reach: slack", "reach: outlook") // the owner
	editPod(t, o.dir, "reach: slack", "reach: outlook") // the manager
	return visit{chromium(t, o.serve(t)), o}
}

// serve runs the daemon until the test ends, and returns the address that it prints.
func (o *office) serve(t *testing.T) string {
	t.Helper()
	cmd := podwright(t, o.dir, "run", "--listen", "127.0.0.1:0")
	cmd.Env = append(cmd.Env, o.env...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	said, address := new(bytes.Buffer), make(chan string, 1)
	go func() {
		defer close(address)
		for lines := bufio.NewScanner(io.TeeReader(stderr, said)); lines.Scan(); {
			if base, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
				address <- base
			}
		}
	}()
	t.Cleanup(func() {
		<-address // the test's context has ended the daemon
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("the daemon said:\n%s", said)
		}
	})
	base, ok := <-address
	if !ok {
		t.Fatal("the daemon did not start")
	}
	return base
}

// signIn uses a link and code from the operator.
func (v visit) signIn(person string) *tab {
	v.t.Helper()
	var invitation struct{ Link, Code string }
	if err := json.Unmarshal([]byte(v.office.do(v.t, "login", person, "--json")), &invitation); err != nil {
		v.t.Fatal(err)
	}
	return v.open(http.StatusOK, invitation.Link).fill("code", invitation.Code).click(http.StatusOK, "Sign in")
}

func (v visit) signOut() {
	v.t.Helper()
	v.load(http.StatusOK, chromedp.Click(`//button[.="Sign out"]`))
	v.open(http.StatusOK, "/").see("Your mail address")
}

// submit sends the open form with files, given as name, text, name, text, and returns the case's path.
func (v visit) submit(files ...string) string {
	v.t.Helper()
	var paths []string
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(v.t.TempDir(), files[i])
		if err := os.WriteFile(path, []byte(files[i+1]), 0o600); err != nil {
			v.t.Fatal(err)
		}
		paths = append(paths, path)
	}
	v.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
	v.click(http.StatusOK, "Send the request")
	path := result(v.tab, chromedp.Evaluate[string](`location.pathname`))
	v.open(http.StatusOK, path) // which does not refresh by itself
	return path
}

// mailed waits for a mail that has these words.
func (v visit) mailed(to, words string) mailtest.Mail {
	v.t.Helper()
	return v.office.relay.Next(v.t, func(m mailtest.Mail) bool { return m.To == to && strings.Contains(m.Text, words) })
}

func TestAClaimInABrowser(t *testing.T) {
	t.Parallel()
	v := newVisit(t)
	v.signInByMail(joinerAt, "/")
	v.see("Nothing waits on you").look("inbox-empty").click(http.StatusOK, "New request").look("form")
	claim := v.submit("lunch.txt", lunchReceipt, "timber.txt", timberReceipt)
	id := strings.TrimPrefix(claim, "/cases/")
	v.mailed(managerAt, "640.00")
	v.open(http.StatusOK, claim).see("640.00", "Workshop Manager").look("case-requester")
	v.open(http.StatusOK, "/requests").look("requests")
	v.signOut()

	v.signIn("manager").look("inbox").load(http.StatusOK, chromedp.Click(chromedp.CSS(`a[href="`+claim+`"]`)))
	v.see("640.00", "Meal above the 60 limit", "Oak worktop").look("deciding")
	stale := newTab(v.ctx, t, v.base).open(http.StatusOK, claim)
	v.open(http.StatusOK, claim).tabTo("Approve").load(http.StatusOK, chromedp.KeyEvent(kb.Enter))
	v.open(http.StatusOK, claim)
	v.mailed(directorAt, "640.00")
	stale.click(http.StatusConflict, "Reject").see("out of date").look("stale")
	if list := v.office.cases(t); len(list) != 1 || list[0].Status != "waiting" {
		t.Fatalf("after one approval and a stale rejection, the cases are %v", list)
	}
	v.signOut()

	v.signInByMail(directorAt, claim)
	v.see("Approved", "Workshop Manager").look("deciding-level-2").click(http.StatusOK, "Approve").open(http.StatusOK, claim)
	v.mailed(financeAt, "640.00")
	v.signOut()

	v.signIn("joiner").open(http.StatusOK, claim).look("case-done")
	pdf := v.download(chromedp.Click(control("Download the PDF")))
	if !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		t.Errorf("the download begins %.20q", pdf)
	}
	mentions(t, v.office.do(t, "cases", "show", id, "--json"), fmt.Sprintf("%x", sha256.Sum256(pdf)))
	v.open(http.StatusForbidden, "/inspect").look("problem")
	v.signOut()

	v.signIn("lead").open(http.StatusOK, "/inspect").look("inspect")
	v.open(http.StatusOK, "/inspect/cases").see("640.00").look("inspect-cases")
	v.open(http.StatusOK, "/inspect"+claim).see("Managing Director").look("inspect-case")
	v.open(http.StatusOK, "/inspect/charts").look("inspect-charts")
	v.office.do(t, "ledger", "verify")
}

// signInByMail begins at the page at path, and ends there.
func (v visit) signInByMail(address, path string) {
	v.t.Helper()
	v.open(http.StatusOK, path).look("signin").fill("address", address).click(http.StatusOK, "Send me a link").look("signin-asked")
	text := v.mailed(address, "/signin/").Text
	link, code := regexp.MustCompile(`http://\S+/signin/\S+`).FindString(text), regexp.MustCompile(`\b\d{6}\b`).FindString(text)

	// A mail scanner follows the link and sends its form.
	v.open(http.StatusOK, link).look("code").load(http.StatusUnprocessableEntity, chromedp.Submit(chromedp.CSS("main form")))
	v.open(http.StatusOK, path).see("Your mail address")

	v.open(http.StatusOK, link).fill("code", code).click(http.StatusOK, "Sign in")
	if at := result(v.tab, chromedp.Location()); at != v.base+path {
		v.t.Fatalf("signing in led to %s", at)
	}
}

// The tab fails the test if a script logs, or if the policy had to stop one.
func TestUploadedPagesNeverRunInABrowser(t *testing.T) {
	t.Parallel()
	const (
		script = `<script>console.log("ran")</script>`
		page   = `<!doctype html><html><body><p>A receipt</p>` + script + `</body></html>`
		image  = `<svg xmlns="http://www.w3.org/2000/svg"><text y="20">A receipt</text>` + script + `</svg>`
	)
	v := newVisit(t)
	v.signIn("joiner").click(http.StatusOK, "New request")
	claim := v.submit("receipt.html", page, "receipt.svg", image, "receipt.png", page+" ")
	v.mailed(joinerAt, "amount")
	v.open(http.StatusOK, claim).see("Your answer").look("question")
	for name, want := range map[string]string{"receipt.html": page, "receipt.svg": image, "receipt.png": page + " "} {
		if got := v.download(chromedp.Click(control(name))); string(got) != want {
			t.Errorf("%s was saved as %q", name, got)
		}
	}
}

func TestTheOwnerClosesAHeldCaseInABrowser(t *testing.T) {
	t.Parallel()
	v := newVisit(t)
	id := v.office.do(t, "submit", "--as", "joiner", "--set", "date=2026-01-05", "--set", "amount=12000")
	v.mailed("lead@example.test", id[:8])
	v.signIn("lead").open(http.StatusOK, "/cases/"+id).see("Held for you").look("held").click(http.StatusOK, "Close")
	if list := v.office.cases(t); list[0].Status != "closed" {
		t.Errorf("the cases are %v", list)
	}
}
