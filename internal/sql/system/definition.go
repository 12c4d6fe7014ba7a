package system

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	// Texts are kept as they were typed, so there is little to prettify.
	inquiry("pg_get_expr(pg_node_tree oid [bool) text", func(_ *Source, a arguments) types.Value {
		return text(pick(a.flag(2), bare(a[0].Text()), a[0].Text()))
	})
	inquiry("pg_get_viewdef(text|oid [bool|int4) text", func(s *Source, a arguments) types.Value {
		return ifFound(s.classArgument(a[0]), s.viewDefinition)
	})
	inquiry("pg_get_constraintdef(oid [bool) text", func(s *Source, a arguments) types.Value {
		return ifFound(s.constraint(a.oid()), func(k *constraint) types.Value { return text(s.constraintDefinition(k, a.flag(1))) })
	})
	inquiry("pg_get_indexdef(oid) text", func(s *Source, a arguments) types.Value { return s.indexPart(a.oid(), 0, false) })
	inquiry("pg_get_indexdef(oid int4 bool) text", func(s *Source, a arguments) types.Value { return s.indexPart(a.oid(), a[1].Int(), a.flag(2)) })
	inquiry("pg_get_ruledef(oid [bool) text", func(s *Source, a arguments) types.Value {
		for _, c := range s.directory().classes {
			if c.kind == viewKind && !c.isOwn() && ruleOID(c) == a.oid() && s.sees(c.schema) {
				return text(`CREATE RULE "_RETURN" AS ON SELECT TO ` + s.className(c, true) + " DO INSTEAD " + s.viewDefinition(c).Text())
			}
		}
		return null
	})
}

// unchecked returns the statement's names with nothing forbidden: reading a definition
// needs no privilege, and works while views are disabled.
func (s *Source) unchecked() *bind.Env {
	env := *s.Names
	env.Role, env.ViewsOff = nil, false
	return &env
}

func (s *Source) viewDefinition(c *class) types.Value {
	if c.table.View == nil {
		return null
	}
	return text(must(s.unchecked().ViewDefinition(c.table)))
}

// expression shows one that a table keeps.
func (s *Source) expression(c *class, sql string) string { return s.Names.Expression(c.table, sql) }

// condition is an expression in parentheses, or empty if there is none.
func (s *Source) condition(c *class, sql string) string {
	if sql == "" {
		return ""
	}
	return "(" + bare(s.expression(c, sql)) + ")"
}

// bare returns an expression without the parentheses that enclose all of it.
func bare(sql string) string {
	for strings.HasPrefix(sql, "(") && strings.HasSuffix(sql, ")") {
		inner := strings.TrimSpace(sql[1 : len(sql)-1])
		if _, err := parse.Expression(inner); err != nil {
			break
		}
		sql = inner
	}
	return sql
}

// defaultText gives a lone string its column's type, as clients expect.
func (s *Source) defaultText(c *class, column *catalog.Column) types.Value {
	if defaultOf(column) == "" {
		return null
	}
	sql := s.expression(c, defaultOf(column))
	switch e, _ := parse.Expression(sql); e := e.(type) {
	case *parse.Const:
		if e.Class == parse.String {
			sql += "::" + s.formatType(column.Type.Plain(), true)
		}
	case *parse.Bool:
		sql = strconv.FormatBool(e.Value)
	case *parse.Operator:
		sql = "(" + bare(sql) + ")"
	}
	return text(sql)
}

func columnList(table *catalog.Table, ids []catalog.ColumnID) string {
	return "(" + columnNames(table, ids) + ")"
}

func columnNames(table *catalog.Table, ids []catalog.ColumnID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = parse.Quote(table.Columns[table.Position(id)].Name)
	}
	return strings.Join(names, ", ")
}

func (s *Source) constraintDefinition(k *constraint, pretty bool) (sql string) {
	table := k.of.table
	switch k.kind {
	case primaryKey, uniqueKey:
		sql = pick(k.kind == primaryKey, "PRIMARY KEY ", "UNIQUE ") + columnList(table, k.columns) + included(k.index)
	case notNull:
		sql = "NOT NULL " + parse.Quote(k.of.column(int64(k.columns[0])).Name)
	case check:
		condition := s.condition(k.of, k.check.SQL)
		sql = "CHECK " + pick(pretty, condition, "("+condition+")")
	case foreignKey:
		if sql = s.foreignKeyDefinition(table, k.foreign); k.foreign.NotEnforced {
			return sql + " NOT ENFORCED"
		}
	}
	return sql + pick(k.isValid(), "", " NOT VALID")
}

func (s *Source) foreignKeyDefinition(table *catalog.Table, f *catalog.ForeignKey) string {
	target := s.directory().classByOID[f.Table.OID()]
	sql := "FOREIGN KEY " + columnList(table, f.Columns) + " REFERENCES " + s.className(target, true) + columnList(target.table, f.Referenced)
	sql += pick(f.Full, " MATCH FULL", "")
	sql += pick(f.OnUpdate == catalog.NoAction, "", " ON UPDATE "+f.OnUpdate.String())
	sql += pick(f.OnDelete == catalog.NoAction, "", " ON DELETE "+f.OnDelete.String())
	sql += pick(len(f.Nulled) == 0, "", " "+columnList(table, f.Nulled))
	return sql + pick(f.Deferrable, " DEFERRABLE", "") + pick(f.Deferred, " INITIALLY DEFERRED", "")
}

func included(c *class) string {
	return pick(len(c.index.Include) == 0, "", " INCLUDE "+columnList(c.table, c.index.Include))
}

// indexPart returns the column of an index that has a number, or for zero its definition.
func (s *Source) indexPart(id oid, number int64, pretty bool) types.Value {
	switch c := s.class(id); {
	case c == nil || c.kind != indexKind:
		return null
	case number == 0:
		return text(s.indexDefinition(c, pretty))
	case c.column(number) == nil:
		return text("")
	case c.indexed()[number-1] == 0:
		return text(s.indexKey(c, c.index.Written()[number-1]))
	default:
		return text(parse.Quote(c.column(number).Name))
	}
}

func (s *Source) indexKey(c *class, key catalog.IndexKey) string {
	if key.SQL == "" {
		return parse.Quote(c.table.Columns[c.table.Position(key.Column)].Name)
	}
	sql := bare(s.expression(c, key.SQL))
	e, _ := parse.Expression(sql)
	_, isCall := e.(*parse.Call)
	return pick(isCall, sql, "("+sql+")")
}

func (s *Source) indexDefinition(c *class, pretty bool) string {
	var keys []string
	for _, key := range c.index.Written() {
		sql := s.indexKey(c, key) + pick(key.Class == "", "", " "+key.Class) + pick(key.Descending, " DESC", "")
		if key.NullsFirst != key.Descending {
			sql += pick(key.NullsFirst, " NULLS FIRST", " NULLS LAST")
		}
		keys = append(keys, sql)
	}
	sql := fmt.Sprintf("CREATE %sINDEX %s ON %s USING %s (%s)%s", pick(c.index.Unique, "UNIQUE ", ""), parse.Quote(c.name),
		s.className(s.directory().classByOID[c.table.ID.OID()], pretty), cmp.Or(c.index.Method, "btree"), strings.Join(keys, ", "), included(c))
	if where := s.condition(c, c.index.Where); where != "" {
		sql += " WHERE " + pick(pretty, bare(where), where)
	}
	return sql
}
