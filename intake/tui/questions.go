package tui

import (
	"cmp"
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
)

// typed is a question whose answer is typed, and which set reads.
func typed(path, label, ask, value string, set func(string) error) node {
	return node{
		path: path, kind: textKind, label: label, ask: ask, shown: value, value: []string{value},
		set: func(v []string) error { return set(v[0]) },
	}
}

func text[S ~string](path, label, ask string, p *S) node {
	return typed(path, label, ask, string(*p), func(s string) error { *p = S(s); return nil })
}

func number(path, label, ask string, value int, set func(int)) node {
	shown := ""
	if value != 0 {
		shown = strconv.Itoa(value)
	}
	return typed(path, label, ask, shown, func(s string) error {
		n, err := strconv.Atoi(cmp.Or(s, "0"))
		if err != nil || s != "" && n < 1 {
			return errors.New("give a whole number, 1 or more")
		}
		set(n)
		return nil
	})
}

func amount(path, label, ask string, p **pods.Amount) node {
	var digits []byte
	if *p != nil {
		digits, _ = (*p).MarshalYAML() // it never fails
	}
	return typed(path, label, ask, string(digits), func(s string) error {
		if s == "" {
			*p = nil
			return nil
		}
		a, err := pods.ParseAmount(s)
		*p = &a
		return err
	})
}

// several takes values with commas between them. One that holds a comma is quoted.
func several(path, label, ask string, p *[]string) node {
	return typed(path, label, ask, commas(*p), func(s string) (err error) {
		*p, err = uncomma(s)
		return err
	})
}

func commas(values []string) string {
	return strings.Join(each(values, func(v string) string {
		if strings.ContainsAny(v, `,"`) {
			return `"` + strings.ReplaceAll(v, `"`, `""`) + `"`
		}
		return v
	}), ", ")
}

func uncomma(s string) ([]string, error) {
	if s == "" {
		return nil, nil
	}
	r := csv.NewReader(strings.NewReader(s))
	r.TrimLeadingSpace = true
	values, err := r.Read()
	if err != nil {
		return nil, errors.New(`put commas between them, and quotes round one that holds a comma: a, "b, c"`)
	}
	return slices.DeleteFunc(each(values, strings.TrimSpace), func(v string) bool { return v == "" }), nil
}

// chosen keeps a value that is no longer on offer in view, so that it is never dropped unseen.
func chosen(n node) node {
	var labels []string
	for _, v := range n.value {
		i := slices.IndexFunc(n.options, func(o option) bool { return o.value == v })
		switch {
		case i >= 0:
			labels = append(labels, n.options[i].label)
		case v != "":
			n.options = append(slices.Clip(n.options), option{value: v, label: v, about: "not among the choices any more"})
			labels = append(labels, v)
		}
	}
	n.shown = strings.Join(labels, ", ")
	return n
}

// one is a choice. An empty answer stands for standard.
func one[S ~string](path, label, ask string, p *S, standard S, options ...option) node {
	return chosen(node{
		path: path, kind: oneKind, label: label, ask: ask, options: options, value: []string{string(cmp.Or(*p, standard))},
		set: func(v []string) error { *p = S(v[0]); return nil },
	})
}

func many[S ~string](path, label, ask string, p *[]S, options ...option) node {
	return chosen(node{
		path: path, kind: manyKind, label: label, ask: ask, options: options,
		value: each(*p, func(s S) string { return string(s) }),
		set:   func(v []string) error { *p = each(v, func(s string) S { return S(s) }); return nil },
	})
}

func yesNo(path, label, ask string, p *bool, no, yes string) node {
	value := strconv.FormatBool(*p)
	return one(path, label, ask, &value, "", opt("false", "No", no), opt("true", "Yes", yes)).
		after(func() { *p = value == "true" })
}

func opt[S ~string](value S, label, about string) option {
	return option{value: string(value), label: label, about: about}
}

func example(value, about string) option { return opt(value, value, about) }

func with(first option, rest []option) []option { return append([]option{first}, rest...) }

func (a *answers) peopleOptions(except string) []option {
	var options []option
	for _, p := range a.People.List {
		if p.ID != except && p.ID != "" {
			options = append(options, opt(p.ID, cmp.Or(p.Name, p.ID), p.Email))
		}
	}
	return options
}

// systemOptions offers the systems of the given kinds, or all of them.
func (a *answers) systemOptions(kinds ...pods.SystemKind) []option {
	var options []option
	for _, s := range a.Systems {
		if s.Name != "" && (len(kinds) == 0 || slices.Contains(kinds, s.Kind)) {
			options = append(options, opt(s.Name, s.Name, s.Holds))
		}
	}
	return options
}

// fieldOptions offers the fields of the given types, or all of them.
func (a *answers) fieldOptions(types ...pods.FieldType) []option {
	var options []option
	for _, f := range a.Pod().AllFields() {
		if f.Name != "" && (len(types) == 0 || slices.Contains(types, f.Type)) {
			options = append(options, opt(f.Name, f.Name, ""))
		}
	}
	return options
}

func values(options []option) []string {
	return each(options, func(o option) string { return o.value })
}
