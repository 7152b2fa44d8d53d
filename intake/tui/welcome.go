package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/podwright/podwright/intake"
)

// A menu is a choice of things to do.
type menu struct {
	title string
	about []string
	items []item
	at    int
	back  func()
}

type item struct {
	label, about string
	do           func()
}

func (s *menu) update(_ *model, msg tea.Msg) {
	switch key := pressed(msg); key {
	case "enter":
		s.items[s.at].do()
	case "esc":
		if s.back != nil {
			s.back()
		}
	default:
		s.at = moved(key, s.at, len(s.items))
	}
}

func (s *menu) view(m *model, width, height int) []string {
	rows := each(s.items, func(i item) line { return line{label: i.label, value: i.about} })
	return stacked(height, m.theme.heading(width, s.title, s.about...), m.theme.table(width, rows, s.at), s.at, nil)
}

func (s *menu) keys(*model) string {
	return joined("↑↓ move", "enter choose", when(s.back != nil, "esc back"))
}

// welcome is the first screen. What is already there comes first, so that Enter loses nothing.
func (m *model) welcome() {
	start := func(step string, load func() (*answers, error)) func() {
		return func() {
			if a, err := load(); err != nil {
				m.trouble = sentence(err.Error())
			} else {
				m.begin(a, step)
			}
		}
	}
	s := &menu{title: "Where shall we start?", about: []string{
		"A few questions turn one of your jobs into a pod: agents prepare the work, and your people decide. " +
			"Nothing is written until you have seen the review, and no password is asked for.",
	}}
	switch o := m.o; {
	case m.a != nil:
		s.items = append(s.items, item{"Carry on", "Keep the answers so far; the other choices drop them", func() { m.goTo(0) }})
	case o.Resume != nil:
		s.items = append(s.items, item{"Resume", "Carry on with the unfinished answers, at " + title(cmp.Or(o.Resume.Step, "job")),
			start(o.Resume.Step, func() (*answers, error) { return resumed(o.Resume, o.StartFiles) })})
	}
	if o := m.o; o.Start != nil {
		s.items = append(s.items, item{"Start afresh", "From the answers for " + o.Start.Client,
			start("", func() (*answers, error) { return started(o.Start, o.StartFiles), nil })})
	} else {
		s.items = append(s.items, item{"Blank", "Start afresh, and describe any job", start("", func() (*answers, error) { return blank(), nil })})
		for _, info := range intake.Starters() {
			s.items = append(s.items, item{title(info.Name), info.Description, start("", func() (*answers, error) { return starter(info.Name) })})
		}
	}
	m.stack = []screen{s}
}

func (m *model) welcoming() bool {
	_, ok := m.stack[0].(*menu)
	return ok
}

func title(s string) string {
	for i := range s {
		if i > 0 {
			return strings.ToUpper(s[:i]) + s[i:]
		}
	}
	return strings.ToUpper(s)
}

func sentence(s string) string { return strings.TrimSuffix(title(s), ".") + "." }
