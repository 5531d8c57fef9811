// Package structmod implements _struct, which packs values into bytes.
package structmod

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// format is a compiled format string, and immutable.
type format struct {
	text string
	*binfmt.Layout
}

// compiled is a Struct.
type compiled struct {
	object.Header
	format object.Ref[format] // nil before __init__
}

var (
	structType  = object.NewType[compiled]("_struct.Struct", object.ObjectType, object.Subclassable|object.WeakRefable)
	structError = object.NewExceptionType("struct.error", object.ExceptionType)
)

// A source finds the format in a call's first argument: a Struct for the methods,
// and a format string for the module's functions.
type source = func(t *object.Thread, v object.Value) (*format, error)

func init() {
	structType.Define(object.Spec{
		Doc:   "Struct(fmt) --> a format that is compiled once and used many times",
		Slots: object.Slots{Repr: repr},
		Members: func() []object.Member {
			return append(operations("$self", formatOfStruct),
				bind.NewBlank(),
				bind.Init(bind.F2("Struct($self, /, format)", initStruct)),
				bind.F1("__sizeof__($self, /)", withFormat(formatOfStruct, sizeOf)),
				bind.F1("__reduce__($self, /)", refusePickling),
				bind.Getter("format", withFormat(formatOfStruct, func(f *format) object.Value { return object.NewStr(f.text).Value() })),
				bind.Getter("size", size),
			)
		},
	})
	for n := 1; n <= object.MaxDirect; n++ {
		ops.AddQuickCall("_struct.pack", n, quickPack(n, false))
		ops.AddQuickCall("_struct.Struct.pack", n, quickPack(n, true))
	}
	for name, isMethod := range map[string]bool{"_struct.": false, "_struct.Struct.": true} {
		ops.AddFrameless(name+"unpack", 2, ops.Frameless{Func: quickUnpack(isMethod, true), Returns: object.TupleType})
		for n := 2; n <= 3; n++ {
			ops.AddFrameless(name+"unpack_from", n, ops.Frameless{Func: quickUnpack(isMethod, false), Returns: object.TupleType})
		}
	}
	object.RegisterModule("_struct", func(t *object.Thread, m *object.Module) error {
		m.Add(t, operations("format", cachedFormat)...)
		m.Add(t, structType, structError,
			bind.Const("__doc__", "Converts between Python values and packed binary data, as format strings describe."),
			bind.F1("calcsize(format, /)", withFormat(cachedFormat, func(f *format) object.Value { return object.Int(f.Size) })),
			bind.F0("_clearcache()", func(t *object.Thread) (object.Value, error) {
				*caches.Get(t) = cache{}
				return object.None, nil
			}),
		)
		return nil
	})
}

// operations declares what both the module and Struct offer.
func operations(first string, find source) []object.Member {
	return []object.Member{
		variadic("pack", first, find, pack),
		variadic("pack_into", first, find, packInto),
		bind.F2("unpack("+first+", buffer, /)", withBuffer(find, unpack)),
		bind.F2("iter_unpack("+first+", buffer, /)", withBuffer(find, iterUnpack)),
		bind.F3("unpack_from("+first+", /, buffer, offset=0)", func(t *object.Thread, v, buffer object.Value, offset int) (object.Value, error) {
			f, err := find(t, v)
			if err != nil {
				return object.Nil, err
			}
			return unpackFrom(t, f, buffer, offset)
		}),
	}
}

func variadic(name, first string, find source, run func(*object.Thread, *format, []object.Value) (object.Value, error)) object.Member {
	return bind.Raw(name+"("+first+", /, *args)", func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil {
			return object.Nil, object.TypeError.Errorf("%s() takes no keyword arguments", name)
		}
		if len(args) == 0 {
			return object.Nil, object.TypeError.Errorf("missing format argument")
		}
		f, err := find(t, args[0])
		if err != nil {
			return object.Nil, err
		}
		return run(t, f, args[1:])
	})
}

// quickFormat finds the format in a call's first argument if that takes no Python code, or returns nil.
func quickFormat(t *object.Thread, first object.Value, isMethod bool) (f *format) {
	if isMethod && first.Is(structType) {
		f = object.Unchecked[compiled](first).format.Load()
	} else if s, ok := object.ExactStr(first); ok && !isMethod && s.IsASCII() {
		f, _ = cachedFormat(t, first)
	}
	return f
}

// quickPack is pack with n arguments, the first included.
func quickPack(n int, isMethod bool) object.DirectFunc {
	return func(t *object.Thread, first, x, y, z object.Value) (object.Value, error) {
		if f := quickFormat(t, first, isMethod); f != nil {
			return pack(t, f, []object.Value{x, y, z}[:n-1])
		}
		return object.Nil, nil
	}
}

