package pods

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods/table"
)

// ParsePeople reads a staff list: a CSV file with the columns id and name, and
// any of email, aliases, manager, owner and reach.
func ParsePeople(name string, data []byte) ([]Person, Findings) {
	return newPositions(name).readPeople(name, data)
}

// LoadPeople fills c.People.List from the staff list, if c names one, and
// records where each person is written.
func (p *Positions) LoadPeople(c *Charter, read func(name string) ([]byte, error)) Findings {
	if c.People.File == "" {
		return nil
	}
	if p == nil {
		p = newPositions("")
	}
	name, ok := staffPath(c.People.File)
	if !ok {
		p.broken["people"] = true
		return Findings{p.Finding("people", "staff-list", fmt.Sprintf("%.60q is not a staff list in this file's folder", c.People.File),
			"Put a .csv file beside this one and give its name, or list the people here.")}
	}
	data, err := read(name)
	if err != nil {
		p.broken["people"] = true
		return Findings{p.Finding("people", "staff-list", fmt.Sprintf("cannot read the staff list %q: %v", name, err),
			"Put it beside this file, or list the people here.")}
	}
	var found Findings
	c.People.List, found = p.readPeople(name, data)
	p.broken["people"] = c.People.List == nil && len(found.Faults()) > 0
	return found
}

// staffPath keeps a version from taking in .env, keys, or a file outside its folder.
func staffPath(file string) (string, bool) {
	name := path.Clean(file)
	return name, fs.ValidPath(name) && !strings.Contains(name, `\`) &&
		slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(path.Ext(name)))
}

var staffColumns = []string{"id", "name", "email", "aliases", "manager", "owner", "reach"}

// staffColumn returns the column that a heading names, or "".
func staffColumn(heading string) string {
	word := strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	switch word {
	case "employeeid", "staffid":
		return "id"
	case "fullname", "employeename":
		return "name"
	case "emailaddress", "mail", "workemail":
		return "email"
	case "alias":
		return "aliases"
	case "managerid", "manageremail", "linemanager", "reportsto":
		return "manager"
	}
	if slices.Contains(staffColumns, word) {
		return word
	}
	return ""
}

func isStaffHeader(cells []string) bool {
	has := func(column string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return staffColumn(cell) == column })
	}
	return has("id") && has("name")
}

func (p *Positions) readPeople(name string, data []byte) ([]Person, Findings) {
	text, found, ok := fileText(name, data)
	if !ok {
		return nil, found
	}
	sheet, err := table.Read([]byte(text), isStaffHeader)
	if errors.Is(err, table.ErrNoHeader) {
		return nil, append(found, place{name, 1, 1}.finding("staff-list", "no row names the columns id and name",
			"Start the list with a row such as: "+strings.Join(staffColumns, ",")))
	}
	if err != nil {
		return nil, append(found, unreadable(name, "staff-list", err))
	}
	list := staffList{file: name, found: found}
	list.readHeader(sheet.Header)
	var people []Person
	for _, row := range sheet.Rows {
		if slices.Equal(row.Cells, sheet.Header.Cells) {
			continue
		}
		at := fmt.Sprintf("people[%d]", len(people))
		p.places[at] = place{name, row.Line, 1}
		for i, column := range list.columns[:min(len(list.columns), len(row.Cells))] {
			if column != "" {
				p.places[at+"."+column] = place{name, row.Line, i + 1}
			}
		}
		people = append(people, list.person(row))
	}
	resolveManagers(people)
	return people, list.found
}

// TrimPeople empties the columns of a staff list that are not read, so that a
// salary or a birth date is copied nowhere. Anything else comes back unchanged.
func TrimPeople(data []byte) []byte {
	sheet, err := table.Read(data, isStaffHeader)
	if err != nil {
		return data
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma = sheet.Delimiter
	rows, trimmed := [][]string{sheet.Header.Cells}, false
	for _, row := range sheet.Rows {
		if slices.Equal(row.Cells, sheet.Header.Cells) {
			continue
		}
		for i, heading := range sheet.Header.Cells[:min(len(sheet.Header.Cells), len(row.Cells))] {
			if staffColumn(heading) == "" && row.Cells[i] != "" {
				row.Cells[i], trimmed = "", true
			}
		}
		rows = append(rows, row.Cells)
	}
	if !trimmed || w.WriteAll(rows) != nil {
		return data
	}
	return out.Bytes()
}

// resolveManagers takes a manager's name or address for their id. One that fits
// nobody, or several people, is left for check to report.
func resolveManagers(people []Person) {
	ids := map[string]string{} // "" where a word fits several people
	for _, p := range people {
		for _, word := range append([]string{p.ID, p.Name, p.Email}, p.Aliases...) {
			word = strings.ToLower(word)
			if id, seen := ids[word]; seen && id != p.ID {
				ids[word] = ""
			} else if word != "" {
				ids[word] = p.ID
			}
		}
	}
	for i, p := range people {
		people[i].Manager = cmp.Or(ids[strings.ToLower(p.Manager)], p.Manager)
	}
}

// In a staff list's findings, the column counts cells.
type staffList struct {
	file    string
	columns []string // "" for one that is not read
	found   Findings
}

func (l *staffList) readHeader(header table.Row) {
	for i, heading := range header.Cells {
		at, column := place{l.file, header.Line, i + 1}, staffColumn(heading)
		switch {
		case column == "" && heading != "":
			f := at.finding("unknown-column", fmt.Sprintf("the column %.60q is not read", heading), Suggest(heading, staffColumns))
			f.Warning = true
			l.found = append(l.found, f)
		case column != "" && slices.Contains(l.columns, column):
			l.found = append(l.found, at.finding("duplicate-key", "two columns give the "+column, "Keep one. Further addresses go under aliases."))
			column = ""
		}
		l.columns = append(l.columns, column)
	}
}

func (l *staffList) person(row table.Row) Person {
	var p Person
	texts := map[string]*string{"id": &p.ID, "name": &p.Name, "email": &p.Email, "manager": &p.Manager, "reach": &p.Reach}
	for i, cell := range row.Cells {
		at := place{l.file, row.Line, i + 1}
		switch {
		case cell == "":
		case i >= len(l.columns):
			l.found = append(l.found, at.finding("staff-list", "this row has more cells than the header", "Put quotes round a cell that holds the delimiter."))
			return p
		case l.columns[i] == "aliases":
			p.Aliases = strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",;|", r) || unicode.IsSpace(r) })
		case l.columns[i] == "owner":
			p.Owner = l.ticked(at, cell)
		case l.columns[i] == "id" || l.columns[i] == "reach":
			*texts[l.columns[i]] = strings.ToLower(cell) // spreadsheets add capitals as one types
		case l.columns[i] != "":
			*texts[l.columns[i]] = cell
		}
	}
	return p
}

func (l *staffList) ticked(at place, cell string) bool {
	switch strings.ToLower(cell) {
	case "x", "1", "✓", "owner":
		return true
	case "0", "-":
		return false
	}
	yes, ok := parseYesNo(cell)
	if !ok {
		l.found = append(l.found, at.finding("wrong-type", fmt.Sprintf("owner must be yes or no, but is %.60q", cell), "Write yes for the owner, and leave the others empty."))
	}
	return yes
}
