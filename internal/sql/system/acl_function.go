package system

import (
	"regexp"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func init() {
	inquiry("acldefault(char oid) _aclitem", defaultACL)
	function.RegisterSet("aclexplode", types.ACLItem.Array(), []function.Column{
		{Name: "grantor", Type: builtinType("oid")}, {Name: "grantee", Type: builtinType("oid")},
		{Name: "privilege_type", Type: types.Of(types.Text)}, {Name: "is_grantable", Type: types.Of(types.Bool)},
	}, explodeACL)
}

// initialPrivileges has what everyone and the owner hold on a new object, by the letter of its kind.
var initialPrivileges = map[string]struct{ public, owner catalog.Privilege }{
	"c": {},
	"d": {catalog.Connect | catalog.Temporary, catalog.DatabasePrivileges},
	"n": {owner: catalog.SchemaPrivileges},
	"r": {owner: catalog.TablePrivileges},
	"s": {owner: catalog.SequencePrivileges},
}

// defaultACL returns what an ACL of NULL stands for. It is NULL itself for an owner whom the reader does not know.
func defaultACL(s *Source, a arguments) types.Value {
	initial, ok := initialPrivileges[a[0].Text()]
	if !ok {
		panic(pgerr.Unsupported(`acldefault for objects of kind "` + a[0].Text() + `"`))
	}
	owner := s.role(oid(a[1].Int()))
	if owner == nil {
		return null
	}
	var grants []catalog.Grant
	for _, g := range []catalog.Grant{{Grantee: catalog.Public, Privileges: initial.public}, {Grantee: owner.ID, Privileges: initial.owner}} {
		if g.Grantor = owner.ID; g.Privileges != 0 {
			grants = append(grants, g)
		}
	}
	return s.aclItems(grants)
}

// explodeACL makes a row for each privilege of each aclitem.
func explodeACL(env *function.Env, acl types.Value, out []*vector.Vector) (err error) {
	defer pgerr.Recover(&err)
	s := env.Session.(Asker).Source()
	for _, item := range types.ReadArray(acl.Text(), types.ACLItem).All() {
		if item.IsNull() {
			return pgerr.New(pgerr.NullValueNotAllowed, "ACL arrays must not contain null values")
		}
		parts := aclItemParts.FindStringSubmatch(item.Text())
		if parts == nil {
			return pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type aclitem: "%s"`, item.Text())
		}
		grantee, letters, grantor := s.aclRole(parts[1]), parts[2], s.aclRole(parts[3])
		for _, p := range privilegeLetters {
			if _, after, held := strings.Cut(letters, string(p.letter)); held {
				row := []types.Value{integer(grantor), integer(grantee), text(p.privilege.Names()[0]), boolean(strings.HasPrefix(after, "*"))}
				for i, v := range row {
					out[i].AppendValue(v)
				}
			}
		}
	}
	return nil
}

var aclItemParts = regexp.MustCompile(`^(\w*|(?:"[^"]*")+)=((?:[arwdDxtUCTcm]\*?)*)/(\w+|(?:"[^"]*")+)$`)

// aclRole undoes aclName.
func (s *Source) aclRole(name string) oid {
	if name == "" {
		return roleOID(catalog.Public)
	}
	if name[0] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	}
	return roleOID(s.roleNamed(name).ID)
}
