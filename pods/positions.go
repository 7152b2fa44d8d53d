package pods

import (
	"fmt"
	"strings"
)

// Positions knows where each value of a decoded file was written. A path reads
// like job.approvals[1].by[0] or members.reader.wires[0].when. A nil *Positions
// knows nothing.
type Positions struct {
	file   string
	places map[string]place
	broken map[string]bool
	yields []string
}

type place struct {
	file         string
	line, column int
}

func newPositions(file string) *Positions {
	return &Positions{file: file, places: map[string]place{}, broken: map[string]bool{}}
}

func (at place) finding(code, message, fix string) Finding {
	return Finding{File: at.file, Line: at.line, Column: at.column, Code: code, Message: message, Fix: fix}
}

func parent(path string) string { return path[:max(strings.LastIndexAny(path, ".["), 0)] }

// At returns the position of path, or of its nearest ancestor that was written.
func (p *Positions) At(path string) (file string, line, column int) {
	if p == nil {
		return "", 0, 0
	}
	for ; path != ""; path = parent(path) {
		if at, ok := p.places[path]; ok {
			return at.file, at.line, at.column
		}
	}
	return p.file, 1, 1
}

// Written reports whether the file has the path itself, even with no value.
func (p *Positions) Written(path string) bool {
	return p != nil && p.places[path] != place{}
}

// Finding returns a fault at path.
func (p *Positions) Finding(path, code, message, fix string) Finding {
	file, line, column := p.At(path)
	f := place{file, line, column}.finding(code, message, fix)
	f.Path = path
	return f
}

// Unread reports whether the value at path, or one that holds it, could not be
// decoded. That has its finding, so a later check need not call it missing.
func (p *Positions) Unread(path string) bool {
	if p == nil {
		return false
	}
	for ; path != ""; path = parent(path) {
		if p.broken[path] {
			return true
		}
	}
	return p.broken[""]
}

// Yield returns the path of the file's nth yielded field, from 0, wherever its
// member or specialist is written.
func (p *Positions) Yield(n int) string {
	if p == nil || n >= len(p.yields) {
		return fmt.Sprintf("yields[%d]", n)
	}
	return p.yields[n]
}
