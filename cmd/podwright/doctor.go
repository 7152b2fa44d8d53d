package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
)

// The states of a row. Only failed changes the exit status.
const (
	works    = "works"
	notWired = "not wired"
	failed   = "failed"
	noted    = "note"
)

const examPatience = 30 * time.Second

// A row is one thing that was tried.
type row struct {
	What   string `json:"what"`
	State  string `json:"state"`
	Detail string `json:"detail,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

// An exam tries something, changing nothing and sending nothing.
type exam struct {
	what string
	try  func(context.Context) []row
}

// outcome is a row that works unless there is an error, whose own hint comes first.
func outcome(what, detail string, err error, remedy string) row {
	if err == nil {
		return row{what, works, detail, ""}
	}
	if h := (hinted{}); errors.As(err, &h) {
		remedy = h.hint
	}
	return row{what, failed, err.Error(), remedy}
}

func (a *app) doctorCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "doctor", Short: "Try the store, every connection and every person's reach", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	})
}

func (a *app) doctor(ctx context.Context) error {
	if err := a.needPod(); err != nil {
		return err
	}
	rows := a.examine(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	failures := tally(rows, failed)
	if a.json {
		if err := a.printJSON(struct {
			OK     bool  `json:"ok"`
			Checks []row `json:"checks"`
		}{failures == 0, rows}); err != nil {
			return err
		}
	} else {
		a.print("%s\n%d working, %d not wired, %d failed, %s.", rowsText(rows),
			tally(rows, works), tally(rows, notWired), failures, count(tally(rows, noted), "note"))
	}
	if failures > 0 {
		return fault{fmt.Errorf("%s failed", count(failures, "check"))}
	}
	return nil
}

// examine goes on without the store if it will not open.
func (a *app) examine(ctx context.Context) (rows []row) {
	s, err := a.loadSettings()
	if err != nil {
		return []row{outcome(envFile, "", err, "correct the file")}
	}
	if first, unmade := a.unmadeStore(s); unmade {
		return append([]row{first}, a.examineWith(ctx, s, nil)...)
	}
	opening, cancel := context.WithTimeout(ctx, examPatience)
	defer cancel()
	err = a.reading(opening, func(f *folder) error {
		rows = a.examineWith(ctx, s, f)
		return nil
	})
	if err == nil {
		return rows
	}
	if rows == nil {
		rows = a.examineWith(ctx, s, nil)
	}
	return append([]row{outcome("store", "", err, "check the store's settings in "+envFile+", and that it is up")}, rows...)
}

// examineWith lists the exams. f is nil if there is no store to look in.
func (a *app) examineWith(ctx context.Context, s settings, f *folder) []row {
	p, version := a.examineVersion(ctx, f)
	var exams []exam
	if f != nil {
		exams = append(exams,
			exam{"store", func(ctx context.Context) []row { return a.examineStore(ctx, f) }},
			exam{"ledger", func(ctx context.Context) []row { return a.examineLedger(ctx, f) }})
	}
	exams = append(exams, exam{podFile, func(context.Context) []row { return version }}, exam{envFile, a.examineEnvFile})
	unsaved := newTrial(s)
	if p != nil {
		exams = append(exams, a.connectionExams(f, p, unsaved)...)
	}
	rows := sit(ctx, exams, len(exams))
	if p != nil {
		// Microsoft 365 allows a mailbox three SMTP connections, and the daemon may have one.
		rows = append(rows, sit(ctx, a.peopleExams(p, unsaved, rows), 2)...)
	}
	if f != nil {
		rows = append(rows, within(ctx, "deliveries", func(ctx context.Context) []row { return a.examineDeliveries(ctx, f) })...)
	}
	return rows
}

// sit runs exams so many at a time, and keeps their order.
func sit(ctx context.Context, exams []exam, atOnce int) []row {
	results := make([][]row, len(exams))
	var g errgroup.Group
	g.SetLimit(atOnce)
	for i, e := range exams {
		g.Go(func() error {
			results[i] = within(ctx, e.what, e.try)
			return nil
		})
	}
	_ = g.Wait()
	return slices.Concat(results...)
}

// within gives up on an exam that hangs, even one that ignores its context.
func within(ctx context.Context, what string, try func(context.Context) []row) []row {
	ctx, cancel := context.WithTimeout(ctx, examPatience)
	defer cancel()
	done := make(chan []row, 1)
	go func() { done <- try(ctx) }()
	select {
	case rows := <-done:
		return rows
	case <-ctx.Done():
		return []row{{what, failed, fmt.Sprint("no answer in ", examPatience), "check its address, and any firewall on the way"}}
	}
}

func tally(rows []row, state string) (n int) {
	for _, r := range rows {
		if r.State == state {
			n++
		}
	}
	return n
}

// rowsText gives a remedy once for a run of rows that share it.
func rowsText(rows []row) string {
	const indent = "\n           "
	var b strings.Builder
	for i, r := range rows {
		text := strings.TrimSuffix(r.What+": "+strings.TrimSpace(r.Detail), ": ")
		if r.Remedy != "" && (i+1 == len(rows) || rows[i+1].Remedy != r.Remedy) {
			text += "\nTry: " + r.Remedy
		}
		fmt.Fprintf(&b, "%-9s  %s\n", r.State, strings.ReplaceAll(text, "\n", indent))
	}
	return b.String()
}
