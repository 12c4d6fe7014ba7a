package parse

import "github.com/terrace/terrace/internal/pgerr"

func (p *parser) statement() Statement {
	if p.peek().kind != tokenWord {
		return p.plannable()
	}
	switch p.peek().text {
	case "explain":
		return p.explain()
	case "copy":
		return p.copy()
	case "create":
		return p.create()
	case "drop":
		return p.drop()
	case "alter":
		return p.alter()
	case "begin", "start":
		return p.begin()
	case "commit", "end", "rollback", "abort":
		return p.finish()
	case "savepoint":
		p.next()
		return &Savepoint{Name: p.objectName()}
	case "release":
		p.next()
		return &Release{Name: p.savepointName()}
	case "comment":
		return p.comment()
	case "lock":
		return p.lock()
	case "truncate":
		return p.truncate()
	case "set":
		return p.set()
	case "reset":
		p.next()
		return &Reset{Name: p.settingOrAll()}
	case "show":
		p.next()
		return &Show{Name: p.settingOrAll()}
	case "backup", "restore", "check":
		return p.backup()
	case "grant", "revoke":
		return p.grant()
	case "reassign":
		return p.reassignOwned()
	case "discard":
		return p.discard()
	case "deallocate":
		return p.deallocate()
	case "prepare":
		return p.prepare()
	case "execute":
		return p.execute()
	case "declare":
		return p.declare()
	case "fetch", "move":
		return p.fetch()
	case "close":
		return p.close()
	case "unlisten":
		return p.unlisten()
	case "checkpoint":
		p.next()
		return &Checkpoint{}
	case "vacuum", "analyze", "analyse":
		return p.maintenance()
	}
	p.refuse("", "call", "cluster", "do", "import foreign schema", "listen", "load", "notify", "reindex", "security label")
	return p.plannable()
}

// plannable reads a statement that has a plan.
func (p *parser) plannable() Statement {
	with := p.with()
	p.refuse("", "refresh materialized view")
	if s := p.write(with); s != nil {
		return s
	}
	p.intoAt = p.at + 1
	q := p.queryAfter(with)
	if q.Hints, q.Locks = p.hints, p.locks; p.into != nil {
		p.into.As = &TableAs{Query: q}
		return p.into
	}
	return q
}

func (p *parser) explain() *Explain {
	p.next()
	s := &Explain{}
	if t := p.peek(); t.kind == '(' && !t.opensQuery {
		for _, o := range parenthesized(p, p.option) {
			s.apply(o)
		}
	} else {
		s.Analyze = p.takeAny("analyze", "analyse") != ""
	}
	p.refuse("EXPLAIN ", "verbose", "create")
	if p.refuse("EXPLAIN ", "declare"); p.sees("execute") {
		s.Statement = p.execute()
	} else if s.Statement = p.plannable(); p.into != nil {
		panic(p.unsupported("EXPLAIN of SELECT INTO"))
	}
	return s
}

func (s *Explain) apply(o Option) {
	switch o.Name {
	case "analyze", "analyse":
		s.Analyze = o.flag()
	case "memo":
		s.Memo = o.flag()
	case "format":
		switch s.JSON = o.Value == "json"; o.Value {
		case "text", "json":
		case "xml", "yaml":
			panic(pgerr.Unsupported("EXPLAIN format " + o.Value).At(o.Offset()))
		default:
			panic(pgerr.New(pgerr.InvalidParameterValue,
				`unrecognized value for EXPLAIN option "format": "%s"`, o.Value).At(o.Offset()))
		}
	case "verbose", "settings", "generic_plan", "buffers", "wal", "memory":
		o.refuseIf(o.flag(), "EXPLAIN")
	case "costs":
		o.refuseIf(!o.flag(), "EXPLAIN")
	case "timing", "summary", "serialize":
		o.refuseIf(true, "EXPLAIN")
	default:
		panic(o.unrecognized("EXPLAIN"))
	}
}
