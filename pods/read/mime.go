package read

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/html"
)

const (
	// A mail has more parts than files: bodies, and the containers around them.
	maxParts   = 10 * MaxFiles
	maxHeaders = 1 << 20  // bytes in all the headers of a mail's parts
	maxType    = 16 << 10 // bytes in a Content-Type or Content-Disposition
	// The parser reads a byte once for each container around it, so a mail of the
	// largest size may have this many, and a smaller one more.
	maxContainers = 12
)

// ParseMail gives a mail's parts. It stops with ErrLimit before a shape on which
// the parser would spend far more than the mail's size.
func ParseMail(data []byte, mediaType enmime.CustomParseMediaType, more ...enmime.Option) (*enmime.Part, error) {
	s := mailScreen{data: data, boundaries: map[string]bool{}}
	if s.header(data); s.err != nil {
		return nil, s.err
	}
	screened := func(header string) (string, map[string]string, []string, error) {
		if len(header) > maxType {
			s.err = fmt.Errorf("%w of %d KB for a header that names a part; send the files in a new mail", ErrLimit, maxType>>10)
			return "", nil, nil, s.err
		}
		media, params, invalid, err := mediaType(header)
		if s.container(params["boundary"]); s.err != nil {
			err = s.err
		}
		return media, params, invalid, err
	}
	root, err := enmime.NewParser(append(more,
		enmime.DisableCharacterDetection(true), enmime.SetCustomParseMediaType(screened), enmime.MaxMIMEParts(maxParts), enmime.MaxStoredPartErrors(1),
		enmime.MultipartWOBoundaryAsSinglePart(true), enmime.SetReadPartErrorPolicy(enmime.AllowCorruptTextPartErrorPolicy),
	)...).ReadParts(bytes.NewReader(data))
	if _, over := errors.AsType[*enmime.TooManyPartsError](err); over || s.parts > maxParts && s.err != nil {
		return nil, tooManyFiles()
	}
	if s.err != nil {
		return nil, s.err
	}
	return root, err
}

// A mailScreen looks at each container's parts before the parser comes to them.
type mailScreen struct {
	data           []byte
	boundaries     map[string]bool
	parts, headers int
	err            error
}

func (s *mailScreen) container(boundary string) {
	if boundary == "" || s.boundaries[boundary] {
		return
	}
	if s.boundaries[boundary] = true; int64(len(s.boundaries))*int64(len(s.data)) > maxContainers*MaxMailSize {
		s.err = fmt.Errorf("%w of %d levels of parts for a mail of its size; send the files in a new mail", ErrLimit, len(s.boundaries)-1)
	}
	for rest, found := s.data, true; found && s.err == nil; {
		_, rest, found = bytes.Cut(rest, []byte("--"+boundary))
		if len(rest) > 0 && rest[0] <= ' ' {
			_, part, _ := bytes.Cut(rest, []byte("\n"))
			s.parts++
			s.headers += len(rest) - len(part)
			s.header(part)
		}
	}
}

// header counts the lines at the start of a part, up to an empty one.
func (s *mailScreen) header(part []byte) {
	for line := range bytes.Lines(part) {
		if s.headers += len(line); s.headers > maxHeaders || string(line) == "\n" || string(line) == "\r\n" {
			break
		}
	}
	if s.headers > maxHeaders {
		s.err = fmt.Errorf("%w of %d MB of headers a mail; send the files in a new mail", ErrLimit, maxHeaders>>20)
	}
}

const (
	maxHTML = 5 << 20
	maxTags = 100_000
)

// HTML's rules copy each of these that is left open into every later paragraph.
var (
	styleTag  = regexp.MustCompile(`(?i)<(/?)(?:a|b|big|code|em|font|i|nobr|small|strong|tt|u)([\s/>])`)
	struckTag = regexp.MustCompile(`(?i)<(s|strike)[\s/][^>]*>`)
)

// ParseHTML gives a page's tree, in memory that keeps in step with its size. Tags
// that only style or link their words come as wbr, which holds and says nothing.
func ParseHTML(page string) (*html.Node, error) {
	if len(page) > maxHTML {
		return nil, fmt.Errorf("more than %d MB of HTML is too much for one document", maxHTML>>20)
	}
	if strings.Count(page, "<") > maxTags {
		return nil, fmt.Errorf("more than %d tags of HTML are too many for one document", maxTags)
	}
	// Striking out changes what is said, so it stays: with no attributes, at most three are copied.
	page = struckTag.ReplaceAllString(styleTag.ReplaceAllString(page, "<${1}wbr$2"), "<$1>")
	return html.Parse(strings.NewReader(page))
}
