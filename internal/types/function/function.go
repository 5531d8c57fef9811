// Package function is the Python face of functions, bound methods and cells.
package function

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func init() {
	object.FunctionType.Define(object.Spec{
		Doc:     "Create a function from a code object and a dict of globals.",
		Slots:   object.Slots{Repr: functionRepr, DescrGet: bindFunction},
		Members: functionMembers,
	})
}

func functionMembers() []object.Member {
	type fn = *object.Function
	return []object.Member{
		bind.New(bind.F7("function($type, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)", newFunction)),
		bind.ReadOnly("__closure__", closureOf),
		bind.GetSet("__doc__", func(_ *object.Thread, f fn) (object.Value, error) { return f.Doc(), nil }, setDoc),
		bind.ReadOnly("__globals__", func(f fn) object.Value { return f.Globals.Value() }),
		bind.Field("__module__", func(f fn) *object.Field { return &f.Module }),
		bind.ReadOnly("__builtins__", func(f fn) object.Value { return f.Builtins }),
		bind.GetSet("__code__", func(_ *object.Thread, f fn) (object.Value, error) { return f.Code.Load().Value(), nil }, setCode),
		optional("__defaults__", object.TupleType, func(f fn) *object.Field { return &f.Defaults }),
		optional("__kwdefaults__", object.DictType, func(f fn) *object.Field { return &f.KwDefaults }),
		bind.GetSet("__annotations__", annotationsOf, setAnnotations),
		bind.GetSet("__annotate__", func(_ *object.Thread, f fn) (object.Value, error) { return f.Detail().Annotate.Load().OrNone(), nil }, setAnnotate),
		bind.DictAttr(),
		required("__name__", object.StrType, "string object", func(f fn) *object.Field { return &f.Detail().Name }),
		required("__qualname__", object.StrType, "string object", func(f fn) *object.Field { return &f.Detail().QualName }),
		required("__type_params__", object.TupleType, "tuple", func(f fn) *object.Field { return &f.Detail().TypeParams }),
	}
}

// optional declares an attribute that holds None or an instance of typ.
func optional(name string, typ *object.Type, field func(*object.Function) *object.Field) bind.Attr {
	return bind.GetSet(name,
		func(_ *object.Thread, f *object.Function) (object.Value, error) { return field(f).Load().OrNone(), nil },
		func(_ *object.Thread, f *object.Function, v object.Value) error {
			return storeOptional(field(f), v, name, typ)
		})
}

func storeOptional(field *object.Field, v object.Value, name string, typ *object.Type) error {
	if v.IsNilOrNone() {
		v = object.Nil
	} else if !typ.Accepts(v) {
		return object.TypeError.Errorf("%s must be set to a %s object", name, typ.Name())
	}
	field.Store(v)
	return nil
}

// required declares an attribute that always holds an instance of typ. Only a tuple starts out unset.
func required(name string, typ *object.Type, described string, field func(*object.Function) *object.Field) bind.Attr {
	return bind.GetSet(name,
		func(_ *object.Thread, f *object.Function) (object.Value, error) {
			if v := field(f).Load(); !v.IsNil() {
				return v, nil
			}
			return object.EmptyTuple.Value(), nil
		},
		func(_ *object.Thread, f *object.Function, v object.Value) error {
			if v.IsNil() || !typ.Accepts(v) {
				return object.TypeError.Errorf("%s must be set to a %s", name, described)
			}
			field(f).Store(v)
			return nil
		})
}

func setDoc(_ *object.Thread, f *object.Function, doc object.Value) error {
	f.SetDoc(doc.OrNone())
	return nil
}

func functionRepr(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Sprintf(t, "<function %s at %#x>", object.Unchecked[object.Function](v).QualName(), v.ID())
}

func bindFunction(_ *object.Thread, fn, instance, _ object.Value) (object.Value, error) {
	if instance.IsNil() {
		return fn, nil
	}
	return object.NewMethod(fn, instance), nil
}

