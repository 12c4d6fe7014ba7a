package order

import (
	"slices"
	"sort"
)

// Parallel runs some tasks, perhaps at the same time, and waits for them.
type Parallel func(tasks int, run func(task int)) error

// team is a sort whose steps are each divided into tasks.
type team struct {
	*Sorter
	words    []uint64
	helpers  []Sorter
	parallel Parallel
	// err is that of the first step that failed. No later one runs.
	err error
}

// SortInParallel is Sort in some number of tasks. It leaves all work to parallel.
func (s *Sorter) SortInParallel(keys []Key, tasks int, parallel Parallel) (rows []uint32, _ error) {
	t := &team{Sorter: s, helpers: make([]Sorter, tasks), parallel: parallel}
	t.step(1, func(int) { t.words = s.begin(keys) })
	for at, more := (cursor{}), true; more && t.err == nil && at.field < len(s.fields); {
		at, more = t.round(at)
	}
	for i := range t.helpers {
		t.helpers[i].Free()
	}
	t.step(1, func(int) { rows = s.end(t.words) })
	return rows, t.err
}

func (t *team) step(tasks int, run func(task int)) {
	if t.err == nil {
		t.err = t.parallel(tasks, run)
	}
}

// round sorts from a place on, unless all rows tie in the next word. Then it says where to go on.
func (t *team) round(at cursor) (next cursor, more bool) {
	words := t.words
	if len(words) <= insertionWords || t.fields[at.field].kind == opaqueField {
		t.step(1, func(int) { t.sort(words, at) })
		return at, false
	}
	var textBytes int
	var ends []uint32
	t.step(1, func(int) {
		next, textBytes = t.pack(words, at)
		ends, _ = t.distribute(words, t.spare, t.counts.Items())
	})
	if ends != nil {
		t.share(func(at int) int { return bucketEnd(ends, at) }, func(helper *Sorter, from, to int) {
			first, _ := slices.BinarySearch(ends, uint32(from+1))
			last, _ := slices.BinarySearch(ends, uint32(to))
			helper.sortBuckets(words[from:to], helper.spare, ends[first:last+1], uint32(from), helper.counts.Items())
		})
	}
	if t.err != nil || next.field == len(t.fields) {
		return next, false
	}
	if packed := t.packed(words[0]); packed == t.packed(words[len(words)-1]) {
		return t.afterText(next, textBytes, packed), true
	}
	t.share(func(at int) int { return t.tieEnd(words, at) }, func(helper *Sorter, from, to int) {
		helper.sortTies(words[from:to], next, textBytes)
	})
	return next, false
}

// share gives each helper the words between two cuts, and as many spare ones.
func (t *team) share(cutNear func(at int) int, run func(helper *Sorter, from, to int)) {
	cuts := make([]int, len(t.helpers)+1)
	for i := range t.helpers {
		cuts[i+1] = cutNear(len(t.words) * (i + 1) / len(t.helpers))
	}
	t.step(len(t.helpers), func(i int) {
		if from, to := cuts[i], cuts[i+1]; from < to {
			t.helpers[i].help(t.Sorter, from, to)
			run(&t.helpers[i], from, to)
		}
	})
}

// help readies s to sort some of another's words.
func (s *Sorter) help(other *Sorter, from, to int) {
	s.Arena, s.Check, s.keys, s.fields, s.rowBits = other.Arena, other.Check, other.keys, other.fields, other.rowBits
	s.makeRoom(other.spare[from:to])
}

// bucketEnd returns the first end of a bucket from a place on.
func bucketEnd(ends []uint32, at int) int {
	i, _ := slices.BinarySearch(ends, uint32(at))
	return int(ends[i])
}

// tieEnd returns the first place, from one on, where sorted words do not tie with the one before.
func (s *Sorter) tieEnd(words []uint64, at int) int {
	return at + sort.Search(len(words)-at, func(n int) bool { return at == 0 || s.packed(words[at+n]) != s.packed(words[at-1]) })
}
