package parse

import "cmp"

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
