package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

const reviewStep = "#review"

// A screen has the keyboard while it is on top of the stack.
type screen interface {
	update(m *model, msg tea.Msg)
	view(m *model, width, height int) []string
	keys(m *model) string
}

// model hands each message to the screen on top.
type model struct {
	o             Options
	theme         theme
	width, height int

	a        *answers // nil until the first screen is answered; replaced, never changed
	problems []problem
	step     int // from 0; the review follows the last of a.steps
	stack    []screen
	trouble  string // shown until the next key
	result   *Result
}

func newModel(o Options) *model {
	m := &model{o: o, theme: newTheme(o.NoColor), width: 80, height: 24}
	if o.Start != nil && o.Resume == nil {
		m.begin(started(o.Start, o.StartFiles), "")
	} else {
		m.welcome()
	}
	return m
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if pressed(msg) == "ctrl+c" || m.result != nil {
			return m, tea.Quit
		}
		m.trouble = ""
		m.top().update(m, msg)
	}
	if m.result != nil {
		return m, tea.Quit
	}
	return m, nil
}

func pressed(msg tea.Msg) string {
	key, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return ""
	}
	if key.String() == "ctrl+j" { // Enter, typed before the terminal was ready
		return "enter"
	}
	return key.String()
}

func (m *model) top() screen   { return m.stack[len(m.stack)-1] }
func (m *model) push(s screen) { m.stack = append(m.stack, s) }
func (m *model) pop()          { m.stack = m.stack[:len(m.stack)-1] }

func (m *model) stepPaths() []string {
	return append(each(blank().steps(), func(n node) string { return n.path }), reviewStep)
}

func (m *model) begin(a *answers, step string) {
	a.readFile = m.o.ReadFile
	m.a, m.problems = a, a.problems()
	m.goTo(max(slices.Index(m.stepPaths(), "#"+step), 0))
	if m.step == 0 {
		m.askUnanswered("#job", func() {}, m.welcome)
	}
}

func (m *model) goTo(step int) {
	if step < 0 {
		m.welcome()
		return
	}
	m.step, m.stack = step, nil
	if path := m.stepPaths()[step]; path == reviewStep {
		m.push(&review{})
	} else {
		m.push(newForm(m, path))
	}
}

// accept makes changed answers the current ones.
func (m *model) accept(a *answers) {
	m.a, m.problems = a, a.problems()
	m.keep()
}

func (m *model) keep() {
	if err := m.save(); err != nil {
		m.trouble = "The answers so far are not saved: " + err.Error()
	}
}

func (m *model) save() error {
	if m.a == nil || m.o.Save == nil {
		return nil
	}
	d, err := m.a.draft(m.stepPaths()[m.step][1:])
	if err != nil {
		return err
	}
	return m.o.Save(d)
}

// problemUnder returns the gravest problem with a node or anything on its page.
func (m *model) problemUnder(path string) (problem, bool) {
	for _, p := range m.problems {
		if p.under(path) {
			return p, true
		}
	}
	return problem{}, false
}

// open shows a row's page, or asks its question.
func (m *model) open(n node) {
	switch n.kind {
	case pageKind:
		m.push(newForm(m, n.path))
	case addKind:
		before, a := m.a, m.a.clone()
		path := a.node(n.path).add()
		m.a = a
		m.askInTurn(path, a.node(path).rows()[0].path, func() {
			if len(m.a.node(path).rows()) > 1 {
				m.push(newForm(m, path))
			}
		}, func() { m.accept(before) })
	default:
		m.ask(question{path: n.path, done: func() {}, back: func() {}})
	}
}

// askUnanswered starts at the first question of a page that needs an answer, if there is one.
func (m *model) askUnanswered(page string, done, back func()) {
	rows := m.a.node(page).rows()
	if i := slices.IndexFunc(rows, node.unanswered); i >= 0 {
		m.askInTurn(page, rows[i].path, done, back)
		return
	}
	done()
}

// askInTurn asks a page's questions from one onward. Which comes next is
// settled after each answer, since an answer can raise further questions.
func (m *model) askInTurn(page, path string, done, back func()) {
	turn := func(by int, end func()) func() {
		return func() {
			rows := m.a.node(page).rows()
			i := slices.IndexFunc(rows, func(n node) bool { return n.path == path })
			for i += by; i >= 0 && i < len(rows); i += by {
				if rows[i].asked {
					m.askInTurn(page, rows[i].path, done, back)
					return
				}
			}
			end()
		}
	}
	m.ask(question{path: path, done: turn(1, done), back: turn(-1, back)})
}
