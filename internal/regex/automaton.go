package regex

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// automaton is the deterministic automaton of a node. Its states are made when
// the text first leads to them.
type automaton struct {
	node *node
	// floating lets a match begin anywhere, and not only where reading does.
	floating, backward bool
	machine
}

// machine is what an automaton has built so far, and can forget.
type machine struct {
	program
	entry int32
	// states holds the key of each: its last side, and then its instructions.
	states []string
	byKey  map[string]move
	first  [sides]move
	// table has a row of moves for each state, and rare those that it has no column for.
	table []move
	rare  map[rareMove]move
}

// move is where a character leads: the offset of a state's row in the table, with
// these flags. Zero is a move that is not known yet.
type move uint32

const (
	// accepted says that a match ended just before the character.
	accepted move = 1 << iota
	// dead says that no later one can.
	dead
	known

	rowShift = 3
	// columns are for each character of ASCII, and last for noCharacter.
	columns = utf8.RuneSelf + 1
)

func (m move) row() int { return int(m >> rowShift) }

type rareMove struct {
	row   int32
	r     rune
	looks uint32
}

// cache bounds the memory of a pattern's automata, and has scratch space for building them.
type cache struct {
	built          []*automaton
	bytes          int
	seen           []bool
	pending, taken []int32
	key            []byte
}

const maxCacheBytes = 4 << 20

// ready builds the program of a, after all automata have forgotten theirs if they hold too much.
func (c *cache) ready(a *automaton) {
	const instructionBytes = 16
	if c.bytes > maxCacheBytes {
		for _, other := range c.built {
			other.machine = machine{}
		}
		c.built, c.bytes = c.built[:0], 0
	}
	if a.byKey != nil {
		return
	}
	a.program = program{instructions: make([]instruction, accept+1), backward: a.backward}
	a.entry, a.byKey, a.rare = a.compile(a.node, accept, false), map[string]move{}, map[rareMove]move{}
	c.built, c.bytes = append(c.built, a), c.bytes+len(a.instructions)*instructionBytes
}

// state returns the move to the state with a key.
func (c *cache) state(a *automaton, key []byte) move {
	m, ok := a.byKey[string(key)]
	if !ok {
		if m = move(len(a.table))<<rowShift | known; len(key) == 1 {
			m |= dead
		}
		a.states, a.table = append(a.states, string(key)), append(a.table, make([]move, columns)...)
		a.byKey[a.states[len(a.states)-1]] = m
		c.bytes += len(key) + 4*columns
	}
	return m
}

func (c *cache) keyOf(last side, instructions ...int32) []byte {
	c.key = append(c.key[:0], byte(last))
	for _, i := range instructions {
		c.key = binary.LittleEndian.AppendUint32(c.key, uint32(i))
	}
	return c.key
}

// begin returns the state in which a starts to read, next to a character.
func (re *Regexp) begin(a *automaton, last rune) move {
	s := sideOf(last)
	if a.first[s] == 0 {
		re.cache.ready(a)
		re.spend(len(a.instructions))
		a.first[s] = re.cache.state(a, re.cache.keyOf(a.remembered(s), a.entry))
	}
	return a.first[s]
}

// follow returns where a character at an offset leads from a state.
func (re *Regexp) follow(a *automaton, from move, r rune, at int) move {
	var looks uint32
	if re.spend(1); re.lookarounds != nil {
		looks = re.looks[at]
	}
	column, common := min(int(uint32(r)), columns-1), r < utf8.RuneSelf && re.lookarounds == nil
	var m move
	if common {
		m = a.table[from.row()+column]
	} else {
		m = a.rare[rareMove{int32(from.row()), r, looks}]
	}
	if m != 0 {
		return m
	}
	c, key := &re.cache, a.states[from.row()/columns]
	if c.bytes > maxCacheBytes {
		c.ready(a)
		from = c.state(a, []byte(key))
	}
	re.spend(len(a.instructions) + a.node.size)
	if m = c.work(a, key, r, looks); common {
		a.table[from.row()+column] = m
	} else {
		const entryBytes = 32
		a.rare[rareMove{int32(from.row()), r, looks}], c.bytes = m, c.bytes+entryBytes
	}
	return m
}

// work runs the instructions of a state's key on a character.
func (c *cache) work(a *automaton, key string, r rune, looks uint32) move {
	at := place{before: side(key[0]), after: sideOf(r), looks: looks}
	if a.backward {
		at.before, at.after = at.after, at.before
	}
	c.seen, c.taken = append(c.seen[:0], make([]bool, len(a.instructions))...), c.taken[:0]
	for rest := key[1:]; rest != ""; rest = rest[4:] {
		c.pending = append(c.pending, int32(binary.LittleEndian.Uint32([]byte(rest[:4]))))
	}
	for len(c.pending) > 0 {
		i := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		switch in := a.instructions[i]; {
		case c.seen[i] || i == accept:
		case in.node == nil:
			c.pending = append(c.pending, in.next, in.other)
		case in.node.op == constraint && at.satisfies(in.node):
			c.pending = append(c.pending, in.next)
		case in.node.op == character && in.node.set.has(r):
			c.taken = append(c.taken, in.next)
		}
		c.seen[i] = true
	}
	if a.floating {
		c.taken = append(c.taken, a.entry)
	}
	slices.Sort(c.taken)
	m := c.state(a, c.keyOf(a.remembered(sideOf(r)), slices.Compact(c.taken)...))
	if c.seen[accept] {
		m |= accepted
	}
	return m
}
