package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/render"
)

// A trial is the pod's settings with changes that are kept only in memory.
type trial struct {
	base    settings
	mu      sync.Mutex
	changed map[string]string
}

func newTrial(base settings) *trial { return &trial{base: base, changed: map[string]string{}} }

func (t *trial) Get(name string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if value, ok := t.changed[name]; ok {
		return value
	}
	return t.base.get(name)
}

func (t *trial) Names() []string { return t.base.Names() }

func (t *trial) Save(values map[string]string) error {
	for name, value := range values {
		t.set(name, value)
	}
	return nil
}

func (t *trial) set(name, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changed[name] = value
}

func (t *trial) changes() map[string]string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.changed)
}

// gather asks for each setting, or lists them if nobody is to be asked.
func (w *walkthrough) gather(ctx context.Context, needs []connectors.Need) error {
	if !w.asking() {
		w.say("Its settings:")
		for _, need := range needs {
			w.say("  %s\n      %s", need.Name, promptOf(need))
		}
		return nil
	}
	w.agreed = true
	for _, need := range needs {
		if err := w.askFor(ctx, need); err != nil {
			return err
		}
	}
	return nil
}

func promptOf(need connectors.Need) string {
	if need.Optional && !strings.HasSuffix(need.Prompt, ")") {
		return need.Prompt + " (optional)"
	}
	return need.Prompt
}

// askFor keeps the present value on an empty answer.
func (w *walkthrough) askFor(ctx context.Context, need connectors.Need) error {
	question, present, read := promptOf(need), w.trial.Get(need.Name), w.ask
	if need.Secret {
		read = w.askMasked
	}
	switch {
	case present != "" && need.Secret:
		question += " [Enter keeps it]"
	case present != "":
		question += " [" + render.Line(present) + "]"
	}
	for {
		answer, err := read(ctx, question+":")
		if err != nil {
			return err
		}
		if answer = cmp.Or(answer, present); answer != "" || need.Optional {
			w.trial.set(need.Name, answer)
			return nil
		}
		w.say("This one is needed.")
	}
}

// choose returns the index of the option picked.
func (a *app) choose(ctx context.Context, question string, options ...string) (int, error) {
	for i, option := range options {
		a.say("  %d. %s", i+1, option)
	}
	for {
		answer, err := a.ask(ctx, fmt.Sprintf("%s [1-%d]", question, len(options)))
		if err != nil {
			return 0, err
		}
		if n, _ := strconv.Atoi(answer); n >= 1 && n <= len(options) {
			return n - 1, nil
		}
		a.say("Type one of the numbers.")
	}
}

// askMasked reads a line without showing it, and trims nothing from it.
func (a *app) askMasked(ctx context.Context, question string) (string, error) {
	tty, ok := a.in.(*os.File)
	if !ok {
		return "", errors.New("a secret can be typed only on a terminal")
	}
	state, err := term.MakeRaw(int(tty.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(tty.Fd()), state) }()
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		if line, err := term.NewTerminal(keyByKey{tty, a.err}, "").ReadPassword(question + " "); err == nil {
			typed <- line
		}
	}()
	select {
	case line, ok := <-typed:
		if ok {
			return line, nil
		}
	case <-ctx.Done():
	}
	fmt.Fprint(a.err, "\r\n")
	return "", errDeclined
}

// keyByKey takes nothing that is meant for the next question.
type keyByKey struct {
	in io.Reader
	io.Writer
}

func (k keyByKey) Read(p []byte) (int, error) { return k.in.Read(p[:min(1, len(p))]) }
