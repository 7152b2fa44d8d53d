package devjson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"time"
	"unicode/utf8"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const (
	formatName    = "podwright-journal"
	formatVersion = 1
	header        = `{"format":"podwright-journal","version":1}` + "\n"

	sumSize = len(`,"sum":"01234567"}`)
)

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// appendLine wraps an encoded change in its sequence number and its checksum.
func appendLine(b []byte, seq int64, change []byte) []byte {
	start := len(b)
	b = append(fmt.Appendf(b, `{"seq":%d`, seq), change...)
	return append(appendSum(b, b[start:]), '\n')
}

func appendSum(b, summed []byte) []byte {
	return fmt.Appendf(b, `,"sum":"%08x"}`, checksum(summed))
}

// intact reports whether a line, without its newline, matches its checksum.
func intact(line []byte) bool {
	n := len(line) - sumSize
	var sum [sumSize]byte
	return n > 0 && bytes.Equal(line[n:], appendSum(sum[:0], line[:n]))
}

// encodeChange is by hand because encoding/json rewrites the JSON that it embeds.
func encodeChange(ch store.Change) []byte {
	var b []byte
	b = appendList(b, `,"rows":[`, ch.Rows, appendRow)
	b = appendList(b, `,"entries":[`, ch.Entries, appendRecord)
	if ch.Seal != nil && len(ch.Seal.Leaves) > 0 {
		b = fmt.Appendf(b, `,"seal":{"from":%d`, ch.Seal.From)
		b = append(appendList(b, `,"leaves":[`, ch.Seal.Leaves, appendRef), '}')
	}
	return b
}

func appendList[T any](b []byte, open string, items []T, each func([]byte, T) []byte) []byte {
	if len(items) == 0 {
		return b
	}
	b = append(b, open...)
	for _, item := range items {
		b = append(each(b, item), ',')
	}
	b[len(b)-1] = ']'
	return b
}

func appendRow(b []byte, r store.Row) []byte {
	b = appendString(append(b, `{"table":`...), string(r.Table))
	b = appendString(append(b, `,"key":`...), r.Key)
	b = fmt.Appendf(b, `,"rev":%d`, r.Rev+1)
	if due := r.Due.Truncate(time.Microsecond); !due.IsZero() {
		b = appendString(append(b, `,"due":`...), due.UTC().Format(time.RFC3339Nano))
	}
	b = appendList(b, `,"tags":[`, r.Tags, appendString)
	// Change.Validate has shown that the data is JSON.
	return append(appendBytes(append(b, `,"data":`...), r.Data, true), '}')
}

func appendRecord(b []byte, r ledger.Record) []byte {
	b = appendString(append(b, `{"case":`...), r.Case)
	b = fmt.Appendf(b, `,"n":%d`, r.N)
	b = appendBytes(append(b, `,"line":`...), r.Line, isJSON(r.Line))
	b = appendBytes(append(b, `,"salt":`...), r.Salt, false)
	return append(appendBytes(append(b, `,"details":`...), r.Details, isJSON(r.Details)), '}')
}

func appendRef(b []byte, ref store.EntryRef) []byte {
	return fmt.Appendf(appendString(append(b, '['), ref.Case), ",%d]", ref.N)
}

func appendString(b []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always marshals
	return append(b, quoted...)
}

func isJSON(data []byte) bool { return json.Valid(data) && utf8.Valid(data) }

func appendBytes(b, data []byte, asJSON bool) []byte {
	switch {
	case data == nil:
		return append(b, "null"...)
	case asJSON && !bytes.ContainsAny(data, "\r\n"):
		return append(append(fmt.Appendf(b, `{"size":%d,"json":`, len(data)), data...), '}')
	}
	return append(base64.StdEncoding.AppendEncode(append(b, `{"base64":"`...), data), `"}`...)
}
