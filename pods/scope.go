package pods

import (
	"slices"
	"strings"
)

// Total is the name of the case's total in an expression or a tool's arguments.
const Total = "total"

// A Scope is the names that a pod's expressions may use, with their types.
type Scope struct {
	charter *Charter
	fields  []Field
	names   []string
	byName  map[string]Field
}

// NewScope returns the scope of a charter whose members yield further fields.
func NewScope(c *Charter, yields []Field) *Scope {
	s := &Scope{charter: c, byName: map[string]Field{}}
	for _, f := range slices.Concat(c.Job.Fields, yields) {
		if _, twice := s.byName[f.Name]; !twice {
			s.byName[f.Name] = f
			s.fields = append(s.fields, f)
			s.names = append(s.names, f.Name)
		}
	}
	return s
}

func (p *Pod) scope() *Scope { return NewScope(&p.Charter, p.AllFields()[len(p.Job.Fields):]) }

// Field finds a field by name.
func (s *Scope) Field(name string) (Field, bool) {
	f, ok := s.byName[name]
	return f, ok
}

// Names returns the fields' names, in order. The caller must not change them.
func (s *Scope) Names() []string { return s.names }

// An ExprError says why an expression cannot be used.
type ExprError struct {
	Message string
	Fix     string
}

func (e *ExprError) Error() string { return e.Message }

// Condition types e as a condition that may name the given outs, as out.NAME.
func (s *Scope) Condition(e Expr, outs []string) *ExprError {
	return s.condition(e, outs).err
}

// Computation types the field's compute against the field.
func (s *Scope) Computation(f Field) *ExprError { return s.computation(f).err }

// Order returns the computed fields, each after those that it rests on. If some
// rest on each other, circle is one such chain, with its first name also last.
func (s *Scope) Order() (ordered []Field, circle []string) {
	const open, closed = 1, 2
	state := map[string]int{}
	var trail []string
	var visit func(f Field)
	visit = func(f Field) {
		if state[f.Name] == open && circle == nil {
			circle = append(slices.Clone(trail[slices.Index(trail, f.Name):]), f.Name)
		}
		if f.Compute == "" || state[f.Name] != 0 {
			return
		}
		state[f.Name], trail = open, append(trail, f.Name)
		for _, name := range s.computation(f).fields {
			visit(s.byName[name])
		}
		state[f.Name], trail = closed, trail[:len(trail)-1]
		ordered = append(ordered, f)
	}
	for _, f := range s.fields {
		visit(f)
	}
	return ordered, circle
}

// Computed returns the computed fields, each after those that it rests on.
func (p *Pod) Computed() []Field {
	ordered, _ := p.scope().Order()
	return ordered
}

// Inputs returns the fields, not themselves computed, that a computed field
// rests on. For any other field it returns nothing.
func (p *Pod) Inputs(field string) []string {
	s := p.scope()
	seen := map[string]bool{field: true}
	var inputs []string
	var visit func(f Field)
	visit = func(f Field) {
		for _, name := range p.computation(f).fields {
			if seen[name] {
				continue
			}
			seen[name] = true
			if next := s.byName[name]; next.Compute != "" {
				visit(next)
			} else {
				inputs = append(inputs, name)
			}
		}
	}
	visit(s.byName[field])
	return inputs
}

// A programKey has a type only for a computation.
type programKey struct {
	source  Expr
	as      FieldType
	perCase bool
}

func (p *Pod) condition(e Expr) *program {
	return p.cached(programKey{source: e}, func() *program {
		return p.scope().condition(e, []string{OutAccepted, OutComplete, OutAsks})
	})
}

func (p *Pod) computation(f Field) *program {
	return p.cached(programKey{f.Compute, f.Type, f.PerCase()}, func() *program { return p.scope().computation(f) })
}

func (p *Pod) cached(key programKey, compile func() *program) *program {
	if p.programs == nil {
		return compile()
	}
	kept, ok := p.programs.Load(key)
	if !ok {
		kept, _ = p.programs.LoadOrStore(key, compile())
	}
	prog, _ := kept.(*program)
	return prog
}

// fold makes text comparable whatever its letter case.
func fold(s string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(s))) }
