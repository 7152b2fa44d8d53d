package pods

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// maxExpr bounds both the characters and the terms of an expression.
const maxExpr = 2000

// A valueKind is the type of a term, in the words of a message.
type valueKind string

const (
	truthKind  valueKind = "a condition"
	numberKind valueKind = "a number"
	textKind   valueKind = "text"
	dateKind   valueKind = "a date"
)

func (t FieldType) kind() valueKind {
	switch t {
	case Money, Number:
		return numberKind
	case Date:
		return dateKind
	default:
		return textKind
	}
}

// A term is a typed part of an expression, ready to evaluate.
type term struct {
	kind    valueKind
	eval    func(*evaluation) value
	name    string   // if it is a field or the requester
	options []string // if it is a choice
	quoted  *string  // if it is text in quotes
}

// A program is a compiled expression, or the reason why there is none.
type program struct {
	term
	perItem bool     // it names an item's field outside sum and count
	fields  []string // every field that it names
	err     *ExprError
}

// A compiler keeps its first error, after which its terms mean nothing.
type compiler struct {
	program
	scope    *Scope
	source   []rune
	outs     []string
	computes *Field // nil in a condition
	inSum    bool
	terms    int
}

func (s *Scope) condition(e Expr, outs []string) *program {
	c := &compiler{scope: s, outs: outs}
	if c.compile(e); c.kind != truthKind {
		c.fail("Compare it with something, as in total > 100.", "this is %s, not a condition", c.kind)
	}
	return &c.program
}

func (s *Scope) computation(f Field) *program {
	c := &compiler{scope: s, computes: &f}
	c.compile(f.Compute)
	switch {
	case f.Type == Choice || f.Type == Email:
		c.fail("Make it a money, number, date or text field.", "a field of type %s cannot be computed", f.Type)
	case c.kind != f.Type.kind():
		c.fail("Change the expression or the field's type.", "this gives %s, but the field is of type %s", c.kind, f.Type)
	case c.perItem && f.PerCase():
		c.fail("Put the item's field inside sum( ), or remove per: case.", "a field of the case cannot rest on one item's field")
	}
	return &c.program
}

func (c *compiler) fail(fix, format string, args ...any) term {
	if c.err == nil {
		c.err = &ExprError{Message: fmt.Sprintf(format, args...), Fix: fix}
	}
	return term{}
}

func (c *compiler) compile(e Expr) {
	if c.source = []rune(string(e)); len(c.source) > maxExpr {
		c.fail("Move parts of it into computed fields.", "the expression is longer than the limit of %d characters", maxExpr)
		return
	}
	// Naming count as ours lets it be called with no argument.
	config := &conf.Config{Functions: conf.FunctionsTable{"count": &builtin.Function{}}}
	tree, err := parser.ParseWithConfig(string(e), config)
	if err != nil {
		message := err.Error()
		if bad := new(file.Error); errors.As(err, &bad) {
			message = fmt.Sprintf("%s at character %d", bad.Message, bad.From+1)
		}
		c.fail("Compare with == or !=, put words in 'quotes', and write numbers plainly, as in 1000.50.", "cannot read the expression: %s", message)
		return
	}
	c.term = c.node(tree.Node)
}

func (c *compiler) node(n ast.Node) term {
	if c.terms++; c.terms > maxExpr || c.err != nil {
		return c.fail("Move parts of it into computed fields.", "the expression has too many parts")
	}
	switch n := n.(type) {
	case *ast.BoolNode:
		return constant(truthKind, truth(n.Value))
	case *ast.IntegerNode, *ast.FloatNode:
		return c.number(string(c.source[n.Location().From:n.Location().To]))
	case *ast.StringNode:
		t := constant(textKind, value{known: true, text: n.Value})
		t.quoted = &n.Value
		return t
	case *ast.IdentifierNode:
		return c.identifier(n.Value)
	case *ast.MemberNode:
		return c.out(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments)
	}
	return c.fail("Use fields, numbers, 'words', comparisons, and, or, not, in, and + - * /.", "%.60s cannot be used here", n.String())
}

func constant(kind valueKind, v value) term {
	return term{kind: kind, eval: func(*evaluation) value { return v }}
}

// number reads the literal from the source, since the parser made a float of it.
func (c *compiler) number(literal string) term {
	digits := strings.ReplaceAll(literal, "_", "")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if maybeThousands.MatchString(digits) && strings.HasSuffix(digits, "0") {
		return c.fail(fmt.Sprintf("Write %s or %s.", strings.Replace(digits, ".", "", 1), strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")),
			"the point in %s could mark thousands or decimals", literal)
	}
	v := parseValue(numberKind, digits)
	if !v.known || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return c.fail("Write numbers plainly, as in 1000.50, and dates in quotes, as in '2026-01-05'.", "%.60s is not a plain number", literal)
	}
	return constant(numberKind, v)
}

func (c *compiler) identifier(name string) term {
	field, isField := c.scope.byName[name]
	onItem := c.inSum || c.computes != nil && !c.computes.PerCase()
	switch {
	case name == Requester:
		return term{kind: textKind, name: name, eval: func(e *evaluation) value {
			return e.read(Ref{Field: Requester}, textKind, e.facts.Requester)
		}}
	case name == Total && (!isField || !onItem):
		return c.total()
	case isField:
		return c.field(field)
	}
	fix := Suggest(name, c.scope.names)
	if !strings.HasPrefix(fix, "Did") {
		fix += " A word that is a value goes in 'quotes'."
	}
	return c.fail(fix, "there is no field %.60q", name)
}

func (c *compiler) field(f Field) term {
	if !slices.Contains(c.fields, f.Name) {
		c.fields = append(c.fields, f.Name)
	}
	c.perItem = c.perItem || !f.PerCase() && !c.inSum
	return term{kind: f.Type.kind(), name: f.Name, options: f.Options, eval: func(e *evaluation) value { return e.field(f) }}
}

func (c *compiler) total() term {
	field, ok := c.scope.byName[c.scope.charter.Job.Total]
	switch {
	case !ok || field.Type.kind() != numberKind:
		return c.fail("Set job.total to a money or number field.", "the job has no total")
	case c.computes == nil:
		return term{kind: numberKind, eval: func(e *evaluation) value { return e.read(Ref{Field: Total}, numberKind, e.facts.Total) }}
	case field.PerCase():
		return c.field(field)
	}
	// While fields are being computed, Facts.Total may not be up to date.
	return summed(c.overItems(func() term { return c.field(field) }))
}

func (c *compiler) out(n *ast.MemberNode) term {
	name, ok := strings.CutPrefix(n.String(), "out.")
	switch {
	case !ok:
		return c.fail("Name a field by itself, with no dot or brackets.", "%.60s is not a field", n.String())
	case len(c.outs) == 0:
		return c.fail("Only the wires of an agent or a system can ask out.NAME.", "out.%.60s is not known here", name)
	case !slices.Contains(c.outs, name):
		return c.fail("Use out."+strings.Join(c.outs, " or out.")+".", "this member gives no out.%.60s", name)
	}
	return term{kind: truthKind, eval: func(e *evaluation) value {
		if is, ok := e.facts.Out[name]; ok {
			return truth(is)
		}
		return e.lacks(Ref{Field: "out." + name})
	}}
}
