package read

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods/cases"
)

type format int

const (
	otherFormat format = iota
	textFormat
	htmlFormat
	jsonFormat
	csvFormat
	mailFormat
)

const (
	mailMedia   = "message/rfc822"
	unknownData = "application/octet-stream"
	maxName     = 120 // bytes, well inside what file systems allow
)

var (
	mailHeader = regexp.MustCompile(`(?im)^(message-id|mime-version|received|return-path):`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// formatOf lets the bytes say whether a file is text, and the name which kind:
// a receipt can look like a table, and a broken table like prose.
func formatOf(file cases.File, data []byte) format {
	textual := strings.HasPrefix(file.Media, "text/") || strings.HasSuffix(file.Media, "json") || file.Media == mailMedia
	if !textual && file.Media != unknownData {
		return otherFormat
	}
	switch strings.ToLower(path.Ext(file.Name)) {
	case ".eml":
		return mailFormat
	case ".json":
		return jsonFormat
	case ".csv", ".tsv":
		return csvFormat
	}
	switch {
	case file.Media == mailMedia && mailHeader.Match(data):
		return mailFormat
	case file.Media == "application/json" && json.Valid(bytes.TrimPrefix(data, []byte("\ufeff"))):
		return jsonFormat
	case file.Media == "text/html":
		return htmlFormat
	case textual:
		return textFormat
	}
	return otherFormat
}

func whyUnread(file cases.File) string {
	switch {
	case strings.HasPrefix(file.Media, "image/"):
		return "it is an image"
	case file.Media == unknownData:
		return "it is not a kind of file that the reader knows"
	}
	return "it is a kind of file that the reader does not read (" + file.Media + ")"
}

// safeName makes a base name that any system can write. A file with no name
// gets the extension of its bytes.
func safeName(name, ext string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name)
	if name = strings.TrimRight(name, ". "); name == "" {
		return "file" + ext
	}
	if strings.ContainsAny(name[:1], ".- ") || deviceName.MatchString(name) {
		name = "_" + name
	}
	if len(name) > maxName {
		ext = cut(path.Ext(name), 12)
		name = strings.TrimRight(cut(name, maxName-len(ext))+ext, ". ")
	}
	return name
}
