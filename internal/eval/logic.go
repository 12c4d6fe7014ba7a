package eval

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

type and struct {
	terms          []test
	doubted, nulls vector.Mask
}

func (a *and) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	if unknown == nil {
		return testAll(env, a.terms, in, mask)
	}
	// A row with a NULL term stays open, since a later term may yet be false.
	doubted := a.doubted.Zero(in.Rows)
	for _, term := range a.terms {
		if !mask.Any() {
			break
		}
		nulls := a.nulls.Zero(in.Rows)
		if err := term.test(env, in, mask, nulls); err != nil {
			return err
		}
		mask.Or(nulls)
		doubted.Or(nulls)
	}
	setAside(doubted, mask, unknown)
	return nil
}

// testAll keeps the rows of mask that pass every test.
func testAll(env *Env, tests []test, in *vector.Batch, mask vector.Bitmap) error {
	for _, t := range tests {
		if !mask.Any() {
			break
		}
		if err := t.test(env, in, mask, nil); err != nil {
			return err
		}
	}
	return nil
}

// setAside moves the rows of mask that are in nulls, which may be nil, to unknown.
func setAside(nulls, mask, unknown vector.Bitmap) {
	if unknown != nil {
		for i, w := range nulls {
			unknown[i] |= w & mask[i]
		}
	}
	mask.AndNot(nulls)
}

type or struct {
	terms               []test
	open, passed, nulls vector.Mask
}

func (o *or) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	open := o.open.Copy(mask)
	var nulls vector.Bitmap
	if unknown != nil {
		nulls = o.nulls.Zero(in.Rows)
	}
	for _, term := range o.terms {
		if !open.Any() {
			break
		}
		env.CheckCancel()
		passed := o.passed.Copy(open)
		if err := term.test(env, in, passed, nulls); err != nil {
			return err
		}
		open.AndNot(passed)
	}
	mask.AndNot(open)
	setAside(nulls, open, unknown)
	return nil
}

type not struct {
	inner         test
	passed, nulls vector.Mask
}

func (n *not) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	passed, nulls := n.passed.Copy(mask), n.nulls.Zero(in.Rows)
	if err := n.inner.test(env, in, passed, nulls); err != nil {
		return err
	}
	mask.AndNot(passed)
	setAside(nulls, mask, unknown)
	return nil
}

type isNull struct{ operand node }

func (t *isNull) test(env *Env, in *vector.Batch, mask, _ vector.Bitmap) error {
	v, err := t.operand.eval(env, in)
	if err != nil {
		return err
	}
	if v.Nulls() == nil {
		clear(mask)
	} else {
		mask.And(v.Nulls())
	}
	return nil
}

// isTrue makes a test of a boolean value.
type isTrue struct{ operand node }

func (t *isTrue) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	v, err := t.operand.eval(env, in)
	if err != nil {
		return err
	}
	setAside(v.Nulls(), mask, unknown)
	v.KeepBetween(mask, 1, 1)
	return nil
}

// boolean makes a value of a test.
type boolean struct {
	test          test
	mask, unknown vector.Mask
	out           vector.Vector
}

func (b *boolean) eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	mask, unknown := b.mask.Fill(in.Rows), b.unknown.Zero(in.Rows)
	if err := b.test.test(env, in, mask, unknown); err != nil {
		return nil, err
	}
	SetBooleans(&b.out, in.Rows, mask, unknown)
	return &b.out, nil
}

// SetBooleans makes v booleans that are true for the rows of mask, and NULL for
// those of unknown, which may be nil.
func SetBooleans(v *vector.Vector, rows int, mask, unknown vector.Bitmap) {
	v.Init(types.IntegerClass, nil)
	values := vector.Make[int8](v, rows)
	for i := range values {
		values[i] = int8(mask[i>>6] >> (i & 63) & 1)
	}
	v.SetBounds(0, 1)
	v.AddNulls(unknown)
}
