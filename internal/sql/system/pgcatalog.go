package system

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

var views = define(parse.SystemSchema, "pg_views", viewRows,
	column("schemaname", types.Text), column("viewname", types.Text), column("viewowner", types.Text), column("definition", types.Text))

func viewRows(s *Source, emit emitter) error {
	return s.eachRelation(func(schema *catalog.Schema, table *catalog.Table) error {
		if table.View == nil {
			return nil
		}
		definition, err := s.ViewDefinition(table)
		emit(text(schema.Name), text(table.Name), text(s.Roles.Get(table.Owner).Name), text(definition))
		return err
	})
}
