package pods

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decode reads YAML strictly into the struct that into points to. It reports
// every unknown key, duplicate key, wrong type and secret, and decodes the rest.
// If nothing could be decoded, the positions say that the path "" is Unread.
func Decode(name string, data []byte, into any) (*Positions, Findings) {
	d := &decoder{pos: newPositions(name)}
	text, found, ok := fileText(name, data)
	var root *node
	if ok {
		root, d.found = readYAML(name, text)
	}
	if root == nil {
		d.pos.broken[""] = true
	} else {
		d.value("", root, reflect.ValueOf(into).Elem())
	}
	if found = append(found, d.found...); len(found) >= maxFaults {
		d.pos.broken[""] = true
		found = append(found[:maxFaults], place{name, 1, 1}.finding("too-many-faults",
			fmt.Sprintf("only the first %d faults are listed", maxFaults), "Mend these, and check the file again."))
	}
	return d.pos, found.Sorted()
}

// maxFaults is where decoding stops, since an alias repeats each fault under it.
const maxFaults = 1000

type decoder struct {
	pos   *Positions
	found Findings
}

func (d *decoder) fault(at place, code, message, fix string) {
	if len(d.found) < maxFaults {
		d.found = append(d.found, at.finding(code, message, fix))
	}
}

func (d *decoder) wrong(path string, n *node, want, fix string) {
	d.pos.broken[path] = true
	got := map[nodeKind]string{nullNode: "empty", scalarNode: fmt.Sprintf("%.60q", n.text), listNode: "a list", mapNode: "a mapping"}[n.kind]
	d.fault(n.at, "wrong-type", fmt.Sprintf("%s must be %s, but is %s", cmp.Or(path, "the file"), want, got), fix)
}

func (d *decoder) value(path string, n *node, v reflect.Value) {
	if len(d.found) >= maxFaults {
		return
	}
	if _, ok := d.pos.places[path]; !ok {
		d.pos.places[path] = n.at
	}
	if n.kind == refusedNode {
		d.pos.broken[path] = true
		return
	}
	if d.special(path, n, v) || n.kind == nullNode {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(path, n, v.Elem())
	case reflect.Struct:
		d.structure(path, n, v)
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		d.entries(path, n, func(path string, key, item *node) {
			elem := reflect.New(v.Type().Elem()).Elem()
			d.value(path, item, elem)
			v.SetMapIndex(reflect.ValueOf(key.text).Convert(v.Type().Key()), elem)
		})
	case reflect.Slice:
		d.list(path, n, v)
	case reflect.Bool:
		yes, ok := parseYesNo(n.text)
		if !ok {
			d.wrong(path, n, "true or false", "Write true or false.")
		}
		v.SetBool(yes)
	case reflect.Int:
		i, err := strconv.ParseInt(n.text, 10, 32)
		if err != nil {
			d.wrong(path, n, "a whole number", "Write it in digits, such as 2.")
			return
		}
		v.SetInt(i)
	default:
		if n.kind != scalarNode {
			d.wrong(path, n, "text", "Write one value, in quotes if it holds a colon or a bracket.")
		}
		v.SetString(n.text)
	}
}

// special decodes the types that are not written as their Go shape suggests.
func (d *decoder) special(path string, n *node, v reflect.Value) bool {
	switch into := v.Addr().Interface().(type) {
	case **Amount:
		*into = d.amount(path, n)
	case *Expr:
		// A condition left empty would quietly mean "always".
		if *into = Expr(strings.TrimSpace(n.text)); n.kind != scalarNode {
			d.wrong(path, n, "an expression", "Write it in quotes, or remove the key.")
		}
	case *People:
		if into.File = n.text; n.kind != scalarNode {
			d.value(path, n, reflect.ValueOf(&into.List).Elem())
		}
	case *Recipient:
		into.To = n.text
		return n.kind == scalarNode
	case *ToolUse:
		into.Name = n.text
		return n.kind == scalarNode
	case *Members:
		d.entries(path, n, func(path string, key, item *node) {
			member := Member{Name: key.text}
			d.value(path, item, reflect.ValueOf(&member).Elem())
			*into = append(*into, member)
		})
	default:
		return false
	}
	return true
}

func (d *decoder) amount(path string, n *node) *Amount {
	amount, err := ParseAmount(n.text)
	if err != nil {
		d.wrong(path, n, "a plain number", sentence(err.Error()))
		return nil
	}
	return &amount
}

func sentence(s string) string { return strings.ToUpper(s[:1]) + s[1:] + "." }

func parseYesNo(s string) (yes, ok bool) {
	switch strings.ToLower(s) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	return false, false
}

func (d *decoder) list(path string, n *node, v reflect.Value) {
	if n.kind != listNode {
		d.wrong(path, n, "a list", "Put it in brackets, as in [one, two], or start each entry with a dash.")
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.items), len(n.items)))
	for i, item := range n.items {
		at := path + "[" + strconv.Itoa(i) + "]"
		if item.kind == nullNode {
			d.wrong(at, item, "an entry", "Fill it in or remove it.")
		}
		if strings.HasSuffix(path, ".yields") {
			d.pos.yields = append(d.pos.yields, at)
		}
		d.value(at, item, v.Index(i))
	}
}

// entries calls each for every key of a mapping that is written once and whole.
func (d *decoder) entries(path string, n *node, each func(path string, key, item *node)) {
	if n.kind != mapNode {
		if n.kind != nullNode {
			d.wrong(path, n, "a mapping", "Write it as key: value, with a space after the colon.")
		}
		return
	}
	seen := make(map[string]int, len(n.keys))
	for i, key := range n.keys {
		at := strings.TrimPrefix(path+"."+key.text, ".")
		switch first, twice := seen[key.text]; {
		case n.flow && n.items[i].kind == nullNode && !n.items[i].spelt:
			d.stray(key)
		case twice:
			d.fault(key.at, "duplicate-key", fmt.Sprintf("%.60q is already set on line %d", key.text, first), "Keep one of the two.")
		default:
			seen[key.text] = key.at.line
			d.pos.places[at] = key.at
			each(at, key, n.items[i])
		}
	}
}

// stray reports what a comma cut off the value before it, in {say: Too much, really}.
func (d *decoder) stray(key *node) {
	fix := "Inside { }, a comma ends the value: put quotes round text that holds one. A key needs a colon, a space and a value."
	if key.text != "" && strings.Trim(key.text, "0123456789.") == "" {
		fix = "Inside { }, a comma ends the value: write numbers without one, as in 1000 or 12.50."
	}
	d.fault(key.at, "unknown-key", fmt.Sprintf("%.60q stands alone, with no value", key.text), fix)
}

func (d *decoder) structure(path string, n *node, v reflect.Value) {
	fields := map[string]reflect.Value{}
	collectFields(v, fields)
	d.entries(path, n, func(at string, key, item *node) {
		if field, ok := fields[key.text]; ok {
			d.value(at, item, field)
			return
		}
		d.fault(key.at, "unknown-key", fmt.Sprintf("%s has no key %.60q", cmp.Or(path, "the file"), key.text),
			Suggest(key.text, slices.Sorted(maps.Keys(fields))))
	})
}

func collectFields(v reflect.Value, into map[string]reflect.Value) {
	for i := range v.NumField() {
		field := v.Type().Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case !field.IsExported() || name == "-":
		case options == "inline":
			collectFields(v.Field(i), into)
		default:
			into[cmp.Or(name, strings.ToLower(field.Name))] = v.Field(i)
		}
	}
}
