package mcp

import (
	"slices"
	"testing"

	"github.com/mattn/go-shellwords"
)

func TestAWindowsPathKeepsItsBackslashes(t *testing.T) {
	got, err := shellwords.Parse(keepSeparators(`C:\tools\new.exe "C:\Owner's files\" '\\host\a b'`, '\\'))
	if want := []string{`C:\tools\new.exe`, `C:\Owner's files\`, `\\host\a b`}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
