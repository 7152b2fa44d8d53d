package desk

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/podwright/podwright/pods"
)

// Changes says in plain words how one version differs from another, a sentence
// for each change. It walks the types, so that no key can be forgotten.
func Changes(old, next *pods.Pod) []string {
	var c changes
	c.mapping("", reflect.ValueOf(*old), reflect.ValueOf(*next))
	if len(c) == 0 && old.Hash != next.Hash {
		return []string{"Only comments or layout change. The pod works as before."}
	}
	return orEmpty([]string(c))
}

type changes []string

func (c *changes) say(subject, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if subject != "" {
		text = subject + ": " + text
	}
	*c = append(*c, strings.ToUpper(text[:1])+text[1:]+".")
}

func (c *changes) mapping(subject string, a, b reflect.Value) {
	for i := range a.NumField() {
		field := a.Type().Field(i)
		if field.IsExported() && field.Name != "Hash" {
			c.value(subject, label(a.Type(), field), a.Field(i), b.Field(i))
		}
	}
}

func (c *changes) value(subject, label string, a, b reflect.Value) {
	switch t := a.Type(); {
	case t == reflect.TypeFor[pods.Allowance]():
		c.mapping(label, a, b)
	case t.Kind() == reflect.Struct:
		c.mapping(subject, a, b)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		c.list(subject, label, entries(a), entries(b))
	default:
		switch was, now := spell(a), spell(b); {
		case was == now:
		case t.Kind() == reflect.String && (label == skillText || len(was)+len(now) > maxQuoted):
			c.say(subject, "%s is rewritten", label)
		default:
			c.say(subject, "%s changes from %s to %s", label, was, now)
		}
	}
}

// maxQuoted is the most text, old and new together, that a sentence repeats.
const maxQuoted = 600

// A listed is one entry of a list. Its title pairs it with its other version.
type listed struct {
	title string
	value reflect.Value
}

func entries(list reflect.Value) []listed {
	all, seen := make([]listed, list.Len()), map[string]int{}
	for i := range all {
		title := titleOf(list.Index(i), i)
		if seen[title]++; seen[title] > 1 {
			title += fmt.Sprintf(" (%d)", seen[title])
		}
		all[i] = listed{title, list.Index(i)}
	}
	return all
}

func (c *changes) list(subject, noun string, old, next []listed) {
	before, after := byTitle(old), byTitle(next)
	var was, now []string
	for _, e := range old {
		if after[e.title].IsValid() {
			was = append(was, e.title)
		} else {
			c.entry(subject, noun, e, "leaves", "is removed")
		}
	}
	for _, e := range next {
		if !before[e.title].IsValid() {
			c.entry(subject, noun, e, "joins", "is added")
			continue
		}
		now = append(now, e.title)
		c.mapping(strings.TrimPrefix(subject+", "+noun+" "+e.title, ", "), before[e.title], e.value)
	}
	if !slices.Equal(was, now) {
		c.say(subject, "the order changes, to: %s %s", noun, strings.Join(now, ", "+noun+" "))
	}
}

func byTitle(list []listed) map[string]reflect.Value {
	values := map[string]reflect.Value{}
	for _, e := range list {
		values[e.title] = e.value
	}
	return values
}

func (c *changes) entry(subject, noun string, e listed, ofPerson, ofThing string) {
	verb, details := ofThing, keys(e.value, titleField(e.value.Type()))
	switch v := e.value.Interface().(type) {
	case pods.Person:
		verb = ofPerson
	case pods.Skill:
		details = quote(v.Description)
	}
	if details != "" {
		details = " (" + details + ")"
	}
	c.say(subject, "%s %s %s%s", noun, e.title, verb, details)
}

func titleOf(entry reflect.Value, index int) string {
	if name := titleField(entry.Type()); name != "" {
		return spell(entry.FieldByName(name))
	}
	return fmt.Sprint(index + 1)
}

// titleField is the field by which an entry is known, or "" if its place is all.
func titleField(t reflect.Type) string {
	for _, name := range []string{"ID", "Name", "To", "Say", "Do"} {
		if _, ok := t.FieldByName(name); ok {
			return name
		}
	}
	return ""
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return cmp.Or(strings.Trim(key, "-"), strings.ToLower(field.Name))
}
