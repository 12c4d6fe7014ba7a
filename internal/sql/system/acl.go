package system

import (
	"cmp"
	"regexp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// privilegeLetters has the privileges in the order in which an aclitem shows them.
var privilegeLetters = []struct {
	privilege catalog.Privilege
	letter    byte
}{
	{catalog.Insert, 'a'}, {catalog.Select, 'r'}, {catalog.Update, 'w'}, {catalog.Delete, 'd'}, {catalog.Truncate, 'D'},
	{catalog.References, 'x'}, {catalog.Trigger, 't'}, {catalog.Usage, 'U'}, {catalog.Create, 'C'}, {catalog.Temporary, 'T'},
	{catalog.Connect, 'c'}, {catalog.Maintain, 'm'},
}

func (c *class) privileges() catalog.Privilege {
	if c.kind == sequenceKind {
		return catalog.SequencePrivileges
	}
	return catalog.TablePrivileges
}

// grants returns those on an object between roles that the reader knows, with their
// grantors named. The first is what the owner keeps of all.
func (s *Source) grants(a catalog.Access, all catalog.Privilege) (list []catalog.Grant) {
	for _, g := range append(catalog.ACL{{Grantee: a.Owner, Privileges: all &^ a.Waived}}, a.ACL...) {
		if g.Grantor = cmp.Or(g.Grantor, a.Owner); g.Privileges != 0 && s.knows(g.Grantee) && s.knows(g.Grantor) {
			list = append(list, g)
		}
	}
	return list
}

// acl returns an array of aclitems, or NULL if nothing was granted or revoked.
func (s *Source) acl(a catalog.Access, all catalog.Privilege) types.Value {
	if len(a.ACL) == 0 && a.Waived == 0 {
		return null
	}
	return s.aclItems(s.grants(a, all))
}

func (s *Source) aclItems(grants []catalog.Grant) types.Value {
	return arrayOf(types.ACLItem, grants, func(g catalog.Grant) types.Value {
		var item []byte
		if g.Grantee != catalog.Public {
			item = append(item, s.aclName(g.Grantee)...)
		}
		item = append(item, '=')
		for _, p := range privilegeLetters {
			if g.Privileges&p.privilege != 0 {
				item = append(item, p.letter)
			}
			if g.Options&p.privilege != 0 {
				item = append(item, '*')
			}
		}
		return text(string(item) + "/" + s.aclName(g.Grantor))
	})
}

var plainACLName = regexp.MustCompile(`^\w+$`)

func (s *Source) aclName(id catalog.RoleID) string {
	name := s.Roles.Get(id).Name
	if plainACLName.MatchString(name) {
		return name
	}
	return parse.Quote(name)
}
