package parquet

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
)

// Infer returns columns for a new table, whose types hold every value as it is.
// No type has nanoseconds, so it reads the columns that count in those, and
// gives text for any that uses them.
func (f *File) Infer(ctx context.Context) ([]Column, error) {
	columns := make([]Column, len(f.columns))
	for i, node := range f.columns {
		t, err := f.infer(ctx, node)
		if err != nil {
			return nil, pgerr.From(err).WithWhere("column %s", node.Name)
		}
		columns[i] = Column{Name: node.Name, Type: t}
	}
	return columns, nil
}

func (f *File) infer(ctx context.Context, node *parquetio.Node) (t types.Type, err error) {
	if node.Shape != parquetio.Scalar && !node.IsArray() {
		return types.Of(types.JSONB), nil
	}
	leaf := node.Leaves[0]
	asText := leaf.Type.Kind == types.Unknown
	if leaf.HasNanoseconds() {
		asText, err = f.usesNanoseconds(ctx, leaf)
	}
	if t = leaf.Type; asText {
		t = types.Of(types.Text)
	}
	if node.IsArray() {
		t = t.Array()
	}
	return t, err
}

func (f *File) usesNanoseconds(ctx context.Context, leaf parquetio.Leaf) (_ bool, err error) {
	defer pgerr.Recover(&err)
	r, err := parquetio.NewChunkReader(leaf, f.arena)
	if err != nil {
		return false, err
	}
	values, steps := r.NewValues(), steps{groups: f.groups}
	defer r.Free()
	defer values.Free()
	for ctx.Err() == nil {
		s, ok := steps.next()
		if !ok {
			return false, nil
		}
		if err := f.read(r, s, values); err != nil {
			return false, err
		}
		if values.UsesNanoseconds() {
			return true, nil
		}
	}
	return false, context.Cause(ctx)
}
