package parse

import "strings"

func (p *parser) similar(at Pos, left Expr, not bool) Expr {
	p.need("to")
	args := []Expr{p.last(precPattern)}
	if p.take("escape") {
		args = append(args, p.last(precPattern))
	}
	name := "~"
	if not {
		name = "!~"
	}
	return &Operator{Pos: at, Name: name, Left: left, Right: builtin(at, "similar_to_escape", args...)}
}

func (p *parser) overlaps(at Pos, left Expr) Expr {
	var args []Expr
	for i, operand := range []Expr{left, p.primary()} {
		period, ok := operand.(*Row)
		if !ok {
			panic(syntaxError(at, `syntax error at or near "OVERLAPS"`))
		}
		if len(period.Fields) != 2 {
			panic(syntaxError(period.Pos, "wrong number of parameters on %s side of OVERLAPS expression", [...]string{"left", "right"}[i]))
		}
		args = append(args, period.Fields...)
	}
	return builtin(at, "overlaps", args...)
}

var normalForms = []string{"nfc", "nfd", "nfkc", "nfkd"}

func (p *parser) normalize(at Pos) Expr {
	arg, form := p.expr(), normalForms[0]
	if p.accept(',') {
		form = p.needAny(normalForms...)
	}
	return builtin(at, "normalize", arg, implied(at, String, strings.ToUpper(form)))
}

// isNormalized reads what may follow IS to ask for a normal form, or returns nil.
func (p *parser) isNormalized(at Pos, arg Expr) Expr {
	form := p.takeAny(normalForms...)
	if form == "" && !p.sees("normalized") {
		return nil
	}
	if p.need("normalized"); form == "" {
		form = normalForms[0]
	}
	return builtin(at, "is_normalized", arg, implied(at, String, strings.ToUpper(form)))
}
