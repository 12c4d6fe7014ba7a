package regex

import (
	"math/bits"
	"unicode/utf8"
)

// marks is a set of offsets of the text, none before base.
type marks struct {
	base  int
	words []uint64
}

func (m *marks) add(at int) { m.words[(at-m.base)>>6] |= 1 << ((at - m.base) & 63) }

// addAll adds the offsets from from up to to.
func (m *marks) addAll(from, to int) {
	for i, end := from-m.base, to-m.base; i < end; i = i&^63 + 64 {
		m.words[i>>6] |= (1<<min(end-i, 64) - 1) << (i & 63)
	}
}

func (m *marks) has(at int) bool { return m.words[(at-m.base)>>6]>>((at-m.base)&63)&1 != 0 }

// next returns the first offset from one on, or -1.
func (m *marks) next(from int) int {
	for i := from - m.base; i>>6 < len(m.words); i = i&^63 + 64 {
		if word := m.words[i>>6] >> (i & 63); word != 0 {
			return m.base + i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

func (re *Regexp) runeAt(at int) (rune, int) {
	if at == len(re.text) {
		return noCharacter, 1
	}
	return utf8.DecodeRuneInString(re.text[at:])
}

func (re *Regexp) runeBefore(at int) (rune, int) {
	if at == 0 {
		return noCharacter, 1
	}
	return utf8.DecodeLastRuneInString(re.text[:at])
}

// end returns where a match of a that begins at start ends: the first or the last
// such offset that is within a span and, if there are any, among the allowed; or -1.
func (re *Regexp) end(a *automaton, start int, within span, shortest bool, allowed *marks) int {
	last, _ := re.runeBefore(start)
	text, state, found := re.text, re.begin(a, last), -1
	at, counted := start, start
	for at <= within.to && state&dead == 0 {
		if at-counted >= stepsPerPause {
			re.spend(at - counted)
			counted = at
		}
		m, size := move(0), 1
		if at < len(text) && text[at] < utf8.RuneSelf {
			m = a.table[state.row()+int(text[at])]
		}
		if m == 0 {
			var r rune
			r, size = re.runeAt(at)
			m = re.follow(a, state, r, at)
		} else if m == state && (m&accepted == 0 || !shortest && allowed == nil) {
			at += a.stay(m, text[at+1:min(within.to+1, len(text), at+stepsPerPause)])
		}
		if state = m; m&accepted != 0 && at >= within.from && (allowed == nil || allowed.has(at)) {
			if found = at; shortest {
				break
			}
		}
		at += size
	}
	re.spend(at - counted + 1)
	return found
}

// mark reads a span in the direction of a, and returns the offsets at which it
// accepts. They are pushed on re.words.
func (re *Regexp) mark(a *automaton, s span) marks {
	top := len(re.words)
	re.words = append(re.words, make([]uint64, (s.to-s.from)>>6+1)...)
	found := marks{s.from, re.words[top:]}
	if re.spend(s.to - s.from + 1); a.backward {
		re.markBackward(a, s, &found)
		return found
	}
	last, _ := re.runeBefore(s.from)
	for at, state := s.from, re.begin(a, last); at <= s.to; {
		r, size := re.runeAt(at)
		if state = re.follow(a, state, r, at); state&accepted != 0 {
			found.add(at)
		}
		at += size
	}
	return found
}

func (re *Regexp) markBackward(a *automaton, s span, found *marks) {
	last, _ := re.runeAt(s.to)
	text, state := re.text, re.begin(a, last)
	for at, counted := s.to, s.to; at >= s.from && state&dead == 0; {
		if counted-at >= stepsPerPause {
			re.spend(counted - at)
			counted = at
		}
		m, size := move(0), 1
		if at > 0 && text[at-1] < utf8.RuneSelf {
			m = a.table[state.row()+int(text[at-1])]
		}
		switch m {
		case 0:
			var r rune
			r, size = re.runeBefore(at)
			m = re.follow(a, state, r, at)
		case state:
			size += a.stayBackward(m, text[min(max(s.from, at-stepsPerPause), at-1):at-1])
			if m&accepted != 0 {
				found.addAll(at+1-size, at)
			}
		}
		if state = m; m&accepted != 0 {
			found.add(at)
		}
		at -= size
	}
}
