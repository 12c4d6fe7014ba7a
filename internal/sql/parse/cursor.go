package parse

import (
	"math"
	"strconv"
)

// Prepare is PREPARE. Its statement is the text from Body on.
type Prepare struct {
	Name  string
	Types []TypeName
	Body  Pos
}

// Execute is EXECUTE.
type Execute struct {
	Pos
	Name      string
	Arguments []Expr
}

// Declare is DECLARE CURSOR. Its query is the text from Body on.
type Declare struct {
	Name                 string
	Binary, Scroll, Hold bool
	Body                 Pos
}

// Fetch is FETCH, or MOVE if Move is set.
type Fetch struct {
	Name string
	Move bool
	Kind FetchKind
	// Count is negative for going backward.
	Count int64
}

// FetchKind says what the count of a Fetch is.
type FetchKind uint8

// A count is that of the rows to fetch, or the number of one row, or its distance
// from the cursor.
const (
	FetchRows FetchKind = iota
	FetchAbsolute
	FetchRelative
)

// Close is CLOSE. Name is empty for ALL.
type Close struct{ Name string }

// Unlisten is UNLISTEN.
type Unlisten struct{}

func (*Prepare) statement()  {}
func (*Execute) statement()  {}
func (*Declare) statement()  {}
func (*Fetch) statement()    {}
func (*Close) statement()    {}
func (*Unlisten) statement() {}

func (p *parser) prepare() *Prepare {
	p.next()
	if p.ahead(1).isString() {
		p.refuse("PREPARE ", "transaction")
	}
	s := &Prepare{Name: p.objectName()}
	if p.peek().kind == '(' {
		s.Types = parenthesized(p, p.typeName)
	}
	p.need("as")
	s.Body = p.pos()
	p.plannable()
	return s
}

func (p *parser) execute() *Execute {
	s := &Execute{Pos: p.pos()}
	p.next()
	if s.Name = p.objectName(); p.peek().kind == '(' {
		s.Arguments = parenthesized(p, p.expr)
	}
	return s
}

func (p *parser) declare() *Declare {
	p.next()
	s := &Declare{Name: p.objectName()}
	for !p.take("cursor") {
		if p.take("binary") {
			s.Binary = true
		} else if !p.take("no", "scroll") && p.needAny("scroll", "insensitive", "asensitive") == "scroll" {
			s.Scroll = true
		}
	}
	s.Hold = !p.take("without", "hold") && p.take("with", "hold")
	p.need("for")
	s.Body = p.pos()
	p.query()
	return s
}

// allRows is more than any cursor has, and far from overflow.
const allRows = math.MaxInt64 / 2

func (p *parser) fetch() *Fetch {
	s := &Fetch{Move: p.next().is("move"), Count: 1}
	direction := ""
	if p.ahead(1).kind != tokenEnd {
		direction = p.takeAny("next", "prior", "first", "last", "absolute", "relative", "forward", "backward")
	}
	switch direction {
	case "first", "last":
		s.Kind = FetchAbsolute
	case "absolute":
		s.Kind, s.Count = FetchAbsolute, p.fetchCount()
	case "relative":
		s.Kind, s.Count = FetchRelative, p.fetchCount()
	case "", "forward", "backward":
		if p.take("all") {
			s.Count = allRows
		} else if t := p.peek(); t.kind == tokenLiteral || t.kind == tokenOperator {
			s.Count = p.fetchCount()
		}
	}
	if direction == "prior" || direction == "last" || direction == "backward" {
		s.Count = -s.Count
	}
	p.takeAny("from", "in")
	s.Name = p.objectName()
	return s
}

func (p *parser) fetchCount() int64 {
	unexpected := p.unexpected()
	count, err := strconv.ParseInt(p.number(), 10, 32)
	if err != nil {
		panic(unexpected)
	}
	return count
}

func (p *parser) close() *Close {
	if p.next(); p.take("all") {
		return &Close{}
	}
	return &Close{Name: p.objectName()}
}

func (p *parser) unlisten() *Unlisten {
	if p.next(); !p.acceptOperator("*") {
		p.objectName()
	}
	return &Unlisten{}
}
