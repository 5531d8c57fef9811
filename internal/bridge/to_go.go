package bridge

import (
	"cmp"
	"math"
	"math/big"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// scalarToGo does the commonest conversions without reflection, and reports whether this was one.
func scalarToGo[T any](v object.Value, into *T) (done bool) {
	switch into := any(into).(type) {
	case *int:
		if done = v.IsSmall(); done {
			*into = v.Small()
		}
	case *bool:
		*into, done = v == object.True, v.Is(object.BoolType)
	case *float64:
		*into, done = object.AsFloat(v)
	case *string:
		*into, done = plainString(v)
	}
	return done
}

// plainString returns the text of a str that is valid UTF-8 as it is.
func plainString(v object.Value) (string, bool) {
	if s, ok := object.AsStr(v); ok && (s.IsASCII() || !wtf8.HasSurrogate(s.String())) {
		return s.String(), true
	}
	return "", false
}

func toGo(c *interp.Caller, v object.Value, typ reflect.Type) (reflect.Value, error) {
	return (&converter{Caller: c}).toGo(v, typ)
}

func (c *converter) toGo(v object.Value, typ reflect.Type) (reflect.Value, error) {
	into := reflect.New(typ).Elem()
	return into, c.store(v, into)
}

// store converts v into a variable that holds its zero value.
func (c *converter) store(v object.Value, into reflect.Value) error {
	typ := into.Type()
	if typ == Public.Object {
		into.Set(publicHandle(c.Caller, v))
		return nil
	}
	if original, ok := c.original(v, typ); ok {
		into.Set(original)
		return nil
	}
	switch kind := typ.Kind(); {
	case typ == durationType:
		return c.storeDuration(v, into)
	case typ == timeType:
		return c.storeTime(v, into)
	case typ == bigType && object.IsInt(v):
		into.Addr().Interface().(*big.Int).Set(object.BigOf(v))
		return c.spend(object.BigOf(v).BitLen() / 8)
	case kind == reflect.Bool && v.Is(object.BoolType):
		into.SetBool(v == object.True)
		return nil
	case into.CanInt() || into.CanUint():
		return storeInteger(v, into)
	case into.CanFloat() || into.CanComplex():
		return storeReal(v, into)
	case kind == reflect.String:
		return c.storeString(v, into)
	case v.IsNone() && isNillable(kind):
		return nil
	}
	defer func() { c.depth-- }()
	if err := c.descend(); err != nil {
		return err
	}
	return c.storeComposite(v, into)
}

func isNillable(kind reflect.Kind) bool {
	switch kind {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		return true
	}
	return false
}

func (c *converter) storeComposite(v object.Value, into reflect.Value) error {
	switch typ := into.Type(); typ.Kind() {
	case reflect.Interface:
		return c.storeInterface(v, into)
	case reflect.Pointer:
		into.Set(reflect.New(typ.Elem()))
		if err := c.spend(int(typ.Elem().Size())); err != nil {
			return err
		}
		return c.store(v, into.Elem())
	case reflect.Slice, reflect.Array:
		return c.storeItems(v, into)
	case reflect.Map:
		return c.storeMap(v, into)
	case reflect.Struct:
		return c.storeStruct(v, into)
	case reflect.Func:
		if isSequence(typ) && object.IsIterable(v) {
			into.Set(newHandle(c.Caller, v).sequence(c.GivenContext(), typ))
			return nil
		} else if object.Callable(v) {
			into.Set(newHandle(c.Caller, v).callback(typ))
			return nil
		}
	}
	return wrongType(v, into.Type())
}

// original returns the Go value that v stands for, if it fits typ.
func (c *converter) original(v object.Value, typ reflect.Type) (reflect.Value, bool) {
	if !v.IsObject() {
		return reflect.Value{}, false
	}
	if w, ok := wrapperOf(v); ok {
		return w.value, w.value.Type().AssignableTo(typ)
	}
	target := targetOf(v)
	if target == nil {
		return reflect.Value{}, false
	}
	fits := target.pointer.Type().AssignableTo(typ)
	if (target.copied || !fits) && target.pointer.Type().Elem().AssignableTo(typ) {
		return c.snapshot(target.pointer.Elem()), true
	}
	return target.pointer, fits
}

func (c *converter) spend(bytes int) error {
	if c.spent += int64(bytes); c.spent > cmp.Or(c.Runtime().MaxMemory(), object.MaxAlloc) {
		return &mismatch{class: object.MemoryError, problem: "as a Go value, it would exceed the memory limit"}
	}
	return nil
}

func storeInteger(v object.Value, into reflect.Value) error {
	if !object.IsInt(v) {
		return wrongType(v, into.Type())
	}
	n, fits := object.AsInt64(v)
	switch {
	case into.CanInt() && fits && !into.OverflowInt(n):
		into.SetInt(n)
	case into.CanUint() && fits && n >= 0 && !into.OverflowUint(uint64(n)):
		into.SetUint(uint64(n))
	case into.CanUint() && !fits && object.BigOf(v).IsUint64() && !into.OverflowUint(object.BigOf(v).Uint64()):
		into.SetUint(object.BigOf(v).Uint64())
	case fits:
		return misfit(object.OverflowError, v, into.Type(), "%d is out of range", n)
	default:
		return misfit(object.OverflowError, v, into.Type(), "a number of %d bits is out of range", object.BigOf(v).BitLen())
	}
	return nil
}

// storeReal rounds a float to a float32, but takes an int only if no digit is lost.
func storeReal(v object.Value, into reflect.Value) error {
	f, isFloat := object.AsFloat(v)
	z, isComplex := object.AsComplex(v)
	narrow := into.Kind() == reflect.Float32 || into.Kind() == reflect.Complex64
	switch {
	case isFloat:
		z = complex(f, 0)
	case object.IsInt(v):
		f, accuracy := new(big.Float).SetInt(object.BigOf(v)).Float64()
		if z = complex(f, 0); accuracy != big.Exact || narrow && float64(float32(f)) != f {
			return misfit(object.OverflowError, v, into.Type(), "digits would be lost")
		}
	case !isComplex || into.CanFloat():
		return wrongType(v, into.Type())
	}
	for _, part := range []float64{real(z), imag(z)} {
		if narrow && !math.IsInf(part, 0) && math.Abs(part) > math.MaxFloat32 {
			return misfit(object.OverflowError, v, into.Type(), "%g is out of range", part)
		}
	}
	if into.CanFloat() {
		into.SetFloat(real(z))
	} else {
		into.SetComplex(z)
	}
	return nil
}

// storeString shares the memory of a str, unless it has surrogates.
func (c *converter) storeString(v object.Value, into reflect.Value) error {
	if text, ok := plainString(v); ok {
		into.SetString(text)
		return nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return wrongType(v, into.Type())
	}
	text, err := codec.EncodeUTF8(s.String(), codec.SurrogateEscape)
	if err != nil {
		return misfit(object.ValueError, v, into.Type(), "it has a lone surrogate")
	}
	into.SetString(text)
	return c.spend(len(text))
}

// printable is for messages, which must reach Go whatever they hold.
func printable(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func (c *converter) storeInterface(v object.Value, into reflect.Value) error {
	if e, ok := object.AsException(v); ok && errorType.AssignableTo(into.Type()) {
		into.Set(reflect.ValueOf(errorToGo(c.Caller, e, 0)))
		return nil
	}
	natural := naturalType(v)
	if !natural.AssignableTo(into.Type()) {
		return wrongType(v, into.Type())
	}
	converted, err := c.toGo(v, natural)
	into.Set(converted)
	return cmp.Or(err, c.spend(int(natural.Size()+unsafe.Sizeof(v))))
}

// naturalType is what v becomes where any type would do.
func naturalType(v object.Value) reflect.Type {
	_, fits := object.AsInt64(v)
	dict, isDict := object.AsDict(v)
	switch {
	case v.Is(object.BoolType):
		return reflect.TypeFor[bool]()
	case fits:
		return reflect.TypeFor[int]()
	case object.IsInt(v):
		return reflect.TypeFor[*big.Int]()
	case object.IsFloat(v):
		return reflect.TypeFor[float64]()
	case object.IsStr(v):
		return reflect.TypeFor[string]()
	case v.IsA(object.ComplexType):
		return reflect.TypeFor[complex128]()
	case v.IsA(object.BytesType) || v.IsA(object.ByteArrayType):
		return reflect.TypeFor[[]byte]()
	case v.IsA(object.ListType) || v.IsA(object.TupleType) || isSet(v):
		return reflect.TypeFor[[]any]()
	case isDict && hasOnlyStrKeys(dict):
		return reflect.TypeFor[map[string]any]()
	case isDict:
		return reflect.TypeFor[map[any]any]()
	case isTemporal(v, "datetime"):
		return timeType
	case isTemporal(v, "timedelta"):
		return durationType
	}
	return Public.Object
}

func isSet(v object.Value) bool {
	_, ok := object.AsSet(v)
	return ok
}

func hasOnlyStrKeys(d *object.Dict) bool {
	for key := range d.All {
		if !object.IsStr(key) {
			return false
		}
	}
	return true
}
