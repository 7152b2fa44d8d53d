package console

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
)

func shorten(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return s
}

func grouped(n int) string { return groupedDigits(strconv.Itoa(n)) }

// groupedDigits puts commas between the thousands of a decimal number.
func groupedDigits(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func lasted(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
	return fmt.Sprintf("%.1f days", d.Hours()/24)
}

// called names people as the pod does, and anyone else by their id or address.
func called(p *pods.Pod, ids ...string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id
		if person, ok := p.Person(id); ok {
			names[i] = person.Name
		}
	}
	return strings.Join(names, ", ")
}
