package read

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A dateText is a date as it was written, at a place in a line.
type dateText struct {
	words            string
	start, end       int
	year, month, day int  // year is noYear, or as written
	open             bool // all in digits, so day and month may be the other way round
}

const noYear = -1

// monthOf knows English, German, French, Spanish, Dutch, Italian and Portuguese.
func monthOf(word string) int {
	word = fold(word)
	return 1 + slices.IndexFunc([]vocabulary{
		" jan january januar janner janv janvier ene enero januari gen gennaio janeiro ",
		" feb february februar fev fevr fevrier febrero februari febbraio fevereiro ",
		" mar march marz maerz mrz mars marzo mrt maart marco ",
		" apr april avr avril abr abril aprile ",
		" may mai mayo mei mag maggio maio ",
		" jun june juni juin junio giu giugno junho ",
		" jul july juli juil juill juillet julio lug luglio julho ",
		" aug august aout ago agosto augustus ",
		" sep sept september septembre septiembre setiembre settembre setembro ",
		" oct october okt oktober octobre octubre ott ottobre outubro ",
		" nov november novembre noviembre novembro ",
		" dec december dez dezember decembre dic diciembre dicembre dezembro ", //nolint:misspell // French
	}, func(names vocabulary) bool { return names.has(word) })
}

const (
	dayShape  = `(\d{1,2})(?:st|nd|rd|th|er|º|\.)?`
	gapShape  = `[\s\p{Zs}/-]{0,3}`
	yearShape = `(?:,?` + gapShape + `(?:del? )?(\d{4})|[ /-]'?(\d\d)|(\d\d))?`

	weekdays vocabulary = " mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday" +
		" mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag" +
		" lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo" +
		" maandag dinsdag woensdag donderdag vrijdag zaterdag zondag "
	dateLeaders = weekdays + "the on is was den dem der am le el op "
)

var (
	yearFirst  = regexp.MustCompile(`^(\d{4})(?:[-/年]|\. ?)(\d{1,2}|\p{L}{3,9})(?:[-/月]|\. ?)(\d{1,2})日?`)
	allDigits  = regexp.MustCompile(`^(\d{1,2})([-/.]) ?(\d{1,2})([-/.]) ?(\d{4}|\d\d)`)
	dayMonth   = regexp.MustCompile(`(?i)^` + dayShape + gapShape + `(?:of |de )?(\p{L}{3,10})\.?` + yearShape)
	monthDay   = regexp.MustCompile(`(?i)^(\p{L}{3,10})\.?` + gapShape + dayShape + `(?:(?: ?,|[\s\p{Zs}/-])` + gapShape + `(\d{4}))?`)
	runsOn     = regexp.MustCompile(`^(\d|[-/.,:]\d|[A-SU-Za-z]{3})`)
	timeOfDay  = regexp.MustCompile(`(?i)^[ ,.]*((at|um|t|-) ?)?(\d{1,2}[:h]\d\d(:\d\d([.,]\d+)?)? ?([ap]m|uhr)? ?(z|utc|gmt)?([-+]\d\d:?(\d\d)?)?)?$`)
	eightDigit = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
	dayAlone   = regexp.MustCompile(`^\d{1,2}[-/.]\d{1,2}\.?$`)
)

// atoi is for digits that a pattern has matched.
func atoi(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return noYear
	}
	return n
}

// yearIn keeps four digits from passing for two: programs write 01/01/0001 for
// no date, and that is not in 2001.
func yearIn(digits string) int {
	if len(digits) == 4 {
		return max(atoi(digits), 100)
	}
	return atoi(digits)
}

// dateAt reads the date that s begins with.
func dateAt(s string) (dateText, bool) {
	if m := yearFirst.FindStringSubmatch(s); m != nil {
		month := max(atoi(m[2]), monthOf(m[2]))
		return dateText{words: m[0], year: atoi(m[1]), month: month, day: atoi(m[3])}, month > 0 && atoi(m[1]) >= 1900
	}
	if m := allDigits.FindStringSubmatch(s); m != nil {
		return dateText{words: m[0], year: yearIn(m[5]), month: atoi(m[3]), day: atoi(m[1]), open: true}, m[2] == m[4]
	}
	if m := dayMonth.FindStringSubmatch(s); m != nil && monthOf(m[2]) > 0 {
		d := dateText{words: m[0], year: yearIn(m[3] + m[4] + m[5]), month: monthOf(m[2]), day: atoi(m[1])}
		if runsOn.MatchString(s[len(m[0]):]) || m[4] != "" && hourFollows(s[len(m[0]):]) { // "5 March 10:30"
			d.words, d.year = strings.TrimRight(m[0], "0123456789 ,/-"), noYear
		}
		return d, true
	}
	if m := monthDay.FindStringSubmatch(s); m != nil && monthOf(m[1]) > 0 {
		return dateText{words: m[0], year: yearIn(m[3]), month: monthOf(m[1]), day: atoi(m[2])}, true
	}
	return dateText{}, false
}

