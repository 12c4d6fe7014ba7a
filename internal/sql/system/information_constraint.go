package system

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	const named = "constraint_catalog constraint_schema constraint_name name, "
	define := informationSchema.define
	define(13531, "table_constraints", tableConstraintRows, named+tableColumns+"constraint_type is_deferrable initially_deferred enforced nulls_distinct varchar")
	define(13449, "key_column_usage", keyColumnRows, named+tableColumns+"column_name name, ordinal_position position_in_unique_constraint int4")
	define(13459, "referential_constraints", referentialRows, named+`unique_constraint_catalog unique_constraint_schema unique_constraint_name name,
		match_option update_rule delete_rule varchar`)
	define(13421, "constraint_column_usage", constraintColumnRows, `table_catalog table_schema table_name column_name
		constraint_catalog constraint_schema constraint_name name`)
	define(13381, "check_constraints", checkRows, named+"check_clause varchar")
}

// eachConstraint visits those of the tables that concern the reader, with their full names.
func (s *scan) eachConstraint(visit func(k *constraint, name []types.Value)) {
	for k := range s.constraints() {
		if s.concerns(k.of) {
			visit(k, slices.Clip(s.fullName(k.of.schema, k.name)))
		}
	}
}

var constraintTypes = map[string]string{primaryKey: "PRIMARY KEY", uniqueKey: "UNIQUE", foreignKey: "FOREIGN KEY", check: "CHECK", notNull: "CHECK"}

func tableConstraintRows(s *scan) {
	s.eachConstraint(func(k *constraint, name []types.Value) {
		f := cmp.Or(k.foreign, &catalog.ForeignKey{})
		s.emit(append(name, s.catalogName(), text(k.of.schema.name), text(k.of.name), text(constraintTypes[k.kind]),
			yesOrNo(f.Deferrable), yesOrNo(f.Deferred), yesOrNo(!f.NotEnforced), pick(k.kind == uniqueKey, yesOrNo(true), null))...)
	})
}

func keyColumnRows(s *scan) {
	s.eachConstraint(func(k *constraint, name []types.Value) {
		for i := 0; k.index != nil && i < len(k.columns); i++ {
			position := null
			if k.foreign != nil {
				position = integer(slices.Index(k.index.index.Columns, k.foreign.Referenced[i]) + 1)
			}
			s.emit(append(name, s.catalogName(), text(k.of.schema.name), text(k.of.name), text(k.of.column(int64(k.columns[i])).Name), integer(i+1), position)...)
		}
	})
}

func referentialRows(s *scan) {
	s.eachConstraint(func(k *constraint, name []types.Value) {
		if f := k.foreign; f != nil {
			key := []types.Value{null, null, null}
			if k.index != nil && k.index.constraint != nil {
				key = s.fullName(k.index.schema, k.index.name)
			}
			s.emit(append(append(name, key...), text(pick(f.Full, "FULL", "NONE")), text(f.OnUpdate.String()), text(f.OnDelete.String()))...)
		}
	})
}

// constraintColumnRows gives, for a foreign key, the columns that it refers to.
func constraintColumnRows(s *scan) {
	s.eachConstraint(func(k *constraint, name []types.Value) {
		c, columns := k.of, k.columns
		if k.foreign != nil {
			c, columns = s.directory().classByOID[k.foreign.Table.OID()], k.foreign.Referenced
		}
		for i := 0; i < len(columns) && s.concerns(c); i++ {
			s.emitOf(c, text(c.column(int64(columns[i])).Name), name[0], name[1], name[2])
		}
	})
}

func checkRows(s *scan) {
	s.eachConstraint(func(k *constraint, name []types.Value) {
		switch k.kind {
		case check:
			s.emit(append(name, text(s.condition(k.of, k.check.SQL)))...)
		case notNull:
			s.emit(append(name, text(k.of.column(int64(k.columns[0])).Name+" IS NOT NULL"))...)
		}
	})
}
