package system

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// The runs of columns with which information_schema describes a type.
const (
	lengthColumns    = "character_maximum_length character_octet_length int4, "
	characterColumns = "character_set_catalog character_set_schema character_set_name collation_catalog collation_schema collation_name name?, "
	numberColumns    = "numeric_precision numeric_precision_radix numeric_scale datetime_precision int4, interval_type varchar, interval_precision int4?, "
	scopeColumns     = "scope_catalog scope_schema scope_name name?, maximum_cardinality int4?, "
	tableColumns     = "table_catalog table_schema *table_name name, "
)

// A relation of information_schema shows only the objects on which the reader has
// some privilege.
func init() {
	define := informationSchema.define
	define(13348, "information_schema_catalog_name", func(s *scan) { s.emit(s.catalogName()) }, "catalog_name name")
	define(13502, "schemata", schemataRows, `catalog_name schema_name schema_owner name,
		default_character_set_catalog default_character_set_schema default_character_set_name name?, sql_path varchar?`)
	define(13545, "tables", standardTableRows, tableColumns+`table_type varchar, self_referencing_column_name name?,
		reference_generation varchar?, user_defined_type_catalog user_defined_type_schema user_defined_type_name name?,
		is_insertable_into varchar, is_typed varchar=NO, commit_action varchar?`)
	define(13416, "columns", standardColumnRows, tableColumns+`column_name name, ordinal_position int4,
		column_default is_nullable data_type varchar, `+lengthColumns+numberColumns+characterColumns+
		`domain_catalog domain_schema domain_name name?, udt_catalog udt_schema udt_name name, `+scopeColumns+`dtd_identifier name,
		is_self_referencing varchar=NO, is_identity identity_generation identity_start identity_increment identity_maximum
		identity_minimum identity_cycle is_generated generation_expression is_updatable varchar`)
	define(13603, "views", standardViewRows, tableColumns+`view_definition varchar, check_option varchar=NONE,
		is_updatable is_insertable_into is_trigger_updatable is_trigger_deletable is_trigger_insertable_into varchar=NO`)
	define(13598, "view_table_usage", viewUsageRows, "view_catalog view_schema *view_name table_catalog table_schema table_name name")
	define(13506, "sequences", standardSequenceRows, `sequence_catalog sequence_schema *sequence_name name, data_type varchar,
		numeric_precision int4, numeric_precision_radix int4=2, numeric_scale int4=0,
		start_value minimum_value maximum_value increment cycle_option varchar`)

	// These give one of the values of appendLimits, for a type and its modifier.
	for i, limit := range []string{"char_max_length", "char_octet_length", "numeric_precision", "numeric_precision_radix", "numeric_scale", "datetime_precision"} {
		inquiry(informationSchema.name+"._pg_"+limit+"(oid int4) int4", func(s *Source, a arguments) types.Value {
			return ifFound(s.typeWith(a.oid()), func(t *types.Type) types.Value { return appendLimits(nil, t.WithTypmod(int32(a[1].Int())))[i] })
		})
	}
}

func (s *Source) catalogName() types.Value { return text(s.Database.Name) }

// fullName returns the three columns that name an object of a schema.
func (s *Source) fullName(schema *namespace, name string) []types.Value {
	return []types.Value{s.catalogName(), text(schema.name), text(name)}
}

// emitOf yields a row that begins with a class's full name.
func (s *scan) emitOf(c *class, values ...types.Value) {
	s.emit(append(s.fullName(c.schema, c.name), values...)...)
}

func schemataRows(s *scan) {
	for _, n := range s.schemas() {
		if s.holdsAny(n.Access) {
			s.emit(s.catalogName(), text(n.name), s.roleName(n.Owner))
		}
	}
}

func (c *class) isWritable() bool { return c.kind == tableKind && !c.isOwn() }

func standardTableRows(s *scan) {
	for c := range s.classes(tableKind + viewKind) {
		if s.concerns(c) {
			s.emitOf(c, text(pick(c.schema.temporary, "LOCAL TEMPORARY", pick(c.kind == viewKind, "VIEW", "BASE TABLE"))), yesOrNo(c.isWritable()))
		}
	}
}

