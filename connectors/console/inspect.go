package console

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func (s *server) inspectRoutes() {
	s.owner("GET /inspect", s.inspectPod)
	s.owner("GET /inspect/cases", s.inspectCases)
	s.owner("GET /inspect/cases/{id}", s.inspectCase)
	s.owner("GET /inspect/charts", s.inspectCharts)
}

func allStatuses() []cases.Status {
	return []cases.Status{cases.Working, cases.Waiting, cases.Held, cases.Done, cases.Rejected, cases.Closed}
}

type podOverview struct {
	Job, Does string
	Now       time.Time
	Live      bool
	Statuses  []tally
	Stuck     tally
	Unreached []tally
	Graph     podGraph
	Store     string
	Parts     []Part
	Sealed    *lastCheckpoint
}

// A tally is a count, with the value of the filter that lists what it counts.
type tally struct{ Key, Label, Count string }

type lastCheckpoint struct {
	Entries, Root, Note string
	Latest              time.Time // of the last entry that it covers
}

func (s *server) inspectPod(w http.ResponseWriter, r *http.Request, v viewer) error {
	counts, err := s.Catalog.Counts(r.Context())
	if err != nil {
		return err
	}
	page := podOverview{
		Job: v.Pod.Job.Name, Does: v.Pod.Job.Does, Now: v.Now.In(v.Pod.Location()), Live: r.URL.Query().Has("live"),
		Graph: drawPod(intake.Explain(v.Pod), counts), Store: s.Store,
	}
	page.count(v, counts)
	if s.Health != nil {
		page.Parts = s.Health(r.Context())
	}
	if page.Sealed, err = s.lastCheckpoint(r.Context(), v.Pod.Location()); err != nil {
		return err
	}
	if page.Live {
		w.Header().Set("Refresh", "5")
	}
	return s.render(w, r, "inspect.html", "Inspector", page)
}

func (o *podOverview) count(v viewer, counts desk.Counts) {
	for _, status := range allStatuses() {
		o.Statuses = append(o.Statuses, tally{Key: string(status), Count: grouped(counts.Status[status])})
	}
	for _, id := range slices.Sorted(maps.Keys(counts.Unreached)) {
		o.Unreached = append(o.Unreached, tally{id, called(v.Pod, id), counted(counts.Unreached[id], "case")})
	}
	if counts.Stuck > 0 {
		o.Stuck.Count = counted(counts.Stuck, "case")
	}
}

// lastCheckpoint returns nil if nothing has been sealed.
func (s *server) lastCheckpoint(ctx context.Context, zone *time.Location) (*lastCheckpoint, error) {
	row, err := store.Trees.Get(ctx, s.Desk.Store, store.TreeKey)
	tree := row.Value
	if err != nil || tree.Frontier.Size == 0 {
		return nil, err
	}
	c := &lastCheckpoint{Entries: grouped(int(tree.Frontier.Size)), Note: tree.Checkpoint}
	if lines := strings.Split(tree.Checkpoint, "\n"); len(lines) > 2 {
		c.Root = lines[2]
	}
	for l, err := range s.Desk.Store.Entries(ctx, store.EntryQuery{From: tree.Frontier.Size - 1, Limit: 1}) {
		if err != nil {
			return nil, err
		}
		if _, c.Latest, err = entryOf(l, zone); err != nil {
			return nil, err
		}
	}
	return c, nil
}
