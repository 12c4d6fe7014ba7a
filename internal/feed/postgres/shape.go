package postgres

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

//go:embed published.sql
var publishedSQL string

// everyTable stands for an oid to ask for all published tables.
const everyTable = 0

// name is that of a table or a type on the source.
type name struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

func (n name) String() string { return parse.Quote(n.Schema) + "." + parse.Quote(n.Name) }

// shape is what the source's catalog says of a published table. It is stored with the
// table's state, so that a change is seen even if it came while nothing was running.
type shape struct {
	name
	OID     uint32   `json:"oid"`
	Columns []column `json:"columns"`
	// Key is the index that is the replica identity, or else the primary key.
	Key []string `json:"key"`
	// Attributes is the highest number that any column has had, published or not.
	Attributes  int  `json:"attributes"`
	Partitioned bool `json:"partitioned,omitempty"`
	// Leaves holds the tables that have its rows: its partitions, or itself.
	Leaves []leaf `json:"leaves"`
	Filter string `json:"filter,omitempty"`
	// Terms changes whenever the publications' choice of its changes does, even for a moment.
	Terms string `json:"terms"`
	// Named says that a publication lists it by name, so that it cannot be made unlogged.
	Named bool `json:"named,omitempty"`
	// Selective says that the publications leave out its deletes or its truncates.
	Selective bool `json:"selective,omitempty"`
	// Ambiguous says that the publications list different columns.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// Unsent names the generated columns that are not published.
	Unsent []string `json:"unsent"`
}

type column struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	// OID, Modifier and TypeName give the type as it is declared.
	OID      uint32 `json:"oid"`
	Modifier int32  `json:"modifier"`
	TypeName string `json:"typeName"`
	// Base is the type under all domains, and under so many Arrays.
	Base         uint32 `json:"base"`
	BaseModifier int32  `json:"baseModifier"`
	Arrays       int    `json:"arrays,omitempty"`
	Enum         *enum  `json:"enum,omitempty"`
	NotNull      bool   `json:"notNull,omitempty"`
	// Version changes with each change of the column's definition.
	Version string `json:"version"`
	// Fills holds the different values that the leaves give to rows older than the column,
	// each as an array of one.
	Fills []*string `json:"fills"`
}

type enum struct {
	name
	Labels []string `json:"labels"`
}

type leaf struct {
	OID uint32 `json:"oid"`
	// File is the oid at first, and changes with each TRUNCATE or rewrite.
	File uint32 `json:"file"`
	// Toast is the table of its long values, if it has one. Only a rewrite by ALTER TABLE replaces that.
	Toast uint32 `json:"toast,omitempty"`
	// Unlogged says that none of its changes is sent. Only a partition is published even so.
	Unlogged bool `json:"unlogged,omitempty"`
	// Writer is the transaction that last wrote its row in pg_class, or zero if that is not
	// known, and Command counts that transaction's commands before it did.
	Writer  uint32 `json:"writer,omitempty"`
	Command uint32 `json:"command,omitempty"`
	// Born says that it was created as a partition, and so without rows.
	Born bool `json:"born,omitempty"`
	// Identity names the columns that are sent of an old row, unless all or none are.
	Identity []string `json:"identity"`
}

// shapes describes one published table, or everyTable.
func (s *Source) shapes(ctx context.Context, c connection, oid uint32) ([]*shape, error) {
	if err := s.checkPublications(ctx, c); err != nil {
		return nil, err
	}
	fill := strings.NewReplacer(":publications", s.publicationArray(), ":relation", oidText(oid))
	shapes, err := query[*shape](ctx, c, fill.Replace(publishedSQL))
	for _, found := range shapes {
		// What is published of a key need not be unique.
		if !within(found.Key, found.columnNames()) {
			found.Key = nil
		}
	}
	return shapes, err
}

func oidText(oid uint32) string { return strconv.FormatUint(uint64(oid), 10) + "::oid" }

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

func (s *shape) columnNames() []string {
	names := make([]string, len(s.Columns))
	for i, c := range s.Columns {
		names[i] = c.Name
	}
	return names
}

// column returns the one with a name, or nil.
func (s *shape) column(name string) *column {
	if i := slices.IndexFunc(s.Columns, func(c column) bool { return c.Name == name }); i >= 0 {
		return &s.Columns[i]
	}
	return nil
}

// leaf returns the one with an oid, or nil.
func (s *shape) leaf(oid uint32) *leaf {
	i, found := slices.BinarySearchFunc(s.Leaves, oid, func(l leaf, oid uint32) int { return int(l.OID) - int(oid) })
	if !found {
		return nil
	}
	return &s.Leaves[i]
}

// identifies reports whether some columns of an old row, or with none all, are enough to find it.
func (s *shape) identifies(identity []string) bool {
	if len(s.Key) == 0 {
		return len(identity) == 0 || within(s.columnNames(), identity)
	}
	return len(identity) == 0 || within(s.Key, identity)
}

// kept holds the kinds whose text means the same here as on the source.
var kept = []types.Kind{
	types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.Text, types.Varchar,
	types.Char, types.Name, types.InternalChar, types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval,
	types.UUID, types.Bytea, types.JSON, types.JSONB, types.JSONPath, types.OID,
}

// localType returns the column's type in Terrace, given that of its enum if it has one.
// Unless exact, it is text in place of a type that Terrace lacks.
func (c *column) localType(enum types.Type) (t types.Type, exact bool) {
	t, exact = enum, true
	if c.Enum == nil {
		t, _ = types.FromOID(c.Base)
		t, exact = t.WithTypmod(c.BaseModifier), slices.Contains(kept, t.Kind)
	}
	switch {
	case !exact || c.Arrays > 1:
		return types.Of(types.Text), false
	case c.Arrays == 1:
		return t.Array(), true
	}
	return t, true
}

// fill returns the text of the column in the rows that are older than it, nil for NULL,
// and whether there is just one. That holds until the table is rewritten.
func (c *column) fill() (text []byte, known bool) {
	if len(c.Fills) != 1 || c.Fills[0] == nil {
		return nil, len(c.Fills) <= 1
	}
	v, err := types.Parse(*c.Fills[0], types.Of(types.Text.Array()), nil)
	array := types.ReadArray(v.Text(), types.Text)
	if err != nil || array.Len() != 1 {
		return nil, false
	}
	return []byte(array.At(0).Text()), true
}
