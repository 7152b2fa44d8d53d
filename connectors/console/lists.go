package console

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

const linesAPage = 25

// A listing is one page of the inbox, or of someone's own requests.
type listing struct {
	desk.Page
	Me            viewer
	Done          string
	Number, Pages int
}

func (l listing) Previous() int { return l.Number - 1 }
func (l listing) Next() int     { return l.Number + 1 }

func (l listing) Sum(row desk.Summary) string { return withUnit(l.Me.Pod, row.Currency, row.Total) }

func (s *server) listing(r *http.Request, v viewer, q desk.Query) (l listing, err error) {
	n, _ := strconv.Atoi(r.URL.Query().Get("page"))
	l = listing{Me: v, Done: s.confirmed(r)}
	q.Page, q.PerPage = max(n, 1), linesAPage
	l.Page, err = s.Catalog.Find(r.Context(), q)
	l.Pages = max(1, (l.Total+linesAPage-1)/linesAPage)
	if err == nil && q.Page > l.Pages { // the list has shrunk since the link was shown
		q.Page = l.Pages
		l.Page, err = s.Catalog.Find(r.Context(), q)
	}
	l.Number = q.Page
	return l, err
}

func (s *server) inbox(w http.ResponseWriter, r *http.Request, v viewer) error {
	l, err := s.listing(r, v, desk.Query{WaitingOn: v.ID, Oldest: true})
	if err != nil {
		return err
	}
	return s.render(w, r, "inbox.html", "Inbox", l)
}

func (s *server) requests(w http.ResponseWriter, r *http.Request, v viewer) error {
	l, err := s.listing(r, v, desk.Query{Requester: v.ID})
	if err != nil {
		return err
	}
	if l.Rows, err = s.ownRows(r.Context(), v, l.Rows); err != nil {
		return err
	}
	return s.render(w, r, "requests.html", "My requests", l)
}

// ownRows leaves out the requests of someone else in the pod, who had the viewer's id before.
func (s *server) ownRows(ctx context.Context, v viewer, rows []desk.Summary) ([]desk.Summary, error) {
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	stored, err := store.Cases.GetAll(ctx, s.Desk.Store, ids...)
	own := map[string]bool{}
	for _, row := range stored {
		own[row.Key] = v.sent(&row.Value)
	}
	return slices.DeleteFunc(rows, func(row desk.Summary) bool { return !own[row.ID] }), err
}
