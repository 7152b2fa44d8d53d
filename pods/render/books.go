package render

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/pods/cases"
)

// Books writes records as CSV, with a column for each of the fields, and dates in zone.
func Books(w io.Writer, records []cases.Record, fields []string, zone *time.Location) error {
	header := []string{"case", "item", "issued", "requester", "approved_by", "currency", "reverses"}
	for _, name := range fields {
		if slices.Contains(header, name) {
			name = "field." + name
		}
		header = append(header, name)
	}
	rows := [][]string{header}
	for _, r := range records {
		row := []string{r.Case, strconv.Itoa(r.Item), r.Issued.In(zone).Format(time.DateOnly), r.Requester, strings.Join(r.ApprovedBy, " "), r.Currency, r.Reverses}
		for _, name := range fields {
			row = append(row, r.Values[name])
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i, text := range row {
			row[i] = inertCell(text)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

const formulaStart = `[\s\pZ"]*[-=+@＝＋－＠﹦﹢﹣﹫]`

var (
	negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)
	startsFormula  = regexp.MustCompile(`^` + formulaStart)
	// Where the list separator is a semicolon, a spreadsheet starts a cell after each, and on each line.
	splitsFormula = regexp.MustCompile(`([;\n])(` + formulaStart + `)`)
)

// inertCell makes text that a spreadsheet would calculate into text that it shows.
func inertCell(text string) string {
	if negativeNumber.MatchString(text) {
		return text
	}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	safe := strings.Join(lines, "\n")
	if startsFormula.MatchString(safe) || strings.IndexAny(text, "\t\r") == 0 {
		safe = "'" + safe
	}
	for splitsFormula.MatchString(safe) {
		safe = splitsFormula.ReplaceAllString(safe, "$1'$2")
	}
	return safe
}
