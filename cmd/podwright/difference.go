package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/podwright/podwright/pods"
)

// difference is the unified diff of two sets of files.
func difference(before, after pods.Files) string {
	all := maps.Clone(after)
	maps.Copy(all, before)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// The first line only repeats the names.
		_, hunks, _ := strings.Cut(string(diff.Diff(name+" (now)", before[name], name+" (new)", after[name])), "\n")
		b.WriteString(strings.ReplaceAll(hunks, "\r\n", "\n"))
	}
	return b.String()
}

// changeText sets out the plain words, and the changed lines if there are any.
func changeText(from, to string, changes []string, lines string) string {
	text := fmt.Sprintf("From version %.12s to %.12s:\n  %s\n", from, to, strings.Join(changes, "\n  "))
	if lines != "" {
		text += "\n" + lines
	}
	return text
}
