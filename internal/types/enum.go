package types

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"weak"

	"github.com/terrace/terrace/internal/pgerr"
)

// Enumeration is the definition of an enum type. It is immutable, and there is
// one for each definition, so types that hold it can be compared.
type Enumeration struct {
	// OID is that of the type, and the next number that of its array.
	OID    uint32
	Name   string
	Labels []string

	ordinals   map[string]int
	definition string
}

// enumerations holds, by definition, a weak pointer to each Enumeration in use.
var enumerations sync.Map

// NewEnum returns the enum type with these labels, in their order.
func NewEnum(oid uint32, name string, labels []string) Type {
	head := []string{strconv.FormatUint(uint64(oid), 10), name}
	return Type{Kind: Enum, Enum: EnumerationOf(strings.Join(slices.Concat(head, labels), "\x00"))}
}

// Definition returns the text from which EnumerationOf makes e, or "" for nil.
func (e *Enumeration) Definition() string {
	if e == nil {
		return ""
	}
	return e.definition
}

// EnumerationOf returns the enumeration that has a definition, or nil if the
// text is not one.
func EnumerationOf(definition string) *Enumeration {
	for definition != "" {
		held, found := enumerations.Load(definition)
		if found {
			if e := held.(weak.Pointer[Enumeration]).Value(); e != nil {
				return e
			}
			enumerations.CompareAndDelete(definition, held)
		}
		e := parseEnumeration(strings.Clone(definition))
		if e == nil {
			return nil
		}
		pointer := weak.Make(e)
		if _, raced := enumerations.LoadOrStore(e.definition, pointer); !raced {
			runtime.AddCleanup(e, func(key string) { enumerations.CompareAndDelete(key, pointer) }, e.definition)
			return e
		}
	}
	return nil
}

func parseEnumeration(definition string) *Enumeration {
	fields := strings.Split(definition, "\x00")
	oid, err := strconv.ParseUint(fields[0], 10, 32)
	if err != nil || len(fields) < 2 {
		return nil
	}
	e := &Enumeration{OID: uint32(oid), Name: fields[1], Labels: fields[2:], ordinals: map[string]int{}, definition: definition}
	for i, label := range e.Labels {
		e.ordinals[label] = i
	}
	return e
}

// Ordinal returns the place of a label, from zero, and whether e has it.
func (e *Enumeration) Ordinal(label string) (int, bool) {
	i, ok := e.ordinals[label]
	return i, ok
}

// CheckLabels fails if t is an enum, or an array of one, that lacks a label which v has.
func CheckLabels(v Value, t Type) error {
	switch {
	case t.Enum == nil || v.IsNull():
		return nil
	case !t.Kind.IsArray():
		return t.Enum.check(v.text)
	}
	for _, element := range ReadArray(v.text, Enum).All() {
		if err := CheckLabels(element, t.Elem()); err != nil {
			return err
		}
	}
	return nil
}

func (e *Enumeration) check(label string) error {
	if _, ok := e.ordinals[label]; !ok {
		return pgerr.New(pgerr.InvalidTextRepresentation, `invalid input value for enum %s: "%s"`, e.Name, label)
	}
	return nil
}
