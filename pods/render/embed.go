package render

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

// fontObjects is how many objects embed one font.
const fontObjects = 6

// An embedding is a font's objects, ready for any document. Most need only the
// Latin cut, which is a third of the size.
type embedding struct{ latin, whole []string }

type embeddings struct{ regular, bold embedding }

func beyondLatin(r rune) bool {
	return r > 0xff && !strings.ContainsRune("–—‘’“”•…€≈", r)
}

// loadEmbeddings prepares the fonts once. The result is never changed.
var loadEmbeddings = sync.OnceValues(func() (embeddings, error) {
	f, err := loadFaces()
	if err != nil {
		return embeddings{}, err
	}
	regular, err1 := newEmbedding(regularObject, "GoRegular", goregular.TTF, f.regular)
	bold, err2 := newEmbedding(boldObject, "Go-Bold", gobold.TTF, f.bold)
	return embeddings{regular, bold}, errors.Join(err1, err2)
})

func newEmbedding(first int, name string, ttf []byte, f *face) (embedding, error) {
	var all []rune
	for r := ' '; int(r) < len(f); r++ {
		if f[r] != 0 {
			all = append(all, r)
		}
	}
	some := slices.DeleteFunc(slices.Clone(all), beyondLatin)
	// Six capitals and a plus mark a cut font.
	latin, err1 := embed(first, "LATINS+"+name, fpdf.UTF8CutFont(ttf, string(some)), some)
	whole, err2 := embed(first, name, ttf, all)
	return embedding{latin, whole}, errors.Join(err1, err2)
}

// embed returns the objects, numbered from first, of a font in which each of
// the characters, which ascend, has its own number in Unicode for a code.
func embed(first int, name string, ttf []byte, characters []rune) ([]string, error) {
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("parse font %s: %w", name, err)
	}
	const em = 1000 // the size at which sfnt's measures are in PDF's units
	glyphs := make([]byte, 2*(characters[len(characters)-1]+1))
	var widths strings.Builder
	for _, r := range characters {
		glyph, err := parsed.GlyphIndex(nil, r)
		width, unmeasured := parsed.GlyphAdvance(nil, glyph, em, font.HintingNone)
		if err != nil || unmeasured != nil || glyph == 0 {
			return nil, errors.Join(fmt.Errorf("font %s lacks %U", name, r), err, unmeasured)
		}
		binary.BigEndian.PutUint16(glyphs[2*r:], uint16(glyph))
		fmt.Fprintf(&widths, "%d[%d]", r, width)
	}
	m, err1 := parsed.Metrics(nil, em, font.HintingNone)
	box, err2 := parsed.Bounds(nil, em, font.HintingNone)
	return []string{
		fmt.Sprintf("<</Type /Font /Subtype /Type0 /BaseFont /%s /Encoding /Identity-H /DescendantFonts [%d 0 R] /ToUnicode %d 0 R>>", name, first+1, first+2),
		fmt.Sprintf("<</Type /Font /Subtype /CIDFontType2 /BaseFont /%s /CIDSystemInfo <</Registry (Adobe) /Ordering (Identity) /Supplement 0>>"+
			" /FontDescriptor %d 0 R /CIDToGIDMap %d 0 R /W [%s]>>", name, first+3, first+4, &widths),
		stream("", toUnicode(characters)),
		fmt.Sprintf("<</Type /FontDescriptor /FontName /%s /Flags 4 /ItalicAngle 0 /StemV 80 /Ascent %d /Descent %d /CapHeight %d /FontBBox [%d %d %d %d] /FontFile2 %d 0 R>>",
			name, m.Ascent, -m.Descent, m.CapHeight, box.Min.X, -box.Max.Y, box.Max.X, -box.Min.Y, first+5),
		stream("", glyphs),
		stream(fmt.Sprintf(" /Length1 %d", len(ttf)), ttf),
	}, errors.Join(err1, err2)
}

// toUnicode lets a reader copy and search the text. A range may span only one
// block of 256 codes.
func toUnicode(characters []rune) []byte {
	b := []byte("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n" +
		"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n" +
		"1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for i, r := range characters {
		if i == 0 || r>>8 != characters[i-1]>>8 {
			b = fmt.Appendf(b, "1 beginbfrange\n<%02[1]X00> <%02[1]XFF> <%02[1]X00>\nendbfrange\n", r>>8)
		}
	}
	return append(b, "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend"...)
}
