package slack

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/slack-go/slack"
)

var markup = regexp.MustCompile(`<([^<>|]*)(?:\|([^<>]*))?>`)

// typed undoes what Slack does to a person's words, and drops mentions of the app.
func typed(text, app string) string {
	text = markup.ReplaceAllStringFunc(text, func(whole string) string {
		parts := markup.FindStringSubmatch(whole)
		target, label := parts[1], parts[2]
		_, bare, _ := strings.Cut(target, ":")
		switch {
		case target == "@"+app:
			return ""
		case strings.HasPrefix(target, "@"), strings.HasPrefix(target, "#"):
			return target[:1] + cmp.Or(label, target[1:])
		case strings.HasPrefix(target, "!"):
			return cmp.Or(label, "@"+target[1:])
		case strings.HasPrefix(target, "mailto:"), strings.HasPrefix(target, "tel:"):
			return cmp.Or(label, bare)
		case label == "", label == target, "//"+label == bare:
			return cmp.Or(label, target)
		}
		return label + " (" + target + ")"
	})
	return strings.TrimSpace(strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text))
}

func mentions(text, user string) bool {
	return strings.Contains(text, "<@"+user+">") || strings.Contains(text, "<@"+user+"|")
}

// plain is text that Slack shows as it is, with no markup and no emoji codes.
func plain(text string, limit int) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.PlainTextType, Text: clip(text, limit), Emoji: new(false)}
}

// clip shortens text to limit bytes, visibly. Slack counts characters, and
// however it counts them there are no more than there are bytes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:boundary(text, max(0, limit-len("…")))] + "…"
}

// boundary is the start of the character that holds byte i.
func boundary(text string, i int) int {
	for back := 0; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// stamp writes t as Slack does. Stamps of this age sort as text.
func stamp(t time.Time) string {
	return fmt.Sprintf("%010d.%06d", max(0, t.Unix()), t.Nanosecond()/1000)
}

func timeOf(ts string) (time.Time, error) {
	micros, err := strconv.ParseInt(strings.Replace(ts, ".", "", 1), 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a Slack timestamp", ts)
	}
	return time.UnixMicro(micros).UTC(), nil
}

// A place is a thread in a conversation, and perhaps one message in it.
type place struct{ channel, root, ts string }

func (p place) thread() string  { return p.channel + ":" + p.root }
func (p place) message() string { return p.thread() + ":" + p.ts }

// parsePlace reads what thread or message wrote.
func parsePlace(text string) (p place, ok bool) {
	var rest string
	p.channel, rest, _ = strings.Cut(text, ":")
	p.root, p.ts, _ = strings.Cut(rest, ":")
	_, err := timeOf(p.root)
	return p, p.channel != "" && err == nil
}
