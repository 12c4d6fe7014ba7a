package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Feed binds the writes of a feed to a table: a COPY of all columns, whose rows replace
// those with their keys, and a DELETE of rows that are given by their ids alone.
func (e *Env) Feed(table *catalog.Table) (put *CopyFrom, remove *plan.Write, err error) {
	defer pgerr.Recover(&err)
	name := parse.TableName{Schema: e.Catalog.Schema(table.Schema).Name, Name: table.Name}
	if put, err = e.CopyFrom(&parse.Copy{Table: name, From: true}); err != nil {
		return nil, nil, err
	}
	if len(table.Key) > 0 && !table.Upsert {
		for _, column := range table.Columns {
			if !slices.Contains(table.Key, column.ID) {
				put.Assigned = append(put.Assigned, column.ID)
			}
		}
		put.ForeignKeys, put.Referrers = nil, nil
		e.addReferences(put.Write)
	}
	remove = &plan.Write{Command: plan.DeleteCommand, Table: table, Hidden: put.Hidden}
	e.addReferences(remove)
	return put, remove, nil
}
