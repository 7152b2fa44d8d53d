package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/check"
)

// castList holds the hash of each file as intake last wrote it, which is how an
// edit by hand is told from a file that may be replaced.
const castList = ".cast"

// A writePlan is what writing a pod would do to its folder.
type writePlan struct {
	dir      string
	files    pods.Files
	replaced pods.Files // what is there now, where it differs
	edited   []string   // those of replaced that intake did not write
	dropped  []string   // those of replaced that are skills of agents now gone
}

func planWrite(dir string, files pods.Files) (writePlan, error) {
	plan := writePlan{dir: dir, files: files, replaced: pods.Files{}}
	written, err := readIfThere(filepath.Join(dir, castList))
	if err != nil {
		return plan, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		old, err := readIfThere(filepath.Join(dir, name))
		if err != nil {
			return plan, err
		}
		if old != nil && bytes.Equal(pods.TrimPeople(old), files[name]) {
			files[name] = old // the user's own staff list keeps its other columns
		}
		if old == nil || castLine(name, old) == castLine(name, files[name]) {
			continue
		}
		if name == intake.FileName && bytes.Equal(intake.WithSchemaLine(old), files[name]) {
			continue // it gains a comment and loses nothing
		}
		plan.replaced[name] = old
		if !bytes.Contains(written, []byte(castLine(name, old))) {
			plan.edited = append(plan.edited, name)
		}
	}
	err = plan.dropSkills(string(written))
	return plan, err
}

// dropSkills finds the skills that intake wrote and no longer casts. One that
// was edited since is the user's, and stays.
func (p *writePlan) dropSkills(written string) error {
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		_, file, _ := strings.Cut(line, "  ")
		if name, ok := pods.SkillName(file); !ok || !check.Name(name) || p.files[file] != nil {
			continue
		}
		old, err := readIfThere(filepath.Join(p.dir, file))
		if err != nil {
			return err
		}
		if old != nil && castLine(file, old) == line {
			p.replaced[file], p.dropped = old, append(p.dropped, file)
		}
	}
	return nil
}

// castLine ignores line endings, which git may have changed.
func castLine(name string, data []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:]) + "  " + name
}

func readIfThere(path string) ([]byte, error) {
	data, err := disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (p writePlan) difference() string {
	after := pods.Files{}
	for name := range p.replaced {
		after[name] = p.files[name]
	}
	return difference(p.replaced, after)
}

// write carries the plan out, and returns the paths of the copies that it kept.
func (p writePlan) write() (kept []string, err error) {
	if err := protect(p.dir); err != nil {
		return nil, err
	}
	for _, name := range p.edited {
		path, err := keepCopy(p.dir, name, p.replaced[name])
		if err != nil {
			return kept, err
		}
		kept = append(kept, path)
	}
	if err := writeSchemas(p.dir); err != nil {
		return kept, err
	}
	var list string
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if err := replaceFile(filepath.Join(p.dir, name), p.files[name], 0o644); err != nil {
			return kept, err
		}
		list += castLine(name, p.files[name]) + "\n"
	}
	for _, name := range p.dropped {
		if err := os.Remove(filepath.Join(p.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return kept, err
		}
	}
	return kept, replaceFile(filepath.Join(p.dir, castList), []byte(list), 0o644)
}

// keepCopy saves an edited file under a name that is no part of a version.
func keepCopy(dir, name string, data []byte) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%s.%.8s.bak", name, castLine(name, data)))
	return path, replaceFile(path, data, 0o600)
}

// protect gives the folder a private .env, and keeps what is private out of git.
func protect(dir string) error {
	path := filepath.Join(dir, ".gitignore")
	ignore, err := readIfThere(path)
	if err != nil {
		return err
	}
	for _, pattern := range []string{envFile, draftFile, "data/", "keys/"} {
		if slices.Contains(strings.Fields(string(ignore)), pattern) {
			continue
		}
		if len(ignore) > 0 && !bytes.HasSuffix(ignore, []byte("\n")) {
			ignore = append(ignore, '\n')
		}
		ignore = append(ignore, pattern+"\n"...)
	}
	if err := replaceFile(path, ignore, 0o644); err != nil {
		return err
	}
	env := filepath.Join(dir, envFile)
	if _, err := os.Stat(env); err == nil {
		return disk.Private(env)
	}
	return replaceFile(env, []byte("# This pod's settings and secrets, one NAME=VALUE a line. Keep it out of git.\n"), 0o600)
}

// replaceFile is disk.WriteFile into a folder that may not exist yet.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return disk.WriteFile(path, data, mode)
}
