package parse

// GroupItem is an entry of GROUP BY, or of a construct within it.
type GroupItem struct {
	Pos
	Kind GroupKind
	// Keys are those of a PlainGroup: none, one, or a list in parentheses.
	Keys  []Expr
	Items []GroupItem
}

// GroupKind says which grouping sets an item stands for.
type GroupKind uint8

// The kinds of item. Those within Rollup and Cube are plain.
const (
	PlainGroup GroupKind = iota
	Rollup
	Cube
	GroupingSets
)

// Grouping is the operation GROUPING.
type Grouping struct {
	Pos
	Args []Expr
}

func (p *parser) groupBy(s *Select) {
	p.need("by")
	s.GroupDistinct = p.takeAny("all", "distinct") == "distinct"
	s.GroupBy = list(p, p.groupItem)
}

func (p *parser) groupItem() GroupItem {
	item, element := GroupItem{Pos: p.pos()}, p.plainGroup
	switch opens := p.ahead(1).kind == '('; {
	case p.peek().kind == '(' && p.ahead(1).kind == ')':
		p.at += 2
		return item
	case opens && p.take("rollup"):
		item.Kind = Rollup
	case opens && p.take("cube"):
		item.Kind = Cube
	case p.take("grouping", "sets"):
		item.Kind, element = GroupingSets, p.groupItem
	default:
		return p.plainGroup()
	}
	defer p.leave(p.enter())
	item.Items = parenthesized(p, element)
	return item
}

func (p *parser) plainGroup() GroupItem {
	return GroupItem{Pos: p.pos(), Keys: appendFields(nil, p.expr())}
}

// appendFields appends e or, if it is a row, its fields.
func appendFields(keys []Expr, e Expr) []Expr {
	row, ok := e.(*Row)
	if !ok {
		return append(keys, e)
	}
	for _, field := range row.Fields {
		keys = appendFields(keys, field)
	}
	return keys
}

func (p *parser) grouping(at Pos) Expr { return &Grouping{Pos: at, Args: list(p, p.expr)} }
