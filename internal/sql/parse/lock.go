package parse

// Lock is LOCK TABLE.
type Lock struct {
	Tables []TableName
	// Mode is words such as "access share".
	Mode   string
	NoWait bool
}

func (*Lock) statement() {}

// ExcludesWriters reports whether the mode is one that no mere reader takes.
func (l *Lock) ExcludesWriters() bool { return l.Mode != "access share" && l.Mode != "row share" }

var lockModes = []string{
	"access share", "row share", "row exclusive", "share update exclusive", "share row exclusive", "share", "exclusive", "access exclusive",
}

func (p *parser) lock() *Lock {
	p.next()
	p.take("table")
	s := &Lock{Tables: list(p, p.relation), Mode: "access exclusive"}
	if p.take("in") {
		s.Mode = p.needPhrase(lockModes...)
		p.need("mode")
	}
	s.NoWait = p.take("nowait")
	return s
}
