package parse

import "strings"

// configure reads the SET or RESET that ends an ALTER.
func (p *parser) configure(s *Configure) *Configure {
	if p.needAny("set", "reset") == "reset" {
		s.Name = p.settingOrAll()
	} else {
		s.Name, s.Values = p.settingValues()
	}
	return s
}

func (p *parser) alterDatabase() Statement {
	s := &Configure{Scope: DatabaseScope, Database: p.objectName()}
	if p.take("rename", "to") {
		return &RenameDatabase{From: s.Database, To: p.objectName()}
	}
	if p.take("with"); p.take("connection", "limit") {
		p.acceptOperator("=")
		s.Name, s.Values = ConnectionLimit, []string{p.optionValue()}
		return s
	}
	p.refuse("ALTER DATABASE ... ", "set tablespace", "refresh", "allow_connections", "is_template")
	return p.configure(s)
}

func (p *parser) discard() *Discard {
	p.next()
	what := p.needAny("all", "plans", "sequences", "temp", "temporary")
	return &Discard{What: strings.ToUpper(strings.TrimSuffix(what, "orary"))}
}

func (p *parser) deallocate() *Deallocate {
	if p.next(); p.ahead(1).kind != tokenEnd {
		p.need("prepare")
	}
	if p.take("all") {
		return &Deallocate{}
	}
	return &Deallocate{Name: p.objectName()}
}
