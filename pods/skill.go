package pods

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const (
	skillFolder = "skills/"
	maxSkills   = 100
	// Descriptions go into every request to a model.
	maxDescription = 500
	// How much of a skill is searched for its first paragraph.
	maxOpening = 16 << 10
)

var (
	// A rule that is followed by prose, even "Note: …", is only a rule.
	frontOpens  = regexp.MustCompile(`\A\s*-{3,}[ \t]*\n(?:\s*#.*\n)*\s*(?:[a-z_][\w-]*|(?i:description|name|title))[ \t]*:`)
	frontCloses = regexp.MustCompile(`(?m)^(?:-{3,}|\.{3})[ \t]*$`)
	// The value runs on over the indented lines below it.
	descriptionKey = regexp.MustCompile(`(?mi)^description[ \t]*:(.*(?:\n+[ \t]+.*)*)`)
)

// SkillFile is the path of a skill in the pod's folder.
func SkillFile(name string) string { return skillFolder + name + ".md" }

// SkillName returns the name of the skill at a path, if a skill is there.
func SkillName(file string) (string, bool) {
	folder, base := path.Split(file)
	ext := path.Ext(base)
	return strings.TrimSuffix(base, ext), folder == skillFolder && strings.EqualFold(ext, ".md") && !strings.HasPrefix(base, ".")
}

// ParseSkills reads the skills among the files, in the order of their names. One
// that is at fault is still listed, so that nothing calls it unknown as well.
func ParseSkills(files Files) (skills []Skill, found Findings) {
	seen := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name, ok := SkillName(file)
		at := place{file, 1, 1}
		switch {
		case !ok:
		case seen[name] != "":
			found = append(found, at.finding("duplicate-name", fmt.Sprintf("the skill %.60q is also in %s", name, seen[name]), "Keep one of the two."))
		case len(skills) == maxSkills:
			return skills, append(found, at.finding("too-large", fmt.Sprintf("there are more than the limit of %d skills", maxSkills), "Merge some of them."))
		default:
			skill, faults := parseSkill(file, files[file])
			skill.Name, seen[name] = name, file
			skills, found = append(skills, skill), append(found, faults...)
		}
	}
	slices.SortFunc(skills, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return skills, found
}

func parseSkill(file string, data []byte) (Skill, Findings) {
	body, found, ok := fileText(file, data)
	if !ok {
		return Skill{}, found
	}
	var front string
	if opens := frontOpens.FindStringIndex(body); opens != nil {
		closes := frontCloses.FindStringIndex(body[opens[1]:])
		if closes == nil {
			return Skill{}, append(found, place{file, 1, 1}.finding("syntax", "the front matter is never closed", "Put a line of --- between it and the text."))
		}
		front, body = body[:opens[1]+closes[0]], body[opens[1]+closes[1]:]
	}
	description := strings.Join(strings.Fields(cmp.Or(described(front), firstParagraph(body))), " ")
	if letters := []rune(description); len(letters) > maxDescription {
		description = string(letters[:maxDescription-1]) + "…"
	}
	return Skill{Description: description, Body: strings.TrimSpace(body)}, found
}

// described takes a bare description as it was typed, since people put ": " and
// " #" in a sentence. YAML reads one that is quoted or folded.
func described(front string) string {
	m := descriptionKey.FindStringSubmatch(front)
	if m == nil {
		return ""
	}
	value := strings.TrimSpace(m[1])
	if strings.IndexAny(value, `"'>|`) == 0 {
		if root, _ := readYAML("", "description: "+value+"\n"); root != nil && len(root.items) == 1 && root.items[0].kind == scalarNode {
			return strings.TrimSpace(root.items[0].text)
		}
	}
	return value
}

func firstParagraph(markdown string) string {
	source := []byte(markdown[:min(len(markdown), maxOpening)])
	for n := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == ast.KindParagraph {
			return strings.ToValidUTF8(string(n.Lines().Value(source)), "")
		}
	}
	return ""
}
