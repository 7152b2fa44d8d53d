package render

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// A face holds each character's width in thousandths of the font's size, or 0
// if the font lacks it. A document holds nothing above U+FFFF.
type face [1 << 16]uint16

type faces struct{ regular, bold *face }

// loadFaces measures the fonts once. The result is never changed.
var loadFaces = sync.OnceValues(func() (faces, error) {
	regular, err := measure(goregular.TTF)
	if err != nil {
		return faces{}, err
	}
	bold, err := measure(gobold.TTF)
	return faces{regular, bold}, err
})

func measure(ttf []byte) (*face, error) {
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("parse font: %w", err)
	}
	var f face
	var buf sfnt.Buffer
	for r := range rune(len(f)) {
		glyph, err := parsed.GlyphIndex(&buf, r)
		if err != nil {
			return nil, fmt.Errorf("find %U in font: %w", r, err)
		}
		if glyph == 0 {
			continue
		}
		advance, err := parsed.GlyphAdvance(&buf, glyph, fixed.I(1000), font.HintingNone)
		if err != nil {
			return nil, fmt.Errorf("measure %U in font: %w", r, err)
		}
		f[r] = uint16(advance.Round())
	}
	return &f, nil
}

// A style is how a piece of text is set. Sizes and distances are in points.
type style struct {
	face *face
	size float64
	ink  colour
}

type colour struct{ r, g, b int }

// printable returns s as one line that holds only characters of the font.
func (st style) printable(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	// Composed, a letter with a separate accent is one that the font has.
	for _, r := range norm.NFC.String(Line(s)) {
		switch {
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case int(r) < len(st.face) && st.face[r] != 0:
			b.WriteRune(r)
		default:
			b.WriteString(spelt(r))
		}
	}
	return b.String()
}

// width measures printable text.
func (st style) width(s string) float64 {
	sum := 0
	for _, r := range s {
		sum += int(st.face[r])
	}
	return float64(sum) * st.size / 1000
}

// wrap returns s as printable lines no wider than width. It keeps line breaks,
// but only one blank line in a run, so that no text can be pushed out of sight.
func (st style) wrap(s string, width float64) []string {
	var lines []string
	for paragraph := range strings.Lines(strings.TrimSpace(s)) {
		rest := strings.TrimSpace(st.printable(paragraph))
		if rest == "" && len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
		for rest != "" {
			n := st.fit(rest, width)
			lines = append(lines, strings.TrimRight(rest[:n], " "))
			rest = strings.TrimLeft(rest[n:], " ")
		}
	}
	return lines
}

// fit returns how many bytes of s go on a line: whole words if it can, then
// whole spelt-out characters, and at least one character.
func (st style) fit(s string, width float64) int {
	room := int(width*1000/st.size + 0.5)
	for i, r := range s {
		if room -= int(st.face[r]); room >= 0 || i == 0 {
			continue
		}
		if space := strings.LastIndexByte(s[:i+1], ' '); space > 0 {
			return space
		}
		if open := strings.LastIndexByte(s[:i+1], '['); open > 0 && strings.HasPrefix(s[open:], "[U+") {
			return open
		}
		return i
	}
	return len(s)
}
