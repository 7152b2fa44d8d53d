package console

import (
	"math"
	"strconv"
	"strings"
)

// A chart is drawn at about a phone's width, so that its text stays legible.
const (
	plotLeft, plotRight = 48.0, 372.0
	plotTop, plotBottom = 10.0, 176.0
)

// A barChart is one figure, drawn and as a table.
type barChart struct {
	Title, About string
	Series       []string
	Rows         []chartRow
	Bars         []chartBar
	YTicks       []chartTick
	XTicks       []chartTick
}

// A chartRow is one period. Its cells are exact, and its heights only drawn.
type chartRow struct {
	Label, Short string
	Cells        []string
	heights      []float64
}

type chartBar struct {
	X, Y, Width, Height float64
	Series              int
	Title               string
}

type chartTick struct {
	At    float64
	Label string
}

// draw lays out the bars, and leaves a chart of nothing but zeros without any.
func (c *barChart) draw(unit string, whole bool) {
	low, high := 0.0, 0.0
	for _, row := range c.Rows {
		for _, h := range row.heights {
			low, high = min(low, h), max(high, h)
		}
	}
	if low == high {
		return
	}
	step := roundStep((high - low) / 4)
	if whole {
		step = max(step, 1)
	}
	first, last := math.Floor(low/step), math.Ceil(high/step)
	y := func(v float64) float64 { return tenths(plotBottom - (v/step-first)/(last-first)*(plotBottom-plotTop)) }
	for n := first; n <= last; n++ {
		c.YTicks = append(c.YTicks, chartTick{y(n * step), axisNumber(n*step) + unit})
	}
	slot := (plotRight - plotLeft) / float64(len(c.Rows))
	width := slot * 0.78 / float64(len(c.Series))
	for i, row := range c.Rows {
		left := plotLeft + slot*float64(i)
		if (len(c.Rows)-1-i)%((len(c.Rows)+4)/5) == 0 {
			c.XTicks = append(c.XTicks, chartTick{tenths(left + slot/2), row.Short})
		}
		for s, h := range row.heights {
			if h != 0 {
				c.Bars = append(c.Bars, chartBar{
					X: tenths(left + slot*0.11 + width*float64(s)), Y: y(max(h, 0)), Width: tenths(width), Height: tenths(math.Abs(y(h) - y(0))),
					Series: s, Title: row.Label + ", " + strings.ToLower(c.Series[s]) + ": " + row.Cells[s],
				})
			}
		}
	}
}

// roundStep returns the first of 1, 2, 5, 10 and so on that is at least least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= least {
			return m * power
		}
	}
	return 10 * power
}

func tenths(v float64) float64 { return math.Round(v*10) / 10 }

func axisNumber(v float64) string {
	suffix := ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if math.Abs(v) >= 1000 {
			v, suffix = v/1000, next
		}
	}
	return strconv.FormatFloat(v, 'g', 4, 64) + suffix
}
