package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods/cases"
)

var errDeclined = errors.New("not confirmed; nothing was changed")

// ask reads one line from the person at the terminal.
func (a *app) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(a.err, question+" ")
	if a.typed == nil { // else an earlier question's reader is still waiting
		a.typed = make(chan string, 1)
		go readLine(a.in, a.typed)
	}
	select {
	case line, ok := <-a.typed:
		if a.typed = nil; ok {
			return strings.TrimSpace(line), nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(a.err)
	return "", errDeclined
}

// readLine goes byte by byte, so that nothing meant for the next question is taken.
func readLine(in io.Reader, typed chan<- string) {
	defer close(typed)
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		if n, _ := in.Read(b); n == 0 {
			return
		}
		if b[0] == '\n' {
			typed <- string(line)
			return
		}
	}
}

// confirm asks a question whose default is no.
func (a *app) confirm(ctx context.Context, question string) error {
	answer, err := a.ask(ctx, question+" [y/N]")
	if answer = strings.ToLower(answer); err == nil && answer != "y" && answer != "yes" {
		return errDeclined
	}
	return err
}

// consent is confirm for what --yes can allow.
func (a *app) consent(ctx context.Context, question string) error {
	switch {
	case a.yes:
		return nil
	case !a.terminal:
		return errors.New("this needs your consent, and there is no terminal to ask on: add --yes")
	}
	return a.confirm(ctx, question)
}

// viaTerminal names the OS user, who is on record for whatever is typed here.
func viaTerminal() cases.Via {
	if u, err := user.Current(); err == nil {
		return cases.Via{Channel: cases.Terminal, User: u.Username}
	}
	return cases.Via{Channel: cases.Terminal, User: "uid " + strconv.Itoa(os.Getuid())}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./\\-]+$`)

// command spells a podwright command for this pod, ready to be pasted.
func (a *app) command(words string) string {
	program := quoted(os.Args[0])
	switch {
	case strings.Contains(os.Args[0], "go-build"): // go run: the binary will be gone
		program = "go run ./cmd/podwright"
	case filepath.Base(os.Args[0]) == os.Args[0]:
		program = "podwright"
	}
	if a.dir != "." {
		program += " -C " + quoted(a.dir)
	}
	return program + " " + words
}

func quoted(word string) string {
	switch windows := runtime.GOOS == "windows"; {
	case plainWord.MatchString(word) && (windows || !strings.Contains(word, `\`)):
		return word
	case windows: // cmd knows no other quote, and no path holds this one
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
