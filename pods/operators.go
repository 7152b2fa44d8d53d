package pods

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// maxBits bounds a fraction, so that no chain of products can take long.
const maxBits = 1 << 15

// want compiles n, which must be of the kind.
func (c *compiler) want(kind valueKind, n ast.Node, user string) term {
	t := c.node(n)
	if kind == dateKind {
		t = c.asDate(t)
	}
	if c.err != nil || t.kind == kind {
		return t
	}
	fix := "Check the field's type."
	switch {
	case user == "not":
		fix = "Put brackets round what it denies, as in not (total > 100)."
	case t.kind == dateKind:
		fix = "Count between dates with days(first, last) or workdays(first, last)."
	}
	return c.fail(fix, "%s needs %s, but %.60s is %s", user, kind, n.String(), t.kind)
}

func (c *compiler) asDate(t term) term {
	if t.quoted == nil {
		return t
	}
	if v := parseValue(dateKind, *t.quoted); v.known {
		return constant(dateKind, v)
	}
	return c.fail("Write a date as '2026-01-05'.", "%.60q is not a date", *t.quoted)
}

func apply(kind valueKind, t term, f func(value) value) term {
	return term{kind: kind, eval: func(e *evaluation) value {
		v := t.eval(e)
		if !v.known {
			return v
		}
		return f(v)
	}}
}

// combine evaluates both sides, so that every absent value is noted.
func combine(kind valueKind, left, right term, f func(a, b value) value) term {
	return term{kind: kind, eval: func(e *evaluation) value {
		a, b := left.eval(e), right.eval(e)
		switch {
		case !a.known:
			return a
		case !b.known:
			return b
		}
		return f(a, b)
	}}
}

// logic is "or" if decisive is true, and else "and": one decisive side settles it.
func logic(decisive bool, left, right term) term {
	return term{kind: truthKind, eval: func(e *evaluation) value {
		a, b := left.eval(e), right.eval(e)
		if b.known && b.is == decisive || a.known && a.is != decisive {
			return b
		}
		return a
	}}
}

func (c *compiler) unary(n *ast.UnaryNode) term {
	switch n.Operator {
	case "-":
		return apply(numberKind, c.want(numberKind, n.Node, "-"), func(v value) value { return number(new(big.Rat).Neg(v.number)) })
	case "+":
		return c.want(numberKind, n.Node, "+")
	}
	return apply(truthKind, c.want(truthKind, n.Node, "not"), func(v value) value { return truth(!v.is) })
}

func (c *compiler) binary(n *ast.BinaryNode) term {
	op := n.Operator
	switch op {
	case "and", "&&", "or", "||":
		return logic(op == "or" || op == "||", c.want(truthKind, n.Left, op), c.want(truthKind, n.Right, op))
	case "+", "-", "*", "/":
		return combine(numberKind, c.want(numberKind, n.Left, op), c.want(numberKind, n.Right, op),
			func(a, b value) value { return arithmetic(op, a.number, b.number) })
	case "==", "!=", "<", "<=", ">", ">=":
		return c.compare(op, c.node(n.Left), c.node(n.Right))
	case "in":
		return c.among(n)
	case "contains", "startsWith", "endsWith":
		has := map[string]func(s, part string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}[op]
		return combine(truthKind, c.want(textKind, n.Left, op), c.want(textKind, n.Right, op),
			func(a, b value) value { return truth(has(fold(a.text), fold(b.text))) })
	}
	return c.fail("Use comparisons, and, or, not, in, contains, startsWith, endsWith, or + - * /.", "%s cannot be used here", op)
}

func arithmetic(op string, a, b *big.Rat) value {
	r := new(big.Rat)
	switch {
	case op == "+":
		r.Add(a, b)
	case op == "-":
		r.Sub(a, b)
	case op == "*":
		r.Mul(a, b)
	case b.Sign() == 0:
		return value{why: "division by zero"}
	default:
		r.Quo(a, b)
	}
	if r.Num().BitLen() > maxBits || r.Denom().BitLen() > maxBits {
		return value{why: tooLarge}
	}
	return number(r)
}

