package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/render"
	"github.com/podwright/podwright/store"
)

const maxSearch = 200

type caseSearch struct {
	Form                       url.Values
	Filtered                   bool
	Statuses, Members, People  []filterOption
	Rows                       []foundCase
	Found, Place, Before, Next string
}

type filterOption struct {
	Value, Label string
	Chosen       bool
}

type foundCase struct {
	desk.Summary
	Short, Who, Waits, Amount string
}

func (s *server) inspectCases(w http.ResponseWriter, r *http.Request, v viewer) error {
	form := r.URL.Query()
	maps.DeleteFunc(form, func(key string, _ []string) bool { return form.Get(key) == "" })
	q, err := caseQuery(form, v.Pod.Location())
	if err != nil {
		return err
	}
	found, err := s.Catalog.Find(r.Context(), q)
	if err != nil {
		return err
	}
	pages := max(1, (found.Total+q.PerPage-1)/q.PerPage)
	link := func(page int) string {
		form.Set("page", strconv.Itoa(page))
		return "/inspect/cases?" + form.Encode()
	}
	if q.Page > pages {
		http.Redirect(w, r, link(pages), http.StatusSeeOther)
		return nil
	}
	page := caseSearch{Form: form, Found: counted(found.Total, "case"), Place: "Page " + grouped(q.Page) + " of " + grouped(pages)}
	page.offer(v.Pod, q)
	for _, row := range found.Rows {
		row.Opened = row.Opened.In(v.Pod.Location())
		page.Rows = append(page.Rows, foundCase{
			row, row.ID[:min(8, len(row.ID))], called(v.Pod, row.Requester), called(v.Pod, row.On...), withCurrency(row.Total, row.Currency),
		})
	}
	if q.Page > 1 {
		page.Before = link(q.Page - 1)
	}
	if q.Page < pages {
		page.Next = link(q.Page + 1)
	}
	return s.render(w, r, "inspect_cases.html", "Cases", page)
}

func withCurrency(total, currency string) string {
	if total == "" {
		return ""
	}
	return strings.TrimSpace(groupedDigits(total) + " " + currency)
}

func badFilter(format string, args ...any) error {
	return problem{http.StatusBadRequest, "That search cannot be made", fmt.Sprintf(format, args...)}
}

// caseQuery reads the filters. Both days are the pod's own, and are included.
func caseQuery(form url.Values, zone *time.Location) (q desk.Query, err error) {
	q = desk.Query{
		Text: form.Get("q"), Status: cases.Status(form.Get("status")), At: form.Get("at"), WaitingOn: form.Get("on"),
		Stuck: form.Has("stuck"), Oldest: form.Has("oldest"), PerPage: desk.DefaultPerPage,
	}
	if len([]rune(q.Text)) > maxSearch {
		return q, badFilter("A search has at most %d characters. Use fewer words.", maxSearch)
	}
	if q.Status != "" && !slices.Contains(allStatuses(), q.Status) {
		return q, badFilter("There is no status %q. Choose one from the list.", shorten(string(q.Status), 40))
	}
	if q.Page, err = strconv.Atoi(cmp.Or(form.Get("page"), "1")); err != nil || q.Page < 1 {
		return q, badFilter("A page is a whole number, from 1.")
	}
	if q.From, err = filterDay(form.Get("from"), 0, zone); err != nil {
		return q, err
	}
	if q.To, err = filterDay(form.Get("to"), 1, zone); err == nil && !q.To.IsZero() && !q.From.Before(q.To) {
		err = badFilter("The first day is after the last. Swap them.")
	}
	return q, err
}

func filterDay(text string, daysOn int, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, badFilter("%q is not a day. Write it as year-month-day, such as 2026-01-05.", shorten(text, 40))
	}
	return dayStart(day.AddDate(0, 0, daysOn), zone), nil
}

// dayStart returns the first moment in zone of the date that day has in UTC.
func dayStart(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() { // the clocks went forward at midnight
		_, start = start.ZoneBounds()
	}
	return start
}

func (c *caseSearch) offer(p *pods.Pod, q desk.Query) {
	for _, status := range allStatuses() {
		c.Statuses = append(c.Statuses, filterOption{Value: string(status), Label: render.Label(string(status))})
	}
	for _, m := range p.Members {
		c.Members = append(c.Members, filterOption{Value: m.Name, Label: m.Name})
	}
	for _, person := range p.People.List {
		c.People = append(c.People, filterOption{Value: person.ID, Label: person.Name})
	}
	c.Statuses, c.Members, c.People = chooseFilter(c.Statuses, string(q.Status)), chooseFilter(c.Members, q.At), chooseFilter(c.People, q.WaitingOn)
	c.Filtered = q.Status != "" || q.At != "" || q.WaitingOn != "" || q.Stuck || q.Oldest || !q.From.IsZero() || !q.To.IsZero()
}

// chooseFilter adds a value that the pod no longer has, so that no filter is at work unseen.
func chooseFilter(options []filterOption, value string) []filterOption {
	if i := slices.IndexFunc(options, func(o filterOption) bool { return o.Value == value }); i >= 0 {
		options[i].Chosen = true
	} else if value != "" {
		options = append(options, filterOption{value, value, true})
	}
	return options
}

type caseHistory struct {
	desk.View
	Standing, Who, Amount, Zone, Spent string
	Steps                              []timelineStep
	Pending                            []string
}

func (s *server) inspectCase(w http.ResponseWriter, r *http.Request, v viewer) error {
	view, err := s.Desk.Show(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	page := caseHistory{
		View: view, Standing: render.Status(view.Pod, v.Pod, view.Case, false), Who: called(v.Pod, view.Requester),
		Amount: withCurrency(view.Total, desk.TotalCurrency(view.Pod, view.Currency)), Zone: v.Pod.Location().String(),
	}
	if u := view.Case.Use; u.Calls > 0 {
		page.Spent = counted(u.Calls, "call") + ", " + counted(u.Input+u.Output, "token") + ", " + lasted(u.Time)
	}
	for _, d := range view.Case.Deliveries {
		if d.Status == cases.Queued {
			says, _ := entryDetails{Purpose: d.Purpose, To: d.To, System: d.System, Status: d.Status}.delivery(view.Pod, "delivery")
			page.Pending = append(page.Pending, strings.TrimSuffix(says+", "+counted(d.Attempts, "attempt")+" so far: "+d.Detail, ": "))
		}
	}
	for l, err := range s.Desk.Store.Entries(r.Context(), store.EntryQuery{Case: view.ID}) {
		if err != nil {
			return err
		}
		step, err := s.tellEntry(r.Context(), l, v.Pod.Location())
		if err != nil {
			return err
		}
		page.Steps = append(page.Steps, step)
	}
	return s.render(w, r, "inspect_case.html", "Timeline", page)
}
