package parse

// typeKeywords maps SQL's names for types to PostgreSQL's.
var typeKeywords = map[string]string{
	"smallint": "int2", "int": "int4", "integer": "int4", "bigint": "int8", "real": "float4",
	"float": "float", "dec": "numeric", "decimal": "numeric", "numeric": "numeric", "boolean": "bool",
	"char": "bpchar", "character": "bpchar", "nchar": "bpchar", "national": "bpchar",
	"varchar": "varchar", "bit": "bit", "time": "time", "timestamp": "timestamp", "interval": "interval",
}

// typeName reads the type of a column or a cast.
func (p *parser) typeName() TypeName {
	p.refuse("", "setof")
	keyword := p.peek().kind == tokenWord && typeKeywords[p.peek().text] != ""
	t := p.baseType()
	switch {
	case keyword && t.Name == "bpchar" && t.Mods == nil:
		t.Mods = []*Const{implied(t.Pos, Int4, "1")}
	case keyword && t.Name == "interval" && t.Mods == nil:
		p.intervalFields(&t)
	}
	t.Array = p.arrayBounds()
	return t
}

func (p *parser) baseType() TypeName {
	t := TypeName{Pos: p.pos()}
	first := p.peek()
	switch {
	case p.take("double", "precision"):
		t.Name = "float8"
		return t
	case first.kind == tokenWord && typeKeywords[first.text] != "":
		return p.keywordType()
	case first.text == SystemSchema && p.ahead(1).kind == '.':
		p.at += 2
		t.Name = p.label()
	default:
		if t.Name = p.name(notFunction); p.accept('.') {
			t.Schema, t.Name = t.Name, p.label()
		}
		t.End = p.end()
	}
	t.Mods = p.modifiers()
	return t
}

func (p *parser) keywordType() TypeName {
	t := TypeName{Pos: p.pos(), Name: typeKeywords[p.peek().text]}
	if p.next().is("national") {
		p.needAny("character", "char")
	}
	switch t.Name {
	case "int2", "int4", "int8", "float4", "bool":
		return t
	case "bpchar":
		if p.take("varying") {
			t.Name = "varchar"
		}
	case "bit":
		if p.take("varying") {
			t.Name = "varbit"
		}
	}
	t.Mods = p.modifiers()
	if (t.Name == "time" || t.Name == "timestamp") && p.seesZone(0) {
		if p.next().is("with") {
			t.Name += "tz"
		}
		p.need("time", "zone")
	}
	return t
}

func (p *parser) seesZone(n int) bool {
	return p.ahead(n).is("with", "without") && p.ahead(n+1).is("time")
}

func (p *parser) modifiers() []*Const {
	if p.peek().kind != '(' {
		return nil
	}
	return parenthesized(p, p.constant)
}

func (p *parser) intervalFields(t *TypeName) {
	t.Fields = p.takeAny("year", "month", "day", "hour", "minute", "second")
	last := t.Fields
	if ends := intervalEnds[t.Fields]; ends != nil && p.take("to") {
		last = p.needAny(ends...)
		t.Fields += " to " + last
	}
	if last == "second" {
		t.Mods = p.modifiers()
	}
}

var intervalEnds = map[string][]string{
	"year": {"month"}, "day": {"hour", "minute", "second"}, "hour": {"minute", "second"}, "minute": {"second"},
}

// seesTypedLiteral reports whether a type and a string come next.
func (p *parser) seesTypedLiteral() bool {
	first, n := p.peek(), 1
	if !first.isName(notColumn) {
		return false
	}
	if p.ahead(1).kind == '.' {
		n = 3
	}
	if p.ahead(n).kind == '(' {
		n = int(p.ahead(n).index) - p.at + 1
	}
	return p.ahead(n).isString() || first.is("time", "timestamp") && p.seesZone(n) ||
		p.sees("double", "precision") || first.is("national") && p.ahead(1).is("character", "char") ||
		first.is("character", "char", "nchar", "bit") && p.ahead(1).is("varying")
}

func (p *parser) typedLiteral() Expr {
	t := p.baseType()
	if !p.peek().isString() {
		panic(p.unexpected())
	}
	value := p.constant()
	if t.Name == "interval" && t.Mods == nil {
		p.intervalFields(&t)
	}
	return &Cast{Pos: t.Pos, Arg: value, Type: t}
}
