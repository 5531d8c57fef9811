// Package symtable implements _symtable, which shows the compiler's scopes.
package symtable

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scope"
)

type (
	thread = object.Thread
	value  = object.Value
)

// A symbol is an int with its flags below bindingShift and its binding above.
const bindingShift = 12

var constants = []struct {
	name  string
	value int
}{
	{"USE", int(scope.Used)}, {"DEF_GLOBAL", int(scope.DeclaredGlobal)}, {"DEF_NONLOCAL", int(scope.DeclaredNonlocal)},
	{"DEF_LOCAL", int(scope.Assigned)}, {"DEF_PARAM", int(scope.Param)}, {"DEF_TYPE_PARAM", int(scope.TypeParam)},
	{"DEF_FREE_CLASS", int(scope.FreeInChild)}, {"DEF_IMPORT", int(scope.Imported)}, {"DEF_BOUND", int(scope.Bound)},
	{"DEF_ANNOT", int(scope.Annotated)}, {"DEF_COMP_ITER", int(scope.CompTarget)}, {"DEF_COMP_CELL", int(scope.CompCell)},
	{"TYPE_FUNCTION", int(scope.Function)}, {"TYPE_CLASS", int(scope.Class)}, {"TYPE_MODULE", int(scope.Module)},
	{"TYPE_ANNOTATION", int(scope.Annotation)}, {"TYPE_TYPE_ALIAS", int(scope.TypeAlias)},
	{"TYPE_TYPE_PARAMETERS", int(scope.TypeParams)}, {"TYPE_TYPE_VARIABLE", int(scope.TypeVariable)},
	{"LOCAL", int(scope.Local)}, {"GLOBAL_EXPLICIT", int(scope.GlobalExplicit)}, {"GLOBAL_IMPLICIT", int(scope.GlobalImplicit)},
	{"FREE", int(scope.Free)}, {"CELL", int(scope.Cell)}, {"SCOPE_OFF", bindingShift}, {"SCOPE_MASK", 15},
}

// entry is one scope.
type entry struct {
	object.Header
	scope                     *scope.Scope
	symbols, params, children value
}

var entryType = object.NewType[entry]("symtable entry", object.ObjectType, 0)

func init() {
	entryType.Define(object.Spec{Slots: object.Slots{Repr: repr}, Members: members})
	object.RegisterModule("_symtable", func(t *thread, m *object.Module) error {
		m.Add(t, bind.F3("symtable(source, filename, startstr, /)", symtable))
		for _, c := range constants {
			m.Set(t, c.name, object.Int(c.value))
		}
		return nil
	})
}

func members() []object.Member {
	return []object.Member{
		bind.ReadOnly("id", func(e *entry) value { return object.Uint64(e.Value().ID()) }),
		bind.ReadOnly("name", func(e *entry) value { return object.NewStr(e.scope.Name).Value() }),
		bind.ReadOnly("type", func(e *entry) value { return object.Int(int(e.scope.Kind)) }),
		bind.ReadOnly("lineno", func(e *entry) value { return object.Int(int(e.scope.Span.Line)) }),
		bind.ReadOnly("nested", func(e *entry) value { return object.Bool(e.scope.Nested) }),
		bind.ReadOnly("symbols", func(e *entry) value { return e.symbols }),
		bind.ReadOnly("varnames", func(e *entry) value { return e.params }),
		bind.ReadOnly("children", func(e *entry) value { return e.children }),
	}
}

func repr(t *thread, v value) (value, error) {
	s := object.Unchecked[entry](v).scope
	return object.Sprintf(t, "<symtable entry %s(%d), line %d>", s.Name, v.ID(), s.Span.Line)
}

func symtable(t *thread, source, filename value, mode string) (value, error) {
	opts, err := frontend.Configure(mode, 0, -1)
	if err != nil {
		return object.Nil, object.ValueError.Errorf("symtable() arg 3 must be 'exec' or 'eval' or 'single'")
	}
	decode, err := object.ImportFrom(t, "os", "fsdecode")
	if err == nil {
		filename, err = object.Call(t, decode, filename)
	}
	if err != nil {
		return object.Nil, err
	}
	name, ok := object.AsStr(filename)
	if !ok {
		return object.Nil, bind.WrongType("symtable() argument 2", "str", filename)
	}
	opts.Filename = name.String()
	table, err := frontend.Scopes(t, source, opts)
	if err != nil {
		return object.Nil, err
	}
	return newEntry(t, table.Top), nil
}

// newEntry recurses no deeper than the analysis that made s.
func newEntry(t *thread, s *scope.Scope) value {
	symbols, params, children := object.NewDict(t), object.NewList(t), object.NewList(t)
	for _, sym := range s.Symbols {
		name := object.Intern(sym.Name)
		symbols.SetStr(t, name, object.Int(int(sym.Binding)<<bindingShift|int(sym.Flags)&(1<<bindingShift-1)))
		if sym.Flags&scope.Param != 0 {
			params.Append(t, name.Value())
		}
	}
	for _, child := range s.Children {
		children.Append(t, newEntry(t, child))
	}
	return (&entry{entryType.ObjectHeader(), s, symbols.Value(), params.Value(), children.Value()}).Value()
}
