package main

import (
	"strings"
	"testing"
)

func TestASecretArrivesAsItWasTyped(t *testing.T) {
	for line, want := range map[string]string{
		`A=pa$SWORD1`:          `pa$SWORD1`,
		`A="pa$SWORD1\n"`:      `pa$SWORD1\n`,
		`A='it's # mine'`:      `it's # mine`,
		`export A = b#c # why`: `b#c`,
		`A="b c" # why`:        `b c`,
		"\ufeffA=b=c\r":        `b=c`,
		`A=`:                   ``,
	} {
		if got, err := parseEnv([]byte(line + "\n# a comment\n")); err != nil || got["A"] != want {
			t.Errorf("%s: got %q, %v; want %q", line, got["A"], err, want)
		}
	}
}

func TestABadLineIsNamedAndNotQuoted(t *testing.T) {
	for _, line := range []string{`hunter2`, `A="hunter2`} {
		_, err := parseEnv([]byte("B=1\n" + line))
		if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
