package pods

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/podwright/podwright/pods/table"
)

// A secretShape matches one kind of secret as its group 1. The hints are there
// for speed: a text without any of them cannot match.
type secretShape struct {
	what    string
	hints   []string
	pattern *regexp.Regexp
}

const (
	secretKey = `(?i)(?:password|passwd|passphrase|secret|token|(?:api|access|private|service|secret)[_ -]?key)["']?[ \t]*[:=][ \t]*`
	// A value that opens with $ or < stands for a secret, and is not one.
	secretStart = `[^\s"'$<=\[{|>,}#]`
)

var secretShapes = []secretShape{
	{"a private key", []string{"private key"}, regexp.MustCompile(`-----BEGIN ([A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s#]*[A-Za-z0-9+/=\\]{16,})*)`)},
	{"a Slack token", []string{"xox", "xapp-"}, regexp.MustCompile(`\b((?:xox[a-z]|xapp)-[\w-]{6,})`)},
	{"an API key", []string{"sk-"}, regexp.MustCompile(`(?:^|[^\w-])(sk-[\w-]{16,})`)},
	{"a signing secret", []string{"whsec_"}, regexp.MustCompile(`(whsec_[\w+/=-]{6,})`)},
	{"a Supabase key", []string{"sb_secret_", "sbp_"}, regexp.MustCompile(`\b(sb_secret_[\w-]{6,}|sbp_\w{20,})`)},
	{"a signed token", []string{"eyj"}, regexp.MustCompile(`\b(eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*)`)},
	{"a bearer token", []string{"bearer "}, regexp.MustCompile(`\bBearer ([\w+/=.-]{20,})`)},
	{"a password in a URL", []string{"://"}, regexp.MustCompile(`://[^\s/:]*:([^\s/$<][^\s/]*)@`)},
	{"a webhook's secret address", []string{"hooks.slack.com", "office.com", "logic.azure.com", "powerplatform.com"},
		regexp.MustCompile(`(?i)(?:hooks\.slack\.com|webhook\.office\.com|outlook\.office\.com/webhook|logic\.azure\.com|api\.powerplatform\.com)(?::\d+)?/([^\s"',}\]]{8,})`)},
	{"a password or key", []string{"pass", "secret", "token", "key"}, regexp.MustCompile(secretKey + `["']([^\s"'$<][^"'\n]{3,})["']`)},
	// Prose such as "Token: the number on the ticket" has no digit or sign in its first word.
	{"a password or key", []string{"pass", "secret", "token", "key"}, regexp.MustCompile(secretKey + `((?:` + secretStart + `[^\s"',}]*[\d!@%^&*+/]|\d{4})[^\s"',}]*)`)},
	{"a password or key", []string{"pass", "secret", "token", "key"}, regexp.MustCompile(secretKey + `(` + secretStart + `[^\s"',}]{15,})`)},
	// One plain word after "token" or "key" may be a field, in a tool's arguments.
	{"a password", []string{"pass", "secret"}, regexp.MustCompile(`(?im)(?:password|passwd|passphrase|secret)["']?[ \t]*[:=][ \t]*(` + secretStart + `[^\s"',}]{3,})[ \t]*(?:$|[,}#])`)},
}

// Secrets finds passwords, tokens and keys anywhere in a file, comments
// included. No finding repeats one.
func Secrets(name string, data []byte) Findings {
	text, err := table.Text(data)
	if err != nil {
		text = string(data)
	}
	_, found := maskSecrets(name, text)
	return found
}

// maskSecrets overwrites each secret before anything parses the text, so that
// no later message can quote it. Every position stays as it was.
func maskSecrets(name, text string) (string, Findings) {
	masked := []byte(text)
	lines, lower := strings.SplitAfter(text, "\n"), strings.SplitAfter(strings.ToLower(text), "\n")
	var found Findings
	reported := map[int]bool{}
	for _, shape := range secretShapes {
		line, counted := 1, 0
		for _, match := range shape.find(text, lines, lower) {
			from, to := match[0], match[1]
			if strings.HasPrefix(text[from:to], "PODWRIGHT_") || strings.HasPrefix(text[from:to], "SUPABASE_") {
				continue
			}
			overwrite(masked[from:to])
			line, counted = line+strings.Count(text[counted:from], "\n"), from
			if reported[line] {
				continue
			}
			reported[line] = true
			column := utf8.RuneCountInString(text[strings.LastIndexByte(text[:from], '\n')+1:from]) + 1
			found = append(found, place{name, line, column}.finding("secret", "this looks like "+shape.what,
				"Move it to the pod's .env file, and replace it with a new one if this file was shared or committed."))
		}
	}
	return string(masked), found
}

// find tries the pattern only on the lines that have a hint, since it is slow.
func (s secretShape) find(text string, lines, lower []string) (found [][2]int) {
	start := 0
	for i, line := range lines {
		if slices.ContainsFunc(s.hints, func(h string) bool { return strings.Contains(lower[i], h) }) {
			runsOn := strings.Contains(line, "-----BEGIN") && s.hints[0] == "private key"
			if runsOn {
				line = text[start:]
			}
			for _, match := range s.pattern.FindAllStringSubmatchIndex(line, -1) {
				found = append(found, [2]int{start + match[2], start + match[3]})
			}
			if runsOn {
				break
			}
		}
		start += len(lines[i])
	}
	return found
}

func overwrite(secret []byte) {
	for i, c := range secret {
		if c != '\n' && c != ' ' && c != '#' {
			secret[i] = 'x'
		}
	}
}
