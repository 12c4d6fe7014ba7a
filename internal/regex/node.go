package regex

import (
	"strings"
	"unicode/utf8"
)

// node is a part of a pattern.
type node struct {
	op     op
	traits traits
	// parts are those of a sequence or a choice, or else the one operand. That of a
	// back reference is its group.
	parts []*node
	set   *charSet
	// index is the number of a group, or the bit of a lookaround.
	index int
	check check
	// min and max bound a repetition, and taste is its quantifier's own preference.
	min, max int
	taste    traits
	// size is about the number of instructions that the node takes.
	size int
}

type op uint8

const (
	character op = iota
	constraint
	sequence
	choice
	repetition
	group
	reference
)

// unbounded is the max of a repetition that has none.
const unbounded = -1

// traits say which matches a node prefers, and what it holds.
type traits uint8

const (
	longer traits = 1 << iota
	shorter
	// mixed says that parts differ in their preferences.
	mixed
	captures
	refers

	preference = longer | shorter
)

// then returns the traits of one thing followed by another, in which the first preference wins.
func (t traits) then(next traits) traits {
	both := t | next
	if both&preference == preference {
		both = both&^preference | t&preference | mixed
	}
	return both
}

// check is what a constraint asks of a place in the text.
type check uint8

const (
	textStart check = iota
	textEnd
	lineStart
	lineEnd
	wordStart
	wordEnd
	wordEdge
	notWordEdge
	looksAt
	looksNotAt
)

// maxSize keeps the work for one character of the text in bounds.
const maxSize = 100_000

func combine(op op, parts ...*node) *node {
	n := &node{op: op, parts: parts, size: 1}
	if op == choice {
		n.traits = longer
	}
	for _, part := range parts {
		n.traits, n.size = n.traits.then(part.traits), min(n.size+part.size, maxSize+1)
	}
	return n
}

func repeat(operand *node, least, most int, taste traits) *node {
	n := &node{op: repetition, parts: []*node{operand}, min: least, max: most, taste: taste, size: 1}
	if most != 0 {
		n.traits, n.size = taste.then(operand.traits), min((operand.size+1)*max(least+1, most), maxSize+1)
	}
	return n
}

// flat returns what a match of n passes through, one after another.
func (n *node) flat(dst []*node) []*node {
	if n.op != sequence && n.op != group {
		return append(dst, n)
	}
	for _, part := range n.parts {
		dst = part.flat(dst)
	}
	return dst
}

// anchored reports whether every match begins at the start of the text.
func (n *node) anchored() bool {
	steps := n.flat(nil)
	return len(steps) > 0 && steps[0].op == constraint && steps[0].check == textStart
}

// literals returns the text that every match begins with, the longest that it is
// known to hold, and whether the pattern is no more than that, perhaps anchored.
func (n *node) literals() (prefix, longest string, whole bool) {
	steps := n.flat(nil)
	if n.anchored() {
		steps = steps[1:]
	}
	var run strings.Builder
	whole = true
	for _, step := range steps {
		if r, ok := step.set.single(); ok && utf8.ValidRune(r) {
			run.WriteRune(r)
		} else {
			run.Reset()
			whole = false
		}
		if run.Len() > len(longest) {
			longest = run.String()
		}
		if whole {
			prefix = longest
		}
	}
	return prefix, longest, whole
}
