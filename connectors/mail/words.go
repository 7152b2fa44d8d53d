package mail

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// elision stands first in the words of a reply that begins with a quotation,
// so that nothing below the quotation can pass for its first line.
const elision = "[…]"

var (
	signature   = regexp.MustCompile(`(?i)^(--|sent from my .{1,40}|sent from (outlook|mail) for .*|get outlook for .*)$`)
	divider     = regexp.MustCompile(`(?i)^(_{10,}|-{2,} ?(original|forwarded|ursprüngliche|weitergeleitete|message|mensaje)\b.*-{2,}|begin forwarded message:)$`)
	fromLine    = regexp.MustCompile(`(?i)^\*?(from|von|de|van|da|från|fra|od) ?:`)
	dateLine    = regexp.MustCompile(`(?i)^\*?(sent|date|gesendet|datum|envoyé|enviad[oa]( el| em)?|fecha|verzonden|inviato|data|skickat|sendt|wysłano) ?:`)
	subjectLine = regexp.MustCompile(`(?i)^\*?(subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|temat) ?:`)
	opensCredit = regexp.MustCompile(`^(On|Le|Am|El|Il|Op|Em|Den) .*\d`)
	endsCredit  = regexp.MustCompile(`(wrote|a écrit|schrieb.*|escribió|ha scritto|schreef.*|escreveu|skrev.*) ?:$`)
	otherCredit = regexp.MustCompile(`(@|\d:\d\d).*[:：]$`)
)

// newWords gives what the sender wrote, without quotations and signature.
func newWords(body string) string {
	lines := cleanLines(body)
	var kept []string
	quoteFirst := false
	for i := 0; i < len(lines) && !endsWords(lines[i:]); i++ {
		credit := creditLength(lines[i:])
		if credit > 0 && !quoteFollows(lines[i+credit:]) {
			break // the quotation is unmarked, so its end cannot be told
		}
		switch {
		case credit > 0 || isQuoted(lines[i]):
			quoteFirst = quoteFirst || len(kept) == 0
			i += max(credit-1, 0)
		case lines[i] != "" || len(kept) > 0 && kept[len(kept)-1] != "":
			kept = append(kept, lines[i])
		}
	}
	if quoteFirst && len(kept) > 0 {
		kept = slices.Insert(kept, 0, elision)
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// cleanLines drops what the sender could not see.
func cleanLines(body string) []string {
	body = strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u2060\uFFFC", r):
			return -1
		}
		return r
	}, body)
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

func isQuoted(line string) bool { return strings.HasPrefix(line, ">") }

func quoteFollows(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return line != "" })
	return i >= 0 && isQuoted(lines[i])
}

// endsWords reports whether a signature or a whole earlier mail starts here.
// "From:" and "Date:" alone may be answers, so a header block needs a subject.
func endsWords(lines []string) bool {
	if !fromLine.MatchString(lines[0]) {
		return signature.MatchString(lines[0]) || divider.MatchString(lines[0])
	}
	block := lines[1:min(len(lines), 12)]
	if next := slices.IndexFunc(block, fromLine.MatchString); next >= 0 {
		block = block[:next]
	}
	return slices.ContainsFunc(block, dateLine.MatchString) && slices.ContainsFunc(block, subjectLine.MatchString)
}

// creditLength counts the lines of an "On … wrote:" that starts here.
func creditLength(lines []string) int {
	if opensCredit.MatchString(lines[0]) {
		for n, line := range lines[:min(len(lines), 3)] {
			if n > 0 && (line == "" || opensCredit.MatchString(line)) {
				break
			}
			if endsCredit.MatchString(line) {
				return n + 1
			}
		}
	}
	if !isQuoted(lines[0]) && (otherCredit.MatchString(lines[0]) || endsCredit.MatchString(lines[0])) && quoteFollows(lines[1:]) {
		return 1
	}
	return 0
}