// quickUnpack is unpack if whole is set, and otherwise unpack_from.
func quickUnpack(isMethod, whole bool) func(t *object.Thread, a, b, c, d object.Value) object.Value {
	return func(t *object.Thread, first, buffer, offset, _ object.Value) object.Value {
		if offset.IsNil() {
			offset = object.SmallInt(0)
		}
		f := quickFormat(t, first, isMethod)
		if f == nil || !offset.IsSmall() || !buffer.Is(object.BytesType) && !buffer.Is(object.ByteArrayType) {
			return object.Nil
		}
		data, _ := object.BytesOf(t, buffer)
		if start := offset.Small(); start < 0 || f.Size > len(data)-start || whole && f.Size != len(data) {
			return object.Nil
		}
		values, _ := f.read(data[offset.Small():])
		return values
	}
}

func withBuffer(find source, run func(*object.Thread, *format, object.Value) (object.Value, error)) object.BinaryFunc {
	return func(t *object.Thread, v, buffer object.Value) (object.Value, error) {
		f, err := find(t, v)
		if err != nil {
			return object.Nil, err
		}
		return run(t, f, buffer)
	}
}

func withFormat(find source, get func(*format) object.Value) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		f, err := find(t, v)
		if err != nil {
			return object.Nil, err
		}
		return get(f), nil
	}
}

func formatText(t *object.Thread, v object.Value) (string, error) {
	if b, ok := object.AsBytes(v); ok {
		return b.String(), nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return "", object.TypeError.Errorf("Struct() argument 1 must be a str or bytes object, not %s", v.Type().ShortName())
	}
	if !s.IsASCII() {
		_, err := object.Hooks.Encode(t, s, "ascii", "strict")
		return "", err
	}
	return s.String(), nil
}

func compile(text string) (*format, error) {
	layout, err := binfmt.ParseLayout(text)
	if err != nil {
		return nil, structError.Errorf("%s", err.Error())
	}
	return &format{text, layout}, nil
}

// A cache is one thread's, so that looking a format up takes no lock.
type cache struct {
	byText map[string]*format
	// recent spares constants the hashing of their text.
	recent [8]struct {
		source object.Value
		format *format
	}
}

var caches = object.NewPerThread[cache]()

func cachedFormat(t *object.Thread, v object.Value) (*format, error) {
	c := caches.Get(t)
	recent := &c.recent[v.ID()*0x9E3779B97F4A7C15>>61]
	if recent.source == v {
		return recent.format, nil
	}
	f, err := c.find(t, v)
	if err == nil && (v.Is(object.StrType) || v.Is(object.BytesType)) {
		recent.source, recent.format = v, f
	}
	return f, err
}

func (c *cache) find(t *object.Thread, v object.Value) (*format, error) {
	const capacity = 100
	text, err := formatText(t, v)
	if err != nil {
		return nil, err
	}
	f := c.byText[text]
	if f != nil {
		return f, nil
	}
	if f, err = compile(text); err != nil {
		return nil, err
	}
	if c.byText == nil || len(c.byText) >= capacity {
		c.byText = map[string]*format{}
	}
	c.byText[text] = f
	return f, nil
}

func formatOfStruct(_ *object.Thread, v object.Value) (*format, error) {
	if f := object.Unchecked[compiled](v).format.Load(); f != nil {
		return f, nil
	}
	return nil, object.RuntimeError.Errorf("Struct object is not initialized")
}

func initStruct(t *object.Thread, s *compiled, v object.Value) (object.Value, error) {
	text, err := formatText(t, v)
	if err != nil {
		return object.Nil, err
	}
	f, err := compile(text)
	if err != nil {
		return object.Nil, err
	}
	s.format.Store(f)
	return object.None, nil
}

func size(_ *object.Thread, s *compiled) (object.Value, error) {
	if f := s.format.Load(); f != nil {
		return object.Int(f.Size), nil
	}
	return object.Int(-1), nil
}

func sizeOf(f *format) object.Value {
	return object.Int(int(unsafe.Sizeof(compiled{})+unsafe.Sizeof(*f.Layout)) + len(f.Fields)*int(unsafe.Sizeof(binfmt.Field{})))
}

func refusePickling(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Nil, object.TypeError.Errorf("cannot pickle '%s' object", v.TypeName())
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	f, err := formatOfStruct(t, v)
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%s(%v)", v.Type().ShortName().String(), object.NewStr(f.text).Value())
}
