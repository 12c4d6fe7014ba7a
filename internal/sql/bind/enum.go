package bind

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// maxLabel is PostgreSQL's limit on the bytes of a label.
const maxLabel = 63

// enumNamed returns nil if a name is left to the built-in types, which come first.
func (b *binder) enumNamed(name parse.TypeName) *catalog.Enum {
	if _, err := types.Lookup(name.Name); name.End == 0 || name.Schema == "" && err == nil {
		return nil
	}
	qualified := parse.TableName{Pos: name.Pos, Schema: name.Schema, Name: name.Name}
	o := b.named(name.Pos, name.End, func() catalog.Object {
		if b.stored != nil && b.stored.kept {
			return b.keptObject(name.Name)
		}
		if enum := b.findEnum(qualified); enum != nil {
			return catalog.Object{Enum: enum.ID}
		}
		return catalog.Object{}
	})
	switch {
	case o.Enum == 0 && name.Schema != "":
		panic(b.undefinedType(qualified).At(name.Offset()))
	case o.Enum != 0 && name.Mods != nil:
		panic(errorAt(name, pgerr.SyntaxError, `type modifier is not allowed for type "%s"`, qualified))
	}
	return b.Catalog.Enum(o.Enum)
}

func (e *Env) undefinedType(name parse.TableName) *pgerr.Error {
	if name.Schema != "" && e.schema(name.Schema) == nil && !isSystemTable(name) {
		return undefinedSchema(name.Schema)
	}
	return pgerr.New(pgerr.UndefinedObject, `type "%s" does not exist`, name)
}

// findEnum returns the one with a name, or nil.
func (e *Env) findEnum(name parse.TableName) *catalog.Enum {
	for schema := range e.searchedSchemas(name) {
		if enum := schema.Enum(name.Name); enum != nil {
			return enum
		}
	}
	return nil
}

// OwnEnum returns a copy of an enum that the role owns.
func (e *Env) OwnEnum(name parse.TableName) (_ catalog.Enum, err error) {
	defer pgerr.Recover(&err)
	return e.ownEnum(name), nil
}

func (e *Env) ownEnum(name parse.TableName) catalog.Enum {
	name.Pos = nowhere
	enum := e.findEnum(name)
	if enum == nil {
		panic(e.undefinedType(name))
	}
	e.mustOwn(enum.Access, "type", enum.Name)
	own := *enum
	own.Labels = slices.Clone(own.Labels)
	return own
}

// CreateEnum returns the catalog with one more enum. It may set Temporary, as CreateView does.
func (e *Env) CreateEnum(s *parse.CreateEnum) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	s.Name.Pos = nowhere
	enum := catalog.Enum{Schema: e.madeSchema(s.Name, false).ID, Name: s.Name.Name, Access: e.newOwner()}
	seen := map[string]bool{}
	for _, label := range s.Labels {
		if checkLabel(label); seen[label] {
			return nil, pgerr.New(pgerr.UniqueViolation, `enum label "%s" used more than once`, label)
		}
		seen[label], enum.Labels = true, append(enum.Labels, strings.Clone(label))
	}
	return e.Catalog.PutEnum(enum)
}

func checkLabel(label string) {
	if len(label) > maxLabel {
		panic(pgerr.New(pgerr.InvalidName, `invalid enum label "%s"`, label).WithDetail("Labels must be %d bytes or less.", maxLabel))
	}
}

// AlterEnum returns the catalog with an enum changed. For a renamed label that is only
// the first step, which adds the new one beside it; Relabel and DropLabel are the others.
func (e *Env) AlterEnum(s *parse.AlterEnum) (_ *catalog.Database, err error) {
	defer pgerr.Recover(&err)
	enum := e.ownEnum(s.Name)
	switch {
	case s.NewName != "":
		e.checkSchema(e.Catalog.Schema(enum.Schema), catalog.Create, nowhere)
		enum.Name = s.NewName
	case s.Schema != "":
		enum.Schema = e.destination(e.Catalog.Schema(enum.Schema), s.Schema).ID
	default:
		e.addLabel(&enum, s)
	}
	return e.Catalog.PutEnum(enum)
}

func (e *Env) addLabel(enum *catalog.Enum, s *parse.AlterEnum) {
	checkLabel(s.Label)
	place := len(enum.Labels)
	if s.Place != "" {
		place = slices.Index(enum.Labels, s.Other)
	}
	switch {
	case slices.Contains(enum.Labels, s.Label) && (place >= 0 || s.Place != "instead"):
		e.failOrSkip(pgerr.New(pgerr.DuplicateObject, `enum label "%s" already exists`, s.Label), s.IfNotExists)
		return
	case place < 0:
		panic(pgerr.New(pgerr.InvalidParameterValue, `"%s" is not an existing enum label`, s.Other))
	case s.Place == "after":
		place++
	}
	enum.Labels = slices.Insert(enum.Labels, place, strings.Clone(s.Label))
}
