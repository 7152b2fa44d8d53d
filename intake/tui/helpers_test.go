package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// A user works the model by its keys, and checks that every screen fits.
type user struct {
	*testing.T
	m      *model
	drafts []Draft
}

func sit(t *testing.T, o Options) *user {
	u := &user{T: t}
	if o.Save == nil {
		o.Save = func(d Draft) error { u.drafts = append(u.drafts, d); return nil }
	}
	u.m = newModel(o)
	return u
}

func from(t *testing.T, name string) Options {
	a, err := intake.Starter(name)
	must(t, err)
	files, err := intake.StarterFiles(name)
	must(t, err)
	return Options{Start: a, StartFiles: files}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keyMsg(name string) tea.Msg {
	codes := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "up": tea.KeyUp, "down": tea.KeyDown, "end": tea.KeyEnd, "home": tea.KeyHome}
	switch code, ok := codes[name]; {
	case ok:
		return tea.KeyPressMsg{Code: code}
	case name == "space":
		return tea.KeyPressMsg{Code: tea.KeySpace, Text: " "}
	case strings.HasPrefix(name, "ctrl+"):
		return tea.KeyPressMsg{Code: rune(name[5]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}

func (u *user) send(msg tea.Msg) {
	u.Helper()
	u.m.Update(msg)
	lines := strings.Split(u.screen(), "\n")
	for _, l := range lines {
		if ansi.StringWidth(l) > u.m.width || len(lines) > u.m.height {
			u.Fatalf("the screen does not fit:\n%s", u.screen())
		}
	}
}

func (u *user) press(keys string) {
	u.Helper()
	for key := range strings.FieldsSeq(keys) {
		u.send(keyMsg(key))
	}
}

func (u *user) paste(text string) { u.send(tea.PasteMsg{Content: text}) }

func (u *user) answer(texts ...string) {
	for _, text := range texts {
		u.press("ctrl+u")
		u.paste(text)
		u.press("enter")
	}
}

// pick moves to the row that starts with label, and presses keys there.
func (u *user) pick(label, keys string) {
	u.Helper()
	for range 40 {
		if strings.Contains(u.screen(), "\n  › "+label) {
			u.press(keys)
			return
		}
		u.press("down")
	}
	u.Fatalf("no row %q on:\n%s", label, u.screen())
}

func (u *user) screen() string { return ansi.Strip(u.m.render()) }

func (u *user) sees(want string) {
	u.Helper()
	if !strings.Contains(strings.Join(strings.Fields(u.screen()), " "), want) {
		u.Fatalf("want %q on:\n%s", want, u.screen())
	}
}

// finish presses Enter until the pod is agreed to, and returns its answers.
func (u *user) finish() *intake.Answers {
	u.Helper()
	for range 10 {
		if u.press("enter"); u.m.result != nil {
			return parse(u.T, u.m.result.Files)
		}
	}
	u.Fatalf("Enter does not lead to a pod:\n%s", u.screen())
	return nil
}

func parse(t *testing.T, files pods.Files) *intake.Answers {
	t.Helper()
	a, found := intake.Parse(intake.FileName, files[intake.FileName], func(name string) ([]byte, error) { return files[name], nil })
	must(t, found.Err())
	return a
}

func (n node) visit(f func(node)) {
	f(n)
	if n.rows != nil {
		for _, row := range n.rows() {
			row.visit(f)
		}
	}
}

func (a *answers) visit(f func(node)) {
	for _, step := range a.steps() {
		step.visit(f)
	}
}
