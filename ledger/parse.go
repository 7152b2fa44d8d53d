package ledger

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/mod/sumdb/tlog"
)

// A cursor reads compact JSON whose keys come in a fixed order. A general
// parser would accept many spellings of one line, and is several times slower.
type cursor struct {
	rest string
	bad  bool
}

func (c *cursor) skip(literal string) {
	var ok bool
	c.rest, ok = strings.CutPrefix(c.rest, literal)
	c.bad = c.bad || !ok
}

// count reads a positive number that follows key.
func (c *cursor) count(key string) int64 {
	c.skip(key)
	digits := c.rest[:max(0, strings.IndexByte(c.rest, ','))]
	c.rest = c.rest[len(digits):]
	n, err := strconv.ParseInt(digits, 10, 64)
	c.bad = c.bad || err != nil || digits[0] < '1'
	return n
}

// word reads a string that follows key and ends at the next quote. The caller
// checks its alphabet.
func (c *cursor) word(key string) string {
	c.skip(key)
	c.skip(`"`)
	word, rest, ok := strings.Cut(c.rest, `"`)
	c.rest, c.bad = rest, c.bad || !ok
	return word
}

// text reads any string that follows key.
func (c *cursor) text(key string) string {
	c.skip(key)
	from := c.rest
	word := c.word("")
	if c.bad || !strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }) {
		return word
	}
	var text string
	dec := json.NewDecoder(strings.NewReader(from))
	err := dec.Decode(&text)
	c.rest = from[dec.InputOffset():]
	c.bad = err != nil || !utf8.ValidString(from[:dec.InputOffset()])
	return text
}

func (c *cursor) closed() bool { return !c.bad && c.rest == "}" }

// A line is an entry as the verifier sees it.
type line struct {
	Entry
	hash, prev, payload tlog.Hash // prev is zero at the start of a chain
	wellFormed          bool
}

func parseLine(raw []byte) line {
	l := line{hash: tlog.RecordHash(raw)}
	if len(raw) > MaxLine {
		return l
	}
	c := cursor{rest: string(raw)}
	c.skip(`{"v":1`)
	l.Entry = Entry{
		V: 1, Ledger: c.text(`,"ledger":`), Case: c.text(`,"case":`), N: c.count(`,"n":`),
		Prev: c.word(`,"prev":`), At: c.word(`,"at":`), Kind: c.text(`,"kind":`),
		Actor: c.text(`,"actor":`), Pod: c.word(`,"pod":`), Payload: c.word(`,"payload":`),
	}
	var prevOK, payloadOK bool
	l.prev, prevOK = parseHex(l.Prev)
	l.payload, payloadOK = parseHex(l.Payload)
	if l.N == 1 {
		prevOK = l.Prev == ""
	}
	l.wellFormed = c.closed() && prevOK && payloadOK && isHex(l.Pod) && isTime(l.At) && l.Case != "" && l.Kind != ""
	return l
}

func isTime(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil && len(s) == len(timeLayout) && s[19] == '.' && s[26] == 'Z'
}

func isHex(s string) bool {
	const digits = "0123456789abcdef"
	for i := range len(s) {
		// A lookup, because branches on random digits are mispredicted.
		if digits[(s[i]+s[i]>>6*9)&15] != s[i] {
			return false
		}
	}
	return true
}

func parseHex(s string) (h tlog.Hash, ok bool) {
	var digits [2 * tlog.HashSize]byte
	if len(s) != len(digits) || !isHex(s) {
		return h, false
	}
	copy(digits[:], s)
	_, err := hex.Decode(h[:], digits[:])
	return h, err == nil
}

// A ref names one entry.
type ref struct {
	id string
	n  int64
}

// parsePayload reads one line of payloads.jsonl.
func parsePayload(raw []byte) (ref, payload, bool) {
	c := cursor{rest: string(raw)}
	r := ref{c.text(`{"case":`), c.count(`,"n":`)}
	salt, err1 := base64.StdEncoding.Strict().DecodeString(c.word(`,"salt":`))
	details, err2 := base64.StdEncoding.Strict().DecodeString(c.word(`,"details":`))
	if !c.closed() || err1 != nil || err2 != nil || bytes.IndexByte(raw, '\r') >= 0 {
		return ref{}, payload{}, false
	}
	r.id = strings.Clone(r.id) // or it would keep the whole line alive
	return r, digest(salt, details), true
}
