package bridge

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A proxy is a Go struct as a Python object. Each struct type has a class in each runtime.
type proxy struct {
	object.Header
	target object.Ref[target] // set once
}

type target struct {
	pointer reflect.Value
	// copied says that the struct arrived by value.
	copied bool
}

var proxyType = object.NewType[proxy]("gorgon.Struct", object.ObjectType, object.Subclassable)

func init() {
	proxyType.Define(object.Spec{
		Doc:   "The base of the classes of Go structs.",
		Slots: object.Slots{Repr: proxyRepr, Str: proxyStr, Compare: proxyCompare, Hash: proxyHash},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("Struct($type, /, *args, **kwargs)", func(t *object.Thread, class *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
					return object.New[proxy](t, class).Value(), nil
				})),
				bind.Init(bind.F3("Struct($self, /, *args, **kwargs)", func(_ *object.Thread, p *proxy, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
					return object.Nil, object.TypeError.Errorf("cannot create '%s' instances", p.Value().TypeName())
				})),
				bind.F1("_asdict($self, /)", func(t *object.Thread, p *proxy) (object.Value, error) {
					fields, err := p.fields(t)
					return fields.Value(), err
				}).Doc("Return a dict of the fields."),
			}
		},
	})
}

func newProxy(t *object.Thread, to *target) (object.Value, error) {
	class, err := classOf(t, to.pointer.Type().Elem())
	if err != nil {
		return object.Nil, err
	}
	p := object.New[proxy](t, class)
	p.target.Store(to)
	return p.Value(), nil
}

// targetOf returns nil unless v is a proxy that has a struct.
func targetOf(v object.Value) *target {
	if p, ok := object.Cast[proxy](v, proxyType); ok {
		return p.target.Load()
	}
	return nil
}

func noStruct(v object.Value) error {
	return object.TypeError.Errorf("the '%s' object has not been given its Go value by __init__", v.TypeName())
}

// fieldIn finds a field of the struct behind v, whose class may have been changed.
func (c *converter) fieldIn(v object.Value, typ reflect.Type, f *field) (reflect.Value, error) {
	to := targetOf(v)
	if to == nil || to.pointer.Type().Elem() != typ {
		return reflect.Value{}, noStruct(v)
	}
	variable, err := to.pointer.Elem().FieldByIndexErr(f.index)
	if err != nil {
		return variable, object.AttributeError.Errorf("'%s' object has no attribute '%s': its embedded struct is nil", v.TypeName(), f.names[0])
	}
	return variable, nil
}

func getField(t *object.Thread, v object.Value, typ reflect.Type, f *field) (object.Value, error) {
	c := converter{Caller: interp.CallerOf(t)}
	variable, err := c.fieldIn(v, typ, f)
	if err != nil {
		return object.Nil, err
	}
	if !isSeenInPlace(f.typ) {
		variable = c.snapshot(variable)
	}
	value, err := c.toPython(variable)
	if err != nil {
		return object.Nil, explain(err, v.TypeName()+"."+f.names[0].String())
	}
	return value, nil
}

// isSeenInPlace reports whether a field becomes proxies that refer to it, so that it must not be copied.
func isSeenInPlace(typ reflect.Type) bool {
	return typ.Kind() == reflect.Struct || typ.Kind() == reflect.Array && isSeenInPlace(typ.Elem())
}

func setField(t *object.Thread, v, x object.Value, typ reflect.Type, f *field) error {
	c := converter{Caller: interp.CallerOf(t)}
	variable, err := c.fieldIn(v, typ, f)
	if err != nil {
		return err
	} else if x.IsNil() {
		return object.AttributeError.Errorf("cannot delete the field '%s' of a Go struct", f.names[0])
	}
	converted, err := c.toGo(x, f.typ)
	if err != nil {
		return explain(err, v.TypeName()+"."+f.names[0].String())
	}
	c.assign(variable, converted)
	return nil
}

func (p *proxy) fields(t *object.Thread) (*object.Dict, error) {
	to, dict := p.target.Load(), object.NewDict(t)
	if to == nil {
		return dict, noStruct(p.Value())
	}
	typ := to.pointer.Type().Elem()
	for _, f := range fieldsOf(typ).list {
		if value, err := getField(t, p.Value(), typ, f); err == nil {
			dict.SetStr(t, f.names[0], value)
		} else if !object.ErrorIs(err, object.AttributeError) {
			return dict, err
		}
	}
	return dict, nil
}

// reprDepth counts the structs whose reprs a thread is inside. Each visit makes a new proxy, so a cycle would not be recognized.
var reprDepth = object.NewPerThread[int]()

func proxyRepr(t *object.Thread, v object.Value) (object.Value, error) {
	const deepest = 4
	depth := reprDepth.Get(t)
	if targetOf(v) == nil || *depth == deepest {
		return stringToPython(v.TypeName() + "(...)"), nil
	}
	*depth++
	defer func() { *depth-- }()
	fields, err := object.Unchecked[proxy](v).fields(t)
	if err != nil {
		return object.Nil, err
	}
	var parts []string
	for name, value := range fields.All {
		text, err := object.Repr(t, value)
		if err != nil {
			return object.Nil, err
		}
		parts = append(parts, object.Unchecked[object.Str](name).String()+"="+text.String())
	}
	return object.NewStr(v.TypeName() + "(" + strings.Join(parts, ", ") + ")").Value(), nil
}