// hourFollows reports whether two digits count something, as in "5 March 10 am"
// and "5 March 12 people", and so are no year.
func hourFollows(rest string) bool {
	rest = strings.TrimPrefix(rest, " ")
	return firstRune(rest) >= 'a' && firstRune(rest) <= 'z' || strings.HasPrefix(rest, "AM") || strings.HasPrefix(rest, "PM")
}

// datesIn finds what is shaped like a date, whether or not there is such a day.
func datesIn(line string) []dateText {
	var found []dateText
	next, previous := 0, ' '
	for i, c := range line {
		starts := i >= next && isAlphanumeric(c) && !isAlphanumeric(previous) &&
			(!strings.ContainsRune("-/.", previous) || !isDigit(lastRune(line[:i-1])) || i == next+1)
		if previous = c; !starts {
			continue
		}
		d, ok := dateAt(cut(line[i:], 60))
		if rest := line[i+len(d.words):]; ok && (!runsOn.MatchString(rest) || isRange(rest)) {
			d.start, d.end = i, i+len(d.words)
			found, next = append(found, d), d.end
		}
	}
	return found
}

func isRange(rest string) bool {
	_, ok := dateAt(cut(rest[1:], 60))
	return ok && rest[0] == '-'
}

// leadsToValue reports whether words can stand between a label and its value.
func leadsToValue(s string) bool {
	return !hasDigit(s) && !slices.ContainsFunc(wordsOf(s), func(w string) bool { return !dateLeaders.has(w) })
}

// wholeDate reads words that are one date, with at most a weekday and a time.
func wholeDate(words string) (dateText, bool) {
	if m := eightDigit.FindStringSubmatch(words); m != nil {
		return dateText{words: words, year: yearIn(m[1]), month: atoi(m[2]), day: atoi(m[3])}, true
	}
	if dayAlone.MatchString(words) {
		return dateText{words: words, year: noYear}, true
	}
	found := datesIn(words)
	if len(found) != 1 {
		return dateText{}, false
	}
	d := found[0]
	return d, leadsToValue(words[:d.start]) && timeOfDay.MatchString(words[d.end:])
}

func calendarDay(year, month, day int) (string, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t.Format(time.DateOnly), t.Day() == day && int(t.Month()) == month && year >= 1900 && year < 2200
}

// date gives a date's one meaning, and never swaps day and month to find one.
func (r *reader) date(d dateText, seen habit) (string, error) {
	switch {
	case d.year == noYear:
		return "", fmt.Errorf("%s has no year", quote(d.words))
	case d.year < 70:
		d.year += 2000
	case d.year < 100:
		return "", fmt.Errorf("%s does not say which century", quote(d.words))
	}
	day, ok := calendarDay(d.year, d.month, d.day)
	other, otherOK := calendarDay(d.year, d.day, d.month)
	if !d.open || d.day == d.month {
		otherOK = false
	}
	order, agrees, differs := "day", seen.dayFirst, seen.monthFirst
	if r.locale.monthFirst && d.open && d.day != d.month {
		day, ok, other, otherOK = other, otherOK, day, ok
		order, agrees, differs = "month", differs, agrees
	}
	unsettled := !r.locale.dayFirst && !r.locale.monthFirst
	switch {
	case !ok && !otherOK:
		return "", fmt.Errorf("%s is not a day in the calendar", quote(d.words))
	case !otherOK:
		return day, nil
	case unsettled && (!ok || differs && !agrees):
		return other, nil
	case !ok:
		return "", fmt.Errorf("%s is not a date with the %s first, as %s writes them", quote(d.words), order, r.charter.Locale)
	case differs || unsettled && !agrees:
		return "", fmt.Errorf("%s could be %s or %s", quote(d.words), day, other)
	}
	return day, nil
}
