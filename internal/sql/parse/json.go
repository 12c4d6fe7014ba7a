package parse

import (
	"cmp"
	"slices"
)

// isJSON reads what follows IS JSON.
func (p *parser) isJSON(at Pos, arg Expr) Expr {
	wanted := cmp.Or(p.takeAny("value", "scalar", "array", "object"), "value")
	if p.take("with", "unique") {
		wanted += " unique"
		p.take("keys")
	} else if p.take("without", "unique") {
		p.take("keys")
	}
	return &Operator{Pos: at, Name: "is_json", Left: arg, Right: implied(at, String, wanted)}
}

// jsonObject reads the arguments of PostgreSQL's function, whose name SQL has since taken.
func (p *parser) jsonObject(at Pos) Expr {
	if p.peek().kind != ')' && !p.sees("returning") {
		if args := list(p, p.expr); p.peek().kind != ':' && !p.sees("value") {
			return builtin(at, "json_object", args...)
		}
	}
	panic(p.unsupported("the constructor JSON_OBJECT").WithHint("Use json_build_object."))
}

// jsonPathCall reads the inside of JSON_EXISTS, JSON_VALUE or JSON_QUERY. The function of
// that name takes a document, a path, variables, the options as words, and what it gives
// ON EMPTY and ON ERROR, both of the result's type.
func (p *parser) jsonPathCall(at Pos, name string) Expr {
	as := func(e Expr, name string) Expr { return &Cast{Pos: at, Arg: e, Type: TypeName{Pos: at, Name: name}} }
	doc := as(p.expr(), "jsonb")
	p.take("format", "json")
	p.expect(',')
	path, vars := as(p.expr(), "jsonpath"), builtin(at, "jsonb_build_object")
	for more := p.take("passing"); more; more = p.accept(',') {
		value := p.expr()
		p.need("as")
		vars.Args = append(vars.Args, implied(p.pos(), String, p.label()), value)
	}
	result := TypeName{Pos: at, Name: map[string]string{"json_exists": "bool", "json_value": "text", "json_query": "jsonb"}[name]}
	if name != "json_exists" && p.take("returning") {
		result = p.typeName()
		p.take("format", "json")
	}
	var options string
	if name == "json_query" {
		options = p.jsonWrapping()
	}
	fallbacks := map[string]Expr{"empty": &Null{Pos: at}, "error": &Null{Pos: at}}
	events := []string{"empty", "error"}
	if name == "json_exists" {
		fallbacks["error"], events = implied(at, String, "false"), events[1:]
	}
	for len(events) > 0 && p.peek().kind != ')' {
		fallback := p.jsonFallback(name)
		p.need("on")
		event := p.needAny(events...)
		if events = events[slices.Index(events, event)+1:]; fallback == nil {
			options += " error_on_" + event
		} else {
			fallbacks[event] = fallback
		}
	}
	typed := func(e Expr) Expr { return &Cast{Pos: at, Arg: e, Type: result} }
	return typed(builtin(at, name, doc, path, vars, implied(at, String, options), typed(fallbacks["empty"]), typed(fallbacks["error"])))
}

// jsonWrapping reads what JSON_QUERY is to do with several items, and with quotes.
func (p *parser) jsonWrapping() (option string) {
	if word := p.takeAny("with", "without"); word != "" {
		if word == "with" {
			option = cmp.Or(p.takeAny("conditional", "unconditional"), "unconditional")
		}
		p.take("array")
		p.need("wrapper")
	}
	if option != "" && p.sees("omit") {
		panic(p.unexpected())
	}
	if word := p.takeAny("keep", "omit"); word != "" {
		p.need("quotes")
		p.take("on", "scalar", "string")
		option += " " + word
	}
	return option
}

// jsonFallback reads what comes before ON EMPTY or ON ERROR. It returns nil for ERROR.
func (p *parser) jsonFallback(name string) Expr {
	at, choices := p.pos(), []string{"error", "null", "default", "empty"}
	switch name {
	case "json_exists":
		choices = []string{"error", "true", "false", "unknown"}
	case "json_value":
		choices = choices[:3]
	}
	switch word := p.needAny(choices...); word {
	case "error":
		return nil
	case "default":
		return p.expr()
	case "true", "false":
		return implied(at, String, word)
	case "empty":
		if p.takeAny("array", "object") == "object" {
			return implied(at, String, "{}")
		}
		return implied(at, String, "[]")
	default:
		return &Null{Pos: at}
	}
}
