package pods

import "github.com/shopspring/decimal"

// A Job is the one piece of business that a pod carries.
type Job struct {
	Name         string              `yaml:"name"`
	Does         string              `yaml:"does"`
	Currency     string              `yaml:"currency,omitempty"`
	Requesters   []string            `yaml:"requesters,omitempty"` // AllPeople (the default), Anyone, "@domain" or an address
	Ask          string              `yaml:"ask,omitempty"`
	Several      Several             `yaml:"several,omitempty"`
	Fields       []Field             `yaml:"fields"`
	Total        string              `yaml:"total,omitempty"`
	SameWhen     []string            `yaml:"same_when,omitempty"` // fields, or Requester
	Remember     map[string][]string `yaml:"remember,omitempty"`
	Flags        []Rule              `yaml:"flags,omitempty"`
	NeverAbove   *Amount             `yaml:"never_above,omitempty"`
	Never        []Rule              `yaml:"never,omitempty"`
	AtMost       *AtMost             `yaml:"at_most,omitempty"`
	Approvals    []Level             `yaml:"approvals"`
	SelfApproval bool                `yaml:"self_approval,omitempty"`
	RemindAfter  Span                `yaml:"remind_after,omitempty"`
	ExpireAfter  Span                `yaml:"expire_after,omitempty"`
	Produces     string              `yaml:"produces"`
	Message      string              `yaml:"message,omitempty"` // a field that is sent in place of the document
	SendTo       []Recipient         `yaml:"send_to,omitempty"`
}

// Words with a meaning of their own where a person or a field could stand.
const (
	AllPeople        = "people"
	Anyone           = "anyone"
	Requester        = "requester"
	RequesterManager = "requester.manager"
	Operator         = "operator"
	FieldPrefix      = "field." // in send_to: the address in this field
)

// Several says what becomes of several documents in one request.
type Several string

// Together, the default, makes one case of them. Apart makes one case each.
const (
	Together Several = "together"
	Apart    Several = "apart"
)

// A Field is one value that a case, or each of its items, holds.
type Field struct {
	Name     string    `yaml:"name"`
	Type     FieldType `yaml:"type"`
	Per      string    `yaml:"per,omitempty"` // item, the default, or case
	Labels   []string  `yaml:"labels,omitempty"`
	Options  []string  `yaml:"options,omitempty"`
	Optional bool      `yaml:"optional,omitempty"`
	Internal bool      `yaml:"internal,omitempty"`
	Compute  Expr      `yaml:"compute,omitempty"`
	Draft    string    `yaml:"draft,omitempty"`
	Uses     []string  `yaml:"uses,omitempty"`
}

// PerCase reports whether the field belongs to the case and not to each item.
func (f Field) PerCase() bool { return f.Per == "case" }

// Read reports whether the field's value comes from the request.
func (f Field) Read() bool { return f.Compute == "" && f.Draft == "" }

// FieldType fixes the one spelling in which a value is kept.
type FieldType string

// The types of field, each with its canonical spelling.
const (
	Text   FieldType = "text"   // as written, trimmed
	Money  FieldType = "money"  // -1234.50: as many decimals as the currency has, or more if they are not zero
	Number FieldType = "number" // -1234.5
	Date   FieldType = "date"   // 2026-01-05
	Choice FieldType = "choice" // the option, as pod.yaml spells it
	Email  FieldType = "email"  // the bare address, in lower case
)

// An Expr is the text of a condition or a computation.
type Expr string

// A Rule is a condition with the words that people see when it holds.
type Rule struct {
	When Expr   `yaml:"when"`
	Say  string `yaml:"say"`
}

// An Amount is a decimal number in a YAML file.
type Amount struct{ decimal.Decimal }

// AtMost limits how many cases are issued for one value within a time.
type AtMost struct {
	Count  int    `yaml:"count"`
	Per    string `yaml:"per"` // a field, or Requester
	Within Span   `yaml:"within"`
}

// A Level is one step of approval. It applies if both Above and When hold.
type Level struct {
	By    []string `yaml:"by"` // people, or RequesterManager
	Else  []string `yaml:"else,omitempty"`
	Need  int      `yaml:"need,omitempty"` // the default is 1
	Above *Amount  `yaml:"above,omitempty"`
	When  Expr     `yaml:"when,omitempty"`
}

// A Recipient gets the finished document. With only To, it is written as a plain word.
type Recipient struct {
	To   string            `yaml:"to"` // a person, a system, Requester, or FieldPrefix and a field
	Tool string            `yaml:"tool,omitempty"`
	Args map[string]string `yaml:"args,omitempty"` // the tool's argument to a field, Total, Requester or CaseID
}

// A Span is a time as people write it: 4h, 90m, 2 days, 3 workdays.
type Span string
