package parse

import "strings"

func (p *parser) begin() *Begin {
	s := &Begin{Start: p.next().is("start")}
	if s.Start {
		p.need("transaction")
	} else {
		p.takeAny("work", "transaction")
	}
	if p.peek().kind != tokenEnd {
		s.TransactionModes = p.transactionModes()
	}
	return s
}

func (p *parser) transactionModes() (m TransactionModes) {
	for more := true; more; more = p.accept(',') || p.peek().kind != tokenEnd {
		switch p.needAny("isolation", "read", "not", "deferrable") {
		case "isolation":
			p.need("level")
			switch m.Isolation = p.needAny("serializable", "repeatable", "read"); m.Isolation {
			case "repeatable":
				m.Isolation += " " + p.needAny("read")
			case "read":
				m.Isolation += " " + p.needAny("committed", "uncommitted")
			}
		case "read":
			m.ReadOnly = p.needAny("only", "write") == "only"
			m.ReadWrite = !m.ReadOnly
		case "not":
			// Being deferrable or not changes nothing, since a reader never fails.
			p.need("deferrable")
		}
	}
	return m
}

func (p *parser) finish() Statement {
	word := p.next()
	p.takeAny("work", "transaction")
	p.refuse(strings.ToUpper(word.text)+" ", "prepared")
	if word.is("rollback") && p.take("to") {
		return &RollbackTo{Name: p.savepointName()}
	}
	chain := !p.take("and", "no", "chain") && p.take("and", "chain")
	if word.is("commit", "end") {
		return &Commit{Chain: chain}
	}
	return &Rollback{Chain: chain}
}

func (p *parser) savepointName() string {
	if p.ahead(1).kind != tokenEnd {
		p.take("savepoint")
	}
	return p.objectName()
}

func (p *parser) set() Statement {
	p.next()
	if p.take("constraints") {
		return p.setConstraints()
	}
	if p.take("session", "characteristics") {
		p.need("as", "transaction")
		return &SetTransaction{Session: true, TransactionModes: p.transactionModes()}
	}
	s := &Set{Local: !p.sees("session", "authorization") && p.takeAny("local", "session") == "local"}
	p.refuse("SET ", "transaction snapshot", "xml option", "catalog")
	if p.take("transaction") {
		return &SetTransaction{TransactionModes: p.transactionModes()}
	}
	s.Name, s.Values = p.settingValues()
	return s
}

// settingValues reads what follows SET.
func (p *parser) settingValues() (name string, values []string) {
	switch next := p.ahead(1); {
	case p.take("time", "zone"):
		p.refuse("SET TIME ZONE ", "interval")
		if name = "timezone"; p.take("local") {
			return name, nil
		}
	case p.take("names"):
		if name = "client_encoding"; p.peek().kind == tokenEnd {
			return name, nil
		}
	case p.take("schema"):
		name = "search_path"
	case p.take("session", "authorization"):
		name = "session_authorization"
	case !next.is("to") && !next.isOperator("=") && next.kind != '.' && p.take("role"):
		name = "role"
	default:
		name = p.settingName()
		p.refuse("SET ... ", "from current")
		if !p.acceptOperator("=") {
			p.need("to")
		}
	}
	if p.take("default") {
		return name, nil
	}
	return name, list(p, p.optionValue)
}

func (p *parser) settingName() string {
	parts := []string{p.objectName()}
	for p.accept('.') {
		parts = append(parts, p.label())
	}
	return lower(strings.Join(parts, "."))
}

func (p *parser) settingOrAll() string {
	switch {
	case p.take("all"):
		return ""
	case p.take("time", "zone"):
		return "timezone"
	case p.take("transaction", "isolation", "level"):
		return "transaction_isolation"
	case p.take("session", "authorization"):
		return "session_authorization"
	}
	return p.settingName()
}
