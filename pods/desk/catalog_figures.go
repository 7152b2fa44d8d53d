package desk

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// A Period holds the figures of one stretch of time. Rehearsals are left out.
type Period struct {
	From time.Time
	// Opened counts the cases that were opened in it. Input and Output are the
	// model's tokens that those cases have used.
	Opened, Input, Output int
	// Issued counts the documents that were issued in it. Totals adds them up by
	// currency, which is "" for a total that is not money.
	Issued int
	Totals map[string]decimal.Decimal
	// Approved counts the issued cases that were last approved in it. Half of
	// them took at most Median from their opening, and nine in ten at most Slow.
	Approved     int
	Median, Slow time.Duration
}

// Figures returns one period between each two neighbours of bounds, which ascend.
func (c *Catalog) Figures(ctx context.Context, bounds []time.Time) ([]Period, error) {
	if len(bounds) < 2 {
		return nil, nil
	}
	periods := make([]Period, len(bounds)-1)
	edges := make([]int64, len(bounds))
	for i, b := range bounds {
		edges[i] = b.UnixMicro()
	}
	for i := range periods {
		periods[i] = Period{From: bounds[i], Totals: map[string]decimal.Decimal{}}
	}
	within := func(at int64) (int, bool) {
		i, _ := slices.BinarySearch(edges, at+1)
		return i - 1, at != 0 && i > 0 && i < len(edges)
	}
	took := make([][]time.Duration, len(periods))
	sums := make([]smallSums, len(periods))
	err := c.each(ctx, func(k *card) {
		if k.standing.Value().rehearsal {
			return
		}
		if i, ok := within(k.opened); ok {
			periods[i].Opened++
			periods[i].Input += int(k.input)
			periods[i].Output += int(k.output)
		}
		if i, ok := within(k.issued); ok {
			periods[i].Issued++
			if currency, total := k.standing.Value().currency, k.part(totalPart); total != "" && !sums[i].add(currency, total) {
				periods[i].add(currency, decimal.RequireFromString(total))
			}
		}
		if i, ok := within(k.approved); ok {
			took[i] = append(took[i], time.Duration(max(0, k.approved-k.opened))*time.Microsecond)
		}
	})
	if err != nil {
		return nil, err
	}
	for i, all := range took {
		for _, s := range sums[i] {
			periods[i].add(s.currency, decimal.New(s.units, int32(-s.places)))
		}
		if n := len(all); n > 0 {
			slices.Sort(all)
			periods[i].Approved, periods[i].Median, periods[i].Slow = n, all[(n-1)/2], all[(9*n-1)/10]
		}
	}
	return periods, nil
}

func (p *Period) add(currency string, total decimal.Decimal) {
	p.Totals[currency] = p.Totals[currency].Add(total)
}

// smallSums add totals up exactly in whole units, which is many times quicker
// than a decimal for each.
type smallSums []smallSum

type smallSum struct {
	currency string
	places   int
	units    int64
}

// add reports false if the total is so large that a sum of many might overflow.
func (all *smallSums) add(currency, total string) bool {
	whole, fraction, _ := strings.Cut(total, ".")
	units, err := strconv.ParseInt(whole+fraction, 10, 32)
	if err != nil {
		return false
	}
	i := slices.IndexFunc(*all, func(s smallSum) bool { return s.currency == currency && s.places == len(fraction) })
	if i < 0 {
		i, *all = len(*all), append(*all, smallSum{currency: currency, places: len(fraction)})
	}
	(*all)[i].units += units
	return true
}
