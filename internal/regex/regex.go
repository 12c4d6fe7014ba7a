// Package regex owns PostgreSQL's advanced regular expressions, over valid UTF-8.
//
// Package regexp cannot stand in. In PostgreSQL a pattern as a whole prefers the
// longest or the shortest match, and then so does each of its parts in turn, which
// gives other matches and other groups. Here automata find a match in linear time,
// and it is divided among the groups afterward. Only back references can make that
// division try again.
package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/kernel"
)

// Regexp is a compiled pattern, and the state of a search with it. Only one
// goroutine may use it at a time.
type Regexp struct {
	// Pause is called now and then during long work, if it is set. It may panic.
	Pause func()

	root   *node
	plan   *division
	folded bool
	// Every match begins with prefix and holds literal, and plain says that this is all of it.
	prefix, literal string
	plain, anchored bool
	// finder accepts where a match ends, and starter, which reads backward, where one begins.
	finder, starter *automaton
	lookarounds     []*automaton
	cache           cache
	steps           int
	// treeBytes is about what the nodes and divisions take.
	treeBytes int

	text string
	// looks has, for each offset, a bit for each lookaround that matches there.
	looks  []uint32
	starts marks
	// scanned says that starts is that of text.
	scanned bool
	groups  []span
	// words and ends are stacks for dividing a match.
	words []uint64
	ends  []int
}

// span is a range of bytes of the text; from is negative for none.
type span struct{ from, to int }

// Compile reads a pattern.
func Compile(pattern string, flags Flags) (*Regexp, error) {
	p := parser{rest: pattern, flags: flags}
	root, err := p.parse()
	if err != nil {
		return nil, err
	}
	re := &Regexp{
		root: root, plan: divide(root), folded: p.flags&foldCase != 0, groups: make([]span, len(p.groups)+1),
		finder: &automaton{node: root, floating: true}, starter: &automaton{node: root, floating: true, backward: true},
	}
	for _, look := range p.lookarounds {
		re.lookarounds = append(re.lookarounds, &automaton{node: look.body, floating: true, backward: look.ahead})
	}
	re.prefix, re.literal, re.plain = root.literals()
	const bytesPerCharacter = 256
	re.anchored, re.treeBytes = root.anchored(), bytesPerCharacter*len(pattern)
	return re, nil
}

// Size returns about how many bytes re holds, which grows as it is used.
func (re *Regexp) Size() int {
	return re.treeBytes + re.cache.bytes + 4*cap(re.looks) + 8*(cap(re.words)+cap(re.ends))
}

// Rest lets go of the last text, and of the room that was needed for its length.
func (re *Regexp) Rest() {
	re.Pause, re.text, re.looks, re.words, re.ends, re.starts = nil, "", nil, nil, nil, marks{}
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return len(re.groups) - 1 }

// Match reports whether the pattern matches anywhere in text.
func (re *Regexp) Match(text string) bool {
	switch {
	case re.plain && re.anchored:
		return strings.HasPrefix(text, re.literal)
	case re.plain:
		return kernel.Index(text, re.literal) >= 0
	}
	start := re.earliest(text)
	if start < 0 {
		return false
	}
	re.Reset(text)
	if re.root.traits&refers != 0 {
		return re.Find(0, false)
	}
	a := re.finder
	if re.anchored {
		a = re.plan.whole
	}
	return re.end(a, start, span{start, len(text)}, true, nil) >= 0
}

// earliest returns an offset before which, by the literals, no match begins; or -1 if there is no match.
func (re *Regexp) earliest(text string) int {
	switch {
	case re.anchored:
		return 0
	case re.literal != re.prefix && kernel.Index(text, re.literal) < 0:
		return -1
	}
	return kernel.Index(text, re.prefix)
}

// Reset makes text the one that Find searches.
func (re *Regexp) Reset(text string) {
	re.text, re.scanned, re.words, re.ends = text, false, re.words[:0], re.ends[:0]
	if re.lookarounds == nil {
		return
	}
	re.looks = append(re.looks[:0], make([]uint32, len(text)+1)...)
	for i, a := range re.lookarounds {
		found := re.mark(a, span{0, len(text)})
		for at := found.next(0); at >= 0; at = found.next(at + 1) {
			re.spend(1)
			re.looks[at] |= 1 << i
		}
		re.words = re.words[:0]
	}
}

// Find looks for the first match that begins at an offset or later. It works out
// the groups only if they are wanted.
func (re *Regexp) Find(from int, groups bool) bool {
	if from > len(re.text) {
		return false
	}
	for start := re.nextStart(from); start >= 0; start = re.nextStart(start + 1) {
		if start == len(re.text) && re.root.traits&refers != 0 && !re.reachesEnd(from) {
			break
		}
		if re.matchAt(start, groups) {
			return true
		}
	}
	return false
}

// reachesEnd reports whether PostgreSQL, in a search with a back reference, tries the end of the text as
// a start. It tries the starts up to each next end of a possible match, while any character lies beyond that.
func (re *Regexp) reachesEnd(from int) bool {
	for {
		end := re.end(re.finder, from, span{from, len(re.text)}, true, nil)
		if end < 0 || end == len(re.text) {
			return end >= 0
		}
		_, size := re.runeAt(end)
		if from = end + size; from == len(re.text) {
			return false
		}
	}
}

// FindNext looks for the match after the last one, as a global search does.
func (re *Regexp) FindNext(groups bool) bool {
	last := re.groups[0]
	if last.from == last.to {
		_, size := utf8.DecodeRuneInString(re.text[last.to:])
		last.to += max(size, 1)
	}
	return re.Find(last.to, groups)
}

// Group returns the bytes of the text that a group took in the last match, if it
// had a part in that. Group zero is the whole match.
func (re *Regexp) Group(i int) (from, to int, ok bool) {
	return re.groups[i].from, re.groups[i].to, re.groups[i].from >= 0
}

// nextStart returns the first offset, from one on, at which a match may begin.
func (re *Regexp) nextStart(from int) int {
	switch {
	case from > len(re.text) || re.anchored && from > 0:
		return -1
	case re.anchored:
		return 0
	case re.plain && re.literal != "":
		if i := kernel.Index(re.text[from:], re.literal); i >= 0 {
			return from + i
		}
		return -1
	case !re.scanned:
		start := re.earliest(re.text)
		if start < 0 {
			return -1
		}
		re.starts, re.scanned = re.mark(re.starter, span{start, len(re.text)}), true
	}
	return re.starts.next(max(from, re.starts.base))
}

func (re *Regexp) matchAt(start int, groups bool) bool {
	shortest := re.root.traits&shorter != 0
	for within := (span{start, len(re.text)}); ; {
		end := re.end(re.plan.whole, start, within, shortest, nil)
		if end < 0 {
			return false
		}
		re.groups[0] = span{start, end}
		if !groups && re.root.traits&refers == 0 {
			return true
		}
		if re.forget(re.plan); re.assign(re.plan, re.groups[0]) {
			return true
		}
		within = within.after(end, shortest)
	}
}

// after returns the ends that are left to try when one has failed.
func (s span) after(end int, shortest bool) span {
	if shortest {
		return span{end + 1, s.to}
	}
	return span{s.from, end - 1}
}

const stepsPerPause = 1 << 16

// spend counts work, and pauses after each so much of it.
func (re *Regexp) spend(steps int) {
	if re.steps += steps; re.steps >= stepsPerPause && re.Pause != nil {
		re.steps = 0
		re.Pause()
	}
}
