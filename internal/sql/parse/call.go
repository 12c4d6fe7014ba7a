package parse

import "strings"

// SystemSchema is the schema of the built-in functions and types.
const SystemSchema = "pg_catalog"

// InformationSchema holds the standard's views of the catalog.
const InformationSchema = "information_schema"

func builtin(at Pos, name string, args ...Expr) *Call {
	return &Call{Pos: at, Schema: SystemSchema, Name: name, Args: args}
}

// call reads what follows a function's name.
func (p *parser) call(c *Call) *Call {
	p.expect('(')
	if c.Star = p.acceptOperator("*"); !c.Star && p.peek().kind != ')' {
		c.Distinct = p.takeAny("distinct", "all") == "distinct"
		c.Args = list(p, p.argument)
		if p.take("order") {
			p.need("by")
			c.Order = list(p, p.orderItem)
		}
	}
	p.expect(')')
	if p.sees("within") && p.ahead(1).text == "group" {
		p.withinGroup(c)
	}
	if p.take("filter") {
		p.expect('(')
		p.need("where")
		c.Filter = p.expr()
		p.expect(')')
	}
	c.Over = p.over()
	return c
}

func (p *parser) withinGroup(c *Call) {
	switch {
	case c.Order != nil:
		panic(syntaxError(p.pos(), "cannot use multiple ORDER BY clauses with WITHIN GROUP"))
	case c.Distinct:
		panic(syntaxError(p.pos(), "cannot use DISTINCT with WITHIN GROUP"))
	}
	p.next()
	p.next()
	p.expect('(')
	p.need("order")
	p.need("by")
	c.Order, c.WithinGroup = list(p, p.orderItem), true
	p.expect(')')
}

func (p *parser) argument() Expr {
	p.refuse("", "variadic")
	if after := p.ahead(1); after.isOperator("=>") || after.kind == ':' && p.ahead(2).isOperator("=") {
		named := &Named{Pos: p.pos(), Name: p.name(notFunction)}
		p.accept(':')
		p.next()
		named.Value = p.expr()
		return named
	}
	return p.expr()
}

// valueFunction reads one of SQL's functions that need no parentheses.
func (p *parser) valueFunction() Expr {
	c := builtin(p.pos(), p.next().text)
	if p.peek().kind != '(' {
		return c
	}
	switch c.Name {
	case "current_schema":
		return p.call(c)
	case "current_timestamp":
		return &Cast{Pos: c.Pos, Arg: c, Type: TypeName{Pos: c.Pos, Name: "timestamptz", Mods: p.modifiers()}}
	case "localtime", "localtimestamp":
		return &Cast{Pos: c.Pos, Arg: c, Type: TypeName{Pos: c.Pos, Name: strings.TrimPrefix(c.Name, "local"), Mods: p.modifiers()}}
	}
	return c
}

// specialCall reads a keyword whose parentheses have a grammar of their own, or
// returns nil.
func (p *parser) specialCall() Expr {
	at := p.pos()
	var inside func(Pos) Expr
	switch word := p.peek().text; word {
	case "exists":
		p.next()
		return &Exists{Pos: at, Query: p.subquery()}
	case "row":
		inside = p.row
	case "json_exists", "json_value", "json_query":
		inside = func(at Pos) Expr { return p.jsonPathCall(at, word) }
	case "json_object":
		inside = p.jsonObject
	case "cast":
		inside = p.cast
	case "extract":
		inside = p.extract
	case "substring":
		inside = p.substring
	case "position":
		inside = p.position
	case "overlay":
		inside = p.overlay
	case "trim":
		inside = p.trim
	case "grouping":
		inside = p.grouping
	case "normalize":
		inside = p.normalize
	case "treat", "collation", "json", "json_array",
		"json_arrayagg", "json_objectagg", "json_scalar",
		"json_serialize", "json_table", "xmlattributes", "xmlconcat", "xmlelement",
		"xmlexists", "xmlforest", "xmlparse", "xmlpi", "xmlroot", "xmlserialize", "xmltable":
		p.refuse("", word)
	default:
		return nil
	}
	p.next()
	p.expect('(')
	e := inside(at)
	p.expect(')')
	return e
}

func (p *parser) row(at Pos) Expr {
	if p.peek().kind == ')' {
		return &Row{Pos: at}
	}
	return p.newRow(at, list(p, p.expr))
}

func (p *parser) cast(at Pos) Expr {
	arg := p.expr()
	p.need("as")
	return &Cast{Pos: at, Arg: arg, Type: p.typeName()}
}

func (p *parser) extract(at Pos) Expr {
	var field Expr
	if p.peek().isString() {
		field = p.constant()
	} else {
		field = implied(p.pos(), String, p.objectName())
	}
	p.need("from")
	return builtin(at, "extract", field, p.expr())
}

func (p *parser) substring(at Pos) Expr {
	args := list(p, p.expr)
	if len(args) > 1 {
		return &Call{Pos: at, Name: "substring", Args: args}
	}
	switch p.takeAny("from", "for", "similar") {
	case "similar":
		args = append(args, p.expr())
		p.need("escape")
		args = append(args, p.expr())
	case "from":
		if args = append(args, p.expr()); p.take("for") {
			args = append(args, p.expr())
		}
	case "for":
		length, start := p.expr(), Expr(implied(at, Int4, "1"))
		if p.take("from") {
			start = p.expr()
		} else {
			length = &Cast{Pos: at, Arg: length, Type: TypeName{Pos: at, Name: "int4"}}
		}
		args = append(args, start, length)
	}
	return builtin(at, "substring", args...)
}

func (p *parser) position(at Pos) Expr {
	needle := p.above(precPattern)
	p.need("in")
	return builtin(at, "position", p.expr(), needle)
}

func (p *parser) overlay(at Pos) Expr {
	args := list(p, p.expr)
	if len(args) == 1 && p.take("placing") {
		args = append(args, p.expr())
		p.need("from")
		if args = append(args, p.expr()); p.take("for") {
			args = append(args, p.expr())
		}
	}
	return builtin(at, "overlay", args...)
}

func (p *parser) trim(at Pos) Expr {
	name := "btrim"
	switch p.takeAny("both", "leading", "trailing") {
	case "leading":
		name = "ltrim"
	case "trailing":
		name = "rtrim"
	}
	from := p.take("from")
	args := list(p, p.expr)
	if !from && len(args) == 1 && p.take("from") {
		args = append(list(p, p.expr), args[0])
	}
	return builtin(at, name, args...)
}
