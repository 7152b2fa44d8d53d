package desk

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podwright/podwright/pods"
)

const skillText = "its text"

// label names a key, or for a list of mappings one entry, as a client would.
func label(of reflect.Type, field reflect.StructField) string {
	key := keyOf(field)
	return cmp.Or(labels[of.Name()+"."+key], `"`+key+`"`)
}

var labels = map[string]string{
	"Pod.members": "member", "Pod.skills": "skill", "Pod.rehearsal": "rehearsing every case",
	"Charter.client": "the client's name", "Charter.locale": "the locale", "Charter.timezone": "the time zone",
	"Charter.backend": "the system of record", "Charter.triggers": "trigger", "Charter.systems": "system",
	"People.file": "the staff list's file", "People.list": "person",
	"Person.name": "their name", "Person.email": "their address", "Person.aliases": "the list of their other addresses",
	"Person.manager": "their manager", "Person.owner": "being the owner", "Person.reach": "the system that reaches them",
	"Job.name": "the job's name", "Job.does": "the job's description", "Job.currency": "the currency",
	"Job.requesters": "who may ask", "Job.ask": "who gets questions", "Job.several": "how several documents are taken",
	"Job.fields": "field", "Job.total": "the field that is added up", "Job.same_when": "what makes a duplicate",
	"Job.remember": "what is remembered", "Job.flags": "flag", "Job.never_above": "the limit on the total",
	"Job.never": "unwaivable rule", "Job.at_most": "the limit on how many are issued", "Job.approvals": "approval level",
	"Job.self_approval": "approving one's own request", "Job.remind_after": "the time to a reminder",
	"Job.expire_after": "the time to expiry", "Job.produces": "the document's title",
	"Job.message": "the field sent in place of the document", "Job.send_to": "recipient",
	"Level.by": "who approves", "Level.else": "who joins if they are too few", "Level.need": "how many must approve",
	"Level.above": "the amount above which it applies", "Level.when": "its condition", "Rule.when": "its condition",
	"Field.type": "its type", "Field.labels": "what documents call it", "Field.options": "the list of options",
	"Field.optional": "being optional", "Field.internal": "being hidden from outsiders",
	"Field.compute": "its formula", "Field.draft": "its brief",
	"Trigger.kind": "its kind", "Trigger.system": "its system", "Trigger.cron": "its schedule", "Trigger.does": "what it does",
	"System.kind": "its connector", "System.holds": "what it holds", "System.can": "what it can do", "System.tools": "tool",
	"Tool.reads": "only reading", "Tool.safe": "being safe to repeat", "ToolUse.given": "what code fills in",
	"Member.job": "its job", "Member.uses": "what it uses", "Member.prompt": "its prompt", "Member.flow": "step",
	"Member.skills": "the list of its skills", "Member.tools": "tool", "Member.yields": "field", "Member.wires": "wire to",
	"FlowStep.why": "its reason", "Wire.when": "its condition", "Wire.max_rounds": "how often a case may take it",
	"Skill.description": "its description", "Skill.body": skillText,
	"Budget.turn": "the budget for a turn", "Budget.day": "the budget for a day",
	"Allowance.calls": "the cap on calls", "Allowance.tokens": "the cap on tokens", "Allowance.time": "the cap on time",
}

const unset = "(not set)"

// spell writes a value so that two that differ never read the same.
func spell(v reflect.Value) string {
	if v.Kind() == reflect.Bool {
		return map[bool]string{true: "yes", false: "no"}[v.Bool()]
	}
	if v.IsZero() {
		return unset
	}
	if amount, ok := v.Interface().(*pods.Amount); ok {
		return amount.String()
	}
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return quote(v.String())
	case reflect.Pointer:
		return spell(v.Elem())
	case reflect.Struct:
		return "(" + keys(v, "") + ")"
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			parts = append(parts, spell(key)+" ("+spell(v.MapIndex(key))+")")
		}
		slices.Sort(parts)
	default:
		return fmt.Sprint(v.Interface())
	}
	return cmp.Or(strings.Join(parts, ", "), unset)
}

// keys lists what a mapping sets, but for one field.
func keys(v reflect.Value, except string) string {
	var parts []string
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.Name != except && !v.Field(i).IsZero() {
			parts = append(parts, keyOf(field)+": "+spell(v.Field(i)))
		}
	}
	return strings.Join(parts, "; ")
}

var oneWord = regexp.MustCompile(`^[\pL\pN_.@+/-]+$`)

func quote(text string) string {
	if oneWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
