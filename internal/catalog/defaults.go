package catalog

import "slices"

// Defaults holds the privileges that new objects get. It is stored as it is.
type Defaults struct {
	// Access has as its owner the role whose objects are meant.
	Access
	// Kind is "schema", "sequence", or "table", which stands for views too.
	Kind string `json:"kind"`
	// Schema, if not zero, is the only one that is meant. Its defaults add to those
	// for all.
	Schema SchemaID `json:"schema,omitempty"`
}

func (d Defaults) isFor(other Defaults) bool {
	return d.Owner == other.Owner && d.Kind == other.Kind && d.Schema == other.Schema
}

// DefaultsFor returns the defaults for some of a role's new objects.
func (d *Database) DefaultsFor(owner RoleID, kind string, schema SchemaID) Defaults {
	none := Defaults{Access: Access{Owner: owner}, Kind: kind, Schema: schema}
	if i := slices.IndexFunc(d.Defaults, none.isFor); i >= 0 {
		return d.Defaults[i]
	}
	return none
}

// SetDefaults returns d with defaults in place of those for the same objects.
func (d *Database) SetDefaults(defaults Defaults) *Database {
	next := d.next()
	next.Defaults = slices.DeleteFunc(slices.Clone(d.Defaults), defaults.isFor)
	if len(defaults.ACL) > 0 || defaults.Waived != 0 && defaults.Schema == 0 {
		next.Defaults = append(next.Defaults, defaults)
	}
	return next
}

// tableAccess returns who may use a role's new relation.
func (d *Database) tableAccess(t *Table, schema SchemaID) Access {
	kind := "table"
	if t.Sequence != nil {
		kind = t.Kind()
	}
	access := d.DefaultsFor(t.Owner, kind, 0).Access
	for _, g := range d.DefaultsFor(t.Owner, kind, schema).ACL {
		access = access.With(g)
	}
	return access
}

// SetSchemaAccess returns d with other privileges on one of its schemas.
func (d *Database) SetSchemaAccess(schema *Schema, access Access) *Database {
	next := d.next()
	next.edit(schema.ID).Access = access
	return next
}
