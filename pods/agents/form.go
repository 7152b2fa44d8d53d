package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/read"
)

const (
	itemsKey    = "items"
	currencyKey = "currency"
	maxValue    = 20_000 // bytes
)

// A form is the answer that a model is asked for.
type form struct {
	charter *pods.Charter
	fields  []pods.Field
	items   int // how many the answer must have; 0 for as many as a document holds
}

// An answer has a row for each item, of canonical values by field. Those of the
// whole case are in every row.
type answer struct {
	rows    []map[string]string
	ignored []string
}

func (f form) asksCurrency() bool {
	return f.items == 0 && slices.ContainsFunc(f.fields, func(f pods.Field) bool { return f.Type == pods.Money }) &&
		!slices.ContainsFunc(f.fields, func(f pods.Field) bool { return f.Name == currencyKey })
}

func (f form) perItem() bool {
	return slices.ContainsFunc(f.fields, func(f pods.Field) bool { return !f.PerCase() })
}

func (f form) String() string {
	var b strings.Builder
	b.WriteString("End with one JSON object and nothing else. Give null for what you do not know. Its keys:")
	for _, field := range f.fields {
		fmt.Fprintf(&b, "\n- %s: %s", field.Name, f.describe(field))
	}
	if f.asksCurrency() {
		b.WriteString("\n- currency: the ISO code of the currency that the document shows, if it shows one")
	}
	switch {
	case f.items == 0:
		b.WriteString("\nIf the document holds several separate items, give {\"items\": [{…}, {…}]} in the document's order. " +
			"Never give both a sum and its parts.")
	case f.items > 1 && f.perItem():
		fmt.Fprintf(&b, "\nThe case has %d items, so give {\"items\": [{…}, {…}]} with one object for each, in order.", f.items)
	}
	return b.String()
}

func (f form) describe(field pods.Field) string {
	text := map[pods.FieldType]string{
		pods.Text: "text", pods.Date: "a date, as YYYY-MM-DD", pods.Email: "a mail address",
		pods.Money:  `an amount such as "1234.50", never converted from another currency`,
		pods.Number: `a number such as "1234.5"`, pods.Choice: "one of " + strings.Join(field.Options, ", "),
	}[field.Type]
	if field.PerCase() {
		text += "; once for the whole case"
	}
	if len(field.Labels) > 0 {
		text += "; may be labelled " + strings.Join(field.Labels, ", ")
	}
	if field.Draft != "" {
		text += "; you write it: " + field.Draft
	}
	return text
}

type object map[string]json.RawMessage

// lastObject finds the JSON object that a reply ends on, fenced or not. One that
// is broken gives none, so that a part of it is never taken for the whole.
func lastObject(text string) (found object) {
	for {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			return found
		}
		text = text[at:]
		var o object
		dec := json.NewDecoder(strings.NewReader(text))
		switch {
		case dec.Decode(&o) == nil:
			found, text = o, text[dec.InputOffset():]
		case strings.HasPrefix(strings.TrimSpace(text[1:]), `"`):
			return nil
		default:
			text = text[1:]
		}
		if rest := strings.TrimSpace(text); strings.HasPrefix(rest, "]") || strings.HasPrefix(rest, "{") {
			return nil // the last of several is not the answer
		}
	}
}

func (f form) parse(text string) (a answer, problems []string) {
	top := lastObject(text)
	if top == nil {
		return a, []string{"it is not one JSON object"}
	}
	rows := []object{{}}
	if list, ok := top[itemsKey]; ok && !f.has(itemsKey) {
		if rows = nil; json.Unmarshal(list, &rows) != nil {
			return a, []string{"items is not a list of objects"}
		}
		delete(top, itemsKey)
	}
	switch {
	case len(rows) > read.MaxItems:
		return a, []string{fmt.Sprintf("it has more than %d items", read.MaxItems)}
	case f.items > 0 && len(rows) != f.items && f.perItem():
		return a, []string{fmt.Sprintf("it has %d items, and the case has %d", len(rows), f.items)}
	case len(rows) == 0:
		rows = []object{{}}
	}
	for _, row := range rows {
		whole := maps.Clone(top)
		maps.Copy(whole, row)
		values, wrong := f.row(whole, &a)
		a.rows, problems = append(a.rows, values), append(problems, wrong...)
	}
	return a, problems
}

func (f form) has(name string) bool {
	return slices.ContainsFunc(f.fields, func(f pods.Field) bool { return f.Name == name })
}

func (f form) row(o object, a *answer) (values map[string]string, problems []string) {
	values = map[string]string{}
	for _, field := range f.fields {
		text, err := scalar(o[field.Name])
		if err == nil && text != "" && (field.Draft == "" || field.Type != pods.Text) { // a draft keeps its lines
			text, err = read.Canonical(f.charter, field, text)
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", field.Name, err))
		}
		values[field.Name] = text
	}
	if f.asksCurrency() {
		values[currencyKey], _ = scalar(o[currencyKey])
	}
	var unknown []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if _, known := values[key]; !known {
			unknown = append(unknown, key)
		}
	}
	names := clip(strings.Join(unknown, ", "), 200)
	switch {
	case len(unknown) == 0:
	case len(unknown) == len(o):
		problems = append(problems, "it has none of the keys that were asked for, only "+names)
	case len(a.ignored) == 0:
		a.ignored = []string{"ignored, as nobody asked for it: " + names}
	}
	return values, problems
}

// scalar gives a string's content or a number's digits, and "" for null.
func scalar(raw json.RawMessage) (string, error) {
	var text string
	var number json.Number
	switch {
	case len(raw) > maxValue:
		return "", fmt.Errorf("it is longer than %d bytes", maxValue)
	case len(raw) == 0 || json.Unmarshal(raw, &text) == nil:
		return strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")), nil
	case json.Unmarshal(raw, &number) == nil:
		return number.String(), nil
	}
	return "", fmt.Errorf("%s is not a string, a number or null", clip(string(raw), 40))
}
