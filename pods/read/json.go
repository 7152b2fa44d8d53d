package read

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/table"
)

const (
	jsonShapes = "send an object of fields, an array of such objects, or an object with items"
	maxKeys    = 100 * MaxItems
)

// A node is a JSON value with its place. Objects are walked, not decoded into
// maps, so that a repeated key is seen.
type node struct {
	raw  json.RawMessage
	key  string
	path string
	line int
}

// each calls visit for the members of an object or the elements of an array.
func (n node) each(visit func(node) error) error {
	dec := json.NewDecoder(bytes.NewReader(n.raw))
	if _, err := dec.Token(); err != nil {
		return err
	}
	line, counted := n.line, 0
	for i := 0; dec.More(); i++ {
		child := node{path: fmt.Sprintf("%s[%d]", n.path, i)}
		if n.raw[0] == '{' {
			name, err := dec.Token()
			if err != nil {
				return err
			}
			child.key = fmt.Sprint(name)
			child.path = strings.TrimPrefix(n.path+"."+excerpt(child.key), ".")
		}
		if err := dec.Decode(&child.raw); err != nil {
			return err
		}
		start := int(dec.InputOffset()) - len(child.raw)
		line, counted = line+bytes.Count(n.raw[counted:start], []byte("\n")), start
		child.line = line
		if err := visit(child); err != nil {
			return err
		}
	}
	return nil
}

func (n node) null() bool { return n.raw[0] == 'n' }

// words gives a string's content, and any other value as it was written.
func (n node) words() string {
	var s string
	if json.Unmarshal(n.raw, &s) != nil {
		return string(n.raw)
	}
	return s
}

func parseJSON(data []byte) (node, error) {
	text, err := table.Text(data)
	if err != nil {
		return node{}, err
	}
	root := node{}
	if err := json.Unmarshal([]byte(text), &root.raw); err != nil {
		at := len(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at = min(at, max(0, int(syntax.Offset)-1))
		}
		return node{}, fmt.Errorf("line %d: not valid JSON: %w; %s", 1+strings.Count(text[:at], "\n"), err, jsonShapes)
	}
	root.line = 1 + strings.Count(text[:strings.IndexByte(text, root.raw[0])], "\n")
	return root, nil
}

func (r *reader) json(data []byte) (content, error) {
	root, err := parseJSON(data)
	if err != nil {
		return content{}, err
	}
	// The first pass learns how the file writes its numbers and dates.
	first := &jsonFile{reader: r}
	if _, err := first.read(root); err != nil {
		return content{}, err
	}
	// A program may have written "1.234" with a point, whatever the locale.
	first.habit.point = first.habit.point || r.locale.comma && !first.habit.comma
	first.habit.comma = first.habit.comma || r.locale.comma
	return (&jsonFile{reader: r, habit: first.habit}).read(root)
}

func (j *jsonFile) read(root node) (_ content, err error) {
	whole, list := record{}, &root
	if root.raw[0] != '[' {
		if whole, list, err = j.object(root); err != nil {
			return content{}, err
		}
	}
	j.found.requester = whole.requester
	if list == nil {
		j.found.items = []cases.Item{{Row: 1, Values: j.statedIn(whole)}}
	} else if err := list.each(func(n node) error { return j.item(n, whole) }); err != nil {
		return content{}, err
	}
	switch {
	case len(j.found.items) == 0:
		return content{}, fmt.Errorf("line %d: the list of items is empty; give at least one", list.line)
	case !j.known && j.needsValues():
		return content{}, fmt.Errorf("line %d: no key is a field of this job; use the keys %s", root.line, j.fieldNames())
	}
	return j.found, nil
}

type jsonFile struct {
	*reader
	found   content
	habit   habit
	members int
	known   bool // some key is a field
}

// item adds an element of the list, with what the object around it says.
func (j *jsonFile) item(n node, whole record) error {
	if len(j.found.items) == MaxItems {
		return tooManyItems()
	}
	rec, inner, err := j.object(n)
	if err != nil {
		return err
	}
	if inner != nil {
		return fmt.Errorf("line %d: %s has items of its own; send each case as its own request", inner.line, n.path)
	}
	if j.found.requester, err = oneRequester(j.found.requester, rec.requester); err != nil {
		return fmt.Errorf("line %d: %w", n.line, err)
	}
	for _, name := range slices.Sorted(maps.Keys(whole.values)) {
		j.inherit(rec.values, j.field(name), whole.values[name])
	}
	rec.currencies = append(rec.currencies, whole.currencies...)
	j.found.items = append(j.found.items, cases.Item{Row: len(j.found.items) + 1, Values: j.statedIn(rec)})
	return nil
}

// inherit hands an item a value that stands beside the list. An item's own
// value wins. A sum there may be the total of all items, so it is not repeated.
func (j *jsonFile) inherit(values cases.Values, f pods.Field, v cases.Value) {
	_, has := values[f.Name]
	switch {
	case f.PerCase():
		put(values, f.Name, v)
	case has:
	case f.Name == j.job.Total:
		values[f.Name] = doubted(v, "%s is given for the whole request, and not for this item", quote(v.Source.Words))
	default:
		values[f.Name] = v
	}
}

// object reads an object's fields, and returns its list of items if it has one.
func (j *jsonFile) object(n node) (rec record, list *node, err error) {
	if n.raw[0] != '{' {
		return rec, nil, fmt.Errorf("line %d: %s is not an object; %s", n.line, quote(n.words()), jsonShapes)
	}
	rec.values = cases.Values{}
	err = n.each(func(member node) error {
		if j.members++; j.members > maxKeys {
			return fmt.Errorf("%w of %d keys a file; send only the job's fields", ErrLimit, maxKeys)
		}
		k := j.key(member.key)
		isList := keyOf(member.key) == "items" && (k.role != fieldKey || member.raw[0] == '[')
		j.known = j.known || k.role == fieldKey
		switch {
		case member.null():
		case isList && (list != nil || member.raw[0] != '['):
			return fmt.Errorf("line %d: items is not one array; %s", member.line, jsonShapes)
		case isList:
			list = &member
		case k.role == fieldKey && clean(member.words()) != "":
			v := sourced(j.jsonValue(k.field, member), cases.FromKey, member.path, member.words())
			put(rec.values, k.field.Name, j.inCurrency(v, k.mark))
		case k.role != unknownKey:
			if err := rec.note(k, member.words()); err != nil {
				return fmt.Errorf("line %d: %w", member.line, err)
			}
		}
		return nil
	})
	return rec, list, err
}

func (j *jsonFile) jsonValue(f pods.Field, n node) cases.Value {
	words := n.words()
	switch first := n.raw[0]; {
	case first == '{' || first == '[':
		return doubt("%s is not a single value", quote(words))
	case first == '"' || !isNumeric(f):
		j.see(&j.habit, f, words)
		return j.value(f, words, j.habit)
	}
	if len(words) <= maxDigits {
		if d, err := decimal.NewFromString(words); err == nil && d.Exponent() >= -maxDigits && int(d.Exponent())+d.NumDigits() <= maxDigits {
			return cases.Value{Text: j.spell(f, d)}
		}
	}
	return doubt("%s is not a number of at most %d digits", quote(words), maxDigits)
}
