package bind

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Converter is a parameter type of a module's own, such as a path. what names
// the argument for errors, as in "stat() argument 'path'".
type Converter interface {
	FromValue(t *object.Thread, v object.Value, what string) error
}

// converter turns an argument into a Go parameter. nil means that the Value's word is the parameter.
type converter[T any] func(t *object.Thread, v object.Value) (T, error)

func (c converter[T]) apply(t *object.Thread, v object.Value) (T, error) {
	if c == nil {
		return asIs[T](v), nil
	}
	return c(t, v)
}

func asIs[T any](v object.Value) T { return *(*T)(unsafe.Pointer(&v)) }

// converterFor returns the converter for the i'th value of s. An omitted
// argument with no default becomes T's zero value.
func converterFor[T any](s *signature, owner *object.Type, i int) converter[T] {
	goType := reflect.TypeFor[T]()
	if goType == reflect.TypeFor[object.Value]() || s.isChecked(owner, i, goType) {
		return nil
	}
	what := s.describe(i)
	if goType.Kind() == reflect.Pointer {
		check := structCheck(goType.Elem(), what)
		return func(_ *object.Thread, v object.Value) (T, error) {
			if err := check(v); err != nil {
				var none T
				return none, err
			}
			p := v.Pointer()
			return *(*T)(unsafe.Pointer(&p)), nil
		}
	}
	if convert, ok := scalarConverter(goType, what).(func(*object.Thread, object.Value) (T, error)); ok {
		return convert
	}
	if _, ok := any(new(T)).(Converter); !ok {
		panic(fmt.Sprintf("bind: %s has the unsupported type %v", what, goType))
	}
	return func(t *object.Thread, v object.Value) (result T, err error) {
		if !v.IsNil() {
			err = any(&result).(Converter).FromValue(t, v, what)
		}
		return result, err
	}
}

// isChecked reports whether the i'th value of s is known to be a pointer of goType.
func (s *signature) isChecked(owner *object.Type, i int, goType reflect.Type) bool {
	var known *object.Type
	switch {
	case i == 0 && s.receiver == "$self":
		known = owner
	case i == 0 && s.receiver == "$type":
		known = object.TypeType
	case s.varArgs && i == s.positional:
		known = object.TupleType
	case s.varKeywords && i == s.width()-1:
		known = object.DictType
	default:
		return false
	}
	if goType.Kind() != reflect.Pointer {
		return false
	}
	// Numbers can be immediate, so they have no address.
	if !known.HasStruct(goType.Elem()) || known.IsSubtype(object.IntType) || known.IsSubtype(object.FloatType) {
		panic(fmt.Sprintf("bind: %s%s cannot take a %s as %v", s.name, s.text, known.Name(), goType))
	}
	return true
}

func structCheck(goType reflect.Type, what string) func(object.Value) error {
	want := object.TypeOfStruct(goType)
	if want == nil {
		panic(fmt.Sprintf("bind: %s is a %v, which no Python type has", what, goType))
	}
	return func(v object.Value) error {
		if v.IsNil() || v.IsObject() && (v.Is(want) || v.Type().HasStruct(goType)) {
			return nil
		}
		return WrongType(what, want.Name(), v)
	}
}

// WrongType returns the error for the argument what, which is v and should have been a want.
func WrongType(what, want string, v object.Value) error {
	got := v.TypeName()
	if v.IsNone() {
		got = "None"
	}
	return object.TypeError.Errorf("%s must be %s, not %s", what, want, got)
}

func scalarConverter(goType reflect.Type, what string) any {
	switch goType {
	case reflect.TypeFor[int]():
		return toInt
	case reflect.TypeFor[int32]():
		return Int32
	case reflect.TypeFor[float64]():
		return skipNil(object.ToFloat)
	case reflect.TypeFor[bool]():
		return skipNil(object.Truth)
	case reflect.TypeFor[[]byte]():
		return skipNil(object.BytesOf)
	case reflect.TypeFor[string]():
		return skipNil(func(t *object.Thread, v object.Value) (string, error) {
			s, err := String(v, what)
			if err == nil && wtf8.HasSurrogate(s) {
				_, err = object.Hooks.Encode(t, object.Unchecked[object.Str](v), "utf-8", "strict")
			}
			return s, err
		})
	}
	return nil
}

func skipNil[T any](convert func(*object.Thread, object.Value) (T, error)) func(*object.Thread, object.Value) (T, error) {
	return func(t *object.Thread, v object.Value) (zero T, err error) {
		if v.IsNil() {
			return zero, nil
		}
		return convert(t, v)
	}
}

func toInt(t *object.Thread, v object.Value) (int, error) {
	if n, ok := object.AsInt64(v.OrNone()); ok { // sys.maxsize, a common default, is not immediate
		return int(n), nil
	}
	return toBounded(t, v, math.MaxInt, "ssize_t")
}

// Int32 converts an argument as an int32 parameter does.
func Int32(t *object.Thread, v object.Value) (int32, error) {
	n, err := toBounded(t, v, math.MaxInt32, "int")
	return int32(n), err
}

func toBounded(t *object.Thread, v object.Value, limit int64, cType string) (int, error) {
	if v.IsNil() {
		return 0, nil
	}
	index, err := object.Index(t, v)
	if err != nil {
		return 0, err
	}
	if n, ok := object.AsInt64(index); ok && -limit-1 <= n && n <= limit {
		return int(n), nil
	}
	return 0, object.OverflowError.Errorf("Python int too large to convert to C %s", cType)
}

// String converts the argument what as a string parameter does.
func String(v object.Value, what string) (string, error) {
	s, ok := object.AsStr(v)
	if !ok {
		return "", WrongType(what, "str", v)
	}
	if strings.IndexByte(s.String(), 0) >= 0 {
		return "", object.ValueError.Errorf("embedded null character")
	}
	return s.String(), nil
}
