package catalog

import (
	"cmp"
	"hash/maphash"
	"iter"
)

// tree is an immutable sorted map, and nil is the empty one. A change copies one path,
// and shares the rest. It is a treap whose ranks are hashes, so that its keys alone
// decide its shape, and two trees are compared without entering what they share.
type tree[K cmp.Ordered, V comparable] struct {
	key         K
	value       V
	rank        uint64
	left, right *tree[K, V]
}

var rankSeed = maphash.MakeSeed()

// get returns the zero value for a key that t lacks.
func (t *tree[K, V]) get(key K) (value V) {
	for t != nil {
		switch {
		case key == t.key:
			return t.value
		case key < t.key:
			t = t.left
		default:
			t = t.right
		}
	}
	return value
}

// with returns t with a value for a key. The zero value removes the key.
func (t *tree[K, V]) with(key K, value V) *tree[K, V] {
	if t.get(key) == value {
		return t
	}
	below, above := t.split(key)
	if value != *new(V) {
		below = below.join(&tree[K, V]{key: key, value: value, rank: maphash.Comparable(rankSeed, key)})
	}
	return below.join(above)
}

// split returns the entries on either side of a key.
func (t *tree[K, V]) split(key K) (below, above *tree[K, V]) {
	switch {
	case t == nil:
		return nil, nil
	case key == t.key:
		return t.left, t.right
	case key < t.key:
		below, above = t.left.split(key)
		return below, t.over(above, t.right)
	}
	below, above = t.right.split(key)
	return t.over(t.left, below), above
}

// join needs each key of above to be greater than all of t's.
func (t *tree[K, V]) join(above *tree[K, V]) *tree[K, V] {
	switch {
	case t == nil || above == nil:
		return cmp.Or(t, above)
	case t.rank >= above.rank:
		return t.over(t.left, t.right.join(above))
	}
	return above.over(t.join(above.left), above.right)
}

// over returns t's entry with other children.
func (t *tree[K, V]) over(left, right *tree[K, V]) *tree[K, V] {
	if left == t.left && right == t.right {
		return t
	}
	return &tree[K, V]{t.key, t.value, t.rank, left, right}
}

// values yields them in the order of their keys.
func (t *tree[K, V]) values() iter.Seq[V] {
	return func(yield func(V) bool) { t.walk(yield) }
}

func (t *tree[K, V]) walk(yield func(V) bool) bool {
	return t == nil || t.left.walk(yield) && yield(t.value) && t.right.walk(yield)
}

// changes yields both values of each key where next differs, in the order of the keys.
func (t *tree[K, V]) changes(next *tree[K, V]) iter.Seq2[V, V] {
	return func(yield func(before, after V) bool) { t.compare(next, yield) }
}

func (t *tree[K, V]) compare(next *tree[K, V], yield func(before, after V) bool) bool {
	if t == next {
		return true
	}
	top := t
	if t == nil || next != nil && next.rank > t.rank {
		top = next
	}
	before, after := t.get(top.key), next.get(top.key)
	below, above := t.split(top.key)
	nextBelow, nextAbove := next.split(top.key)
	return below.compare(nextBelow, yield) && (before == after || yield(before, after)) && above.compare(nextAbove, yield)
}
