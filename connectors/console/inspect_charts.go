package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
)

type chartsPage struct {
	By, Zone string
	Charts   []barChart
}

// chartPeriods are the bars of every chart, the last of which holds today.
type chartPeriods struct {
	bounds      []time.Time
	long, short string // the layouts of a period's names
	figures     []desk.Period
}

func periodsBy(by string, now time.Time) (p chartPeriods, err error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	count, months, days := 30, 0, 1
	switch p.long, p.short = "Mon 2 Jan", "2 Jan"; by {
	case "day":
	case "week":
		today, count, days, p.long = today.AddDate(0, 0, -(int(today.Weekday())+6)%7), 13, 7, "Week of 2 Jan"
	case "month":
		today, count, months, days, p.long, p.short = today.AddDate(0, 0, 1-today.Day()), 12, 1, 0, "Jan 2006", "Jan"
	default:
		return p, problem{http.StatusBadRequest, "There is no such chart", "Charts are by day, week or month."}
	}
	for n := 1 - count; n <= 1; n++ {
		p.bounds = append(p.bounds, dayStart(today.AddDate(0, n*months, n*days), now.Location()))
	}
	return p, nil
}

func (s *server) inspectCharts(w http.ResponseWriter, r *http.Request, v viewer) error {
	page := chartsPage{By: cmp.Or(r.URL.Query().Get("by"), "day"), Zone: v.Pod.Location().String()}
	p, err := periodsBy(page.By, v.Now.In(v.Pod.Location()))
	if err != nil {
		return err
	}
	if p.figures, err = s.Catalog.Figures(r.Context(), p.bounds); err != nil {
		return err
	}
	page.Charts = slices.Concat([]barChart{p.volume(), p.approval()}, p.totals(v.Pod), []barChart{p.tokens()})
	return s.render(w, r, "inspect_charts.html", "Charts", page)
}

func (p chartPeriods) chart(title, about string, series []string, row func(desk.Period) ([]string, []float64)) barChart {
	c := barChart{Title: title, About: about, Series: series}
	for _, f := range p.figures {
		cells, heights := row(f)
		c.Rows = append(c.Rows, chartRow{f.From.Format(p.long), f.From.Format(p.short), cells, heights})
	}
	return c
}

func pairOfCounts(a, b int) ([]string, []float64) {
	return []string{grouped(a), grouped(b)}, []float64{float64(a), float64(b)}
}

func (p chartPeriods) volume() barChart {
	c := p.chart("Volume", "Cases opened, and documents issued.", []string{"Opened", "Issued"},
		func(f desk.Period) ([]string, []float64) { return pairOfCounts(f.Opened, f.Issued) })
	c.draw("", true)
	return c
}

func (p chartPeriods) tokens() barChart {
	c := p.chart("Model tokens", "Counted by when each case was opened.", []string{"Input", "Output"},
		func(f desk.Period) ([]string, []float64) { return pairOfCounts(f.Input, f.Output) })
	c.draw("", true)
	return c
}

func (p chartPeriods) approval() barChart {
	slowest := slices.MaxFunc(p.figures, func(a, b desk.Period) int { return cmp.Compare(a.Slow, b.Slow) }).Slow
	unit, name := time.Minute, " min"
	if slowest > 96*time.Hour {
		unit, name = 24*time.Hour, " d"
	} else if slowest > 2*time.Hour {
		unit, name = time.Hour, " h"
	} else if slowest < 2*time.Minute {
		unit, name = time.Second, " s"
	}
	c := p.chart("Time to approval", "From the request to its last approval, by the clock.", []string{"Half within", "Nine in ten within"},
		func(f desk.Period) ([]string, []float64) {
			if f.Approved == 0 {
				return []string{"none", "none"}, nil
			}
			return []string{lasted(f.Median), lasted(f.Slow)}, []float64{float64(f.Median) / float64(unit), float64(f.Slow) / float64(unit)}
		})
	c.draw(name, true)
	return c
}

// totals gives each currency a chart of its own.
func (p chartPeriods) totals(pod *pods.Pod) (charts []barChart) {
	places := map[string]int32{}
	if pod.Job.Total != "" {
		places[desk.TotalCurrency(pod, pod.Job.Currency)] = 0
	}
	for _, f := range p.figures {
		for currency, sum := range f.Totals {
			places[currency] = max(places[currency], -sum.Exponent())
		}
	}
	for _, currency := range slices.Sorted(maps.Keys(places)) {
		unit := cmp.Or(currency, render.Label(pod.Job.Total), "Total")
		c := p.chart("Totals issued: "+unit, "The sum of the documents that were issued.", []string{unit},
			func(f desk.Period) ([]string, []float64) {
				sum := f.Totals[currency]
				return []string{groupedDigits(sum.StringFixed(places[currency]))}, []float64{sum.InexactFloat64()}
			})
		c.draw("", false)
		charts = append(charts, c)
	}
	return charts
}