func (c *compiler) compare(op string, left, right term) term {
	if left.kind == dateKind || right.kind == dateKind {
		left, right = c.asDate(left), c.asDate(right)
	}
	if left.kind != right.kind {
		return c.fail("Write words and dates in 'quotes', and numbers without.", "%s cannot be compared with %s", left.kind, right.kind)
	}
	if op != "==" && op != "!=" && left.kind != numberKind && left.kind != dateKind {
		return c.fail("Use == or !=, or check the field's type.", "%s compares numbers or dates, not %s", op, left.kind)
	}
	c.possible(left, right)
	c.possible(right, left)
	return combine(truthKind, left, right, func(a, b value) value {
		order := a.compare(b)
		if op == "!=" {
			return truth(order != 0)
		}
		return truth(order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && strings.HasSuffix(op, "="))
	})
}

// possible refuses a word that the named value can never be.
func (c *compiler) possible(named, word term) {
	if word.quoted == nil || named.name == "" {
		return
	}
	text := *word.quoted
	is := func(s string) bool { return fold(s) == fold(text) }
	switch {
	case is(""):
		c.fail("Remove the comparison, or make the field required.", "%s is never empty: a value that is not given is unknown", named.name)
	case len(named.options) > 0 && !slices.ContainsFunc(named.options, is):
		c.fail(Suggest(text, named.options), "%.60q is not an option of %s", text, named.name)
	case named.name == Requester:
		if p, ok := c.scope.charter.PersonAt(text); ok {
			c.fail(fmt.Sprintf("Write '%s'.", p.ID), "a requester who is a person of the pod goes by their id")
		} else if _, ok := c.scope.charter.Person(fold(text)); !ok && !strings.Contains(text, "@") {
			var ids []string
			for _, p := range c.scope.charter.People.List {
				ids = append(ids, p.ID)
			}
			c.fail(Suggest(text, ids), "no person has the id %.60q", text)
		}
	}
}

func (c *compiler) among(n *ast.BinaryNode) term {
	list, ok := n.Right.(*ast.ArrayNode)
	if !ok || len(list.Nodes) == 0 {
		return c.fail("Write the choices in brackets, as in ['one', 'two'].", "in needs a list with something in it")
	}
	left, found := c.node(n.Left), constant(truthKind, truth(false))
	for _, choice := range list.Nodes {
		found = logic(true, found, c.compare("==", left, c.node(choice)))
	}
	return found
}

func (c *compiler) call(name string, args []ast.Node) term {
	switch {
	case name == "sum" && len(args) == 1:
		return summed(c.overItems(func() term { return c.want(numberKind, args[0], name) }))
	case name == "count" && len(args) == 0:
		return summed(constant(numberKind, whole(1)))
	case name == "count" && len(args) == 1:
		holds := c.overItems(func() term { return c.want(truthKind, args[0], name) })
		return summed(apply(numberKind, holds, func(v value) value {
			if v.is {
				return whole(1)
			}
			return whole(0)
		}))
	case name == "abs" && len(args) == 1:
		return apply(numberKind, c.want(numberKind, args[0], name), func(v value) value { return number(new(big.Rat).Abs(v.number)) })
	case (name == "days" || name == "workdays") && len(args) == 2:
		return combine(numberKind, c.want(dateKind, args[0], name), c.want(dateKind, args[1], name),
			func(a, b value) value { return whole(countDays(a.date, b.date, name == "workdays")) })
	}
	return c.fail("Use sum(x), count(), count(condition), abs(x), days(first, last) or workdays(first, last).",
		"there is no function %.60s that takes %d values", name, len(args))
}

func (c *compiler) overItems(compile func() term) term {
	was := c.inSum
	c.inSum = true
	t := compile()
	c.inSum = was
	return t
}

// summed adds up each over the items, once in an evaluation.
func summed(each term) term {
	return term{kind: numberKind, eval: func(e *evaluation) value {
		if sum, ok := e.sums[&each]; ok {
			return sum
		}
		sum, was := whole(0), e.item
		for i := range e.facts.Items {
			e.item = i + 1
			switch v := each.eval(e); {
			case !sum.known:
			case !v.known:
				sum = v
			default:
				sum = arithmetic("+", sum.number, v.number)
			}
		}
		e.item, e.sums[&each] = was, sum
		return sum
	}}
}
