package system

import (
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	// Only the name of a type is known of an argument or a result.
	limits := strings.NewReplacer("int4,", "int4?,", "varchar,", "varchar?,").Replace(lengthColumns + characterColumns + numberColumns)
	const specific = "specific_catalog name, specific_schema name=pg_catalog, specific_name name, "
	informationSchema.define(13497, "routines", routineRows, specific+`routine_catalog name, routine_schema name=pg_catalog,
		routine_name name, routine_type varchar, module_catalog module_schema module_name udt_catalog udt_schema udt_name name?,
		data_type varchar, `+limits+`type_udt_catalog name, type_udt_schema name=pg_catalog, type_udt_name name, `+scopeColumns+
		`dtd_identifier name=0, routine_body varchar=EXTERNAL, routine_definition external_name varchar?,
		external_language varchar=INTERNAL, parameter_style varchar=GENERAL, is_deterministic varchar, sql_data_access varchar=MODIFIES,
		is_null_call varchar, sql_path varchar?, schema_level_routine varchar=YES, max_dynamic_result_sets int4=0,
		is_user_defined_cast is_implicitly_invocable varchar?, security_type varchar=INVOKER,
		to_sql_specific_catalog to_sql_specific_schema to_sql_specific_name name?, as_locator varchar=NO,
		created last_altered timestamptz?, new_savepoint_level varchar?, is_udt_dependent varchar=NO,
		result_cast_from_data_type result_cast_as_locator varchar?, result_cast_char_max_length result_cast_char_octet_length int4?,
		result_cast_char_set_catalog result_cast_char_set_schema result_cast_char_set_name
		result_cast_collation_catalog result_cast_collation_schema result_cast_collation_name name?,
		result_cast_numeric_precision result_cast_numeric_precision_radix result_cast_numeric_scale result_cast_datetime_precision int4?,
		result_cast_interval_type varchar?, result_cast_interval_precision int4?,
		result_cast_type_udt_catalog result_cast_type_udt_schema result_cast_type_udt_name
		result_cast_scope_catalog result_cast_scope_schema result_cast_scope_name name?,
		result_cast_maximum_cardinality int4?, result_cast_dtd_identifier name?`)
	informationSchema.define(13454, "parameters", parameterRows, specific+`ordinal_position int4, parameter_mode varchar=IN,
		is_result as_locator varchar=NO, parameter_name name?, data_type varchar, `+limits+`udt_catalog name,
		udt_schema name=pg_catalog, udt_name name, `+scopeColumns+"dtd_identifier name, parameter_default varchar?")
}

func (p *proc) specificName() types.Value { return text(fmt.Sprintf("%s_%d", p.name, p.oid)) }

func routineRows(s *scan) {
	for _, p := range procs().functions {
		s.emit(s.catalogName(), p.specificName(), s.catalogName(), text(p.name), pick(p.kind() == "f", text("FUNCTION"), null),
			text(standardType(types.Of(p.Result))), s.catalogName(), text(p.Result.Name()), yesOrNo(p.Volatility == function.Immutable), yesOrNo(!p.SeesNulls))
	}
}

func parameterRows(s *scan) {
	for _, p := range procs().functions {
		for i, kind := range p.Args {
			s.emit(s.catalogName(), p.specificName(), integer(i+1), text(standardType(types.Of(kind))), s.catalogName(), text(kind.Name()), digits(int64(i+1)))
		}
	}
}
