package parse

// Name reads the name of a relation, as a function is given it in a string.
func Name(text string) (TableName, error) { return run(text, 0, (*parser).tableName) }

// Type reads the name of a type, given likewise.
func Type(text string) (TypeName, error) { return run(text, 0, (*parser).typeName) }
