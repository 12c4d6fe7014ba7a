package order

import (
	"math/bits"
	"slices"
)

const (
	// insertionWords is the most words that are sorted by insertion.
	insertionWords = 24
	maxDigitBits   = 11
)

// digitBits is wide enough to leave about one word in a bucket.
func digitBits(n int) int { return min(bits.Len(uint(n)), maxDigitBits) }

// countsFor returns room for the buckets at all depths of a sort of n words.
func countsFor(n int) int {
	if n <= insertionWords {
		return 0
	}
	return (64/digitBits(n) + 2) << digitBits(n)
}

// sortWords is a radix sort from the highest bit in which the words differ.
func (s *Sorter) sortWords(words, spare []uint64, counts []uint32) {
	if len(words) <= insertionWords {
		insert(words, words)
		return
	}
	switch ends, largest := s.distribute(words, spare, counts); {
	case ends == nil:
	case largest <= insertionWords:
		insert(words, spare[:len(words)])
	default:
		s.sortBuckets(words, spare, ends, 0, counts[len(ends):])
	}
}

// distribute scatters words to spare by their first digit that differs, and returns what
// scatter does. There are no ends if the words are sorted already.
func (s *Sorter) distribute(words, spare []uint64, counts []uint32) (ends []uint32, largest uint32) {
	differing, sorted := survey(words)
	s.count(len(words))
	if sorted {
		return nil, 0
	}
	width := min(digitBits(len(words)), bits.Len64(differing))
	ends = counts[:1<<width]
	return ends, s.scatter(spare[:len(words)], words, ends, bits.Len64(differing)-width)
}

// sortBuckets sorts each bucket of spare into words. Their ends count from a base.
func (s *Sorter) sortBuckets(words, spare []uint64, ends []uint32, base uint32, counts []uint32) {
	start := uint32(0)
	for _, end := range ends {
		if end -= base; end-start <= insertionWords {
			insert(words[start:end], spare[start:end])
		} else {
			copy(words[start:end], spare[start:end])
			// What is before end in spare has been copied, and is still in the cache.
			s.sortWords(words[start:end], spare[:end], counts)
		}
		start = end
	}
}

// survey returns the bits in which some words differ, and whether they ascend.
func survey(words []uint64) (differing uint64, sorted bool) {
	var descents uint64
	previous := words[0]
	for _, word := range words {
		_, descent := bits.Sub64(word, previous, 0)
		descents |= descent
		differing |= word ^ previous
		previous = word
	}
	return differing, descents == 0
}

// scatter copies src to dst in the order of the digit at shift. It sets ends
// to where each digit's bucket ends, and returns the size of the largest.
func (s *Sorter) scatter(dst, src []uint64, ends []uint32, shift int) (largest uint32) {
	mask := uint64(len(ends) - 1)
	clear(ends)
	for _, word := range src {
		ends[word>>(shift&63)&mask]++
	}
	start := uint32(0)
	for digit, count := range ends {
		ends[digit] = start
		start, largest = start+count, max(largest, count)
	}
	for piece := range slices.Chunk(src, checkRows) {
		s.count(len(piece))
		place(dst, piece, ends, shift)
	}
	return largest
}

// place copies each word to where its digit's bucket ends so far.
func place(dst, src []uint64, ends []uint32, shift int) {
	mask := uint64(len(ends) - 1)
	for _, word := range src {
		next := &ends[word>>(shift&63)&mask]
		dst[*next] = word
		*next++
	}
}

// insert sorts src into dst, which may be src, by insertion.
func insert(dst, src []uint64) {
	for i, word := range src {
		for ; i > 0 && dst[i-1] > word; i-- {
			dst[i] = dst[i-1]
		}
		dst[i] = word
	}
}
