package tui

import (
	"bytes"
	"errors"
	"path"
	"reflect"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

// answers is all that the user has said. Nodes are built from it and write to it.
type answers struct {
	intake.Answers
	staff       []byte // the file that People.File names
	staffSource string // where the user said it was, if they did

	original []byte        // intake.yaml as the interview found it
	settled  []pods.Person // those who had an id before the interview
	readFile func(name string) ([]byte, error)
}

func blank() *answers {
	return &answers{Answers: intake.Answers{Charter: pods.Charter{Version: 1, Backend: pods.NoBackend}}}
}

func started(a *intake.Answers, files pods.Files) *answers {
	return (&answers{
		Answers: *a, staff: files[path.Clean(a.People.File)],
		original: files[intake.FileName], settled: a.People.List,
	}).clone()
}

func starter(name string) (*answers, error) {
	a, err := intake.Starter(name)
	if err != nil {
		return nil, err
	}
	files, err := intake.StarterFiles(name)
	return started(a, files), err
}

func resumed(d *Draft, start pods.Files) (*answers, error) {
	a, _ := intake.Parse(intake.FileName, d.Answers, func(string) ([]byte, error) { return d.Staff, nil })
	if a == nil {
		return nil, errors.New("the unfinished answers cannot be read, so start afresh")
	}
	out := started(a, start)
	out.staff, out.staffSource = d.Staff, d.StaffSource
	return out, nil
}

func (a *answers) draft(step string) (Draft, error) {
	if err := a.secret(); err != nil {
		return Draft{}, err
	}
	text, err := a.Marshal()
	return Draft{Answers: text, Step: step, Staff: a.staff, StaffSource: a.staffSource}, err
}

// secret refuses answers that hold one, or that are too large to be written.
func (a *answers) secret() error {
	text, err := a.Marshal()
	if err != nil {
		return err
	}
	return errors.Join(secretIn(text), secretIn(a.staff))
}

func secretIn(text []byte) error {
	if found := pods.Secrets("", text); len(found) > 0 {
		return errors.New(found[0].Message + ". Secrets never go in the answers: they belong in the pod's .env file")
	}
	return nil
}

func (a *answers) files() (pods.Files, error) {
	text, err := a.Marshal()
	if err != nil {
		return nil, err
	}
	was, found := intake.Parse(intake.FileName, a.original, func(string) ([]byte, error) { return a.staff, nil })
	if was != nil && found.Err() == nil {
		if same, _ := was.Marshal(); bytes.Equal(same, text) {
			text = a.original
		}
	}
	files := pods.Files{intake.FileName: text}
	if a.People.File != "" {
		files[path.Clean(a.People.File)] = a.staff
	}
	return files, nil
}

func (a *answers) clone() *answers {
	c := *a
	detach(reflect.ValueOf(&c.Answers).Elem())
	return &c
}

// detach gives v its own copy of all that its exported parts point to.
func detach(v reflect.Value) {
	copyOf := func(v reflect.Value) reflect.Value {
		c := reflect.New(v.Type()).Elem()
		c.Set(v)
		detach(c)
		return c
	}
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i))
		}
	case reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Map:
		c := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			c.SetMapIndex(key, copyOf(value))
		}
		v.Set(c)
	}
}
