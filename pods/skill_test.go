package pods_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/podwright/podwright/pods"
)

func TestASkillIsTheSameHoweverSaved(t *testing.T) {
	const about = "Reading: invoice #7, first."
	for _, tt := range []struct{ file, body string }{
		{"---\ndescription: " + about + "\n---\n\nText\n", "Text"},
		{"\ufeff\r\n--- \r\nname: x\r\nDescription : \"" + about + "\"\r\n---\t\r\nText", "Text"},
		{"---\ndescription: >-\n  Reading: invoice #7,\n  first.\ntags: [a]\n...\nText", "Text"},
		{"---\ndescription:\n  Reading: invoice #7,\n\tfirst.\n---\nText", "Text"},
		{"```markdown\n---\ndescription: " + about + "\n---\nText\n```\n", "Text"},
		{"---\nname: x\n---\n" + about, about},
		{"# Title\nReading: invoice #7,\nfirst.\n\nMore", ""},
		{"Title\n=====\n\n<!-- note -->\n\n" + about, ""},
		{"---\n\n" + about + "\n\n---\nMore", ""},
	} {
		files, err := pods.ReadFiles(fstest.MapFS{
			pods.FileName: {Data: []byte("version: 1")}, "skills/Two words.MD": {Data: []byte(tt.file)},
			"skills/._x.md": {Data: []byte{0}}, "skills/x.md.bak": {},
		})
		if err != nil {
			t.Fatal(err)
		}
		if tt.body == "" {
			tt.body = tt.file
		}
		p, _, found := pods.Parse(files)
		if want := []pods.Skill{{Name: "Two words", Description: about, Body: tt.body}}; len(found) > 0 || !reflect.DeepEqual(p.Skills, want) {
			t.Errorf("%q gives %q, %v", tt.file, p.Skills, found)
		}
	}
}

func TestAnUnreadableSkillNamesTheCause(t *testing.T) {
	for want, files := range map[string]pods.Files{
		"skills/a.md:1:1: syntax: the front matter is never closed": {"skills/a.md": []byte("---\ndescription: x\nText")},
		"skills/a.md:2:1: encoding":                                 {"skills/a.md": []byte("Text\nM\xfcller")},
		"duplicate-name":                                            {"skills/a.md": nil, "skills/a.MD": nil},
	} {
		if _, found := pods.ParseSkills(files); !strings.Contains(found.Error(), want) {
			t.Errorf("want %q, got %v", want, found)
		}
	}
}

func TestAToolIsAWordOrAMapping(t *testing.T) {
	want := pods.Member{Kind: pods.AgentMember, Tools: []pods.ToolUse{{Name: "traits"}, {Name: "shop.find", Given: map[string]string{"who": "requester"}}}}
	data, err := yaml.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got pods.Member
	if _, found := pods.Decode("member", data, &got); len(found) > 0 || !reflect.DeepEqual(got, want) || !strings.Contains(string(data), "- traits\n") {
		t.Errorf("%s gives %v, %v", data, got, found)
	}
}

func TestSpanLength(t *testing.T) {
	for span, want := range map[pods.Span]time.Duration{"90s": 90 * time.Second, "5 minutes": 5 * time.Minute, "1 day": 24 * time.Hour, "soon": 0} {
		if got := span.Length(); got != want {
			t.Errorf("%s is %v, want %v", span, got, want)
		}
	}
}
