package pods

import (
	"fmt"

	"github.com/goccy/go-yaml/token"
)

// The parser gives every value a copy of its path, moves all later tokens at each
// value that is left empty, and copies a mapping at each key. These keep a file
// that is within its size to a few seconds.
const (
	maxKeyLength = 256
	maxKeys      = 10_000
	maxPathBytes = 100 << 20
	maxMoves     = 3_000_000_000
)

// A level is a key, a list entry or a bracket that is still open.
type level struct {
	kind   token.Type
	column int
	path   int // the length of the path down to here
	keys   int // of its mapping, so far
}

// A shape follows the nesting of tokens, without parsing them.
type shape struct {
	open         []level
	brackets     int
	last         *token.Token
	start        int // the column at which the current key or value began
	paths, moves int64
}

// screen refuses what the parser would drop, misread or take long over.
func (r *treeReader) screen(tokens token.Tokens) bool {
	var s shape
	var begun, ended bool
	for i, t := range tokens {
		switch t.Type {
		case token.CommentType:
			continue
		case token.DocumentHeaderType, token.DocumentEndType:
			ended = begun
			continue
		case token.TagType:
			if t.Value != "!!str" {
				r.refuse(t, "syntax", "a value that starts with ! is a YAML tag", `Write "not" in place of !, or put quotes round the value.`)
				return false
			}
		case token.MappingValueType:
			begun = true
		}
		switch past := s.take(t, len(tokens)-i); {
		case ended:
			r.refuse(t, "second-document", "a second YAML document starts here", "Remove the --- or ... line above, or all that follows it.")
		case len(s.open) > maxDepth:
			r.refuse(t, "too-deep", fmt.Sprintf("lists and mappings are nested more than %d deep", maxDepth), "Check the brackets and the indents.")
		case past != "":
			r.refuse(t, "too-large", "here the file passes the limit "+past, "Shorten it, and put quotes round text that holds a colon.")
		default:
			continue
		}
		return false
	}
	return true
}

// take moves past a token, and names the limit that it passes, if any.
func (s *shape) take(t *token.Token, left int) (past string) {
	last := s.last
	if s.last = t; last == nil {
		last, s.start = t, t.Position.Column
	}
	if t.Position.Line > last.Position.Line || last.Type == token.SequenceEntryType {
		s.start = t.Position.Column
	}
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		s.brackets++
		s.push(level{kind: token.SequenceStartType}, 0)
	case token.SequenceEndType, token.MappingEndType:
		s.closeWhile(func(l level) bool { return l.kind != token.SequenceStartType && s.brackets > 0 })
		if s.brackets > 0 {
			s.brackets, s.open = s.brackets-1, s.open[:len(s.open)-1]
		}
	case token.CollectEntryType:
		s.closeWhile(func(l level) bool { return l.kind != token.SequenceStartType && s.brackets > 0 })
	case token.SequenceEntryType, token.MappingKeyType:
		column := t.Position.Column
		s.closeWhile(func(l level) bool {
			return s.brackets == 0 && (l.column > column || l.column == column && l.kind == t.Type)
		})
		s.push(level{kind: t.Type, column: column}, 0)
	case token.MappingValueType:
		before := s.closeWhile(func(l level) bool { return s.brackets == 0 && l.column >= s.start })
		s.push(level{kind: t.Type, column: s.start, keys: before.keys + 1}, len(last.Value))
		if len(last.Value) > maxKeyLength {
			return fmt.Sprintf("of %d bytes for a key", maxKeyLength)
		}
	}
	top := s.top()
	s.paths += int64(top.path)
	if opens(last) && t.Position.Line > last.Position.Line || opens(last) && s.brackets > 0 && t.Type == token.CollectEntryType {
		s.moves += int64(left) // the value may be empty
	}
	switch {
	case top.keys > maxKeys:
		return fmt.Sprintf("of %d keys in a mapping", maxKeys)
	case s.paths > maxPathBytes:
		return "for entries under long keys"
	case s.moves > maxMoves:
		return "for keys and dashes with nothing after them"
	}
	return ""
}

func opens(t *token.Token) bool {
	return t.Type == token.MappingValueType || t.Type == token.SequenceEntryType
}

func (s *shape) top() level {
	if len(s.open) == 0 {
		return level{}
	}
	return s.open[len(s.open)-1]
}

func (s *shape) push(l level, keyLength int) {
	l.path = s.top().path + keyLength + len("[0]")
	s.open = append(s.open, l)
}

// closeWhile returns the outermost level that it closed.
func (s *shape) closeWhile(ends func(level) bool) (closed level) {
	for len(s.open) > 0 && ends(s.top()) {
		closed, s.open = s.top(), s.open[:len(s.open)-1]
	}
	return closed
}
