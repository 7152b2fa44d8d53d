package devjson

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/podwright/podwright/disk"
)

// file is what a journal needs of an *os.File.
type file interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
	Sync() error
}

// A journal is the open file and the index of its first lines.
type journal struct {
	index
	path   string
	file   file
	opened fs.FileInfo
	lines  int64  // how many are indexed, which is also the next commit's seq
	end    int64  // the offset after them
	mark   []byte // their last bytes, by which a rewrite in place is noticed
}

func openJournal(path string) (*journal, error) {
	f, err := disk.Open(path, os.O_RDWR)
	if err != nil {
		return nil, fmt.Errorf("open the dev store: %w", err)
	}
	info, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &journal{index: newIndex(), path: path, file: f, opened: info}, nil
}

// continues reports whether the file at the journal's path still holds the
// indexed lines, and its size.
func (j *journal) continues() (size int64, ok bool) {
	info, err := os.Stat(j.path)
	if err != nil || !os.SameFile(info, j.opened) || len(j.mark) == 0 {
		return 0, false
	}
	mark := make([]byte, len(j.mark))
	_, err = j.file.ReadAt(mark, j.end-int64(len(mark)))
	return info.Size(), err == nil && bytes.Equal(mark, j.mark)
}

func (j *journal) current() bool {
	size, ok := j.continues()
	return ok && size == j.end
}

// reload reads a journal that was rewritten. A rewrite keeps a line for every
// commit, so one with fewer has lost some.
func (j *journal) reload() (*journal, error) {
	fresh, err := openJournal(j.path)
	if err != nil {
		return nil, err
	}
	err = fresh.follow(fresh.opened.Size())
	if err == nil && fresh.lines < j.lines {
		err = fresh.damage(nil, fmt.Sprintf("it is gone, though the file had %d lines while this process had it open", j.lines))
	}
	if err != nil {
		return nil, errors.Join(err, fresh.file.Close())
	}
	return fresh, nil
}

// follow indexes the file up to its size, and mends what a dead writer left.
// The caller holds the file lock.
func (j *journal) follow(size int64) error {
	if size == j.end && j.lines > 0 {
		return nil
	}
	rest, err := j.scan(size)
	if err == nil && (len(rest) > 0 || j.lines == 0) {
		err = j.mend(rest)
	}
	if err != nil {
		return err
	}
	// A writer may have died before its sync, and we are about to act on its lines.
	return j.file.Sync()
}

// mend deals with a last line that has no newline. One that lacks nothing else
// is kept, as it may be a commit that an editor has trimmed.
func (j *journal) mend(rest []byte) error {
	switch {
	case j.lines == 0 || intact(rest):
		if err := j.add(rest); err != nil {
			return err
		}
		_, err := j.file.WriteAt([]byte("\n"), j.end-1)
		return err
	case intact(rest[:len(rest)-1]):
		return j.damage(rest, "another byte stands in place of its newline")
	}
	return j.file.Truncate(j.end)
}

// lastNewline returns the offset after the last whole line.
func (j *journal) lastNewline() (int64, error) {
	buf := make([]byte, 64<<10)
	for end := j.opened.Size(); end > 0; {
		start := max(0, end-int64(len(buf)))
		if _, err := j.file.ReadAt(buf[:end-start], start); err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(buf[:end-start], '\n'); i >= 0 {
			return start + int64(i) + 1, nil
		}
		end = start
	}
	return 0, nil
}

// scan indexes the whole lines before limit, and returns the bytes after them.
func (j *journal) scan(limit int64) (rest []byte, err error) {
	lines := bufio.NewScanner(io.NewSectionReader(j.file, j.end, limit-j.end))
	lines.Buffer(make([]byte, min(limit-j.end+1, 256<<10)), math.MaxInt)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return i + 1, data[:i], nil
		}
		if atEOF {
			rest = data
		}
		return 0, nil, nil
	})
	for lines.Scan() {
		if err := j.add(lines.Bytes()); err != nil {
			return nil, err
		}
	}
	return rest, lines.Err()
}

// add indexes the next line, given without its newline.
func (j *journal) add(line []byte) error {
	if j.lines == 0 {
		if err := j.checkHeader(line); err != nil {
			return err
		}
	} else if err := j.addCommit(line); err != nil {
		return j.damage(line, err.Error())
	}
	j.lines++
	j.end += int64(len(line)) + 1
	j.mark = append(append(j.mark[:0], line[len(line)-sumSize:]...), '\n')
	return nil
}

func (j *journal) addCommit(line []byte) error {
	if !intact(line) {
		return errors.New("it does not match its checksum")
	}
	p := &parser{b: line[:len(line)-sumSize]}
	if seq := p.number(`{"seq":`); p.err == nil && seq != j.lines {
		return fmt.Errorf("it holds commit %d in place of commit %d, so lines were removed, repeated or reordered", seq, j.lines)
	}
	j.addParts(p)
	if p.at != len(p.b) {
		p.expected("the checksum")
	}
	if p.err != nil {
		j.mark = nil // part of the line may be indexed, so only a reload can go on
	}
	return p.err
}

func (j *journal) addParts(p *parser) {
	from := func(start int) span {
		b := p.b[start:p.at]
		return span{offset: j.end + int64(start), size: uint32(len(b)), sum: checksum(b)}
	}
	p.list(`,"rows":[`, func() {
		start := p.at
		if row := p.row(); p.err == nil {
			p.err = j.addRow(row, from(start))
		}
	})
	p.list(`,"entries":[`, func() {
		start := p.at
		if r := p.record(); p.err == nil {
			p.err = j.addEntry(r.Case, r.N, from(start))
		}
	})
	if !p.accept(`,"seal":`) {
		return
	}
	at := p.number(`{"from":`)
	p.list(`,"leaves":[`, func() {
		if ref := p.ref(); p.err == nil {
			p.err = j.addLeaf(ref, at)
			at++
		}
	})
	p.expect("}")
}

// damage describes the line after the indexed ones.
func (j *journal) damage(line []byte, reason string) error {
	return &DamageError{File: j.path, Line: j.lines + 1, Reason: reason, Entries: entriesOn(line)}
}

// write appends lines durably, or cuts them off again. The caller holds the
// file lock.
func (j *journal) write(lines []byte) error {
	_, err := j.file.WriteAt(lines, j.end)
	if err == nil {
		err = j.file.Sync()
	}
	if err == nil {
		return nil
	}
	if undo := errors.Join(j.file.Truncate(j.end), j.file.Sync()); undo != nil {
		return fmt.Errorf("the change may or may not be saved: %w; and while undoing it: %w", err, undo)
	}
	return fmt.Errorf("the change was not saved (check the disk and its free space): %w", err)
}

// read returns a parser on the bytes that were indexed.
func (j *journal) read(at span) (*parser, error) {
	b := make([]byte, at.size)
	if _, err := j.file.ReadAt(b, at.offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if checksum(b) != at.sum {
		return nil, &DamageError{File: j.path, Line: j.lineAt(at.offset), Reason: "it changed while this process had it open", Entries: entriesOn(b)}
	}
	return &parser{b: b}, nil
}

// lineAt counts its way to an offset, as only a report of damage needs a line's number.
func (j *journal) lineAt(offset int64) int64 {
	before, buf, line := io.NewSectionReader(j.file, 0, offset), make([]byte, 256<<10), int64(1)
	for {
		n, err := before.Read(buf)
		if line += int64(bytes.Count(buf[:n], []byte("\n"))); err != nil {
			return line
		}
	}
}
