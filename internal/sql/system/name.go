package system

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// This file goes between names and oids.

func init() {
	reg(types.RegClass, (*Source).regClass, func(s *Source, name string) oid { return s.classNamed(name).oid })
	reg(types.RegType, (*Source).regType, func(s *Source, name string) oid { return s.typeNamed(name).OID() })
	reg(types.RegNamespace, (*Source).regNamespace, func(s *Source, name string) oid { return s.schemaNamed(identifier(name)).oid })
	reg(types.RegRole, (*Source).regRole, func(s *Source, name string) oid { return roleOID(s.roleNamed(identifier(name)).ID) })
	reg(types.RegProc, func(_ *Source, id oid) types.Value { return regProc(id) }, func(_ *Source, name string) oid { return procNamed(name).oid })
	reg(types.RegProcedure, (*Source).regProcedure, func(s *Source, name string) oid { return s.procedureNamed(name).oid })

	inquiry("current_schemas(bool) _name", func(s *Source, a arguments) types.Value {
		return arrayOf(types.Name, s.path(a.flag(0)), func(n *namespace) types.Value { return text(n.name) })
	})
	inquiry("pg_table_is_visible(oid) bool", func(s *Source, a arguments) types.Value {
		return ifFound(s.class(a.oid()), func(c *class) types.Value { return boolean(s.findClass(c.name) == c) })
	})
	inquiry("pg_my_temp_schema() oid", func(s *Source, _ arguments) types.Value {
		return integer(cmp.Or(s.findSchema(s.Names.Temporary), &namespace{}).oid)
	})
	inquiry("pg_is_other_temp_schema(oid) bool", constant(boolean(false)))
	inquiry("pg_get_userbyid(oid) name", func(s *Source, a arguments) types.Value {
		if role := s.role(a.oid()); role != nil {
			return text(role.Name)
		}
		return text(fmt.Sprintf("unknown (OID=%d)", a.oid()))
	})
}

// reg adds the casts to a kind such as regclass, and its function such as to_regclass.
func reg(kind types.Kind, show func(*Source, oid) types.Value, find func(*Source, string) oid) {
	convert := func(s *Source, a arguments) types.Value {
		if a[0].Class() == types.IntegerClass {
			return show(s, a.oid())
		}
		if number, err := strconv.ParseUint(a[0].Text(), 10, 32); err == nil || a[0].Text() == "-" {
			return show(s, oid(number))
		}
		return show(s, find(s, a[0].Text()))
	}
	for _, from := range []types.Kind{types.Int2, types.Int4, types.Int8, types.OID, types.Text, types.Varchar, types.Char, types.Name} {
		function.RegisterCast(newInquiry("", []types.Kind{from}, kind, convert))
	}
	inquiry("to_"+kind.Name()+"(text) "+kind.Name(), func(s *Source, a arguments) types.Value {
		value, err := attempt(func() types.Value { return convert(s, a) })
		if pgerr.Is(err, pgerr.InsufficientPrivilege) || pgerr.Is(err, pgerr.SyntaxError) {
			panic(pgerr.From(err))
		}
		return value
	})
}

func attempt(f func() types.Value) (_ types.Value, err error) {
	defer pgerr.Recover(&err)
	return f(), nil
}

// path returns the schemas in which names are sought, with or without the implied ones.
func (s *Source) path(implied bool) (path []*namespace) {
	names := s.Names.SearchPath
	if implied {
		first := slices.DeleteFunc([]string{temporaryAlias, pgCatalog.name}, func(name string) bool { return slices.Contains(names, name) })
		names = append(first, names...)
	}
	for _, name := range names {
		if n := s.findSchema(name); n != nil && s.Roles.Current.Can(n.Access, catalog.Usage) && !slices.Contains(path, n) {
			path = append(path, n)
		}
	}
	return path
}

const temporaryAlias = "pg_temp"

func (s *Source) findSchema(name string) *namespace {
	if n := s.directory().schemaByName[pick(name == temporaryAlias, s.Names.Temporary, name)]; n != nil && s.sees(n) {
		return n
	}
	return nil
}

func (s *Source) schemaNamed(name string) *namespace {
	n := s.findSchema(name)
	if n == nil {
		panic(pgerr.New(pgerr.InvalidSchemaName, `schema "%s" does not exist`, name))
	}
	return n
}

// findClass returns the one that a name stands for without a schema, or nil.
func (s *Source) findClass(name string) *class {
	if s.searched == nil {
		s.searched = s.path(true)
	}
	for _, n := range s.searched {
		if c := n.classes[name]; c != nil {
			return c
		}
	}
	return nil
}

func qualifiedName(spelled string) parse.TableName {
	name, err := parse.Name(spelled)
	if err != nil {
		panic(pgerr.New(pgerr.InvalidName, "invalid name syntax"))
	}
	return name
}

func identifier(spelled string) string {
	name := qualifiedName(spelled)
	if name.Schema != "" {
		panic(pgerr.New(pgerr.InvalidName, "invalid name syntax"))
	}
	return name.Name
}

func (s *Source) classNamed(spelled string) *class {
	name := qualifiedName(spelled)
	c := s.findClass(name.Name)
	if name.Database != "" && name.Database != s.Database.Name {
		panic(pgerr.New(pgerr.FeatureNotSupported, `cross-database references are not implemented: "%s"`, name))
	}
	if name.Schema != "" {
		n := s.schemaNamed(name.Schema)
		if !s.Roles.Current.Can(n.Access, catalog.Usage) {
			panic(pgerr.New(pgerr.InsufficientPrivilege, "permission denied for schema %s", n.name))
		}
		c = n.classes[name.Name]
	}
	if c == nil {
		panic(pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, name))
	}
	return c
}

// byNameOrOID returns the object that an argument stands for. An unknown name is an
// error, and an unknown oid gives nil.
func byNameOrOID[T any](argument types.Value, named func(string) *T, numbered func(oid) *T) *T {
	if argument.Class() == types.TextClass {
		return named(argument.Text())
	}
	return numbered(oid(argument.Int()))
}

func (s *Source) roleNamed(name string) *tenant.Role {
	role, err := s.Roles.Named(name)
	if err != nil || !s.knows(role.ID) {
		panic(pgerr.New(pgerr.UndefinedObject, `role "%s" does not exist`, name))
	}
	return role
}

func (s *Source) roleName(id catalog.RoleID) types.Value {
	return text(s.Roles.Get(cmp.Or(id, tenant.SuperuserID)).Name)
}

// className spells a class: if short, without its schema where that is not needed.
func (s *Source) className(c *class, short bool) string {
	if short && s.findClass(c.name) == c {
		return parse.Quote(c.name)
	}
	return parse.Quote(pick(c.schema.temporary, temporaryAlias, c.schema.name)) + "." + parse.Quote(c.name)
}

// regValue shows an object by its name, or by its oid if it is nil.
func regValue[T any](id oid, object *T, name func(*T) string) types.Value {
	if object == nil {
		return types.RegValue(id, "")
	}
	return types.RegValue(id, name(object))
}

func (s *Source) regClass(id oid) types.Value {
	return regValue(id, s.class(id), func(c *class) string { return s.className(c, true) })
}

func (s *Source) regNamespace(id oid) types.Value {
	return regValue(id, s.schema(id), func(n *namespace) string { return parse.Quote(n.name) })
}

func (s *Source) regRole(id oid) types.Value {
	return regValue(id, s.role(id), func(r *tenant.Role) string { return parse.Quote(r.Name) })
}
