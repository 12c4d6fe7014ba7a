package parse

import "slices"

// Collations names those that there are. All sort by bytes.
var Collations = []string{"default", "C", "POSIX", "ucs_basic"}

// collation reads a COLLATE clause, if one comes next. It changes nothing.
func (p *parser) collation() {
	if !p.take("collate") {
		return
	}
	if p.peek().text == SystemSchema && p.ahead(1).kind == '.' {
		p.at += 2
	}
	if name := p.peek(); name.isName(0) && !slices.Contains(Collations, name.text) {
		panic(p.unsupported(`the collation "` + name.text + `"`))
	}
	p.label()
}
