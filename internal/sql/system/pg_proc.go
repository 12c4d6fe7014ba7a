package system

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	pgCatalog.define(1255, "pg_proc", procRows, `oid oid, proname name, pronamespace oid=11, proowner oid=10, prolang oid=12,
		procost float4=1, prorows float4, provariadic oid, prosupport regproc=0, prokind char, prosecdef proleakproof bool=f,
		proisstrict proretset bool, provolatile proparallel char, pronargs int2, pronargdefaults int2=0, prorettype oid,
		proargtypes oidvector, proallargtypes _oid?, proargmodes _char?, proargnames _text?, proargdefaults pg_node_tree?,
		protrftypes _oid?, prosrc text, probin text?, prosqlbody pg_node_tree?, proconfig _text?, proacl _aclitem?`)
	pgCatalog.define(2617, "pg_operator", operatorRows, `oid oid, oprname name, oprnamespace oid=11, oprowner oid=10, oprkind char,
		oprcanmerge oprcanhash bool=f, oprleft oprright oprresult oid, oprcom oprnegate oid=0, oprcode oprrest oprjoin regproc=0`)
	pgCatalog.define(2600, "pg_aggregate", aggregateRows, `aggfnoid regproc, aggkind char=n, aggnumdirectargs int2=0,
		aggtransfn aggfinalfn aggcombinefn aggserialfn aggdeserialfn aggmtransfn aggminvtransfn aggmfinalfn regproc=0,
		aggfinalextra aggmfinalextra bool=f, aggfinalmodify aggmfinalmodify char=r, aggsortop aggtranstype oid=0,
		aggtransspace int4=0, aggmtranstype oid=0, aggmtransspace int4=0, agginitval aggminitval text?`)
	pgCatalog.define(2605, "pg_cast", castRows, "oid castsource casttarget oid, castfunc oid=0, castcontext castmethod char")
	pgCatalog.define(2612, "pg_language", func(s *scan) { s.emit() }, `oid oid=12, lanname name=internal, lanowner oid=10,
		lanispl lanpltrusted bool=f, lanplcallfoid laninline lanvalidator oid=0, lanacl _aclitem?`)

	ofProc := func(signature string, describe func(*proc) types.Value) {
		inquiry(signature, func(_ *Source, a arguments) types.Value { return ifFound(procs().byOID[a.oid()], describe) })
	}
	ofProc("pg_function_is_visible(oid) bool", func(*proc) types.Value { return boolean(true) })
	ofProc("pg_get_function_arguments(oid) text", func(p *proc) types.Value { return text(p.arguments(", ")) })
	ofProc("pg_get_function_identity_arguments(oid) text", func(p *proc) types.Value { return text(p.arguments(", ")) })
	ofProc("pg_get_function_result(oid) text", func(p *proc) types.Value { return text(pick(p.Set != nil, "SETOF ", "") + spell(p.Result)) })
	// No function is written in SQL, and all of these objects are in pg_catalog.
	inquiry("pg_get_function_sqlbody(oid) text", constant(null))
	inquiry("pg_get_functiondef(oid) text", constant(null))
	for _, object := range []string{"operator", "opclass", "opfamily", "collation", "statistics_obj"} {
		inquiry("pg_"+object+"_is_visible(oid) bool", constant(boolean(true)))
	}
}

// proc is a function or an operator, under one of its names.
type proc struct {
	*function.Function
	oid  oid
	name string
}

type procList struct {
	functions, operators []*proc
	byOID                map[oid]*proc
}

// procs lists the registry, once all have added to it, and the internal functions.
var procs = sync.OnceValue(func() procList {
	list := procList{byOID: map[oid]*proc{}}
	add := func(p *proc) {
		switch {
		case p.Syntax == function.OperatorSyntax:
			list.operators = append(list.operators, p)
		case list.byOID[p.oid] == nil && !strings.Contains(p.name, "."):
			list.functions, list.byOID[p.oid] = append(list.functions, p), p
		}
	}
	for name, f := range function.All() {
		p := &proc{Function: f, name: name}
		p.oid = derivedOID(0, name, p.arguments(","))
		add(p)
	}
	internal := []string{subscriptHandler}
	for _, kind := range append(types.Kinds(), types.AnyElement) {
		internal = append(internal, conversionsOf(kind)...)
	}
	for _, name := range internal {
		add(&proc{Function: &function.Function{Result: types.Void}, oid: internalOID(name), name: name})
	}
	return list
})

const subscriptHandler = "array_subscript_handler"

// internalOID returns that of a function which no statement can call. Drivers tell
// arrays and other types apart by the names of those.
func internalOID(name string) oid { return derivedOID(0, name, "") }

// conversionsOf names the functions with which PostgreSQL reads and writes a kind.
func conversionsOf(kind types.Kind) []string {
	stem := kind.Name()
	switch {
	case kind == kind.Array():
		stem = "array_"
	case kind.IsPolymorphic():
		stem = "anyelement_"
	case strings.ContainsAny(categoryOf(kind), "DTEP"),
		slices.Contains([]types.Kind{types.Numeric, types.UUID, types.JSON, types.JSONB, types.NodeTree}, kind):
		stem += "_"
	}
	return []string{stem + "in", stem + "out", stem + "recv", stem + "send"}
}

