package render

const (
	margin       = 54.0
	footerHeight = 14.0
	gutter       = 12.0 // between columns
	leading      = 1.35 // a line's height, as a multiple of the font's size
	unbroken     = 8    // a row of at most so many lines is never split between pages
)

// A sheet lays rows out on pages. All of it is done before anything is drawn,
// so the number of pages is known.
type sheet struct {
	paper  paper
	pages  []page
	y      float64
	queued []row // rows that go on the same page as the next
	header *row  // repeated at the top of each new page
}

type paper struct{ width, height float64 }

type page struct {
	texts []text
	rules []rule
}

type text struct {
	style
	x, y float64 // the start of the baseline
	s    string
}

// A rule runs from margin to margin.
type rule struct {
	y   float64
	pen pen
}

type pen struct {
	width float64
	ink   colour
}

type row struct {
	cells   []cell
	before  float64 // space above, except at the top of a page
	pad     float64
	under   pen
	repeats bool // it is a table's header
}

type cell struct {
	style
	width float64
	right bool
	lines []string
}

func (st style) cell(s string, width float64) cell {
	return cell{style: st, width: width, lines: st.wrap(s, width)}
}

func (r row) measure() (lines int, lineHeight float64) {
	for _, c := range r.cells {
		lines, lineHeight = max(lines, len(c.lines)), max(lineHeight, c.size*leading)
	}
	return lines, lineHeight
}

// width is the room between the margins.
func (s *sheet) width() float64 { return s.paper.width - 2*margin }

func (s *sheet) fits(height float64) bool {
	return len(s.pages) > 0 && s.y+height <= s.paper.height-margin-footerHeight
}

// keep holds a row back until the next add, to keep the two together.
func (s *sheet) keep(r row) { s.queued = append(s.queued, r) }

func (s *sheet) add(r row) {
	rows := append(s.queued, r)
	s.queued = nil
	height := 0.0
	for _, r := range rows {
		lines, lineHeight := r.measure()
		height += r.before + 2*r.pad + float64(min(lines, unbroken))*lineHeight
	}
	if !s.fits(height) {
		s.turn()
	}
	for _, r := range rows {
		s.place(r)
	}
}

func (s *sheet) turn() {
	s.pages = append(s.pages, page{})
	s.y = margin
	if s.header != nil {
		s.place(*s.header)
	}
}

func (s *sheet) place(r row) {
	if s.y > margin {
		s.y += r.before
	}
	s.y += r.pad
	lines, lineHeight := r.measure()
	for i := range lines {
		if !s.fits(lineHeight) {
			s.turn()
			s.y += r.pad
		}
		s.placeLine(r.cells, i, s.y+lineHeight*0.75)
		s.y += lineHeight
	}
	s.y += r.pad
	if r.under.width > 0 {
		p := &s.pages[len(s.pages)-1]
		p.rules = append(p.rules, rule{s.y, r.under})
	}
	// A header of any height could leave no room for the rows under it.
	if r.repeats && lines <= unbroken {
		s.header = &r
	}
}

func (s *sheet) placeLine(cells []cell, i int, baseline float64) {
	p := &s.pages[len(s.pages)-1]
	left := margin
	for _, c := range cells {
		if i < len(c.lines) && c.lines[i] != "" {
			x := left
			if c.right {
				x += c.width - c.style.width(c.lines[i])
			}
			p.texts = append(p.texts, text{c.style, x, baseline, c.lines[i]})
		}
		left += c.width + gutter
	}
}
