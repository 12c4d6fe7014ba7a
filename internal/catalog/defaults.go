package catalog

import "slices"

// Defaults holds the privileges that new objects get. It is stored as it is.
type Defaults struct {
	// Access has as its owner the role whose objects are meant.
	Access
	// ForSchemas says that they are schemas, and not tables and views.
	ForSchemas bool `json:"forSchemas,omitempty"`
	// Schema, if not zero, is the only one that is meant. Its defaults add to those
	// for all.
	Schema SchemaID `json:"schema,omitempty"`
}

func (d Defaults) isFor(other Defaults) bool {
	return d.Owner == other.Owner && d.ForSchemas == other.ForSchemas && d.Schema == other.Schema
}

// DefaultsFor returns the defaults for some of a role's new objects.
func (d *Database) DefaultsFor(owner RoleID, forSchemas bool, schema SchemaID) Defaults {
	none := Defaults{Access: Access{Owner: owner}, ForSchemas: forSchemas, Schema: schema}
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

// tableAccess returns who may use a role's new table.
func (d *Database) tableAccess(owner RoleID, schema SchemaID) Access {
	access := d.DefaultsFor(owner, false, 0).Access
	for _, g := range d.DefaultsFor(owner, false, schema).ACL {
		access = access.With(g)
	}
	return access
}

// SetSchemaAccess returns d with other privileges on one of its schemas.
func (d *Database) SetSchemaAccess(schema *Schema, access Access) *Database {
	next := d.next()
	next.edit(d.Schemas[schema.Name]).Access = access
	return next
}
