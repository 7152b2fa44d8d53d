//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is one page of a headless Chromium. It fails the test if a page asks
// for anything outside base, breaks its content security policy or runs a script that logs.
type tab struct {
	t    *testing.T
	ctx  context.Context
	base string

	mu       sync.Mutex
	requests int
	faults   []string
}

func chromium(t *testing.T, base string) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("%v: scripts/test installs it", err)
	}
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	return newTab(ctx, t, base)
}

func newTab(parent context.Context, t *testing.T, base string) *tab {
	t.Helper()
	b := &tab{t: t, base: base}
	ctx, cancel := chromedp.NewContext(parent, chromedp.WithListener(b.watch))
	b.ctx = ctx
	t.Cleanup(func() {
		cancel()
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.faults) > 0 || b.requests == 0 {
			t.Errorf("in %d requests the browser saw:\n%s", b.requests, strings.Join(b.faults, "\n"))
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b *tab) watch(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		// The browser draws its own controls from data: addresses.
		if b.requests++; !strings.HasPrefix(e.Request.URL, b.base+"/") && !strings.HasPrefix(e.Request.URL, "data:") {
			b.faults = append(b.faults, "a request for "+e.Request.URL)
		}
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" {
			b.faults = append(b.faults, e.Entry.Text)
		}
	case *runtime.EventConsoleAPICalled:
		b.faults = append(b.faults, "a script ran")
	}
}

func result[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	result(b, chromedp.Steps(append([]chromedp.Action[chromedp.Void]{chromedp.Func(toFront)}, steps...)...))
}

func toFront(ctx context.Context, _ *chromedp.Target) error {
	_, err := chromedp.Call(ctx, page.BringToFront, struct{}{})
	return err
}

// load does what leads to another page, and requires that page's status.
func (b *tab) load(status int64, step chromedp.Action[chromedp.Void]) *tab {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, chromedp.Func(toFront), step)
	if err != nil {
		b.t.Fatalf("%v on:\n%s", err, b.text())
	}
	if response.Status != status {
		b.t.Fatalf("%s has status %d, want %d:\n%s", response.URL, response.Status, status, b.text())
	}
	return b
}

func (b *tab) open(status int64, path string) *tab {
	b.t.Helper()
	return b.load(status, chromedp.Navigate(b.base+strings.TrimPrefix(path, b.base)))
}

// control selects a button or link of the page's main part by its words.
func control(words string) string {
	return fmt.Sprintf(`//main//*[self::button or self::a][contains(normalize-space(), %q)]`, words)
}

func (b *tab) click(status int64, words string) *tab {
	b.t.Helper()
	return b.load(status, chromedp.Click(control(words)))
}

func (b *tab) fill(name, text string) *tab {
	b.t.Helper()
	field := chromedp.CSS(fmt.Sprintf("main [name=%q]", name))
	b.do(chromedp.SendKeys(field, text))
	return b
}

// tabTo presses Tab until the control with these words has the focus, and shows that it has.
func (b *tab) tabTo(words string) *tab {
	b.t.Helper()
	for range 40 {
		b.do(chromedp.KeyEvent(kb.Tab))
		if result(b, chromedp.Evaluate[bool](fmt.Sprintf(
			`document.activeElement.textContent.trim().startsWith(%q) && getComputedStyle(document.activeElement).outlineStyle != "none"`, words))) {
			return b
		}
	}
	b.t.Fatalf("Tab never visibly reaches %q on:\n%s", words, b.text())
	return b
}

func (b *tab) text() string {
	b.t.Helper()
	return result(b, chromedp.Evaluate[string](`document.body.innerText`))
}

func (b *tab) see(words ...string) *tab {
	b.t.Helper()
	mentions(b.t, b.text(), words...)
	return b
}

// download does what makes the browser save a file, and returns the file.
func (b *tab) download(step chromedp.Action[chromedp.Void]) []byte {
	b.t.Helper()
	dir := b.t.TempDir()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: dir, EventsEnabled: new(true),
		})
		return err
	}))
	done := result(b, chromedp.WaitEvent(browser.DownloadProgress,
		func(e browser.EventDownloadProgress) bool { return e.State == browser.DownloadProgressStateCompleted }, step))
	data, err := os.ReadFile(filepath.Join(dir, done.GUID))
	if err != nil {
		b.t.Fatal(err)
	}
	return data
}

// look requires the page to fit a phone and a desktop, and saves its pictures
// in PODWRIGHT_SCREENSHOTS if that is set.
func (b *tab) look(name string) *tab {
	b.t.Helper()
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		if dir := os.Getenv("PODWRIGHT_SCREENSHOTS"); dir != "" {
			b.photograph(filepath.Join(dir, fmt.Sprint(name, "-", width)))
		}
		if needs := result(b, chromedp.Evaluate[int64](`document.documentElement.scrollWidth`)); needs > width {
			b.t.Errorf("%s is %d pixels wide on a screen of %d", name, needs, width)
		}
	}
	return b
}

func (b *tab) photograph(stem string) {
	b.t.Helper()
	if err := os.MkdirAll(filepath.Dir(stem), 0o750); err != nil {
		b.t.Fatal(err)
	}
	for _, scheme := range []string{"dark", "light"} {
		b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			return err
		}))
		if err := os.WriteFile(stem+"-"+scheme+".png", result(b, chromedp.FullScreenshot(100)), 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}