func standardColumnRows(s *scan) {
	var row []types.Value
	for c := range s.classes(tableKind + viewKind) {
		for i := range c.table.Columns {
			x := &c.table.Columns[i]
			if !s.concernsColumn(c, x) {
				continue
			}
			expression := func() types.Value { return s.defaultText(c, x) }
			given, generated := null, null
			if x.Generated != "" {
				generated = s.ifNeeded("generation_expression", expression)
			} else if x.Default != "" {
				given = s.ifNeeded("column_default", expression)
			}
			home, _ := s.home(x.Type)
			row = append(row[:0], s.catalogName(), text(c.schema.name), text(c.name), text(x.Name), integer(x.ID), given, yesOrNo(!x.NotNull))
			row = appendLimits(append(row, text(standardType(x.Type))), x.Type)
			row = append(row, s.catalogName(), text(home.name), text(typeName(x.Type)), digits(int64(x.ID)))
			row = s.appendIdentity(row, x)
			s.emit(append(row, text(pick(x.Generated != "", "ALWAYS", "NEVER")), generated, yesOrNo(c.isWritable()))...)
		}
	}
}

func digits(n int64) types.Value { return text(strconv.FormatInt(n, 10)) }

func standardType(t types.Type) string {
	return pick(t.Kind.IsArray(), "ARRAY", pick(t.Enum != nil, "USER-DEFINED", t.Kind.Elem().String()))
}

// appendLimits appends the values of lengthColumns and numberColumns.
func appendLimits(row []types.Value, t types.Type) []types.Value {
	const longest, widestCharacter, mostDigits = 1 << 30, 4, 6
	var length, octets, precision, radix, scale, fraction, fields types.Value
	switch t.Kind {
	case types.Text, types.Varchar, types.Char:
		octets = integer(longest)
		if n, ok := t.Length(); ok {
			length, octets = integer(n), integer(n*widestCharacter)
		}
	case types.Int2, types.Int4, types.Int8:
		precision, radix, scale = integer(8*t.Size()), integer(2), integer(0)
	case types.Float4, types.Float8:
		precision, radix = integer(pick(t.Kind == types.Float4, 24, 53)), integer(2)
	case types.Numeric:
		radix = integer(10)
		if p, s, ok := t.PrecisionScale(); ok {
			precision, scale = integer(p), integer(s)
		}
	case types.Date:
		fraction = integer(0)
	case types.Time, types.Timestamp, types.TimestampTZ:
		fraction = integer(pick(t.Mod == 0, mostDigits, t.SecondDigits()))
	case types.Interval:
		_, words, _ := strings.Cut(t.String(), " ")
		fraction, fields = integer(pick(t.Mod == 0, mostDigits, t.SecondDigits())), textOrNull(strings.ToUpper(words))
	}
	return append(row, length, octets, precision, radix, scale, fraction, fields)
}

func (s *Source) appendIdentity(row []types.Value, x *catalog.Column) []types.Value {
	if !x.IsIdentity() {
		return append(row, yesOrNo(false), null, null, null, null, null, yesOrNo(false))
	}
	q := s.Snapshot.Catalog().Table(x.Identity.Sequence).Sequence
	return append(row, yesOrNo(true), text(pick(x.Identity.Always, "ALWAYS", "BY DEFAULT")),
		digits(q.Start), digits(q.Increment), digits(q.Max), digits(q.Min), yesOrNo(q.Cycle))
}

func standardViewRows(s *scan) {
	for c := range s.classes(viewKind) {
		if s.concerns(c) {
			s.emitOf(c, s.ifNeeded("view_definition", func() types.Value { return pick(s.Roles.Current.Owns(c.table.Access), s.viewDefinition(c), null) }))
		}
	}
}

func viewUsageRows(s *scan) {
	for c := range s.classes(viewKind) {
		var used []*class
		for i := 0; !c.isOwn() && i < len(c.table.View.Query.References); i++ {
			table := s.class(c.table.View.Query.References[i].Table.OID())
			if table != nil && !table.isOwn() && !slices.Contains(used, table) && s.Roles.Current.Owns(table.table.Access) {
				used = append(used, table)
				s.emitOf(c, s.fullName(table.schema, table.name)...)
			}
		}
	}
}

func standardSequenceRows(s *scan) {
	for c := range s.classes(sequenceKind) {
		if q := c.table.Sequence; s.concerns(c) && !s.isIdentity(c) {
			s.emitOf(c, text(q.Kind.String()), integer(8*types.Of(q.Kind).Size()), digits(q.Start), digits(q.Min), digits(q.Max), digits(q.Increment), yesOrNo(q.Cycle))
		}
	}
}

// isIdentity reports whether a sequence is that of an identity column.
func (s *Source) isIdentity(c *class) bool {
	owner := s.class(c.table.Sequence.OwnerTable.OID())
	return owner != nil && owner.column(int64(c.table.Sequence.OwnerColumn)).Identity.Sequence == c.table.ID
}
