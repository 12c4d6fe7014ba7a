package catalog

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// Access says who may use an object. It is stored as it is.
type Access struct {
	Owner RoleID `json:"owner,omitempty"`
	// Waived holds the privileges that the owner has revoked from itself.
	Waived Privilege `json:"waived,omitempty"`
	ACL    ACL       `json:"acl,omitempty"`
}

// ACL lists grants, at most one for each grantee and grantor. It never changes
// in place.
type ACL []Grant

// ByOwner is the grantor of what an object's owner has granted.
const ByOwner RoleID = 0

// Grant is what one role has given to another.
type Grant struct {
	Grantee    RoleID    `json:"to"`
	Grantor    RoleID    `json:"by,omitempty"`
	Privileges Privilege `json:"privileges"`
	// Options holds those of the privileges that the grantee may pass on.
	Options Privilege `json:"options,omitempty"`
}

var errDependentPrivileges = pgerr.New(pgerr.DependentObjectsStillExist, "dependent privileges exist").
	WithHint("Use CASCADE to revoke them too.")

// With returns the list with one more grant.
func (acl ACL) With(g Grant) ACL {
	next := slices.Clone(acl)
	if i := acl.index(g); i >= 0 {
		next[i].Privileges |= g.Privileges
		next[i].Options |= g.Options
	} else if g.Privileges != 0 {
		next = append(next, g)
	}
	return next
}

// Without returns the list without the privileges and the options of a grant.
func (acl ACL) Without(g Grant) ACL {
	next := slices.Clone(acl)
	if i := acl.index(g); i >= 0 {
		next[i].Privileges &^= g.Privileges
		next[i].Options &^= g.Privileges | g.Options
	}
	return slices.DeleteFunc(next, func(g Grant) bool { return g.Privileges == 0 })
}

func (acl ACL) index(g Grant) int {
	return slices.IndexFunc(acl, func(old Grant) bool { return old.Grantee == g.Grantee && old.Grantor == g.Grantor })
}

// Rooted returns the grants to which a chain of grant options leads from the
// owner, or from outer, which is the table's list if this is a column's. Unless
// cascade is set, it fails if there are others.
func (acl ACL) Rooted(outer ACL, cascade bool) (ACL, error) {
	options := map[RoleID]Privilege{ByOwner: ^Privilege(0)}
	for _, g := range outer {
		options[g.Grantee] |= g.Options
	}
	for grown := true; grown; {
		grown = false
		for _, g := range acl {
			if more := g.Options & options[g.Grantor] &^ options[g.Grantee]; more != 0 {
				options[g.Grantee] |= more
				grown = true
			}
		}
	}
	for _, g := range acl {
		if g.Privileges, g.Options = g.Privileges&^options[g.Grantor], 0; g.Privileges != 0 {
			if !cascade {
				return nil, errDependentPrivileges
			}
			acl = acl.Without(g)
		}
	}
	return acl, nil
}

// Mentions reports whether a role has made or been given any of the grants.
func (acl ACL) Mentions(role RoleID) bool {
	return slices.ContainsFunc(acl, func(g Grant) bool { return g.Grantee == role || g.Grantor == role })
}

// OwnedBy returns the list as it is once a role owns its object, and so needs no
// grant.
func (acl ACL) OwnedBy(owner RoleID) (next ACL) {
	for _, g := range acl {
		if g.Grantor == owner {
			g.Grantor = ByOwner
		}
		if g.Grantee != owner {
			next = next.With(g)
		}
	}
	return next
}

// With returns a with one more grant.
func (a Access) With(g Grant) Access {
	if g.Grantee == a.Owner && g.Grantor == ByOwner {
		a.Waived &^= g.Privileges
	} else {
		a.ACL = a.ACL.With(g)
	}
	return a
}

// Without returns a without the privileges and the options of a grant, and, if
// cascade allows it, without what was granted by those options.
func (a Access) Without(g Grant, cascade bool) (_ Access, err error) {
	if g.Grantee == a.Owner && g.Grantor == ByOwner {
		a.Waived |= g.Privileges
	}
	a.ACL, err = a.ACL.Without(g).Rooted(nil, cascade)
	return a, err
}

// OwnedBy returns a with another owner.
func (a Access) OwnedBy(owner RoleID) Access {
	a.Owner, a.ACL = owner, a.ACL.OwnedBy(owner)
	return a
}
