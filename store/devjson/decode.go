package devjson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

// A parser reads exactly what encode.go writes, stepping over inline JSON by
// its size. After its first error it reads nothing more.
type parser struct {
	b   []byte
	at  int
	err error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) expected(what string) { p.fail("expected %s at byte %d", what, p.at+1) }

// accept steps over token if it comes next.
func (p *parser) accept(token string) bool {
	end := p.at + len(token)
	if p.err != nil || end > len(p.b) || string(p.b[p.at:end]) != token {
		return false
	}
	p.at = end
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.expected(token)
	}
}

// list calls each for every item of a list that may be left out.
func (p *parser) list(open string, each func()) {
	if !p.accept(open) {
		return
	}
	for each(); p.accept(","); {
		each()
	}
	p.expect("]")
}

func (p *parser) number(before string) int64 {
	p.expect(before)
	start := p.at
	for p.at < len(p.b) && '0' <= p.b[p.at] && p.b[p.at] <= '9' {
		p.at++
	}
	n, err := strconv.ParseInt(string(p.b[start:p.at]), 10, 64)
	if err != nil {
		p.expected("a number")
	}
	return n
}

// text returns a string's value, which may share the parser's bytes.
func (p *parser) text(before string) []byte {
	p.expect(before)
	start, escaped := p.at, false
	p.expect(`"`)
	for i := p.at; p.err == nil && i < len(p.b); i++ {
		switch p.b[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			p.at = i + 1
			if !escaped {
				return p.b[start+1 : i]
			}
			var s string
			if json.Unmarshal(p.b[start:p.at], &s) != nil {
				p.expected("a string")
			}
			return []byte(s)
		}
	}
	p.expected("a string")
	return nil
}

func (p *parser) bytes(before string) []byte {
	p.expect(before)
	if p.accept("null") {
		return nil
	}
	defer p.expect("}")
	if p.accept(`{"base64":`) {
		data, err := base64.StdEncoding.AppendDecode([]byte{}, p.text(""))
		if err != nil {
			p.expected("base64")
		}
		return data
	}
	size := p.number(`{"size":`)
	p.expect(`,"json":`)
	if p.err != nil || size > int64(len(p.b)-p.at) {
		p.expected("as many bytes as the size says")
		return nil
	}
	start := p.at
	p.at += int(size)
	return p.b[start:p.at:p.at]
}

func (p *parser) row() store.Row {
	var r store.Row
	r.Table = store.TableName(p.text(`{"table":`))
	r.Key = string(p.text(`,"key":`))
	r.Rev = p.number(`,"rev":`)
	if p.accept(`,"due":`) {
		var due time.Time
		if due.UnmarshalText(p.text("")) != nil {
			p.expected("a time")
		}
		r.Due = due
	}
	p.list(`,"tags":[`, func() { r.Tags = append(r.Tags, string(p.text(""))) })
	r.Data = p.bytes(`,"data":`)
	p.expect("}")
	return r
}

func (p *parser) record() ledger.Record {
	var r ledger.Record
	r.Case = string(p.text(`{"case":`))
	r.N = p.number(`,"n":`)
	r.Line = p.bytes(`,"line":`)
	r.Salt = p.bytes(`,"salt":`)
	r.Details = p.bytes(`,"details":`)
	p.expect("}")
	return r
}

func (p *parser) ref() store.EntryRef {
	ref := store.EntryRef{Case: string(p.text("["))}
	ref.N = p.number(",")
	p.expect("]")
	return ref
}

// checkHeader refuses a first line, without its newline, that is not ours.
func (j *journal) checkHeader(line []byte) error {
	if string(line)+"\n" == header {
		return nil
	}
	var h struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if json.Unmarshal(line, &h) == nil && h.Format == formatName && h.Version > formatVersion {
		return fmt.Errorf("%s is in version %d of the %s format, and this podwright reads version %d: use a newer podwright",
			j.path, h.Version, formatName, formatVersion)
	}
	if bytes.HasSuffix(line, []byte("\r")) || bytes.HasPrefix(line, []byte("\ufeff")) {
		return j.damage(line, "an editor or a copy has added Windows line endings or a byte order mark")
	}
	return j.damage(line, "a journal starts with "+header[:len(header)-1])
}
