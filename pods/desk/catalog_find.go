package desk

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/podwright/podwright/pods/cases"
)

// DefaultPerPage is the length of a page whose query names none.
const DefaultPerPage = 50

// A Query selects the cases that match every part that is set.
type Query struct {
	WaitingOn, Requester string
	Status               cases.Status
	At                   string    // the member that has the case; one that has ended is at none
	Text                 string    // each word is in the id, the subject, the requester or a value
	From, To             time.Time // opened at or after From, and before To
	Stuck                bool      // has a delivery that will not go out by itself
	Oldest               bool      // oldest first: with WaitingOn, by the start of the wait
	Page, PerPage        int       // pages count from 1
}

// A Page is part of a list, with the length of the whole.
type Page struct {
	Rows  []Summary
	Total int
}

// Find lists cases, newest first unless the query says otherwise.
func (c *Catalog) Find(ctx context.Context, q Query) (Page, error) {
	terms, err := c.terms(ctx, q.Text)
	if err != nil {
		return Page{}, err
	}
	var found []*card
	from, to := micros(q.From), micros(q.To)
	err = c.each(ctx, func(k *card) {
		if (q.From.IsZero() || k.opened >= from) && (q.To.IsZero() || k.opened < to) && q.admits(k) && k.mentions(terms) {
			found = append(found, k)
		}
	})
	if err != nil {
		return Page{}, err
	}
	if !q.Oldest {
		slices.Reverse(found)
	} else if q.WaitingOn != "" {
		slices.SortFunc(found, byWait)
	}
	page, per := Page{Total: len(found)}, cmp.Or(max(q.PerPage, 0), DefaultPerPage)
	if before := max(q.Page, 1) - 1; before <= len(found)/per {
		found = found[before*per:]
		for _, k := range found[:min(per, len(found))] {
			page.Rows = append(page.Rows, k.summary())
		}
	}
	return page, nil
}

func byWait(a, b *card) int {
	if a.since != b.since {
		return cmp.Compare(a.since, b.since)
	}
	return byOpening(a, b)
}

func (q *Query) admits(k *card) bool {
	st := k.standing.Value()
	return (q.Status == "" || st.status == q.Status) && (q.At == "" || st.at == q.At && st.open()) && (!q.Stuck || st.stuck) &&
		(q.Requester == "" || k.part(requesterPart) == q.Requester) &&
		(q.WaitingOn == "" || slices.Contains(unpack(st.on), q.WaitingOn))
}

func (st standing) open() bool {
	return st.status == cases.Working || st.status == cases.Waiting || st.status == cases.Held
}

// A term is a word to search for, with the people whose name has it.
type term struct {
	word   string
	people map[string]bool
}

func (c *Catalog) terms(ctx context.Context, text string) ([]term, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, gap, " ")))
	if len(words) == 0 {
		return nil, nil
	}
	p, err := c.desk.Running(ctx)
	if err != nil {
		return nil, err
	}
	terms := make([]term, len(words))
	for i, word := range words {
		terms[i] = term{word, map[string]bool{}}
		for _, person := range p.People.List {
			if strings.Contains(strings.ToLower(person.Name+" "+person.Email), word) {
				terms[i].people[person.ID] = true
			}
		}
	}
	return terms, nil
}

func (k *card) mentions(terms []term) bool {
	for _, t := range terms {
		if !strings.Contains(k.text, t.word) && (len(t.people) == 0 || !t.people[k.part(requesterPart)]) {
			return false
		}
	}
	return true
}

// Counts says where the cases are, rehearsals among them.
type Counts struct {
	All, Stuck int
	Status     map[cases.Status]int
	At         map[string]map[cases.Status]int // the open cases, by member
	Unreached  map[string]int                  // by person, the cases that wait on them unannounced
}

// Counts counts the cases as Find would list them.
func (c *Catalog) Counts(ctx context.Context) (Counts, error) {
	alike := map[unique.Handle[standing]]int{}
	if err := c.each(ctx, func(k *card) { alike[k.standing]++ }); err != nil {
		return Counts{}, err
	}
	all := Counts{Status: map[cases.Status]int{}, At: map[string]map[cases.Status]int{}, Unreached: map[string]int{}}
	for handle, n := range alike {
		st := handle.Value()
		all.All += n
		all.Status[st.status] += n
		if st.stuck {
			all.Stuck += n
		}
		if st.open() {
			if all.At[st.at] == nil {
				all.At[st.at] = map[cases.Status]int{}
			}
			all.At[st.at][st.status] += n
		}
		for _, person := range slices.Compact(slices.Sorted(slices.Values(unpack(st.unreached)))) {
			all.Unreached[person] += n
		}
	}
	return all, nil
}
