package tui

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// flatten records each value of the format under its key. It enters an empty
// list as if it had one entry, so that the zero value gives every key.
func flatten(v reflect.Value, key string, into map[string]string) {
	switch t := v.Type(); {
	case t == reflect.TypeFor[pods.People]():
		flatten(v.FieldByName("File"), staffPath, into)
		flatten(v.FieldByName("List"), key, into)
	case t == reflect.TypeFor[*pods.Amount]():
		into[key] += fmt.Sprint(v.Interface())
	case t.Kind() == reflect.Pointer && v.IsNil(), t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && v.Len() == 0:
		flatten(reflect.Zero(t.Elem()), key, into)
	case t.Kind() == reflect.Pointer:
		flatten(v.Elem(), key, into)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		for _, entry := range v.Seq2() {
			flatten(entry, key, into)
		}
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if name, _, _ := strings.Cut(t.Field(i).Tag.Get("yaml"), ","); t.Field(i).IsExported() {
				flatten(v.Field(i), strings.Trim(key+"."+name, "."), into)
			}
		}
	default:
		into[key] += fmt.Sprint(v.Interface()) + ";"
	}
}

func flat(a intake.Answers) map[string]string {
	keys := map[string]string{}
	flatten(reflect.ValueOf(a), "", keys)
	return keys
}

func TestEveryKeyOfTheFormatCanBeChanged(t *testing.T) {
	unreached := flat(intake.Answers{})
	for _, key := range []string{
		"version",                                                                           // there is only one
		"specialists.yields.compute", "specialists.yields.draft", "specialists.yields.uses", // check refuses these
	} {
		if _, ok := unreached[key]; !ok {
			t.Fatalf("%s is no key of the format", key)
		}
		delete(unreached, key)
	}
	index := regexp.MustCompile(`\[\d+\]|(remember)\..*`)
	for _, info := range intake.Starters() {
		a, err := starter(info.Name)
		must(t, err)
		a.readFile = func(string) ([]byte, error) { return []byte("id,name\nclerk,Clerk\n"), nil }
		a.Systems = append(a.Systems, pods.System{Name: "stock", Kind: pods.MCPSystem, Tools: []pods.Tool{{Name: "find"}}})
		before := flat(a.Answers)
		a.visit(func(n node) {
			key := index.ReplaceAllString(n.path, "$1")
			if _, open := unreached[key]; !open || n.set == nil {
				return
			}
			tries := values(n.options)
			if n.kind == textKind {
				tries = []string{"7", "x=y", "staff.csv"}
			}
			for _, value := range tries {
				if c := a.clone(); c.node(n.path).set([]string{value}) == nil && flat(c.Answers)[key] != before[key] {
					delete(unreached, key)
				}
			}
		})
	}
	for key := range unreached {
		t.Errorf("no question changes %s", key)
	}
}

func TestPassingThroughAScreenChangesNothing(t *testing.T) {
	for _, info := range intake.Starters() {
		o := from(t, info.Name)
		o.Start.Job.Does = "  Two\nlines\twith \x1b[31m in them "
		o.Start.Job.Fields[0].Labels = []string{"a, b", ` "c"`}
		want, err := o.Start.Marshal()
		must(t, err)
		u := sit(t, o)
		u.m.a.visit(func(n node) {
			depth := len(u.m.stack)
			u.m.open(n)
			key := "enter"
			if n.set == nil {
				key = "esc"
			}
			u.press(key)
			if got, _ := u.m.a.Marshal(); string(got) != string(want) || len(u.m.stack) != depth {
				t.Fatalf("%s: %s on %s changed the answers, or did not leave:\n%s", info.Name, key, n.path, u.screen())
			}
		})
	}
}

func TestAnyKeysLeaveADraftThatResumes(t *testing.T) {
	keys := strings.Fields("enter enter enter enter down down up esc space a d ] x 1 home ctrl+u")
	for seed := range 6 {
		u := sit(t, Options{})
		u.m.width, u.m.height = []int{80, 140, 50}[seed%3], []int{24, 40, 18}[seed%3]
		u.press(strings.Repeat("down ", seed) + "enter")
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 200, 200).Example(seed) {
			u.press(key)
		}
		for _, d := range u.drafts {
			a, err := resumed(&d, nil)
			must(t, err)
			if again, _ := a.Marshal(); string(again) != string(d.Answers) {
				t.Fatalf("seed %d saved:\n%s\nand resumed with:\n%s", seed, d.Answers, again)
			}
		}
	}
}
