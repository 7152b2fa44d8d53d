package desk

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const catalogBatch = 256

// A Catalog keeps a summary of every case in memory, for lists and charts.
// Every read sees the ledger entries that were committed before it began. It
// is safe for concurrent use.
type Catalog struct {
	desk *Desk

	turn   chan struct{} // held while the store is read; guards the next four
	loaded bool
	next   int64            // the first leaf not yet read
	early  map[string]int64 // each case's last entry that was read before it was sealed
	moving map[string]bool  // cases that can change without an entry

	mu    sync.RWMutex
	cards []*card // oldest first
}

// NewCatalog returns a catalog that has read nothing yet.
func NewCatalog(d *Desk) *Catalog { return &Catalog{desk: d, turn: make(chan struct{}, 1)} }

// Load reads every case the first time, and after that only what has changed.
func (c *Catalog) Load(ctx context.Context) error {
	return c.inTurn(ctx, func() error {
		if !c.loaded {
			if err := c.loadAll(ctx); err != nil {
				return err
			}
		}
		return c.catchUp(ctx)
	})
}

// Follow keeps the catalog up to date until ctx ends. It outlasts the store's
// errors, which every reader meets for itself.
func (c *Catalog) Follow(ctx context.Context) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		_ = c.Load(ctx)
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

func (c *Catalog) inTurn(ctx context.Context, do func() error) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// loadAll takes its place in the ledger first, so that catchUp meets whatever
// changes during the scan.
func (c *Catalog) loadAll(ctx context.Context) error {
	tree, err := store.Trees.Get(ctx, c.desk.Store, store.TreeKey)
	if err != nil {
		return err
	}
	var cards []*card
	c.loaded, c.moving = false, map[string]bool{}
	for row, err := range store.Cases.Find(ctx, c.desk.Store, store.RowQuery{}) {
		if err != nil {
			return err
		}
		k, err := c.card(ctx, &row.Value)
		if err != nil {
			return err
		}
		cards = append(cards, k)
	}
	slices.SortFunc(cards, byOpening)
	for i, k := range cards { // a scan is far quicker with neighbours side by side in memory
		moved := *k
		moved.text = strings.Clone(k.text)
		cards[i] = &moved
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cards, c.next, c.early, c.loaded = cards, tree.Value.Frontier.Size, nil, true
	return nil
}

// catchUp reads the unsealed entries before the sealed, so that a seal in
// between hides none. It moves its place only once the cases have been read.
func (c *Catalog) catchUp(ctx context.Context) error {
	changed, early, next := map[string]bool{}, map[string]int64{}, c.next
	erased := false
	for _, q := range []store.EntryQuery{{Unsealed: true}, {From: c.next}} {
		for l, err := range c.desk.Store.Entries(ctx, q) {
			if err != nil {
				return err
			}
			if q.Unsealed {
				early[l.Case] = l.N
			} else {
				next = l.Index + 1
			}
			if l.N > c.early[l.Case] {
				changed[l.Case] = true
				erased = erased || erasesElsewhere(l)
			}
		}
	}
	delete(changed, ledger.PodCase)
	if erased {
		if err := c.loadAll(ctx); err != nil {
			return err
		}
	}
	c.addMoving(changed)
	for ids := range slices.Chunk(slices.Collect(maps.Keys(changed)), catalogBatch) {
		if err := c.reread(ctx, ids); err != nil {
			return err
		}
	}
	c.next, c.early = next, early
	return nil
}

// erasesElsewhere reports whether the entry erases without naming a case.
func erasesElsewhere(l store.Leaf) bool {
	if l.Case != ledger.PodCase {
		return false
	}
	e, err := l.Entry()
	return err == nil && e.Kind == "erased"
}

// addMoving adds one batch of the moving cases, a different one each time, so
// that a backlog does not slow every page.
func (c *Catalog) addMoving(changed map[string]bool) {
	room := catalogBatch
	for id := range c.moving {
		if room--; room < 0 {
			return
		}
		changed[id] = true
	}
}

func (c *Catalog) reread(ctx context.Context, ids []string) error {
	rows, err := store.Cases.GetAll(ctx, c.desk.Store, ids...)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if row.Rev == 0 {
			c.drop(row.Key)
			continue
		}
		k, err := c.card(ctx, &row.Value)
		if err != nil {
			return err
		}
		c.file(k)
	}
	return nil
}

func (c *Catalog) file(k *card) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i, found := slices.BinarySearchFunc(c.cards, k, byOpening); found {
		c.cards[i] = k
	} else {
		c.cards = slices.Insert(c.cards, i, k)
	}
}

func (c *Catalog) drop(id string) {
	delete(c.moving, id)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cards = slices.DeleteFunc(c.cards, func(k *card) bool { return k.part(idPart) == id })
}

// each brings the catalog up to date and shows it every card, oldest first.
func (c *Catalog) each(ctx context.Context, see func(*card)) error {
	if err := c.Load(ctx); err != nil {
		return err
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, k := range c.cards {
		see(k)
	}
	return nil
}
