package desk_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/desk"
)

// setEveryKey gives each key under v a value, and returns a way to alter each.
func setEveryKey(t *testing.T, path string, v reflect.Value, edits map[string]func()) {
	if v.Type() == reflect.TypeFor[pods.Amount]() {
		edits[path] = func() { v.Set(reflect.ValueOf(pods.Amount{Decimal: decimal.New(1, -2)})) }
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() && f.Name != "Hash" {
				setEveryKey(t, path+"."+f.Name, v.Field(i), edits)
			}
		}
		return
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		setEveryKey(t, path+"*", v.Elem(), edits)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		setEveryKey(t, path+"[0]", v.Index(0), edits)
		edits[path+" repeated"] = func() { v.Set(reflect.Append(v, v.Index(0))) }
	case reflect.Map:
		value, inner := reflect.New(v.Type().Elem()).Elem(), map[string]func(){}
		setEveryKey(t, "", value, inner)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), value)
		edits[path+" value"] = func() { inner[" cleared"](); v.SetMapIndex(reflect.ValueOf("key"), value) }
	case reflect.String:
		v.SetString("a")
		edits[path] = func() { v.SetString("a ") }
	case reflect.Int:
		v.SetInt(1)
		edits[path] = func() { v.SetInt(2) }
	case reflect.Bool:
		v.SetBool(true)
	default:
		t.Fatalf("%s is a %s, which this test cannot alter", path, v.Kind())
	}
	edits[path+" cleared"] = v.SetZero
}

func TestNoChangeGoesUnmentioned(t *testing.T) {
	full := func() (*pods.Pod, map[string]func()) {
		p, edits := new(pods.Pod), map[string]func(){}
		setEveryKey(t, "", reflect.ValueOf(p).Elem(), edits)
		return p, edits
	}
	old, all := full()
	if same, _ := full(); len(desk.Changes(old, same)) > 0 || len(all) < 200 {
		t.Fatalf("%d edits; equal pods differ in %q", len(all), desk.Changes(old, same))
	}
	for path := range all {
		next, edits := full()
		if edits[path](); len(desk.Changes(old, next)) == 0 || len(desk.Changes(next, old)) == 0 {
			t.Errorf("%s goes unmentioned", path)
		}
	}
}

func TestAChangeOfOrderIsMentioned(t *testing.T) {
	wires := []pods.Wire{{To: "checker"}, {To: "question"}}
	old := &pods.Pod{Members: pods.Members{{Name: "reader", Wires: slices.Clone(wires)}}}
	slices.Reverse(wires)
	got := desk.Changes(old, &pods.Pod{Members: pods.Members{{Name: "reader", Wires: wires}}})
	if want := "Member reader: the order changes, to: wire to question, wire to checker."; strings.Join(got, "\n") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
