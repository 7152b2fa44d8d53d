package main

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// holds PATH TEXT... checks that some file at or under the path has each text,
// plainly, in hex or in base64. Negated, it checks that none has any.
func holds(ts *testscript.TestScript, none bool, args []string) {
	var all []byte
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(append(all, path...), data...)
		return err
	}))
	for _, text := range args[1:] {
		forms := []string{text, strings.ToLower(text), hex.EncodeToString([]byte(text))}
		for skip := range 3 {
			rest := text[skip:]
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
		}
		if found := slices.ContainsFunc(forms, func(form string) bool { return bytes.Contains(all, []byte(form)) }); found == none {
			ts.Fatalf("%s holds %q: %v", args[0], text, found)
		}
	}
}
