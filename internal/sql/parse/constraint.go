package parse

import (
	"cmp"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// SetConstraints is SET CONSTRAINTS. Names is nil for ALL.
type SetConstraints struct {
	Names    []TableName
	Deferred bool
}

func (*SetConstraints) statement() {}

func (p *parser) setConstraints() *SetConstraints {
	s := new(SetConstraints)
	if !p.take("all") {
		s.Names = list(p, p.tableName)
	}
	s.Deferred = p.needAny("deferred", "immediate") == "deferred"
	return s
}

func (p *parser) seesConstraint() bool {
	return p.peek().is("constraint", "primary", "unique", "check", "foreign", "not") || p.sees("exclude", "using")
}

func (p *parser) tableConstraint() Constraint {
	c := Constraint{Pos: p.pos(), Name: p.constraintName()}
	p.refuse("the table constraint ", "exclude", "not null")
	if p.take("foreign", "key") {
		if c.Columns = p.idents(); !p.sees("references") {
			panic(p.unexpected())
		}
	} else if p.sees("references") {
		panic(p.unexpected())
	}
	p.constraint(&c, func() []Ident {
		p.refuse("a constraint ", "using index")
		return p.idents()
	})
	return c
}

func (p *parser) constraintName() string {
	if p.take("constraint") {
		return p.objectName()
	}
	return ""
}

// constraint reads a PRIMARY KEY, a UNIQUE, a CHECK or a REFERENCES.
func (p *parser) constraint(c *Constraint, columns func() []Ident) {
	word := p.needAny("primary", "unique", "check", "references")
	switch word {
	case "primary":
		p.need("key")
		c.Primary, c.Columns = true, columns()
	case "unique":
		p.nullsDistinct()
		c.Columns = columns()
	case "check":
		c.Check = p.parenthesizedSource()
	default:
		if c.References = p.references(); c.Columns == nil {
			c.Columns = columns()
		}
	}
	p.refuse("a constraint with ", "include", "with", "using index")
	for at := p.peek().start; p.attribute(&c.Attributes) || c.Check != nil && p.take("no", "inherit"); at = p.peek().start {
		if c.References == nil && (c.Deferrable || c.NotEnforced || c.NotValid && c.Check == nil) {
			words := strings.ToUpper(strings.Join(strings.Fields(p.text[at:p.end()]), " "))
			panic(pgerr.Unsupported("a " + strings.ToUpper(word) + " constraint with " + words).At(at))
		}
	}
}

// attribute reads one, if it comes next.
func (p *parser) attribute(a *Attributes) bool {
	switch at := p.pos(); {
	case p.take("deferrable"):
		a.HasTiming, a.Deferrable = true, true
	case p.take("not", "deferrable"):
		if a.HasTiming, a.Deferrable = true, false; a.Deferred {
			panic(undeferrable(at))
		}
	case p.take("initially", "deferred"):
		if a.HasTiming && !a.Deferrable {
			panic(undeferrable(at))
		}
		a.HasTiming, a.Deferrable, a.Deferred = true, true, true
	case p.take("initially", "immediate"):
		a.HasTiming = true
	case p.take("not", "valid"):
		a.NotValid = true
	case p.take("enforced"):
		a.HasEnforcement = true
	case p.take("not", "enforced"):
		a.HasEnforcement, a.NotEnforced = true, true
	default:
		return false
	}
	return true
}

func undeferrable(at Pos) *pgerr.Error {
	return syntaxError(at, "constraint declared INITIALLY DEFERRED must be DEFERRABLE")
}

func (p *parser) references() *References {
	r := &References{Table: p.tableName(), Columns: p.optionalIdents()}
	if p.refuse("", "match partial"); p.take("match") {
		r.Full = p.needAny("full", "simple") == "full"
	}
	for {
		switch {
		case r.OnUpdate == "" && p.take("on", "update"):
			if r.OnUpdate = p.referentialAction(); p.peek().kind == '(' {
				panic(pgerr.New(pgerr.FeatureNotSupported, "a column list with %s is only supported for ON DELETE actions", r.OnUpdate))
			}
		case r.OnDelete == "" && p.take("on", "delete"):
			if r.OnDelete = p.referentialAction(); strings.HasPrefix(r.OnDelete, "SET") {
				r.Nulled = p.optionalIdents()
			}
		default:
			r.OnUpdate, r.OnDelete = cmp.Or(r.OnUpdate, "NO ACTION"), cmp.Or(r.OnDelete, "NO ACTION")
			return r
		}
	}
}

func (p *parser) referentialAction() string {
	return strings.ToUpper(p.needPhrase("no action", "restrict", "cascade", "set null", "set default"))
}

func (p *parser) nullsDistinct() {
	p.refuse("", "nulls not distinct")
	p.take("nulls", "distinct")
}
