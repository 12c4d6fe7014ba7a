package parse

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Bool returns the value of a boolean option, which is true if none is given.
func (o Option) Bool() (bool, error) {
	switch value := strings.ToLower(o.Value); {
	case !o.HasValue, value == "true", value == "on", value == "1":
		return true, nil
	case value == "false", value == "off", value == "0":
		return false, nil
	}
	return false, syntaxError(o.Pos, "%s requires a Boolean value", o.Name)
}

func (o Option) flag() bool {
	value, err := o.Bool()
	if err != nil {
		panic(err)
	}
	return value
}

func (o Option) refuseIf(refused bool, command string) {
	if refused {
		feature := strings.TrimSpace(command + " option " + strings.ToUpper(o.Name+" "+o.Value))
		panic(pgerr.Unsupported(feature).At(o.Offset()))
	}
}

func (o Option) unrecognized(command string) *pgerr.Error {
	return syntaxError(o.Pos, `unrecognized %s option "%s"`, command, o.Name)
}

// option reads "name [value]".
func (p *parser) option() Option {
	o := Option{Pos: p.pos(), Name: p.label()}
	switch t := p.peek(); {
	case t.kind == ',' || t.kind == ')':
		return o
	case t.kind == '(':
		o.Columns = p.idents()
	case p.acceptOperator("*"):
		o.Star = true
	default:
		o.Value = p.optionValue()
	}
	o.HasValue = true
	return o
}

// tableOption reads "name [= value]".
func (p *parser) tableOption() Option {
	o := Option{Pos: p.pos(), Name: p.label()}
	if o.HasValue = p.acceptOperator("="); o.HasValue {
		o.Value = p.optionValue()
	}
	return o
}

// optionValue reads a word, a string or a signed number.
func (p *parser) optionValue() string {
	sign := ""
	if p.acceptOperator("-") {
		sign = "-"
	} else if !p.acceptOperator("+") && p.peek().kind != tokenLiteral {
		return p.label()
	}
	return sign + p.constant().Text
}
