package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
)

const (
	maxLevels = 20
	maxNeed   = 20
)

func (c *checker) levels() {
	levels := c.Job.Approvals
	if c.Job.SelfApproval {
		c.warn("job.self_approval", "self-approval", "people may approve their own requests, and each document will say so", "Remove it, unless this is a firm of one.")
	}
	if !slices.ContainsFunc(levels, func(l pods.Level) bool { return l.Above == nil && l.When == "" }) {
		c.fault("job.approvals", "no-level-always-applies", "no level always applies, so a case could need nobody's approval", "Add a level with neither above nor when, as in {by: [manager]}.")
	}
	if len(levels) > maxLevels {
		c.fault("job.approvals", "too-many-levels", fmt.Sprintf("there are more than the limit of %d levels", maxLevels), "Merge some of them.")
		return
	}
	pools := make([][]string, len(levels))
	for i, l := range levels {
		path := entry("job.approvals", i)
		c.threshold(path+".above", l.Above)
		if l.When != "" {
			c.condition(path+".when", l.When, nil)
		}
		pools[i] = c.pool(path, l)
	}
	c.together(pools)
}

func (c *checker) threshold(path string, above *pods.Amount) {
	if above == nil {
		return
	}
	c.needsTotal(path)
	if above.Sign() < 0 {
		c.fault(path, "bad-limit", "above cannot be below zero", "Remove it, and the level always applies.")
	}
	if limit := c.Job.NeverAbove; limit != nil && above.Cmp(limit.Decimal) >= 0 {
		c.warn(path, "idle-level", "never_above stops every case that this level would see", "Lower above, or raise never_above.")
	}
}

// pool returns who could fill the level, or nil if the level is at fault. The
// owner stands in when people are not eligible, and is not counted on.
func (c *checker) pool(path string, l pods.Level) []string {
	by, byKnown := c.approvers(path+".by", l.By)
	others, othersKnown := c.approvers(path+".else", l.Else)
	pool := slices.Compact(slices.Sorted(slices.Values(append(by, others...))))
	switch {
	case len(l.By) == 0:
		c.fault(path+".by", "empty-level", "this level names nobody", "List who may approve, as in by: [manager].")
	case l.Need < 0 || l.Need > maxNeed:
		c.fault(path+".need", "unfillable-level", fmt.Sprintf("need must be from 1 to %d", maxNeed), "Say how many people must approve.")
	case !byKnown || !othersKnown || c.pos.Unread("people"):
	case len(pool) == 0:
		c.fault(path+".by", "unfillable-level", "nobody has a manager, so nobody can fill this level", "Give people a manager, or name an approver.")
	case l.Needs() > len(pool):
		c.fault(path+".need", "unfillable-level", fmt.Sprintf("this level needs %d people, and by and else give only %d", l.Needs(), len(pool)), "Name more people, or lower need.")
	default:
		return pool
	}
	return nil
}

func (c *checker) approvers(path string, names []string) (pool []string, known bool) {
	known = true
	for i, name := range names {
		switch {
		case name == pods.RequesterManager && !c.hasManagers:
		case name == pods.RequesterManager || c.person(entry(path, i), "unknown-approver", name):
			pool = append(pool, name)
		default:
			known = false
		}
	}
	return pool, known
}

// together finds a level that cannot be filled beside those that apply whenever
// it does. Levels with different conditions may never meet, and are not compared.
func (c *checker) together(pools [][]string) {
	levels := c.Job.Approvals
	reported := map[int]bool{}
	for _, l := range levels {
		s := seating{pools: pools, seats: map[string]int{}}
		var numbers []string
		for j, other := range levels {
			if pools[j] == nil || !implies(l, other) {
				continue
			}
			numbers = append(numbers, strconv.Itoa(j+1))
			if s.fill(j, other.Needs()) {
				continue
			}
			if !reported[j] {
				c.fault(entry("job.approvals", j), "unfillable-level",
					fmt.Sprintf("levels %s apply together and name too few people, since nobody counts twice", strings.Join(numbers, ", ")),
					"Name another person in by or else, or remove a level.")
			}
			reported[j] = true
			break
		}
	}
}

// implies reports whether other is sure to apply when l does.
func implies(l, other pods.Level) bool {
	return (other.When == "" || other.When == l.When) &&
		(other.Above == nil || l.Above != nil && other.Above.Cmp(l.Above.Decimal) <= 0)
}

// A seating matches people to levels, each person to one.
type seating struct {
	pools [][]string
	seats map[string]int
}

func (s seating) fill(level, need int) bool {
	for range need {
		if !s.seat(level, map[int]bool{}) {
			return false
		}
	}
	return true
}

// seat finds one more person for the level, moving others if it must.
func (s seating) seat(level int, tried map[int]bool) bool {
	tried[level] = true
	for _, person := range s.pools[level] {
		if at, seated := s.seats[person]; !seated || !tried[at] && s.seat(at, tried) {
			s.seats[person] = level
			return true
		}
	}
	return false
}