func closureOf(f *object.Function) object.Value {
	if f.Closure == nil {
		return object.None
	}
	return f.Closure.Value()
}

func newFunction(t *object.Thread, _ *object.Type, code *object.Code, globals *object.Dict, name, defaults, closure, kwDefaults object.Value) (object.Value, error) {
	cells, _ := object.AsTuple(closure)
	free := code.CountSlots(bytecode.KindFree)
	switch fail := object.TypeError.Errorf; {
	case !name.IsNone() && !object.IsStr(name):
		return object.Nil, fail("arg 3 (name) must be None or string")
	case !defaults.IsNone() && !object.TupleType.Accepts(defaults):
		return object.Nil, fail("arg 4 (defaults) must be None or tuple")
	case closure.IsNone() && free > 0:
		return object.Nil, fail("arg 5 (closure) must be tuple")
	case !closure.IsNone() && cells == nil:
		return object.Nil, fail("arg 5 (closure) must be None or tuple")
	case !kwDefaults.IsNone() && !object.DictType.Accepts(kwDefaults):
		return object.Nil, fail("arg 6 (kwdefaults) must be None or dict")
	}
	f := vm.NewFunction(t, code, globals)
	if cells != nil {
		if err := checkClosure(code, cells, free); err != nil {
			return object.Nil, err
		}
		f.Closure = cells
	}
	if !name.IsNone() {
		f.Detail().Name.Store(name)
	}
	if !defaults.IsNone() {
		f.Defaults.Store(defaults)
	}
	if !kwDefaults.IsNone() {
		f.KwDefaults.Store(kwDefaults)
	}
	return f.Value(), nil
}

func checkClosure(code *object.Code, cells *object.Tuple, free int) error {
	if cells.Len() != free {
		return object.ValueError.Errorf("%s requires closure of length %d, not %d", code.Name, free, cells.Len())
	}
	for _, cell := range cells.Items() {
		if !cell.Is(object.CellType) {
			return object.TypeError.Errorf("arg 5 (closure) expected cell, found %s", cell.TypeName())
		}
	}
	return nil
}

func setCode(t *object.Thread, f *object.Function, v object.Value) error {
	code, ok := object.AsCode(v.OrNone())
	if !ok {
		return object.TypeError.Errorf("__code__ must be set to a code object")
	}
	old := f.Code.Load()
	if have, want := old.CountSlots(bytecode.KindFree), code.CountSlots(bytecode.KindFree); have != want {
		return object.ValueError.Errorf("%s() requires a code object with %d free vars, not %d", f.Name(), have, want)
	}
	if (old.Flags^code.Flags)&bytecode.FlagsResumable != 0 {
		err := object.Warn(t, object.DeprecationWarning, "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)")
		if err != nil {
			return err
		}
	}
	f.SetDoc(f.Doc()) // the name and docstring stay the old code's
	f.Code.Store(code)
	return nil
}

func annotationsOf(t *object.Thread, f *object.Function) (object.Value, error) {
	details := f.Detail()
	if known := details.Annotations.Load(); !known.IsNil() {
		return known, nil
	}
	annotations, err := object.EvaluateAnnotations(t, details.Annotate.Load())
	if err == nil {
		details.Annotations.Store(annotations)
	}
	return annotations, err
}

func setAnnotations(_ *object.Thread, f *object.Function, v object.Value) error {
	err := storeOptional(&f.Detail().Annotations, v, "__annotations__", object.DictType)
	if err == nil {
		f.Detail().Annotate.Store(object.Nil)
	}
	return err
}

func setAnnotate(_ *object.Thread, f *object.Function, v object.Value) error {
	if v.IsNil() {
		return object.TypeError.Errorf("__annotate__ cannot be deleted")
	} else if err := object.CheckAnnotate(v); err != nil {
		return err
	}
	if !v.IsNone() {
		f.Detail().Annotations.Store(object.Nil)
	}
	f.Detail().Annotate.Store(v)
	return nil
}