func proxyStr(t *object.Thread, v object.Value) (object.Value, error) {
	if to := targetOf(v); to != nil {
		if stringer, ok := reflect.TypeAssert[fmt.Stringer](to.pointer); ok {
			var text string
			err := callGo(interp.CallerOf(t), func() { text = stringer.String() })
			return stringToPython(text), err
		}
	}
	text, err := object.Repr(t, v)
	return text.Value(), err
}

// proxyCompare is Go's ==: of the pointers, or of the structs if either arrived by value.
func proxyCompare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x, y := targetOf(a), targetOf(b)
	if x == nil || y == nil || !op.IsEquality() || x.pointer.Type() != y.pointer.Type() {
		return object.NotImplemented, nil
	}
	equal := x.pointer.Equal(y.pointer)
	if !equal && (x.copied || y.copied) {
		c := converter{Caller: interp.CallerOf(t)}
		first, second := c.snapshot(x.pointer.Elem()), c.snapshot(y.pointer.Elem())
		equal = first.Comparable() && second.Comparable() && first.Equal(second)
	}
	return object.Bool(equal == (op == object.Eq)), nil
}

func proxyHash(_ *object.Thread, v object.Value) (int64, error) {
	to := targetOf(v)
	if to == nil || to.copied {
		return 0, object.Unhashable(v)
	}
	return object.HashInt(object.Int(int(to.pointer.Pointer() >> 3))), nil
}

// classOf returns the class of a struct type in t's runtime.
func classOf(t *object.Thread, typ reflect.Type) (*object.Type, error) {
	classes := &states.Get(t).classes
	if known, ok := classes.Load(typ); ok {
		return known.(*object.Type), nil
	}
	namespace := object.NewDict(t)
	namespace.SetStr(t, object.Intern("__slots__"), object.EmptyTuple.Value())
	namespace.SetStr(t, object.Intern("__module__"), stringToPython("go"))
	name := stringToPython(cmp.Or(typ.Name(), "struct"))
	made, err := object.Call(t, object.TypeType.Value(), name, object.NewTuple(proxyType.Value()).Value(), namespace.Value())
	if err != nil {
		return nil, err
	}
	class := object.Unchecked[object.Type](made)
	addMembers(t, class, typ)
	known, _ := classes.LoadOrStore(typ, class)
	return known.(*object.Type), nil
}

func addMembers(t *object.Thread, class *object.Type, typ reflect.Type) {
	for method := range reflect.PointerTo(typ).Methods() {
		for _, name := range pythonNames(method.Name) {
			f := newFunction(name, method.Func)
			class.SetAttr(t, intern(name), f.method(class))
		}
	}
	for _, f := range fieldsOf(typ).list {
		for _, name := range f.names {
			descriptor := &object.GetSet{
				Header: object.GetSetType.ObjectHeader(), Name: name, Owner: class, Slot: -1,
				Get: func(t *object.Thread, v object.Value) (object.Value, error) { return getField(t, v, typ, f) },
				Set: func(t *object.Thread, v, x object.Value) error { return setField(t, v, x, typ, f) },
			}
			class.SetAttr(t, name, descriptor.Value())
		}
	}
}

// Class converts to the class of the struct that its constructor returns.
type Class struct{ Constructor any }

func (c *converter) declareClass(declared Class) (object.Value, error) {
	constructor := reflect.ValueOf(declared.Constructor)
	var typ reflect.Type
	if constructor.Kind() == reflect.Func && !constructor.IsNil() {
		if results := signatureOf(constructor.Type()).results; len(results) == 1 {
			if typ = results[0]; typ.Kind() == reflect.Pointer {
				typ = typ.Elem()
			}
		}
	}
	if typ == nil || typ.Kind() != reflect.Struct {
		return object.Nil, &mismatch{class: object.TypeError, problem: fmt.Sprintf("a class needs a function that returns a struct, not Go %T", declared.Constructor)}
	}
	class, err := classOf(c.T, typ)
	if err != nil {
		return object.Nil, err
	}
	name := object.Intern("__init__")
	initialize := &object.Native{Name: name, Owner: class, Prepare: object.Prepared(&object.Entry{Call: newFunction(class.Name(), constructor).initialize})}
	class.SetAttr(c.T, name, object.NewBuiltin(object.MethodDescriptorType, initialize).Value())
	return class.Value(), nil
}

// initialize is __init__, for which f is the constructor.
func (f *function) initialize(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	made, err := f.call(t, args[1:], kw)
	if err != nil {
		return object.Nil, err
	} else if targetOf(made) == nil {
		return object.Nil, object.TypeError.Errorf("the constructor of %s returned %s", f.name, made.TypeName())
	} else if !object.Unchecked[proxy](args[0]).target.CompareAndSwap(nil, targetOf(made)) {
		return object.Nil, object.TypeError.Errorf("the '%s' object has its Go value already", args[0].TypeName())
	}
	return object.None, nil
}
