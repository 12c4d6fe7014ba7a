package eval

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// memoized decides a test on one text column once for each dictionary entry.
// It does so only when an open row has that entry, so an unused one cannot fail.
type memoized struct {
	column, width int
	inner         test

	valid once
	dict  uint64
	// These are sets of codes: not yet decided, true, and NULL.
	pending, passing, doubtful memory.Buffer[uint64]
	left                       int
	anyDoubtful                bool

	batch                     vector.Batch
	codes                     vector.Selection
	nullRows, fresh, outcomes vector.Mask
}

func (m *memoized) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	v := in.Columns[m.column]
	if v.Dictionary() == nil {
		return m.inner.test(env, in, mask, unknown)
	}
	nullRows := m.nullRows.Zero(in.Rows)
	setAside(v.Nulls(), mask, nullRows)
	if nullRows.Any() {
		if err := m.inner.test(env, in, nullRows, unknown); err != nil {
			return err
		}
	}
	if err := m.learn(env, v, mask); err != nil {
		return err
	}
	if unknown != nil && m.anyDoubtful {
		doubtful := m.fresh.Copy(mask)
		v.KeepMembers(doubtful, 0, m.doubtful.Items())
		unknown.Or(doubtful)
	}
	v.KeepMembers(mask, 0, m.passing.Items())
	mask.Or(nullRows)
	return nil
}

func (m *memoized) forget(env *Env, dict *vector.Dictionary) {
	m.dict, m.left, m.anyDoubtful = dict.ID, dict.Entries.Len(), false
	words := vector.Words(m.left)
	vector.Bitmap(m.pending.Make(env.Arena, words)).Fill(m.left)
	m.passing.Zeroed(env.Arena, words)
	m.doubtful.Zeroed(env.Arena, words)
	m.valid.mark(env)
	if m.batch.Columns == nil {
		m.batch.Columns = make([]*vector.Vector, m.width)
		m.batch.Columns[m.column] = vector.New(types.TextClass, nil)
	}
}

// learn decides the entries that the rows of mask are the first to use.
func (m *memoized) learn(env *Env, v *vector.Vector, mask vector.Bitmap) error {
	dict := v.Dictionary()
	if !m.valid.done(env) || m.dict != dict.ID {
		m.forget(env, dict)
	}
	if m.left == 0 {
		return nil
	}
	pending, fresh := vector.Bitmap(m.pending.Items()), m.fresh.Copy(mask)
	v.KeepMembers(fresh, 0, pending)
	codes := m.codes.Make(v.Len())[:0]
	for row := range fresh.All() {
		if code := int(v.Int(row)); pending.Has(code) {
			pending.Clear(code)
			codes = append(codes, uint32(code))
		}
	}
	if len(codes) == 0 {
		return nil
	}
	m.left -= len(codes)
	m.batch.Rows = len(codes)
	m.batch.Columns[m.column].Gather(dict.Entries, codes)
	passed, doubtful := m.outcomes.Fill(len(codes)), m.fresh.Zero(len(codes))
	if err := m.inner.test(env, &m.batch, passed, doubtful); err != nil {
		return err
	}
	for i := range passed.All() {
		vector.Bitmap(m.passing.Items()).Set(int(codes[i]))
	}
	for i := range doubtful.All() {
		vector.Bitmap(m.doubtful.Items()).Set(int(codes[i]))
		m.anyDoubtful = true
	}
	return nil
}
