package pods

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// A Finding is one thing wrong with a file, where it is, and what to do.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Warning bool   `json:"warning"`
	Path    string `json:"-"` // of the value at fault, as Positions spells it, if that is known
}

// String is safe to print on a terminal, whatever the file held.
func (f Finding) String() string {
	var b strings.Builder
	if f.File != "" {
		b.WriteString(printable(f.File))
		if f.Line > 0 {
			fmt.Fprintf(&b, ":%d:%d", f.Line, max(f.Column, 1))
		}
		b.WriteString(": ")
	}
	if f.Warning {
		b.WriteString("warning: ")
	}
	b.WriteString(f.Code + ": " + printable(f.Message))
	if f.Fix != "" {
		b.WriteString("\n    Fix: " + printable(f.Fix))
	}
	return b.String()
}

func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Findings is everything found in one pass.
type Findings []Finding

// Sorted returns the findings in the order of their positions, each once.
func (fs Findings) Sorted() Findings {
	sorted := slices.Clone(fs)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b Finding) bool {
		a.Path = b.Path
		return a == b
	})
}

// Error lists all the findings by position.
func (fs Findings) Error() string {
	lines := make([]string, 0, len(fs))
	for _, f := range fs.Sorted() {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

// Faults returns the findings that are not warnings.
func (fs Findings) Faults() Findings {
	var faults Findings
	for _, f := range fs.Sorted() {
		if !f.Warning {
			faults = append(faults, f)
		}
	}
	return faults
}

// Err returns the findings, warnings included, if any is a fault, and else nil.
func (fs Findings) Err() error {
	if len(fs.Faults()) == 0 {
		return nil
	}
	return fs.Sorted()
}

// Suggest words the fix for a word that is none of the known ones: the one that
// was probably meant, or else the choices.
func Suggest(word string, known []string) string {
	const maxCompared, maxListed, maxWord = 200, 20, 64
	if len(known) == 0 {
		return "Remove it, or declare it first."
	}
	best, least := "", min(len(word)/3+1, 3)+1
	for _, k := range known[:min(len(known), maxCompared)] {
		if len(word) > maxWord || len(k) > maxWord {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	if best != "" {
		return fmt.Sprintf("Did you mean %q?", best)
	}
	var listed []string
	for _, k := range known[:min(len(known), maxListed)] {
		listed = append(listed, fmt.Sprintf("%.*s", maxWord, k))
	}
	if len(known) > maxListed {
		return fmt.Sprintf("Use one of: %s, or the %d others.", strings.Join(listed, ", "), len(known)-maxListed)
	}
	return "Use one of: " + strings.Join(listed, ", ") + "."
}
