package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/render"
)

// When gives a time in the pod's zone.
func (v viewer) When(t time.Time) string {
	return t.In(v.Pod.Location()).Format("2 Jan 2006, 15:04 MST")
}

// NameOf gives a person's name. An outsider's address stays as it is.
func (v viewer) NameOf(id string) string {
	person, _ := v.Pod.Person(id)
	return render.Line(cmp.Or(person.Name, id, "Not named"))
}

// AnyOf names people of whom any may act.
func (v viewer) AnyOf(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = v.NameOf(id)
	}
	return strings.Join(names, " or ")
}

// Forms lists the form triggers that the viewer may use.
func (v viewer) Forms() (names []string) {
	for _, t := range v.Pod.Triggers {
		if t.Kind == pods.FormTrigger && v.Pod.Admits(v.ID, v.Email) {
			names = append(names, t.Name)
		}
	}
	return names
}

// withUnit puts the currency before a total that is money.
func withUnit(p *pods.Pod, currency, total string) string {
	f, _ := p.Field(p.Job.Total)
	switch {
	case total == "":
		return ""
	case f.Type == pods.Money:
		return currency + " " + total
	}
	return total + " " + strings.ReplaceAll(f.Name, "_", " ")
}

// visibleLines keeps line breaks, and spells out what would hide or reorder text.
func visibleLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\f", "\n\n").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = render.Line(line)
	}
	return strings.Join(lines, "\n")
}

func fileSize(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d kB", (n+1023)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
}

// confirmation words the act that a redirect names.
func confirmation(act string) string {
	return map[string]string{
		"approve": "Your approval is recorded.", "reject": "Your rejection is recorded.", "return": "It has gone back with your note.",
		"release": "You have released the case.", "retry": "The case is being tried again.", "close": "You have closed the case.",
		"answer": "Your answer is recorded.", "amend": "Your changes are saved. The case is checked again, and then needs approval afresh.",
		"withdraw": "You have withdrawn the request.", "settle": "Your word on the delivery is recorded.",
		"submit": "Your request has arrived.",
	}[act]
}