// A signature's Unknown is PostgreSQL's type "any".
const anyOID = 2276

func spell(kind types.Kind) string { return pick(kind == types.Unknown, `"any"`, kind.String()) }

func signatureOID(kind types.Kind) types.Value {
	return integer(pick(kind == types.Unknown, anyOID, types.Of(kind).OID()))
}

func (p *proc) arguments(separator string) string {
	names := make([]string, len(p.Args))
	for i, kind := range p.Args {
		names[i] = pick(p.Variadic && i == len(names)-1, "VARIADIC ", "") + spell(kind)
	}
	return strings.Join(names, separator)
}

func procRows(s *scan) {
	for _, p := range procs().functions {
		variadic := integer(0)
		if p.Variadic {
			variadic = signatureOID(p.Args[len(p.Args)-1])
		}
		s.emit(integer(p.oid), text(p.name), types.FloatValue(pick(p.Set != nil, 1000.0, 0)), variadic, text(p.kind()),
			boolean(!p.SeesNulls), boolean(p.Set != nil), text("isv"[p.Volatility:][:1]), text(pick(p.AsksSession, "r", "s")),
			integer(len(p.Args)), signatureOID(p.Result), vectorOf(types.OID, p.Args, signatureOID), text(p.name))
	}
}

func (p *proc) kind() string {
	return pick(p.Aggregate != nil, "a", pick(p.Name != "" && p.New == nil && p.Set == nil, "w", "f"))
}

func aggregateRows(s *scan) {
	for _, p := range procs().functions {
		if p.Aggregate != nil {
			s.emit(regProc(p.oid))
		}
	}
}

func operatorRows(s *scan) {
	for _, p := range procs().operators {
		isPrefix := len(p.Args) == 1
		s.emit(integer(p.oid), text(p.name), text(pick(isPrefix, "l", "b")), pick(isPrefix, integer(0), signatureOID(p.Args[0])),
			signatureOID(p.Args[len(p.Args)-1]), signatureOID(p.Result))
	}
}

// castRows leaves out, as PostgreSQL does, the casts of arrays and those by way of text.
func castRows(s *scan) {
	isCastable := func(t types.Type) bool {
		return !t.Kind.IsArray() && !t.Kind.IsPolymorphic() && t.Kind != types.Unknown
	}
	for _, from := range builtinTypes {
		for _, to := range builtinTypes {
			for context := function.Implicit; context <= function.Explicit && from != to && isCastable(from) && isCastable(to); context++ {
				f, ok := function.Cast(from, to, context)
				if ok && (context == function.Implicit || from.Kind.IsString() == to.Kind.IsString()) {
					s.emit(integer(derivedOID(from.OID(), "cast", typeName(to))), integer(from.OID()), integer(to.OID()),
						text("iae"[context:][:1]), text(pick(f.Relabel, "b", "f")))
					break
				}
			}
		}
	}
}

func regProc(id oid) types.Value {
	return regValue(id, procs().byOID[id], func(p *proc) string { return parse.Quote(p.name) })
}

func (*Source) regProcedure(id oid) types.Value {
	return regValue(id, procs().byOID[id], func(p *proc) string { return parse.Quote(p.name) + "(" + p.arguments(",") + ")" })
}

// overloads returns the functions that have a name.
func overloads(spelled string) []*proc {
	name := qualifiedName(spelled)
	return slices.DeleteFunc(slices.Clone(procs().functions), func(p *proc) bool {
		return p.name != name.Name || cmp.Or(name.Schema, pgCatalog.name) != pgCatalog.name
	})
}

func undefinedFunction(spelled string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedFunction, `function "%s" does not exist`, spelled)
}

func procNamed(spelled string) *proc {
	switch found := overloads(spelled); len(found) {
	case 0:
		panic(undefinedFunction(spelled))
	case 1:
		return found[0]
	}
	panic(pgerr.New(pgerr.AmbiguousFunction, `more than one function named "%s"`, spelled))
}

// procedureNamed finds a function by its name and argument types. An internal one
// takes types that Terrace lacks, so its name is enough.
func (s *Source) procedureNamed(spelled string) *proc {
	name, list, ok := strings.Cut(spelled, "(")
	if !ok {
		panic(pgerr.New(pgerr.InvalidTextRepresentation, "expected a left parenthesis"))
	}
	found := overloads(name)
	if len(found) == 1 && found[0].Name == "" {
		return found[0]
	}
	var args []types.Kind
	for typeName := range strings.FieldsFuncSeq(strings.TrimRight(list, ") "), func(r rune) bool { return r == ',' }) {
		args = append(args, s.typeNamed(typeName).Kind)
	}
	for _, p := range found {
		if slices.Equal(p.Args, args) {
			return p
		}
	}
	panic(undefinedFunction(spelled))
}
