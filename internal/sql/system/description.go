package system

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	pgCatalog.define(2609, "pg_description", descriptionRows, "objoid classoid oid, objsubid int4, description text")
	pgCatalog.define(2396, "pg_shdescription", sharedDescriptionRows, "objoid classoid oid, description text")
	inquiry("obj_description(oid [name) text", objectDescription)
	inquiry("shobj_description(oid name) text", objectDescription)
	inquiry("col_description(oid int4) text", func(s *Source, a arguments) types.Value {
		return ifFound(s.class(a.oid()), func(c *class) types.Value {
			return ifFound(c.column(a[1].Int()), func(x *catalog.Column) types.Value { return textOrNull(x.Comment) })
		})
	})
}

func descriptionRows(s *scan) {
	add := func(id, list oid, column catalog.ColumnID, comment string) {
		if comment != "" {
			s.emit(integer(id), integer(list), integer(column), text(comment))
		}
	}
	for _, n := range s.schemas() {
		add(n.oid, pgNamespace, 0, n.comment)
	}
	for _, e := range s.directory().enums {
		if id := oid(e.ID) + catalog.FirstOID; s.enum(id) != nil {
			add(id, pgType, 0, e.Comment)
		}
	}
	for c := range s.classes(anyKind) {
		add(c.oid, pgClass, 0, c.comment)
		for i := 0; c.kind != indexKind && i < len(c.table.Columns); i++ {
			add(c.oid, pgClass, c.table.Columns[i].ID, c.table.Columns[i].Comment)
		}
		for _, k := range c.constraints {
			add(k.oid, pgConstraint, 0, k.comment)
		}
	}
	s.eachPolicy(func(c *class, p *catalog.Policy, _ []catalog.RoleID) { add(policyOID(c, p), pgPolicy, 0, p.Comment) })
}

func sharedDescriptionRows(s *scan) {
	for _, d := range s.databases() {
		if d.Comment != "" {
			s.emit(integer(databaseOID(d)), integer(pgDatabase), text(d.Comment))
		}
	}
	for _, r := range s.roles() {
		if r.Comment != "" {
			s.emit(integer(roleOID(r.ID)), integer(pgAuthid), text(r.Comment))
		}
	}
}

func objectDescription(s *Source, a arguments) types.Value {
	lists := []oid{pgClass, pgNamespace, pgType, pgConstraint}
	if len(a) > 1 {
		lists = []oid{cmp.Or(pgCatalog.classes[a[1].Text()], &class{}).oid}
	}
	for _, list := range lists {
		if comment := s.comment(address{list, a.oid()}); comment != "" {
			return text(comment)
		}
	}
	return null
}

func (s *Source) comment(of address) (comment string) {
	switch of.list {
	case pgClass:
		return cmp.Or(s.class(of.id), &class{}).comment
	case pgNamespace:
		return cmp.Or(s.schema(of.id), &namespace{}).comment
	case pgConstraint:
		return cmp.Or(s.constraint(of.id), &constraint{}).comment
	case pgType:
		e := cmp.Or(s.enum(of.id), &catalog.Enum{})
		return pick(oid(e.ID)+catalog.FirstOID == of.id, e.Comment, "")
	case pgDatabase:
		return cmp.Or(s.databaseArgument(integer(of.id)), &tenant.Database{}).Comment
	case pgAuthid:
		return cmp.Or(s.role(of.id), &tenant.Role{}).Comment
	case pgPolicy:
		all := scan{Source: s, relation: relations[pgDatabase]}
		all.eachPolicy(func(c *class, p *catalog.Policy, _ []catalog.RoleID) {
			comment = pick(policyOID(c, p) == of.id, p.Comment, comment)
		})
	}
	return comment
}
