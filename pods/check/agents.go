package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/podwright/podwright/pods"
)

// A prompt repeats a skill if the two share this many words in a row.
const repeatedWords = 8

// agents checks what members are told and offered when they run on a model.
func (c *checker) agents(p *pods.Pod) {
	for _, m := range p.Members {
		path := memberPath(m)
		if !m.Role.RunsOnModel() {
			c.unprompted(path, m)
			continue
		}
		for i, step := range m.Flow {
			at := entry(path+".flow", i)
			c.given(at+".do", step.Do, "Say what the agent does in this step.")
			c.given(at+".why", step.Why, "Give the step's reason.")
		}
		c.offers(path+".tools", m)
		c.listedSkills(path, m, p.Skills)
	}
}

// unprompted refuses keys that nothing would read.
func (c *checker) unprompted(path string, m pods.Member) {
	if m.Role.Kind() == "" {
		return
	}
	message := fmt.Sprintf("a member with the role %s runs on no model", m.Role)
	const fix = "Remove it, or move it to the reader, a specialist or the drafter."
	for key, written := range map[string]bool{"prompt": m.Prompt != "", "flow": len(m.Flow) > 0, "skills": len(m.Skills) > 0, "tools": len(m.Tools) > 0} {
		switch {
		case !written:
		case key == "tools" && m.Role == pods.Finisher:
			c.fault(path+".tools", "wrong-role", "the finisher calls only the tools in job.send_to", "Move it there, as in {to: SYSTEM, tool: TOOL, args: {ARGUMENT: FIELD}}.")
		default:
			c.fault(path+"."+key, "wrong-role", message+", so it has no "+key, fix)
		}
	}
}

func (c *checker) listedSkills(path string, m pods.Member, skills []pods.Skill) {
	names := make([]string, len(skills))
	for i, s := range skills {
		names[i] = s.Name
	}
	seen := map[string]bool{}
	for i, name := range m.Skills {
		at := entry(path+".skills", i)
		switch found := slices.Index(names, name); {
		case seen[name]:
			c.fault(at, "duplicate-name", fmt.Sprintf("the skill %.60q is listed twice", name), "Remove one.")
		case found < 0:
			fix := "Write that file, or remove the name."
			if len(names) > 0 {
				fix = pods.Suggest(name, names) + " Or write that file."
			}
			c.fault(at, "unknown-skill", fmt.Sprintf("there is no skill %.60q, which would be %.80s", name, pods.SkillFile(name)), fix)
		default:
			if shared := sharedWords(m.Prompt, skills[found].Body); shared != "" {
				c.warn(path+".prompt", "repeated-skill", fmt.Sprintf("this prompt repeats the skill %.60s: %.120q", name, shared),
					"Keep it in the skill alone, or the two will come to disagree. A prompt says only who the agent is.")
			}
		}
		seen[name] = true
	}
}

// sharedWords returns the first run of words that both texts hold, whatever
// their punctuation and letter case.
func sharedWords(prompt, skill string) string {
	type run [repeatedWords]string
	runs := map[run]bool{}
	for rest := words(prompt); len(rest) >= repeatedWords; rest = rest[1:] {
		runs[run(rest)] = true
	}
	for rest := words(skill); len(rest) >= repeatedWords; rest = rest[1:] {
		if runs[run(rest)] {
			return strings.Join(rest[:repeatedWords], " ")
		}
	}
	return ""
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

// skills warns of a skill that no model would ever load. It passes over a file
// that has a fault already.
func (c *checker) skills(p *pods.Pod, files pods.Files, known pods.Findings) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name, ok := pods.SkillName(file)
		i := slices.IndexFunc(p.Skills, func(s pods.Skill) bool { return s.Name == name })
		if !ok || i < 0 || slices.ContainsFunc(known, func(f pods.Finding) bool { return f.File == file }) {
			continue
		}
		warn := func(code, message, fix string) {
			c.found = append(c.found, pods.Finding{File: file, Line: 1, Column: 1, Code: code, Message: message, Fix: fix, Warning: true})
		}
		if !c.pos.Unread("members") && !slices.ContainsFunc(p.Members, func(m pods.Member) bool { return slices.Contains(m.Skills, name) }) {
			warn("unused-skill", "no agent lists this skill", fmt.Sprintf("Add %.60s to an agent's skills in pod.yaml, or remove the file.", name))
		}
		if p.Skills[i].Description == "" {
			warn("no-description", "this skill has no description, so an agent cannot tell when to load it", "Open it with a paragraph that says when it helps, or give description: in its front matter.")
		}
	}
}

func (c *checker) budget(b pods.Budget) {
	c.allowance("budget.turn", b.Turn)
	c.allowance("budget.day", b.Day)
	day := b.Caps().Day
	for key, above := range map[string]bool{
		"calls":  b.Turn.Calls > day.Calls && day.Calls > 0,
		"tokens": b.Turn.Tokens > day.Tokens && day.Tokens > 0,
		"time":   b.Turn.Time.Length() > day.Time.Length() && day.Time.Length() > 0,
	} {
		if above {
			c.warn("budget.turn."+key, "idle-cap", "the day's cap is lower, so a turn never reaches this one", "Lower it, or raise budget.day."+key+".")
		}
	}
}

// allowance refuses a zero that was written, which would quietly take the default.
func (c *checker) allowance(path string, a pods.Allowance) {
	const always = " Leave the key out for the default; a cap cannot be turned off."
	for key, n := range map[string]int{"calls": a.Calls, "tokens": a.Tokens} {
		if at := path + "." + key; n < 1 && c.pos.Written(at) {
			c.fault(at, "bad-budget", at+" must be 1 or more", "Give a whole number."+always)
		}
	}
	if at := path + ".time"; c.pos.Written(at) {
		if err := cmp.Or(a.Time, "0s").Check(); err != nil {
			c.fault(at, "bad-budget", err.Error(), "Write a time such as 90s, 5m or 8h."+always)
		}
	}
}
