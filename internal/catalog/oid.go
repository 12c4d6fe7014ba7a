package catalog

// FirstOID is the lowest oid that PostgreSQL gives to an object of a user's. Clients
// rely on that, so such an object's oid is its id plus FirstOID.
const FirstOID = 16384

// DefaultSchemaID is the id of the schema that a new database has.
const DefaultSchemaID SchemaID = 1

// OID returns the oid that a table or a view has to clients. The sum wraps for
// the server's own relations, whose ids lie at the very top.
func (id TableID) OID() uint32 { return uint32(id) + FirstOID }
