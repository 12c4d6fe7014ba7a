package bind

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// The limits on the views and policies of one statement.
const (
	maxNesting    = 256
	maxExpansions = 2000
)

// frame is a text that is being bound: the statement's own, or that of a view or
// a policy within it.
type frame struct {
	outer *frame
	// table is the view, or the policy's table.
	table *catalog.Table
	// kept is the text, if it comes from the catalog.
	kept *catalog.Definition
	// draft is the text, if it is to go there. It begins at start in the statement.
	draft *catalog.Definition
	start parse.Pos
	// role is the one whose rights the text reads with, or nil if it needs none.
	role *tenant.Role
	zone *time.Location
	// where is the context of an error, a line for each frame.
	where string
	// nesting counts the frames around this one, and depth their levels of syntax.
	nesting, depth int
}

// isStatement reports whether the text's literals are the statement's slots.
func (f *frame) isStatement() bool { return f.kept == nil && f.draft == nil }

// isWithin reports whether a view, or a policy of a table, is being bound.
func (f *frame) isWithin(table *catalog.Table) bool {
	return f != nil && (f.table != nil && f.table.ID == table.ID || f.outer.isWithin(table))
}

// reference returns what a name in kept text stands for, or nil.
func (f *frame) reference(at parse.Pos) *catalog.Reference {
	list := f.kept.References
	if i, ok := slices.BinarySearchFunc(list, int(at), func(r catalog.Reference, at int) int { return r.Offset - at }); ok {
		return &list[i]
	}
	return nil
}

// keptText is a definition as one statement has parsed it.
type keptText struct {
	// syntax is a *parse.Query for a view.
	syntax parse.Expr
	size   parse.Extent
	zone   *time.Location
	used   bool
}

func (b *binder) parsed(text *catalog.Definition, view bool) *keptText {
	k := b.texts[text]
	if k != nil {
		return k
	}
	k = new(keptText)
	var err error
	if view {
		k.syntax, k.size, err = parse.ViewQuery(text.SQL)
	} else {
		k.syntax, k.size, err = parse.Condition(text.SQL)
	}
	if err == nil {
		k.zone, err = types.LoadZone(text.TimeZone)
	}
	if err != nil {
		panic(pgerr.Internal("reading the stored text %s: %w", text.SQL, err))
	}
	b.texts[text] = k
	return k
}

// inFrame runs bind for a text from the catalog, of which f gives the table, the
// text, the role and a description. An error gets the chain of frames in place of
// a position.
func (b *binder) inFrame(f frame, bind func(syntax parse.Expr)) {
	k, outer := b.parsed(f.kept, f.table.View != nil), b.frame
	f.outer, f.zone, f.nesting, f.depth = outer, k.zone, outer.nesting+1, outer.depth+k.size.Depth
	if outer.where != "" {
		f.where += "\n" + outer.where
	}
	b.frame = &f
	defer amendError(func(err *pgerr.Error) { err.Position, err.Where = 0, cmp.Or(err.Where, f.where) })
	b.checkExpansion(k)
	noSubqueries, mergeAction := b.noSubqueries, b.mergeAction
	b.noSubqueries, b.mergeAction = "", nil
	bind(k.syntax)
	b.frame, b.noSubqueries, b.mergeAction = outer, noSubqueries, mergeAction
}

func (b *binder) checkExpansion(k *keptText) {
	if b.frame.table.View != nil {
		b.expansions++
	}
	switch {
	case b.frame.nesting > maxNesting:
		panic(tooComplex("Views and policies can be nested at most %d deep.", maxNesting))
	case b.frame.depth > parse.MaxDepth:
		panic(tooComplex("The texts of nested views can together be at most %d levels deep.", parse.MaxDepth))
	case b.expansions > maxExpansions:
		panic(tooComplex("A statement can read views at most %d times, counting those within views.", maxExpansions))
	case k.used:
		size := k.size.Tokens
		for _, r := range b.frame.kept.References {
			size += len(r.Columns)
		}
		b.repeat(size, nowhere)
	}
	k.used = true
}

// draft runs bind for a text of the statement that the catalog is to keep, and
// returns that with its meaning. Defining needs no rights to what is read.
func (b *binder) draft(sql string, start parse.Pos, bind func()) *catalog.Definition {
	text := &catalog.Definition{SQL: sql, SearchPath: slices.Clone(b.SearchPath), TimeZone: b.Zone.String()}
	f := &frame{draft: text, start: start, zone: b.Zone}
	b.frame = f
	bind()
	b.checkSteps()
	for _, a := range b.accesses {
		if a.frame == f {
			text.References = append(text.References, b.record(a))
		}
	}
	// A part of a text may be bound more than once, to the same effect.
	slices.SortFunc(text.References, func(x, y catalog.Reference) int { return x.Offset - y.Offset })
	text.References = slices.CompactFunc(text.References, func(x, y catalog.Reference) bool { return x.Offset == y.Offset })
	return text
}

// record returns an access as the catalog keeps it.
func (b *binder) record(a *access) catalog.Reference {
	table := a.table
	r := catalog.Reference{Offset: int(nowhere), Table: table.ID, Schema: b.schemaOf(a), Name: table.Name, Key: a.key}
	if a.syntax != nil {
		r.Offset = int(a.syntax.Table.Pos - a.frame.start)
	}
	for i, c := range table.Columns {
		r.Columns = append(r.Columns, catalog.ReferencedColumn{ID: c.ID, Name: c.Name, Read: a.uses[i].needs != 0})
	}
	return r
}

// literal reads a literal of the text. One that depends on the clock keeps the
// value that it had when the text was given.
func (f *frame) literal(c *parse.Const, t types.Type) (types.Value, error) {
	if f.kept != nil {
		return types.Parse(cmp.Or(f.kept.Moments[c.Offset()], c.Text), t, f.zone)
	}
	value, err := types.Parse(c.Text, t, f.zone)
	if f.draft != nil && err == nil && isMoment(t) && readsClock(c.Text) {
		if f.draft.Moments == nil {
			f.draft.Moments = map[int]string{}
		}
		f.draft.Moments[int(c.Pos-f.start)] = string(types.AppendText(nil, value, t, nil))
	}
	return value, err
}

func readsClock(moment string) bool {
	moment = strings.ToLower(moment)
	return slices.ContainsFunc([]string{"now", "today", "tomorrow", "yesterday"}, func(word string) bool { return strings.Contains(moment, word) })
}
