package bridge

import (
	"cmp"
	"math/big"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

var (
	bigType      = reflect.TypeFor[big.Int]()
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	errorType    = reflect.TypeFor[error]()
	emptyType    = reflect.TypeFor[struct{}]()
	classType    = reflect.TypeFor[Class]()
)

// maxDepth ends the conversion of a value that contains itself.
const maxDepth = 1000

// A converter is one conversion, in either direction.
type converter struct {
	*interp.Caller
	depth int
	// spent estimates the bytes of Go values made so far. One list can hold
	// another many times over, so they are not bounded by the runtime's own.
	spent int64
}

// descend precedes the conversion of what a value contains. c.depth-- must follow.
func (c *converter) descend() error {
	if c.depth++; c.depth > maxDepth {
		return &mismatch{class: object.RecursionError, problem: "the value contains itself, or is nested too deeply"}
	}
	return c.T.Poll()
}

// stringToPython keeps bytes that are not UTF-8 as lone surrogates, as Python does in file names.
func stringToPython(s string) object.Value {
	if utf8.ValidString(s) {
		return object.NewStr(s).Value()
	}
	return oscall.FSDecode(s).Value()
}

func toPython(c *interp.Caller, x any) (object.Value, error) {
	switch x := x.(type) {
	case nil:
		return object.None, nil
	case int:
		return object.Int(x), nil
	case string:
		return stringToPython(x), nil
	case float64:
		return object.Float(x), nil
	case bool:
		return object.Bool(x), nil
	}
	return valueToPython(c, reflect.ValueOf(x))
}

func valueToPython(c *interp.Caller, v reflect.Value) (object.Value, error) {
	return (&converter{Caller: c}).toPython(v)
}

// namedToPython gives a function the name that it is bound to.
func namedToPython(c *interp.Caller, name string, x any) (object.Value, error) {
	if v := reflect.ValueOf(x); v.Kind() == reflect.Func && !v.IsNil() && !isSequence(v.Type()) {
		return newFunction(name, v).builtin(), nil
	}
	v, err := toPython(c, x)
	return v, explain(err, name)
}

func (c *converter) toPython(v reflect.Value) (object.Value, error) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return object.None, nil
		}
	}
	switch typ := v.Type(); {
	case v.Kind() == reflect.Interface:
		return c.toPython(v.Elem())
	case typ == Public.Object:
		return c.unwrap(v.Convert(handleType).Interface().(*Handle))
	case typ == durationType:
		return durationToPython(c.T, time.Duration(v.Int()))
	case typ.NumMethod() > 0 && typ.Implements(errorType):
		return errorToPython(c.Caller, v.Interface().(error)).Value(), nil
	}
	return c.kindToPython(v)
}

func (c *converter) unwrap(h *Handle) (object.Value, error) {
	if h.runtime != c.Runtime() {
		return object.Nil, noPythonForm(Public.Object, "it belongs to another runtime")
	}
	return h.value, nil
}

func (c *converter) kindToPython(v reflect.Value) (object.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return object.Bool(v.Bool()), nil
	case v.CanInt():
		return object.Int64(v.Int()), nil
	case v.CanUint():
		return object.Uint64(v.Uint()), nil
	case v.CanFloat():
		return object.Float(v.Float()), nil
	case v.CanComplex():
		return object.NewComplex(v.Complex()), nil
	case kind == reflect.String:
		return stringToPython(v.String()), nil
	case kind == reflect.Struct:
		return c.structToPython(v)
	case kind == reflect.Chan:
		return newChannel(v), nil
	case kind == reflect.Func && isSequence(v.Type()):
		return newSequence(v), nil
	case kind == reflect.Func:
		return newFunction("function", v).builtin(), nil
	case kind == reflect.UnsafePointer:
		return object.Nil, noPythonForm(v.Type(), "it points to raw memory")
	}
	defer func() { c.depth-- }()
	if err := c.descend(); err != nil {
		return object.Nil, err
	}
	switch v.Kind() {
	case reflect.Pointer:
		return c.toPython(v.Elem())
	case reflect.Map:
		return c.mapToPython(v)
	}
	return c.sliceToPython(v)
}

// structToPython refers to a struct that has an address, as Go would, and otherwise to a copy.
func (c *converter) structToPython(v reflect.Value) (object.Value, error) {
	switch v.Type() {
	case bigType:
		n := c.snapshot(v).Interface().(big.Int)
		return object.Big(new(big.Int).Set(&n)), nil
	case timeType:
		return timeToPython(c.T, c.snapshot(v).Interface().(time.Time))
	case classType:
		return c.declareClass(v.Interface().(Class))
	}
	if v.CanAddr() {
		return newProxy(c.T, &target{pointer: v.Addr()})
	}
	return newProxy(c.T, &target{pointer: copyOf(v).Addr(), copied: true})
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func isBytes(typ reflect.Type) bool {
	return typ.Elem().Kind() == reflect.Uint8 && typ.Elem().PkgPath() == ""
}

func (c *converter) sliceToPython(v reflect.Value) (_ object.Value, err error) {
	if isBytes(v.Type()) {
		bytes, room := object.MakeBytes(v.Len())
		reflect.Copy(reflect.ValueOf(room), v)
		return bytes.Value(), nil
	}
	list := object.NewListSized(c.T, v.Len())
	for i := range v.Len() {
		item, err := c.toPython(v.Index(i))
		if err == nil {
			err = c.T.Poll()
		}
		if err != nil {
			return object.Nil, within(err, "[%d]", i)
		}
		list.Append(c.T, item)
	}
	return list.Value(), nil
}

// mapToPython sorts the keys if they have an order, so that a program's output does not vary.
func (c *converter) mapToPython(v reflect.Value) (object.Value, error) {
	type entry struct{ key, value reflect.Value }
	entries := make([]entry, 0, v.Len())
	for key, value := range v.Seq2() {
		entries = append(entries, entry{key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	dict := object.NewDictSized(c.T, len(entries))
	for _, e := range entries {
		if err := c.addEntry(dict, e.key, e.value, v.Type()); err != nil {
			return object.Nil, within(err, "[%#v]", e.key)
		}
	}
	if v.Type().Elem() == emptyType {
		return object.Call(c.T, object.SetType.Value(), dict.Value())
	}
	return dict.Value(), nil
}

func (c *converter) addEntry(dict *object.Dict, key, value reflect.Value, of reflect.Type) error {
	item, before := object.None, dict.Len()
	k, err := c.toPython(key)
	if err == nil && of.Elem() != emptyType {
		item, err = c.toPython(value)
	}
	if err != nil {
		return err
	}
	if list, ok := object.ExactList(k); ok { // from an array
		k = list.Tuple(c.T).Value()
	}
	if err := dict.Set(c.T, k, item); object.ErrorIs(err, object.TypeError) {
		return noPythonForm(of, "the key is not hashable")
	} else if err == nil && dict.Len() == before {
		return noPythonForm(of, "two keys would be equal")
	} else if err != nil {
		return err
	}
	return c.T.Poll()
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	}
	return 0
}
