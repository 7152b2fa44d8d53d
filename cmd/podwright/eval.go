package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/pods/table"
)

const labelsFile = "labels.csv"

func (a *app) evalCommand() *cobra.Command {
	var within string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "eval DIR",
		Short: "Score the reader on a folder of documents with a " + labelsFile,
		Args:  takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tolerance, err := decimal.NewFromString(within)
			if err != nil || tolerance.IsNegative() || strings.ContainsAny(within, "eE") {
				return fmt.Errorf("--within %q is not a sum like 0.05", within)
			}
			return a.eval(cmd.Context(), args[0], tolerance)
		},
	})
	cmd.Flags().StringVar(&within, "within", "0", "count a sum as right if it is within `SUM` of its label")
	return cmd
}

// An itemReader gives the items of one document, or why a model stopped short of them.
type itemReader func(context.Context, []read.Upload) (items []cases.Item, stopped string, err error)

func (a *app) eval(ctx context.Context, dir string, within decimal.Decimal) error {
	_, p, err := a.checked()
	if err != nil {
		return err
	}
	card, rows, err := openLabels(&p.Charter, filepath.Join(dir, labelsFile))
	if err != nil {
		return err
	}
	card.within = within
	return a.withReader(ctx, p, func(name string, reader itemReader) error {
		card.Reader = name
		for _, row := range rows {
			files, err := uploads([]string{filepath.Join(dir, card.fileOf(row))})
			if err != nil {
				return fmt.Errorf("%s, line %d: %w", labelsFile, row.Line, err)
			}
			items, stopped, err := reader(ctx, files)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return fmt.Errorf("%s, line %d: %w", labelsFile, row.Line, err)
			}
			if card.mark(row, items); stopped != "" {
				card.Stopped = append(card.Stopped, card.fileOf(row)+": "+stopped)
			}
		}
		if a.json {
			return a.printJSON(card)
		}
		a.printScores(card)
		return nil
	})
}

// withReader gives the pod's model if one is set, and else the built-in reader.
func (a *app) withReader(ctx context.Context, p *pods.Pod, do func(string, itemReader) error) error {
	s, err := a.loadSettings()
	if err != nil {
		return err
	}
	model, err := a.openModel("", s)
	if err != nil {
		return withHint(err, "%s", a.command("doctor"))
	}
	if model == nil {
		return do("the built-in reader", builtInReader(p))
	}
	return a.trying(ctx, p, "", func(m *mesh.Mesh) error { return do(model.Name(), modelReader(m, p)) })
}

func builtInReader(p *pods.Pod) itemReader {
	return func(_ context.Context, files []read.Upload) (items []cases.Item, _ string, err error) {
		reading, err := read.Request(&p.Charter, files)
		for _, d := range reading.Documents {
			items = append(items, d.Items...)
		}
		return items, "", err
	}
}

func modelReader(m *mesh.Mesh, p *pods.Pod) itemReader {
	return func(ctx context.Context, files []read.Upload) ([]cases.Item, string, error) {
		trace, err := m.Try(ctx, p, "reader", "", files)
		if err != nil || trace.Stopped != "" {
			return nil, trace.Stopped, err
		}
		items := make([]cases.Item, len(trace.Items))
		for i, item := range trace.Items {
			items[i].Values = cases.Values{}
			maps.Copy(items[i].Values, item.Values)
			maps.Copy(items[i].Values, trace.Fields)
		}
		return items, "", nil
	}
}

// openLabels gives an empty scorecard for the columns of a labels file, and its rows.
func openLabels(c *pods.Charter, path string) (*scorecard, []table.Row, error) {
	data, err := readAtMost(path, read.MaxFileSize)
	if err != nil {
		return nil, nil, withHint(err, "write a %s with a column named file, and one for each field to score", labelsFile)
	}
	if len(data) > read.MaxFileSize {
		return nil, nil, fmt.Errorf("%s is larger than %d MB: score fewer documents at once", path, read.MaxFileSize>>20)
	}
	isFile := func(heading string) bool { return strings.EqualFold(heading, "file") }
	sheet, err := table.Read(data, func(cells []string) bool { return slices.ContainsFunc(cells, isFile) })
	if errors.Is(err, table.ErrNoHeader) {
		err = errors.New("no column is named file")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	card, err := newScorecard(c, sheet.Header.Cells, slices.IndexFunc(sheet.Header.Cells, isFile))
	if err == nil {
		err = card.checkRows(sheet)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return card, sheet.Rows, nil
}

func (a *app) printScores(card *scorecard) {
	a.print("%s, read by %s\n\n", count(card.Documents, "document"), card.Reader)
	width := len("Field")
	for _, s := range card.Fields {
		width = max(width, len(s.Field))
	}
	a.print("%-*s  Right  Wrong  Asked   Taken  Right, of those taken", width, "Field")
	for _, s := range card.Fields {
		taken := s.Right + s.Wrong
		a.print("%-*s  %5d  %5d  %5d  %6s  %6s", width, s.Field, s.Right, s.Wrong, s.Asked, percent(taken, taken+s.Asked), percent(s.Right, taken))
	}
	if len(card.Wrong) > 0 {
		a.print("\nWrong:")
	}
	for _, m := range card.Wrong {
		a.print("  %s: %s is %q, and the label is %q (%s)", m.File, m.Field, m.Read, m.Label, m.Why)
	}
	if len(card.Stopped) > 0 {
		a.section("The model did not finish these, which count as asked:", card.Stopped)
	}
	if len(card.Unscored)+len(card.OtherColumns) > 0 {
		a.print("\nNot scored:")
	}
	for _, heading := range card.OtherColumns {
		a.print("  the column %q, which names no field that is read", heading)
	}
	for _, m := range card.Unscored {
		a.print("  %s: %s is %q (%s)", m.File, m.Field, m.Read, m.Why)
	}
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}
