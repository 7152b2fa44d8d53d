package ledger

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// The files of an export.
const (
	EntriesFile    = "entries.jsonl"
	HashesFile     = "hashes"
	PayloadsFile   = "payloads.jsonl"
	CheckpointFile = "checkpoint"
	KeysFile       = "key.pub"
)

// The most that is read as one line or one small file, so that a hostile export
// cannot use up memory.
const (
	maxSmall       = 1 << 20
	maxPayloadLine = 128 << 20
)

// A Writer writes the three files of an export that have a line for each entry.
type Writer struct {
	entries, hashes, payloads *bufio.Writer
	tree                      Tree
}

// NewWriter starts an export at leaf 0.
func NewWriter(entries, hashes, payloads io.Writer) *Writer {
	return &Writer{entries: bufio.NewWriter(entries), hashes: bufio.NewWriter(hashes), payloads: bufio.NewWriter(payloads)}
}

// Add writes the next leaf.
func (w *Writer) Add(r Record) error {
	h := r.Hash()
	w.tree.Append(h)
	_, err1 := fmt.Fprintf(w.entries, "%s\n", r.Line)
	_, err2 := w.hashes.WriteString(hex.EncodeToString(h[:]) + "\n")
	if err := errors.Join(err1, err2); err != nil || len(r.Salt)+len(r.Details) == 0 {
		return err
	}
	return json.NewEncoder(w.payloads).Encode(struct {
		Case    string `json:"case"`
		N       int64  `json:"n"`
		Salt    []byte `json:"salt"`
		Details []byte `json:"details"`
	}{r.Case, r.N, r.Salt, r.Details})
}

// Finish flushes the files, and returns the tree of what they hold.
func (w *Writer) Finish() (Tree, error) {
	return w.tree, errors.Join(w.entries.Flush(), w.hashes.Flush(), w.payloads.Flush())
}

// A lineFile reads one file of an export. What is wrong with the file as a
// whole is left in problem, and a failure to read it in err.
type lineFile struct {
	name    string
	file    fs.File // nil if it could not be opened
	scan    *bufio.Scanner
	lines   int64
	problem string
	err     error
}

func openLines(fsys fs.FS, name string, limit int) *lineFile {
	f := &lineFile{name: name}
	// Stat comes first, because opening a pipe would wait for ever.
	switch info, err := fs.Stat(fsys, name); {
	case errors.Is(err, fs.ErrNotExist):
		f.problem = "is missing"
	case err != nil:
		f.err = err
	case !info.Mode().IsRegular():
		f.problem = "is not a regular file"
	default:
		if f.file, f.err = fsys.Open(name); f.err == nil {
			f.scan = bufio.NewScanner(f.file)
			f.scan.Buffer(make([]byte, min(64<<10, info.Size()+1)), limit)
			f.scan.Split(f.split)
		}
	}
	return f
}

func (f *lineFile) split(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		if i > 0 && data[i-1] == '\r' {
			f.problem = "has Windows line endings, so it was changed after the export: copy it again as binary"
			return i + 1, data[:i-1], nil
		}
		return i + 1, data[:i], nil
	}
	if atEOF && len(data) > 0 {
		f.problem = "does not end with a line feed, so it was cut off or changed"
		return len(data), data, nil
	}
	return 0, nil, nil
}

// next returns a line, which is valid until the next call.
func (f *lineFile) next() ([]byte, bool) {
	if f.scan == nil {
		return nil, false
	}
	if f.scan.Scan() {
		f.lines++
		return f.scan.Bytes(), true
	}
	if err := f.scan.Err(); errors.Is(err, bufio.ErrTooLong) {
		f.problem = fmt.Sprintf("cannot be read from line %d on, which is too long", f.lines+1)
	} else {
		f.err = err
	}
	f.scan = nil
	return nil, false
}

func (f *lineFile) close() error {
	if f.file == nil {
		return f.err
	}
	return errors.Join(f.err, f.file.Close())
}

// readSmall reads the checkpoint or the keys. A missing file has no data.
func readSmall(fsys fs.FS, name string) (Source, error) {
	f := openLines(fsys, name, maxSmall)
	src := Source{Name: name}
	if f.scan != nil {
		src.Data, f.err = io.ReadAll(io.LimitReader(f.file, maxSmall))
	}
	return src, f.close()
}

// A queue is a stream that can be looked into.
type queue[T any] struct {
	read  func() (T, bool)
	ahead []T
	taken int64
}

// peek returns the value i places on, or nil past the end.
func (q *queue[T]) peek(i int) *T {
	for len(q.ahead) <= i {
		v, ok := q.read()
		if !ok {
			return nil
		}
		q.ahead = append(q.ahead, v)
	}
	return &q.ahead[i]
}

// pop takes a value that peek has seen.
func (q *queue[T]) pop() T {
	v := q.ahead[0]
	if len(q.ahead) == 1 {
		q.ahead = q.ahead[:0] // keeps the buffer
	} else {
		q.ahead = q.ahead[1:]
	}
	q.taken++
	return v
}
