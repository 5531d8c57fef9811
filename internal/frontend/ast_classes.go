package frontend

import (
	"strings"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

var (
	nameFields     = object.Intern("_fields")
	nameAttributes = object.Intern("_attributes")
	nameFieldTypes = object.Intern("_field_types")

	positionNames = object.StrTuple("lineno", "col_offset", "end_lineno", "end_col_offset")
)

// A class is one runtime's class for a kind of node.
type class struct {
	*object.Type
	fields     *object.Tuple
	traversing string // ends the message of a RecursionError
	// only is the shared instance of an operator or a context.
	only object.Value
}

// rootKind stands for ast.AST.
var rootKind = &syntax.Kind{Name: "AST"}

// classes is immutable once published.
type classes map[*syntax.Kind]*class

var runtimeClasses = object.NewPerRuntime[atomic.Pointer[classes]]()

// classesOf returns the runtime's classes. Threads may race to make them, and one wins.
func classesOf(t *object.Thread) (classes, error) {
	published := runtimeClasses.Get(t)
	if published.Load() == nil {
		made := classes{}
		if err := made.build(t); err != nil {
			return nil, err
		}
		published.CompareAndSwap(nil, &made)
	}
	return *published.Load(), nil
}

// NodeClasses returns ast.AST and all the classes derived from it.
func NodeClasses(t *object.Thread) ([]*object.Type, error) {
	all, err := classesOf(t)
	if err != nil {
		return nil, err
	}
	types := []*object.Type{all[rootKind].Type}
	for _, kind := range syntax.Nodes().Kinds {
		types = append(types, all[kind].Type)
	}
	return types, nil
}

func (all classes) build(t *object.Thread) error {
	if err := all.add(t, rootKind); err != nil {
		return err
	}
	kinds := syntax.Nodes().Kinds
	for _, kind := range kinds {
		if err := all.add(t, kind); err != nil {
			return err
		}
	}
	for _, kind := range kinds {
		if kind.Variants == nil {
			if err := all.annotate(t, kind); err != nil {
				return err
			}
		}
	}
	return nil
}

func (all classes) add(t *object.Thread, kind *syntax.Kind) error {
	c, base, namespace := &class{traversing: " while traversing '" + kind.Name + "' node"}, nodeType, object.NewDict(t)
	names := make([]string, len(kind.Fields))
	for i, f := range kind.Fields {
		names[i] = f.Name
	}
	c.fields = object.StrTuple(names...)
	namespace.SetStr(t, nameFields, c.fields.Value())
	namespace.SetStr(t, object.Intern("__match_args__"), c.fields.Value())
	namespace.SetStr(t, object.Intern("__module__"), object.Intern("ast").Value())
	namespace.SetStr(t, object.Intern("__doc__"), object.NewStr(documentation(kind)).Value())
	if root := all[rootKind]; root != nil {
		base = root.Type
	}
	switch {
	case kind.Base != nil:
		base = all[kind.Base].Type
	case kind.Positioned:
		namespace.SetStr(t, nameAttributes, positionNames.Value())
	default:
		namespace.SetStr(t, nameAttributes, object.EmptyTuple.Value())
	}
	for _, name := range optionalNames(kind) {
		namespace.SetStr(t, object.Intern(name), object.None)
	}
	made, err := object.Call(t, object.TypeType.Value(), object.Intern(kind.Name).Value(), object.NewTuple(base.Value()).Value(), namespace.Value())
	if err != nil {
		return err
	}
	c.Type, all[kind] = object.Unchecked[object.Type](made), c
	if kind.Base != nil && kind.Enumerated() {
		c.only = object.Alloc(t, c.Type)
	}
	return nil
}

// optionalNames returns the attributes that default to None.
func optionalNames(kind *syntax.Kind) (names []string) {
	for _, f := range kind.Fields {
		if f.Optional && !f.List {
			names = append(names, f.Name)
		}
	}
	if kind.Base == nil && hasOptionalEnd(kind) {
		names = append(names, "end_lineno", "end_col_offset")
	}
	return names
}

// family returns the class that declares a kind's position attributes.
func family(kind *syntax.Kind) *syntax.Kind {
	if kind.Base != nil {
		return kind.Base
	}
	return kind
}

func hasOptionalEnd(kind *syntax.Kind) bool {
	name := family(kind).Name
	return kind.Positioned && name != "pattern" && name != "type_param"
}

// documentation returns a kind's rule in the abstract grammar.
func documentation(kind *syntax.Kind) string {
	var parts []string
	for _, variant := range kind.Variants {
		parts = append(parts, documentation(variant))
	}
	if parts != nil {
		separator := "\n" + strings.Repeat(" ", len(kind.Name)) + " | "
		if kind.Enumerated() {
			separator = " | "
		}
		return kind.Name + " = " + strings.Join(parts, separator)
	}
	for _, f := range kind.Fields {
		typ := f.TypeName
		if f.Optional {
			typ += "?"
		}
		if f.List {
			typ += "*"
		}
		parts = append(parts, typ+" "+f.Name)
	}
	if parts == nil {
		return kind.Name
	}
	return kind.Name + "(" + strings.Join(parts, ", ") + ")"
}

var builtinFieldTypes = map[string]*object.Type{
	"identifier": object.StrType, "string": object.StrType, "int": object.IntType, "constant": object.ObjectType,
}

func (all classes) annotate(t *object.Thread, kind *syntax.Kind) (err error) {
	c, types := all[kind], object.NewDict(t)
	for i, f := range kind.Fields {
		var typ object.Value
		if f.Kind != nil {
			typ = all[f.Kind].Value()
		} else {
			typ = builtinFieldTypes[f.TypeName].Value()
		}
		if f.List {
			typ, err = object.Hooks.GenericAlias(t, object.ListType.Value(), typ)
		} else if f.Optional {
			typ, err = object.Hooks.Union(t, typ, object.None)
		}
		if err != nil {
			return err
		}
		types.SetStr(t, nameAt(c.fields, i), typ)
	}
	c.SetAttr(t, nameFieldTypes, types.Value())
	return object.SetAttr(t, c.Value(), object.Intern("__annotations__"), types.Value())
}

func nameAt(names *object.Tuple, i int) *object.Str { return object.Unchecked[object.Str](names.At(i)) }
