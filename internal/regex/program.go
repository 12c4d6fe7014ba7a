package regex

import "slices"

// instruction is a state of a nondeterministic automaton. It takes a character or
// asks a constraint, as its node says, and goes on to next. Without a node it goes
// on to both next and other.
type instruction struct {
	node        *node
	next, other int32
}

// accept is the instruction at which a match is complete.
const accept = 0

// program is the instructions of a node, for reading in one direction.
type program struct {
	instructions []instruction
	backward     bool
	// sided says that some constraint tells one character from another.
	sided bool
}

func (p *program) emit(i instruction) int32 {
	p.instructions = append(p.instructions, i)
	return int32(len(p.instructions) - 1)
}

// compile adds instructions that match n and go on to next, and returns the first.
// A back reference stands for whatever its group could match anywhere, which is
// what loose asks for; dividing the match checks it.
func (p *program) compile(n *node, next int32, loose bool) int32 {
	switch n.op {
	case character, constraint:
		if loose && n.op == constraint {
			return next
		}
		p.sided = p.sided || n.op == constraint && n.check > textEnd
		return p.emit(instruction{node: n, next: next})
	case choice:
		first := p.compile(n.parts[0], next, loose)
		for _, part := range n.parts[1:] {
			first = p.emit(instruction{next: first, other: p.compile(part, next, loose)})
		}
		return first
	case repetition:
		return p.repetition(n, next, loose)
	}
	parts := slices.Backward(n.parts)
	if p.backward {
		parts = slices.All(n.parts)
	}
	for _, part := range parts {
		next = p.compile(part, next, loose || n.op == reference)
	}
	return next
}

func (p *program) repetition(n *node, next int32, loose bool) int32 {
	first := next
	if n.max == unbounded {
		first = p.emit(instruction{other: next})
		again := p.compile(n.parts[0], first, loose)
		p.instructions[first].next = again
	}
	for range n.max - n.min {
		first = p.emit(instruction{next: p.compile(n.parts[0], first, loose), other: next})
	}
	for range n.min {
		first = p.compile(n.parts[0], first, loose)
	}
	return first
}

// side is what a constraint needs to know of the character on one side of a place.
type side uint8

const (
	edge side = iota
	newline
	wordCharacter
	otherCharacter
	sides
)

// noCharacter stands beyond either end of the text.
const noCharacter = -1

func sideOf(r rune) side {
	switch {
	case r == noCharacter:
		return edge
	case r == '\n':
		return newline
	case isWord(r):
		return wordCharacter
	}
	return otherCharacter
}

// remembered is as much of a side as p needs, which keeps states alike that act alike.
func (p *program) remembered(s side) side {
	if p.sided || s == edge {
		return s
	}
	return otherCharacter
}

// place is what is known of a point between two characters.
type place struct {
	before, after side
	looks         uint32
}

func (at place) satisfies(n *node) bool {
	wordBefore, wordAfter := at.before == wordCharacter, at.after == wordCharacter
	switch n.check {
	case textStart:
		return at.before == edge
	case textEnd:
		return at.after == edge
	case lineStart:
		return at.before <= newline
	case lineEnd:
		return at.after <= newline
	case wordStart:
		return !wordBefore && wordAfter
	case wordEnd:
		return wordBefore && !wordAfter
	case wordEdge:
		return wordBefore != wordAfter
	case notWordEdge:
		return wordBefore == wordAfter
	}
	return (at.looks>>n.index&1 != 0) == (n.check == looksAt)
}
