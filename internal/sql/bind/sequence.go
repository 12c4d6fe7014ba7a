package bind

import (
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// CreateSequence returns the catalog with one more sequence. It may set Temporary,
// as CreateView does.
func (e *Env) CreateSequence(s *parse.CreateSequence) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	s.Name.Pos = nowhere
	d := definition{b: e.binder(), schema: e.madeSchema(s.Name, s.Temporary)}
	if d.schema.Has(s.Name.Name) {
		e.failOrSkip(duplicateRelation(s.Name.Name), s.IfNotExists)
		return e.Catalog, nil
	}
	table := catalog.NewSequence(s.Name.Name, d.b.sequence(nil, types.Int8, &s.SequenceOptions), e.newOwner())
	table.Schema, table.Unlogged = d.schema.ID, s.Unlogged
	d.b.setSequenceOwner(&table, &s.SequenceOptions)
	return e.Catalog.CreateTable(d.schema.Name, table)
}

// sequence returns a new one of some kind, or an old one, as some options make it.
func (b *binder) sequence(old *catalog.Sequence, kind types.Kind, syntax *parse.SequenceOptions) catalog.Sequence {
	s, options := catalog.Sequence{Kind: kind, Increment: 1, Cache: 1}, sequenceOptions{}
	for _, o := range syntax.Options {
		options[o.Name] = o
	}
	if old != nil {
		s = *old
	}
	if s.Kind = kind; options.has("as") {
		if s.Kind = b.typeOf(syntax.Type).Kind; !s.Kind.IsInteger() {
			panic(pgerr.New(pgerr.InvalidParameterValue, "sequence type must be smallint, integer, or bigint"))
		}
	}
	if s.Increment = options.number("increment", s.Increment); s.Increment == 0 {
		panic(pgerr.New(pgerr.InvalidParameterValue, "INCREMENT must not be zero"))
	}
	if options.has("cycle") {
		s.Cycle = options["cycle"].HasValue
	}
	if options.setBounds(&s, old); old == nil {
		s.Start = s.Origin()
	}
	s.Start = options.number("start", s.Start)
	if check(nowhere, s.Check("START", s.Start)); old == nil || options.has("restart") {
		s.Restart(options.number("restart", s.Start))
		check(nowhere, s.Check("RESTART", s.First))
	}
	if s.Cache = options.number("cache", s.Cache); s.Cache <= 0 {
		panic(pgerr.New(pgerr.InvalidParameterValue, "CACHE (%d) must be greater than zero", s.Cache))
	}
	return s
}

type sequenceOptions map[string]parse.Option

func (options sequenceOptions) has(name string) bool { return options[name].Name != "" }

func (options sequenceOptions) number(name string, otherwise int64) int64 {
	if !options[name].HasValue {
		return otherwise
	}
	n, err := types.ParseInt(options[name].Value, types.Int8)
	check(nowhere, err)
	return n
}

// setBounds lets a bound that was its type's follow that to a new one.
func (options sequenceOptions) setBounds(s, old *catalog.Sequence) {
	least, greatest := s.Kind.Range()
	if old != nil {
		oldLeast, oldGreatest := old.Kind.Range()
		if s.Min == oldLeast {
			s.Min = least
		}
		if s.Max == oldGreatest {
			s.Max = greatest
		}
	}
	defaultMin, defaultMax := int64(1), greatest
	if s.Increment < 0 {
		defaultMin, defaultMax = least, -1
	}
	set := func(name string, bound *int64, otherwise int64) {
		if old == nil || options.has(name) {
			*bound = options.number(name, otherwise)
		}
		if *bound < least || *bound > greatest {
			panic(pgerr.New(pgerr.InvalidParameterValue, "%s (%d) is out of range for sequence data type %s", strings.ToUpper(name), *bound, s.Kind))
		}
	}
	set("maxvalue", &s.Max, defaultMax)
	if set("minvalue", &s.Min, defaultMin); s.Min >= s.Max {
		panic(pgerr.New(pgerr.InvalidParameterValue, "MINVALUE (%d) must be less than MAXVALUE (%d)", s.Min, s.Max))
	}
}

// setSequenceOwner applies any OWNED BY of a sequence that a statement names.
func (e *Env) setSequenceOwner(sequence *catalog.Table, syntax *parse.SequenceOptions) {
	s, parts := sequence.Sequence, syntax.Owner
	switch {
	case syntax.Name.Name != "":
		panic(errorAt(syntax.Name, pgerr.SyntaxError, "invalid sequence option SEQUENCE NAME"))
	case parts == nil:
		return
	case e.isIdentity(sequence):
		panic(e.linked(`cannot change ownership of identity sequence`, sequence))
	case len(parts) == 1 && parts[0] == "none":
		s.OwnerTable, s.OwnerColumn = 0, 0
		return
	case len(parts) == 1 || len(parts) > 4:
		panic(pgerr.New(pgerr.SyntaxError, "invalid OWNED BY option").WithHint("Specify OWNED BY table.column or OWNED BY NONE."))
	}
	parts = append(make([]string, 4-len(parts)), parts...)
	_, table := e.definedTable(parse.TableName{Database: parts[0], Schema: parts[1], Name: parts[2]})
	switch {
	case table.Sequence != nil:
		panic(notFor(`sequence cannot be owned by relation "%s"`, table))
	case table.Owner != sequence.Owner:
		panic(pgerr.New(pgerr.ObjectNotInPrerequisiteState, "sequence must have same owner as table it is linked to"))
	case table.Schema != sequence.Schema:
		panic(pgerr.New(pgerr.ObjectNotInPrerequisiteState, "sequence must be in same schema as table it is linked to"))
	}
	s.OwnerTable, s.OwnerColumn = table.ID, table.Columns[position(table, parse.Ident{Pos: nowhere, Name: parts[3]})].ID
}

// isIdentity reports whether a relation is the sequence of an identity column.
func (e *Env) isIdentity(t *catalog.Table) bool {
	if t.Sequence == nil || t.Sequence.OwnerTable == 0 {
		return false
	}
	table := e.Catalog.Table(t.Sequence.OwnerTable)
	return t.ID != 0 && table.Columns[table.Position(t.Sequence.OwnerColumn)].Identity.Sequence == t.ID
}

// CheckIndependent fails for a sequence that must have the owner of its table.
func (e *Env) CheckIndependent(t *catalog.Table) error {
	if t.Sequence == nil || t.Sequence.OwnerTable == 0 {
		return nil
	}
	return e.linked(`cannot change owner of sequence "`+t.Name+`"`, t)
}

func (e *Env) linked(message string, sequence *catalog.Table) *pgerr.Error {
	return pgerr.New(pgerr.FeatureNotSupported, "%s", message).
		WithDetail(`Sequence "%s" is linked to table "%s".`, sequence.Name, e.Catalog.Table(sequence.Sequence.OwnerTable).Name)
}

// alterSequence changes the sequence that the statement names.
func (a *alteration) alterSequence(syntax *parse.SequenceOptions) {
	a.table.Sequence = new(a.b.sequence(a.table.Sequence, a.table.Sequence.Kind, syntax))
	a.b.setSequenceOwner(a.table, syntax)
	a.result.Bounded = a.table
}
