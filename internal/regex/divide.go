package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// division says how a match of a node is divided among its groups. The parts of a
// sequence are two: a head, which takes as much or as little as it prefers, and the rest.
type division struct {
	// op is that of a node, or character where there is nothing to divide.
	op    op
	node  *node
	parts []*division
	whole *automaton
	// rest reads backward what may follow the first part.
	rest *automaton
}

func leaf(n *node) *division { return &division{op: character, node: n, whole: &automaton{node: n}} }

func divide(n *node) *division {
	d := leaf(n)
	if n.traits&(captures|refers) == 0 {
		return d
	}
	switch d.op = n.op; n.op {
	case sequence:
		return divideSequence(n)
	case repetition:
		return divideRepetition(n)
	case choice, group:
		for _, part := range n.parts {
			d.parts = append(d.parts, divide(part))
		}
	}
	return d
}

func pair(n *node, head, rest *division) *division {
	d := leaf(n)
	d.op, d.parts, d.rest = sequence, []*division{head, rest}, &automaton{node: rest.node, backward: true}
	return d
}

// divideSequence takes as one head the parts that have no group and agree in their preference.
func divideSequence(n *node) *division {
	if len(n.parts) == 1 {
		return divide(n.parts[0])
	}
	plain, all := 0, traits(0)
	for ; ; plain++ {
		if all = all.then(n.parts[plain].traits); all&^preference != 0 {
			break
		}
	}
	head, rest := n.parts[:max(plain, 1)], n.parts[max(plain, 1):]
	return pair(n, divide(combine(sequence, head...)), divide(combine(sequence, rest...)))
}

// divideRepetition leaves the groups to the last round, if there must be one.
func divideRepetition(n *node) *division {
	d, operand := leaf(n), n.parts[0]
	switch {
	case operand.op == reference:
		d.op = reference
	case n.min == 1 && n.max == 1 && (n.taste|operand.traits)&preference != preference:
		d.op, d.parts = choice, []*division{divide(operand)}
	case n.min > 0 && operand.traits&refers == 0:
		earlier := repeat(operand, n.min-1, max(n.max-1, unbounded), n.taste)
		return pair(n, leaf(earlier), divide(operand))
	default:
		d.op, d.parts = repetition, []*division{divide(operand)}
		d.rest = &automaton{node: repeat(operand, 0, unbounded, 0), backward: true}
	}
	return d
}

func (d *division) shortest() bool { return d.node.traits&shorter != 0 }

// forget clears the groups within d.
func (re *Regexp) forget(d *division) {
	if d == re.plan {
		for i := 1; i < len(re.groups); i++ {
			re.groups[i] = span{-1, -1}
		}
		return
	}
	if d.op == group {
		re.groups[d.node.index] = span{-1, -1}
	}
	for _, part := range d.parts {
		re.forget(part)
	}
}

// assign sets the groups within d, whose automaton accepts s. It fails only for a back reference.
func (re *Regexp) assign(d *division, s span) (ok bool) {
	words, ends := len(re.words), len(re.ends)
	switch d.op {
	case sequence:
		ok = re.assignPair(d, s)
	case repetition:
		ok = re.assignRounds(d, s)
	case reference:
		ok = re.repeatsGroup(d.node, re.text[s.from:s.to])
	case group:
		if ok = re.assign(d.parts[0], s); ok {
			re.groups[d.node.index] = s
		}
	case choice:
		for i := 0; i < len(d.parts) && !ok; i++ {
			ok = re.end(d.parts[i].whole, s.from, span{s.to, s.to}, true, nil) >= 0 && re.assign(d.parts[i], s)
		}
	default:
		ok = true
	}
	re.words, re.ends = re.words[:words], re.ends[:ends]
	return ok
}

func (re *Regexp) assignPair(d *division, s span) bool {
	head, allowed := d.parts[0], re.mark(d.rest, s)
	for within := s; ; {
		middle := re.end(head.whole, s.from, within, head.shortest(), &allowed)
		if middle < 0 {
			return false
		}
		if re.assign(head, span{s.from, middle}) && re.assign(d.parts[1], span{middle, s.to}) {
			return true
		}
		re.forget(head)
		within = within.after(middle, head.shortest())
	}
}

// assignRounds divides s among the rounds of a repetition, each of which takes what
// its operand prefers. A round is empty only to make up the least number of them.
func (re *Regexp) assignRounds(d *division, s span) bool {
	operand, least, most := d.parts[0], max(d.node.min, 1), d.node.max
	if s.from == s.to && d.node.min == 0 && operand.shortest() {
		return true
	}
	allowed, base := re.mark(d.rest, s), len(re.ends)
	re.ends = append(re.ends, s.from)
	for within := s; ; {
		round, start := len(re.ends)-base, re.ends[len(re.ends)-1]
		if round == most {
			within.from = max(within.from, s.to)
		}
		end := re.end(operand.whole, start, within, operand.shortest(), &allowed)
		switch {
		case end < 0 && round == 1:
			return s.from == s.to && d.node.min == 0
		case end < 0:
			re.ends = re.ends[:len(re.ends)-1]
			within = span{re.ends[len(re.ends)-1], s.to}.after(start, operand.shortest())
			continue
		case end == start && end < s.to && least-round < utf8.RuneCountInString(re.text[end:min(s.to, end+utf8.UTFMax*maxCount)]):
		case end == s.to && round < least:
		case !re.assignRound(operand, span{start, end}):
		case end == s.to:
			return true
		default:
			re.ends, within = append(re.ends, end), span{end, s.to}
			continue
		}
		within = within.after(end, operand.shortest())
	}
}

func (re *Regexp) assignRound(operand *division, s span) bool {
	re.forget(operand)
	return re.assign(operand, s)
}

// repeatsGroup reports whether text is what a back reference, perhaps repeated, stands for.
func (re *Regexp) repeatsGroup(n *node, text string) bool {
	least, most := 1, 1
	if n.op == repetition {
		least, most, n = n.min, n.max, n.parts[0]
	}
	g := re.groups[n.index]
	if g.from < 0 || g.from == g.to {
		return g.from >= 0 && text == ""
	}
	rounds := 0
	for ; text != ""; rounds++ {
		var ok bool
		if text, ok = re.cutPrefix(text, re.text[g.from:g.to]); !ok {
			return false
		}
	}
	return least <= rounds && (rounds <= most || most == unbounded)
}

func (re *Regexp) cutPrefix(text, prefix string) (string, bool) {
	if !re.folded {
		return strings.CutPrefix(text, prefix)
	}
	for _, want := range prefix {
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 || unicode.ToLower(r) != unicode.ToLower(want) {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}
