// Package read turns the bytes of a request into items. It never guesses: a
// value has the words that it was read from, or it is a doubt, or it is absent.
package read

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
)

// The limits of one request.
const (
	MaxFileSize = 25 << 20 // bytes in a file or an attachment
	MaxMailSize = 50 << 20 // bytes in a mail
	MaxFiles    = 100      // files, counting mails and their attachments
	MaxItems    = 1000
	MaxPages    = 200 // in a PDF
	MaxForwards = 5   // levels of mail attached to mail
)

// ErrLimit is wrapped by every error for a request that is past a limit.
var ErrLimit = errors.New("past the limit")

// An Upload is a file as it arrived.
type Upload struct {
	Name string
	Data []byte
	// Load stands in for Data, so that a request need not fit in memory.
	Load func() ([]byte, error)
	Body bool // it is a call's whole body, which may be as large as a mail
}

// A Document is an upload or an attachment, with what was read from it. Unless
// its File is Supporting, it has at least one item.
type Document struct {
	File  cases.File
	Data  []byte // nil if its upload has Load and was let go: see Bytes
	Items []cases.Item

	recall func() ([]byte, error)
}

// A Reading is all that a request's files say.
type Reading struct {
	Documents []Document
	// Requester is who the files claim to be from, which proves nothing: the
	// requester key or column, or else the first mail's From address.
	Requester string
	Subject   string // of the first mail
	MessageID string // of the first mail, without its angle brackets
}

// Request reads the files of one request, and gives the same result each time.
// It fails for a limit, or for an uploaded JSON or CSV file that it cannot use.
// Any other file that yields nothing is Unread, and has one empty item.
func Request(c *pods.Charter, uploads []Upload) (Reading, error) {
	if len(uploads) > MaxFiles {
		return Reading{}, tooManyFiles()
	}
	q := &request{reader: newReader(c), byHash: map[string]int{}, opened: map[int][]int{}, names: map[string]bool{}}
	for i, u := range uploads {
		if err := q.upload(u, i == len(uploads)-1); err != nil {
			return Reading{}, err
		}
	}
	if q.Requester == "" {
		q.Requester = q.sender
	}
	return q.Reading, nil
}

// A request is a Reading in the making.
type request struct {
	*reader
	Reading
	byHash map[string]int // each document's place
	opened map[int][]int  // for each document that was read, those that hold its items
	names  map[string]bool
	items  int
	sender string
	mailed bool // the first mail has been seen

	held     int               // bytes in the documents so far
	recalled map[string][]byte // those of the upload that was last loaded again
}

// content is what one file says.
type content struct {
	items     []cases.Item
	requester string
	unread    string // why there are no items
}

// take adds a file and reads it, once, and returns the documents that hold its
// items. What it reads is readable: the file, in UTF-8 if a mail stated another
// charset. Its depth is the number of mails around it.
func (q *request) take(u Upload, readable []byte, depth int) ([]int, error) {
	at, err := q.keep(u)
	if err != nil {
		return nil, err
	}
	if _, done := q.opened[at]; !done {
		err = q.open(at, u.Data, readable, depth)
	}
	return q.opened[at], err
}

func (q *request) open(at int, original, data []byte, depth int) error {
	file := q.Documents[at].File
	kind := formatOf(file, data)
	if kind == mailFormat {
		return q.mail(at, original, depth)
	}
	found, err := q.file(kind, file, data)
	if err == nil {
		err = q.claim(found.requester)
	}
	switch {
	case err == nil:
	case depth == 0 || errors.Is(err, ErrLimit):
		return fmt.Errorf("%s: %w", file.Name, err)
	default:
		found = unreadable(err)
	}
	return q.supply(at, found)
}

// keep adds a file as supporting, unless the request has those bytes already.
func (q *request) keep(u Upload) (at int, err error) {
	media := mimetype.Detect(u.Data)
	file := cases.File{Name: safeName(u.Name, media.Extension()), Size: int64(len(u.Data)), Supporting: true}
	file.Media, _, _ = strings.Cut(media.String(), ";")
	limit, what := MaxFileSize, "file"
	if formatOf(file, u.Data) == mailFormat {
		limit, what, file.Media = MaxMailSize, "mail", mailMedia
	} else if u.Body {
		limit, what = MaxMailSize, "body"
	}
	if len(u.Data) > limit {
		return 0, fmt.Errorf("%s: %w of %d MB a %s; send a smaller one", file.Name, ErrLimit, limit>>20, what)
	}
	file.SHA256 = hashOf(u.Data)
	if at, seen := q.byHash[file.SHA256]; seen {
		return at, nil
	}
	if len(q.Documents) == MaxFiles {
		return 0, tooManyFiles()
	}
	file.Name = q.unique(file.Name)
	q.byHash[file.SHA256] = len(q.Documents)
	q.Documents = append(q.Documents, Document{File: file, Data: u.Data})
	return len(q.Documents) - 1, nil
}

// supply gives a document its items, or one empty item if it has none.
func (q *request) supply(at int, found content) error {
	q.opened[at] = append(q.opened[at], at)
	doc := &q.Documents[at]
	doc.File.Supporting, doc.Items = false, found.items
	if len(doc.Items) == 0 {
		doc.File.Unread, doc.Items = found.unread, []cases.Item{{}}
	}
	if q.items += len(doc.Items); q.items > MaxItems {
		return fmt.Errorf("%s: %w", doc.File.Name, tooManyItems())
	}
	for i := range doc.Items {
		item := &doc.Items[i]
		item.File = doc.File.SHA256
		for name, v := range item.Values {
			v.Source.File = doc.File.Name
			item.Values[name] = v
		}
	}
	return nil
}

func (q *request) claim(requester string) (err error) {
	who, err := oneRequester(q.Requester, requester)
	if err == nil {
		q.Requester = who
	}
	return err
}

func oneRequester(known, next string) (string, error) {
	if known == "" {
		return next, nil
	}
	if next != "" && !strings.EqualFold(known, next) {
		return "", fmt.Errorf("the requester is both %s and %s; send one request for each", quote(known), quote(next))
	}
	return known, nil
}

// unique ignores letter case, as some file systems do.
func (q *request) unique(name string) string {
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	for n := 2; q.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	q.names[strings.ToLower(name)] = true
	return name
}

// file reads anything but a mail.
func (r *reader) file(kind format, file cases.File, data []byte) (content, error) {
	switch kind {
	case jsonFormat:
		return r.json(data)
	case csvFormat:
		return r.csv(data)
	}
	text, err := wordsIn(kind, file, data)
	switch {
	case errors.Is(err, ErrLimit):
		return content{}, err
	case err != nil:
		return content{unread: err.Error()}, nil //nolint:nilerr // the reason becomes a question
	}
	return r.text(text), nil
}

func unreadable(err error) content {
	return content{unread: "it could not be read (" + cut(clean(err.Error()), 4*maxWords) + ")"}
}

func tooManyFiles() error {
	return fmt.Errorf("%w of %d files a request; split it into several", ErrLimit, MaxFiles)
}

func tooManyItems() error {
	return fmt.Errorf("%w of %d items a request; split it into several", ErrLimit, MaxItems)
}
