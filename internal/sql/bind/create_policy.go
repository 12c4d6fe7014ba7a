package bind

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// CreatePolicy returns the catalog with one more policy.
func (e *Env) CreatePolicy(s *parse.CreatePolicy) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	table := e.policyTable(s.Table)
	p := catalog.Policy{Name: s.Name, Restrictive: s.Restrictive, Commands: catalog.PrivilegeNamed(s.Command), Roles: []catalog.RoleID{catalog.Public}}
	if s.Command == "all" {
		p.Commands = catalog.Select | catalog.Insert | catalog.Update | catalog.Delete
	}
	e.setClauses(table, &p, &s.PolicyClauses)
	return e.withPolicy(table.Clone(), p)
}

// AlterPolicy returns the catalog with a policy changed.
func (e *Env) AlterPolicy(s *parse.AlterPolicy) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	table := e.policyTable(s.Table)
	i := table.Policy(s.Name)
	if i < 0 {
		return nil, undefinedPolicy(s.Name, table)
	}
	p := table.Policies[i]
	switch {
	case s.NewName != "" && table.Policy(s.NewName) >= 0:
		return nil, duplicatePolicy(s.NewName, table)
	case s.NewName != "":
		p.Name = s.NewName
	case s.Check != nil && p.Commands&(catalog.Insert|catalog.Update) == 0:
		return nil, pgerr.New(pgerr.SyntaxError, "only USING expression allowed for SELECT, DELETE")
	case s.Using != nil && p.Commands == catalog.Insert:
		return nil, pgerr.New(pgerr.SyntaxError, "only WITH CHECK expression allowed for INSERT")
	}
	e.setClauses(table, &p, &s.PolicyClauses)
	others := table.Clone()
	others.Policies = slices.Delete(others.Policies, i, i+1)
	return e.withPolicy(others, p)
}

// DropPolicy returns the catalog without a policy.
func (e *Env) DropPolicy(s *parse.DropPolicy) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	if s.Table.Pos = nowhere; s.IfExists && e.holder(s.Table) == nil {
		e.skip(e.missing("relation", s.Table))
		return e.Catalog, nil
	}
	_, table := e.definedTable(s.Table)
	switch {
	case table.Policy(s.Name) >= 0:
		e.mustOwn(table.Access, "relation", table.Name)
		return e.Catalog.Drop(catalog.Object{Table: table.ID, Policy: s.Name}), nil
	case s.IfExists:
		e.skip(pgerr.New(pgerr.UndefinedObject, `policy "%s" for relation "%s" does not exist`, s.Name, s.Table))
		return e.Catalog, nil
	}
	return nil, undefinedPolicy(s.Name, table)
}

func (e *Env) policyTable(name parse.TableName) *catalog.Table {
	_, table := e.ownTable(name)
	if !table.IsTable() {
		panic(notA("table", table.Name))
	}
	return table
}

func (e *Env) setClauses(table *catalog.Table, p *catalog.Policy, s *parse.PolicyClauses) {
	if s.Roles != nil {
		var err error
		p.Roles, err = e.Roles.Grantees(s.Roles)
		check(nowhere, err)
	}
	if s.Using != nil {
		p.Using = e.policyText(table, s.Using)
	}
	if s.Check != nil {
		p.Check = e.policyText(table, s.Check)
	}
}

func (e *Env) policyText(table *catalog.Table, source *parse.Source) *catalog.Definition {
	defer amendError(withoutPlace)
	b := e.binder()
	return b.draft(source.Text, source.Pos, func() {
		stored := b.tableRange(table, table.Name, nowhere)
		row := b.access(table, nil).expose(table.Name, stored.fields)
		row.schema = e.Catalog.Schema(table.Schema).Name
		b.filter(scanOf(stored), b.policyCondition(row, source.Expr))
	})
}

func (e *Env) withPolicy(table catalog.Table, p catalog.Policy) (*catalog.Database, error) {
	i, found := slices.BinarySearchFunc(table.Policies, p, func(x, y catalog.Policy) int { return strings.Compare(x.Name, y.Name) })
	if found {
		return nil, duplicatePolicy(p.Name, &table)
	}
	table.Policies = slices.Insert(table.Policies, i, p)
	return e.Catalog.AlterTable(table)
}

func undefinedPolicy(name string, table *catalog.Table) error {
	return pgerr.New(pgerr.UndefinedObject, `policy "%s" for table "%s" does not exist`, name, table.Name)
}

func duplicatePolicy(name string, table *catalog.Table) error {
	return pgerr.New(pgerr.DuplicateObject, `policy "%s" for table "%s" already exists`, name, table.Name)
}
