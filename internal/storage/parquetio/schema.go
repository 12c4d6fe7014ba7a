package parquetio

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/pgerr"
)

// maxDepth is how deep a schema's groups nest. It keeps every level within an int8.
const maxDepth = 100

// Shape is what a node's values are made of.
type Shape uint8

// The shapes.
const (
	Scalar Shape = iota
	List
	Map
	Struct
)

// Node is a column of a file, or a part of one.
type Node struct {
	Name  string
	ID    int32
	Shape Shape
	// Children are a list's element, a map's key and value, or a struct's fields.
	Children []*Node
	// Leaves are all those under the node, in the file's order. A scalar has one.
	Leaves []Leaf
	// Definition is the least definition level at which the node is not NULL. Above
	// it a list or a map has items, and Repetition is the level of all but their first.
	Definition, Repetition uint8
}

// IsArray reports whether n is a list of scalars.
func (n *Node) IsArray() bool { return n.Shape == List && n.Children[0].Shape == Scalar }

// ParseSchema returns a file's columns, and the number of chunks in each row group.
func ParseSchema(elements []format.SchemaElement) (columns []*Node, chunks int, err error) {
	if len(elements) == 0 {
		return nil, 0, errSchema
	}
	p := schemaParser{rest: elements[1:], leaves: make([]Leaf, 0, len(elements))}
	root := &group{SchemaElement: &elements[0]}
	if err := p.children(root, 0); err != nil {
		return nil, 0, err
	}
	if len(p.rest) > 0 {
		return nil, 0, errSchema
	}
	return root.fields(), len(p.leaves), nil
}

var errSchema = Damaged("its schema is invalid")

// group is an element as the file has it, before lists and maps are recognized.
type group struct {
	*format.SchemaElement
	children               []*group
	leaves                 []Leaf
	definition, repetition uint8
}

type schemaParser struct {
	rest []format.SchemaElement
	// leaves has room for all, so that groups can share it as it grows.
	leaves []Leaf
}

func (p *schemaParser) children(parent *group, depth int) error {
	if depth > maxDepth {
		return pgerr.New(pgerr.ProgramLimitExceeded, "Parquet schema nests more than %d levels deep", maxDepth)
	}
	if parent.NumChildren.V <= 0 {
		return errSchema
	}
	for range parent.NumChildren.V {
		if len(p.rest) == 0 {
			return errSchema
		}
		g := &group{SchemaElement: &p.rest[0], definition: parent.definition, repetition: parent.repetition}
		p.rest, parent.children = p.rest[1:], append(parent.children, g)
		if err := p.element(g, depth); err != nil {
			return err
		}
	}
	return nil
}

func (p *schemaParser) element(g *group, depth int) (err error) {
	if g.RepetitionType.V != format.Required {
		g.definition++
	}
	if g.isRepeated() {
		g.repetition++
	}
	first := len(p.leaves)
	if g.Type.Valid && g.NumChildren.V == 0 {
		leaf := Leaf{Chunk: first, Definition: g.definition, repetition: g.repetition}
		err = leaf.describe(g.SchemaElement)
		p.leaves = append(p.leaves, leaf)
	} else {
		err = p.children(g, depth+1)
	}
	g.leaves = p.leaves[first:]
	if _, ok := g.LogicalType.Value.(*format.VariantType); ok {
		for i := range g.leaves {
			g.leaves[i].refusal = pgerr.Unsupported("Parquet's type VARIANT")
		}
	}
	return err
}

func (g *group) isRepeated() bool { return g.RepetitionType.V == format.Repeated }

func (g *group) fields() []*Node {
	nodes := make([]*Node, len(g.children))
	for i, child := range g.children {
		nodes[i] = child.field()
	}
	return nodes
}

// field is value, except that a repeated element stands for a list of its values.
func (g *group) field() *Node {
	n := g.value()
	if !g.isRepeated() {
		return n
	}
	return &Node{
		Name: g.Name, ID: g.FieldID, Shape: List, Children: []*Node{n}, Leaves: g.leaves,
		Definition: g.definition - 1, Repetition: g.repetition,
	}
}

func (g *group) value() *Node {
	n := &Node{Name: g.Name, ID: g.FieldID, Shape: g.declaredShape(), Leaves: g.leaves, Definition: g.definition}
	if n.Shape == Scalar || n.Shape == Struct {
		n.Children = g.fields()
		return n
	}
	items := g.children[0]
	n.Repetition = items.repetition
	// Older writers make the repeated element itself a list's element.
	wraps := len(items.children) == 1 && !items.children[0].isRepeated() && items.Name != "array" && items.Name != g.Name+"_tuple"
	switch {
	case n.Shape == Map && len(items.children) == 2:
		n.Children = items.fields()
	case wraps:
		n.Shape, n.Children = List, items.fields()
	default:
		n.Shape, n.Children = List, []*Node{items.value()}
	}
	return n
}

func (g *group) declaredShape() Shape {
	if g.children == nil {
		return Scalar
	}
	if len(g.children) == 1 && g.children[0].isRepeated() {
		switch logicalType(g.SchemaElement).(type) {
		case *format.ListType:
			return List
		case *format.MapType:
			return Map
		}
	}
	return Struct
}

// logicalType returns an element's annotation, which older files give as a converted type.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	switch {
	case e.LogicalType.Value != nil || !e.ConvertedType.Valid:
		return e.LogicalType.Value
	case e.ConvertedType.V == deprecated.Decimal:
		return &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	}
	return convertedTypes[e.ConvertedType.V]
}

var (
	milliseconds = format.TimeUnit{Value: &format.MilliSeconds{}}
	microseconds = format.TimeUnit{Value: &format.MicroSeconds{}}

	convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
		deprecated.UTF8:            &format.StringType{},
		deprecated.Enum:            &format.EnumType{},
		deprecated.Json:            &format.JsonType{},
		deprecated.List:            &format.ListType{},
		deprecated.Map:             &format.MapType{},
		deprecated.MapKeyValue:     &format.MapType{},
		deprecated.Date:            &format.DateType{},
		deprecated.TimeMillis:      &format.TimeType{Unit: milliseconds},
		deprecated.TimeMicros:      &format.TimeType{Unit: microseconds},
		deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: milliseconds},
		deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: microseconds},
		deprecated.Int8:            &format.IntType{BitWidth: 8, IsSigned: true},
		deprecated.Int16:           &format.IntType{BitWidth: 16, IsSigned: true},
		deprecated.Uint8:           &format.IntType{BitWidth: 8},
		deprecated.Uint16:          &format.IntType{BitWidth: 16},
		deprecated.Uint32:          &format.IntType{BitWidth: 32},
		deprecated.Uint64:          &format.IntType{BitWidth: 64},
	}
)
