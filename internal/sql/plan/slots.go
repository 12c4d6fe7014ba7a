package plan

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// Origin says where a slot's value comes from.
type Origin uint8

// The origins.
const (
	// FromLiteral parses a literal of the statement's text as the slot's type.
	FromLiteral Origin = iota
	// FromParameter takes a $n, which has the slot's type.
	FromParameter
	// FromSubquery is filled by a Let as the plan runs.
	FromSubquery
	// FromRow is filled by an Apply, for each of its rows.
	FromRow
)

// Slot is a value that differs between executions of one plan.
type Slot struct {
	Origin Origin
	// Index is that of the literal or parameter, from zero.
	Index int
	Type  types.Type
}

// Slots holds a statement's slots, and the guards under which its plan is
// right. Planning sees the literals only through it.
type Slots struct {
	List []Slot

	literals []string
	// samples are the slots' values in the execution being planned.
	samples []types.Value
	sampled map[int]bool
	guards  map[guard]struct{}
	checks  []guard
}

// A guard demands that a literal has a text, or the same text as another.
type guard struct {
	literal int
	other   int // Negative where text is to be used.
	text    string
}

// NewSlots starts the slots of a statement with the texts of its literals,
// quotes and escapes resolved.
func NewSlots(literals []string) *Slots {
	return &Slots{literals: literals, sampled: map[int]bool{}, guards: map[guard]struct{}{}}
}

// Literal returns a new slot for a literal, or the error of parsing it as t.
func (s *Slots) Literal(index int, t types.Type, zone *time.Location) (*Param, error) {
	value, err := read(s.literals[index], t, zone, 0)
	if err != nil {
		return nil, err
	}
	return s.add(Slot{Origin: FromLiteral, Index: index, Type: t}, value), nil
}

func read(literal string, t types.Type, zone *time.Location, now int64) (types.Value, error) {
	if literal == parse.NullText {
		return types.Value{}, nil
	}
	return types.ParseAt(literal, t, zone, now)
}

// Parameter returns a new slot for a parameter. Its sample is NULL if the
// statement is planned before its parameters are known.
func (s *Slots) Parameter(index int, t types.Type, sample types.Value) *Param {
	return s.add(Slot{Origin: FromParameter, Index: index, Type: t}, sample)
}

// Subquery returns a new slot for a Let to fill.
func (s *Slots) Subquery(t types.Type) *Param {
	return s.add(Slot{Origin: FromSubquery, Type: t}, types.Value{})
}

// Row returns a new slot for an Apply to fill.
func (s *Slots) Row(t types.Type) *Param { return s.add(Slot{Origin: FromRow, Type: t}, types.Value{}) }

func (s *Slots) add(slot Slot, sample types.Value) *Param {
	s.List = append(s.List, slot)
	s.samples = append(s.samples, sample)
	return &Param{Slot: len(s.List) - 1, Of: slot.Type}
}

// PeekText returns a literal's text, and ties the plan to it.
func (s *Slots) PeekText(literal int) string {
	s.guard(guard{literal: literal, other: -1, text: strings.Clone(s.literals[literal])})
	return s.literals[literal]
}

// Peek returns the value of a literal's slot, and ties the plan to its text.
// It fails for any other slot.
func (s *Slots) Peek(p *Param) (types.Value, bool) {
	slot := s.List[p.Slot]
	if slot.Origin != FromLiteral {
		return types.Value{}, false
	}
	s.PeekText(slot.Index)
	return s.samples[p.Slot], true
}

// Sample returns the values of all slots, NULL where unknown, so that e can be
// evaluated for an estimate. The plan must stay right for any other values.
func (s *Slots) Sample(e Expr) []types.Value {
	Contains(e, func(e Expr) bool {
		if p, ok := e.(*Param); ok {
			s.sampled[p.Slot] = true
		}
		return false
	})
	return s.samples
}

// GuardSamples ties the plan to the literals that its estimates used. That
// pays where running a poor plan would cost much more than planning again.
func (s *Slots) GuardSamples() {
	for i, slot := range s.List {
		if s.sampled[i] && slot.Origin == FromLiteral {
			s.PeekText(slot.Index)
		}
	}
}

// Admits reports whether the plan is right for a statement with the same
// fingerprint and these literals.
func (s *Slots) Admits(literals []string) bool {
	for _, g := range s.checks {
		want := g.text
		if g.other >= 0 {
			want = literals[g.other]
		}
		if literals[g.literal] != want {
			return false
		}
	}
	return true
}

// Fill appends the slots' values for one execution to dst. If a literal does
// not parse, planning the statement afresh gives the error with its place.
func (s *Slots) Fill(dst []types.Value, literals []string, parameters []types.Value, zone *time.Location, now int64) ([]types.Value, error) {
	for _, slot := range s.List {
		var value types.Value
		switch slot.Origin {
		case FromLiteral:
			var err error
			if value, err = read(literals[slot.Index], slot.Type, zone, now); err != nil {
				return dst, err
			}
		case FromParameter:
			// An enum may have changed since the value was read.
			value = parameters[slot.Index]
			if err := types.CheckLabels(value, slot.Type); err != nil {
				return dst, err
			}
		case FromSubquery, FromRow:
		}
		dst = append(dst, value)
	}
	return dst, nil
}

// Seal drops what only planning needs, so that a cached plan keeps no
// statement's text or values alive.
func (s *Slots) Seal() { s.literals, s.samples, s.sampled, s.guards = nil, nil, nil, nil }

func (s *Slots) alike(a, b int) bool {
	x, y := s.List[a], s.List[b]
	switch {
	case a == b:
		return true
	case x.Origin != y.Origin || x.Type != y.Type || x.Origin == FromSubquery || x.Origin == FromRow:
		return false
	case x.Origin == FromLiteral:
		return s.literals[x.Index] == s.literals[y.Index]
	default:
		return x.Index == y.Index
	}
}

func (s *Slots) guardAlike(a, b int) {
	if x, y := s.List[a], s.List[b]; x.Origin == FromLiteral && x.Index != y.Index {
		s.guard(guard{literal: x.Index, other: y.Index})
	}
}

func (s *Slots) guard(g guard) {
	if _, known := s.guards[g]; !known {
		s.guards[g] = struct{}{}
		s.checks = append(s.checks, g)
	}
}
