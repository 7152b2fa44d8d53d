package pods_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/podwright/podwright/pods"
)

func parse(text string) (*pods.Pod, *pods.Positions, pods.Findings) {
	return pods.Parse(pods.Files{pods.FileName: []byte(text)})
}

func mustParse(t *testing.T, text string) *pods.Pod {
	t.Helper()
	pod, _, found := parse(text)
	if len(found) > 0 {
		t.Fatal(found)
	}
	return pod
}

func TestDecodeReportsEveryFaultAndKeepsTheRest(t *testing.T) {
	pod, _, found := parse("version: one\nclinet: A\nlocale: en-GB\nlocale: de-DE\njob:\n  name: pay\n  approvals: [{by: lead}]\n")
	want := `pod.yaml:1:10: wrong-type: version must be a whole number, but is "one"
    Fix: Write it in digits, such as 2.
pod.yaml:2:1: unknown-key: the file has no key "clinet"
    Fix: Did you mean "client"?
pod.yaml:4:1: duplicate-key: "locale" is already set on line 3
    Fix: Keep one of the two.
pod.yaml:7:20: wrong-type: job.approvals[0].by must be a list, but is "lead"
    Fix: Put it in brackets, as in [one, two], or start each entry with a dash.`
	if diff := cmp.Diff(want, found.Error()); diff != "" {
		t.Error(diff)
	}
	if pod.Job.Name != "pay" || pod.Locale != "en-GB" {
		t.Errorf("the rest was not decoded: %+v", pod)
	}
}

func TestDecodeRefuses(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s x]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for text, want := range map[string]string{
		"job:\n  never_above: 1,000":                        "no currency sign, comma",
		"job:\n  never_above: £500":                         "no currency sign, comma",
		"job:\n  never_above: 1e999999":                     "plain number",
		"job:\n  never_above: 1.000":                        "Write 1000 if the point marks thousands",
		"job:\n  never_above:\n  name: a":                   "but is empty",
		"job: {approvals: [{by: [a], above: 1,000}]}":       "write numbers without one",
		"job: {flags: [{when: x, say: Too much, really}]}":  `"really" stands alone`,
		"job: {fields: [{draft: Be brief, optional}]}":      `"optional" stands alone`,
		"job:\n  approvals:\n    - when:\n      by: [a]":    "must be an expression",
		"job:\n  flags:\n    - when: !out.complete\n":       `Write "not"`,
		"job: {self_approval: maybe}":                       "true or false",
		"job: {requesters: [@example.test]}":                "syntax",
		"members:\n  a: {kind: gate}\n  a: {kind: agent}":   "duplicate-key",
		"client: a\n---\nclient: b":                         "second-document",
		"client: *nothing":                                  "no anchor",
		"client: caf\xe9":                                   "not UTF-8",
		"# nothing\n":                                       "empty-file",
		"- a":                                               "the file must be a mapping",
		"\"\\e[2J\": 1":                                     `\x1b[2J`,
		"people: ../staff.csv":                              "not a staff list in this file's folder",
		"people: .env":                                      "not a staff list",
		"people: staff.csv":                                 "cannot read the staff list",
		bomb:                                                "aliases written out",
		"a: " + strings.Repeat("[", 10000):                  "too-deep",
		strings.Repeat("- ", 10000):                         "too-deep",
		"client: a" + strings.Repeat(" ", pods.MaxFileSize): "too-large",
	} {
		if _, _, found := parse(text); found.Err() == nil || !strings.Contains(found.Error(), want) {
			t.Errorf("%.60q: want %q, got %v", text, want, found)
		}
	}
}

const typed = `---
job:
  never_above: 10000.10
  self_approval: no
  approvals:
    - {by: &both [007, no], above: 0}
    - {by: *both, above: 1.1250}
  send_to: [no, {to: crm, tool: add, args: {value: total}}]
people:
  - {id: 007, name: 1.10, owner: Yes}
  - {id: no, name: "Zoë: #1", manager: null}
members:
  reader:
    kind: agent
    wires:
      - {to: checker, when: out.complete}
  approval: {kind: gate}
  audit: {kind: agent}
`

func TestScalarsStayAsTypedHoweverSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(typed)
	again, err := yaml.Marshal(mustParse(t, typed))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{typed, "\ufeff" + strings.ReplaceAll(typed, "\n", "\r\n"), utf16, string(again)} {
		p := mustParse(t, text)
		got := fmt.Sprint(p.Job.NeverAbove, p.Job.Approvals, p.Job.SendTo, p.People.List, p.Members)
		want := "10000.1 [{[007 no] [] 0 0 } {[007 no] [] 0 1.125 }] [{no  map[]} {crm add map[value:total]}] " +
			"[{007 1.10  []  true } {no Zoë: #1  []  false }] " +
			"[{reader agent reader  []  [] [] [] [] [{checker out.complete  0}]} {approval gate approval  []  [] [] [] [] []} {audit agent specialist  []  [] [] [] [] []}]"
		if got != want {
			t.Errorf("%.20q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	_, pos, _ := parse(typed)
	for path, want := range map[string]string{
		"job.approvals[0].by[1]":       "pod.yaml:6:24",
		"members.reader.wires[0].when": "pod.yaml:16:23",
		"members.reader.uses[3]":       "pod.yaml:13:3",
		"timezone":                     "pod.yaml:1:1",
	} {
		file, line, column := pos.At(path)
		if got := fmt.Sprintf("%s:%d:%d", file, line, column); got != want {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
}

func TestStaffList(t *testing.T) {
	want := []pods.Person{
		{ID: "lead", Name: "Lead", Email: "l@example.test", Owner: true, Aliases: []string{"a@example.test", "b@example.test"}},
		{ID: "007", Name: "Nurse"},
	}
	for _, text := range []string{
		"id,name,email,owner,aliases\nlead,Lead,l@example.test,yes,a@example.test; b@example.test\n007,Nurse\n",
		"\ufeffStaff\r\n\r\n Owner ;ID;Full Name;E-mail;Aliases;Room\r\nx;lead;Lead;l@example.test;a@example.test,b@example.test;4\r\n;;;;;\r\nFALSE;007;Nurse;;;\r\n",
	} {
		got, found := pods.ParsePeople("staff.csv", []byte(text))
		if diff := cmp.Diff(want, got); diff != "" || found.Err() != nil || (len(found) == 1) != strings.Contains(text, "Room") {
			t.Errorf("%q: %s %v", text, diff, found)
		}
	}
	for text, want := range map[string]string{
		"who,what\n":                 "no row names",
		"id,name,owner\na,A,perhaps": "staff.csv:2:3: wrong-type",
		"id,name\na,Lead, Ward":      "more cells",
		"id,name,email,mail\n":       "two columns",
		"id,name\na,\"A\nb,B\n":      "staff.csv:2:1",
	} {
		if _, found := pods.ParsePeople("staff.csv", []byte(text)); !strings.Contains(found.Faults().Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, found)
		}
	}
}

func TestReadFiles(t *testing.T) {
	folder := fstest.MapFS{
		"pod.yaml": {Data: []byte("people: ./staff.csv")}, "staff.csv": {Data: []byte("id,name\n\na,A")},
		"skills/reader.md": {}, "skills/.#reader.md": {}, ".env": {},
	}
	files, err := pods.ReadFiles(folder)
	if err != nil || len(files) != 3 {
		t.Fatalf("got %v, %v", files, err)
	}
	pod, pos, _ := pods.Parse(files)
	if file, line, _ := pos.At("people[0].email"); file != "staff.csv" || line != 3 || pod.Hash != files.Hash() {
		t.Errorf("the person is at %s:%d, and the hash is %s", file, line, pod.Hash)
	}
	folder["skills/big.md"] = &fstest.MapFile{Data: make([]byte, pods.MaxFileSize+1)}
	if _, err := pods.ReadFiles(folder); err == nil || !strings.Contains(err.Error(), "big.md") {
		t.Errorf("a large skill: %v", err)
	}
	if _, err := pods.ReadFiles(fstest.MapFS{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no pod.yaml: %v", err)
	}
	if (pods.Files{"a": []byte("bc")}).Hash() == (pods.Files{"ab": []byte("c")}).Hash() {
		t.Error("two versions share a hash")
	}
}

func TestPastedFilesReadAsTyped(t *testing.T) {
	pod, _, found := parse("```yaml\nclient:\u00a0A Shop\njob:\n\u00a0\u00a0name: pay\nclinet: B\n```\n")
	if pod.Client != "A Shop" || pod.Job.Name != "pay" || len(found) != 1 || found[0].Line != 5 {
		t.Errorf("got %q, %q and %v", pod.Client, pod.Job.Name, found)
	}
}

func TestStaffListNamesManagersAsPeopleDo(t *testing.T) {
	people, found := pods.ParsePeople("staff.csv", []byte("```csv\nEmployee\u00a0ID,Name,Work email,Reports to\n"+
		"E1,Head\u00a0Nurse,head@example.test,\nE2,Nurse,,head nurse\nE3,Nurse,,HEAD@example.test\nE4,Porter,,E2\nE5,Cook,,Nurse\n```"))
	var got []string
	for _, p := range people {
		got = append(got, p.ID+">"+p.Manager)
	}
	if diff := cmp.Diff([]string{"e1>", "e2>e1", "e3>e1", "e4>e2", "e5>Nurse"}, got); diff != "" || len(found) > 0 {
		t.Error(diff, found)
	}
}
