package parquet

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// column decodes a file's column for a table's.
type column struct {
	name    string
	file    *File
	node    *parquetio.Node
	env     *eval.Env
	readers []*parquetio.ChunkReader
	// documents is set if the column is put together as JSON.
	documents *documents
	cast      cast
	results   [2]result
}

// result is a column's rows of one step.
type result struct {
	// leaves has the values of each reader.
	leaves    []*parquetio.Values
	documents vector.Vector
	blocks    [maxStepRows / vector.BlockRows]block
}

func newColumn(f *File, node *parquetio.Node, target Column, env *eval.Env) (c *column, err error) {
	c = &column{name: target.Name, file: f, node: node, env: env}
	kind := target.Type.Kind
	var decoded types.Type
	switch {
	case node.Shape == parquetio.Scalar:
		leaf := node.Leaves[0].For(target.Type)
		decoded, err = leaf.Type, c.addReader(leaf)
	case node.IsArray() && kind != types.JSON && kind != types.JSONB:
		leaf := node.Leaves[0]
		if kind.IsArray() || leaf.Type.Kind != types.Bytea {
			leaf = leaf.For(target.Type.Elem())
		}
		decoded, err = leaf.Type.Array(), c.addReader(leaf)
	default:
		decoded, c.documents = types.Of(types.JSONB), &documents{root: node, zone: env.Zone, arena: env.Arena}
		for i := 0; i < len(node.Leaves) && err == nil; i++ {
			err = c.addReader(forJSON(node.Leaves[i]))
		}
	}
	if err == nil {
		c.cast, err = newCast(decoded, target)
	}
	return c, err
}

func (c *column) addReader(leaf parquetio.Leaf) error {
	r, err := parquetio.NewChunkReader(leaf, c.env.Arena)
	if err != nil {
		return err
	}
	c.readers = append(c.readers, r)
	for i := range c.results {
		c.results[i].leaves = append(c.results[i].leaves, r.NewValues())
	}
	return nil
}

// decode fills one of the two results.
func (c *column) decode(s step, turn int) (err error) {
	defer pgerr.Recover(&err)
	result := &c.results[turn]
	for i, r := range c.readers {
		if err := c.file.read(r, s, result.leaves[i]); err != nil {
			return err
		}
	}
	rows, err := c.rows(result)
	if err != nil {
		return err
	}
	return c.cast.apply(c.env, rows, result.blocks[:])
}

func (c *column) rows(result *result) (*vector.Vector, error) {
	if c.documents != nil {
		result.documents.Init(types.TextClass, c.env.Arena)
		return &result.documents, c.documents.build(&result.documents, result.leaves)
	}
	values := result.leaves[0]
	dense, err := values.Decode()
	if err != nil {
		return nil, err
	}
	return values.Rows(c.node, dense, values.Leaf().Type.Kind)
}

func (c *column) free() {
	for i, r := range c.readers {
		r.Free()
		c.results[0].leaves[i].Free()
		c.results[1].leaves[i].Free()
	}
	c.results[0].documents.Free()
	c.results[1].documents.Free()
	if c.documents != nil {
		c.documents.reserve.Free()
	}
}
