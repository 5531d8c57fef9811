// Package array implements the array module: compact sequences of numbers.
package array

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

type array struct {
	object.Header
	item binfmt.Item
	// storage lends its lock and growable memory, and is never a Python object.
	storage object.ByteArray
}

var arrayType = object.NewType[array]("array.array", object.ObjectType, object.Subclassable|object.WeakRefable|object.MatchSequence)

const typeCodes = "bBuwhHiIlLqQfd"

func init() {
	arrayType.Define(object.Spec{
		Doc: "array(typecode [, initializer]) -> array\n\nA mutable sequence whose items all have the machine type that typecode names.",
		Slots: object.Slots{
			Repr: repr, Compare: compare, Iter: iterate, Buffer: export, Traverse: func(object.Value, func(object.Value)) {},
			Len: length, GetItem: getItem, SetItem: setItem, Contains: contains,
			Concat: concat, InplaceConcat: inplaceConcat, Repeat: repeat, InplaceRepeat: inplaceRepeat,
		},
		Members: func() []object.Member { return slices.Concat(members(), listMethods(), conversionMethods()) },
	})
	object.RegisterModule("array", initModule)
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Add(t, arrayType, bind.Const("ArrayType", arrayType), bind.Const("typecodes", typeCodes),
		bind.F4(reconstructorName+"(arraytype, typecode, mformat_code, items, /)", reconstruct))
	sequence, err := object.ImportFrom(t, "_collections_abc", "MutableSequence")
	if err == nil {
		_, err = object.CallMethod(t, sequence, object.Intern("register"), arrayType.Value())
	}
	return err
}

func members() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("array($type, /, *args, **kwargs)", construct)),
		bind.F1("buffer_info($self, /)", bufferInfo),
		bind.F1("__copy__($self, /)", duplicate),
		bind.F2("__deepcopy__($self, unused, /)", func(t *object.Thread, a *array, _ object.Value) (object.Value, error) { return duplicate(t, a) }),
		bind.F2("__reduce_ex__($self, value, /)", reduce),
		bind.F1("__sizeof__($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*a)) + len(a.storage.Bytes())), nil
		}),
		bind.ReleaseBuffer(),
		bind.ClassGetItem(),
		bind.Getter("typecode", func(_ *object.Thread, a *array) (object.Value, error) { return a.typeCode(), nil }),
		bind.Getter("itemsize", func(_ *object.Thread, a *array) (object.Value, error) { return object.Int(a.size()), nil }),
	}
}

func arrayOf(v object.Value) *array { return object.Unchecked[array](v) }

func asArray(v object.Value) (*array, bool) { return object.Cast[array](v, arrayType) }

func newArray(t *object.Thread, cls *object.Type, item binfmt.Item, data []byte) *array {
	a := object.New[array](t, cls)
	a.item, a.storage.Lock = item, t.NewLock()
	if len(data) > 0 {
		a.storage.LockedSplice(0, 0, data)
	}
	return a
}

func (a *array) size() int { return int(a.item.Size) }

// count is the number of items in data.
func (a *array) count(data []byte) int { return len(data) >> bits.TrailingZeros8(a.item.Size) }

func (a *array) typeCode() object.Value { return object.Char(rune(a.item.Code)).Value() }

func (a *array) lock(t *object.Thread) []byte {
	t.Acquire(&a.storage.Lock)
	return a.storage.Bytes()
}

func (a *array) unlock(t *object.Thread) { t.Release(&a.storage.Lock) }

// snapshot returns a copy of the content as it was at one moment.
func (a *array) snapshot(t *object.Thread) []byte {
	defer a.unlock(t)
	return slices.Clone(a.lock(t))
}

// appendBytes adds whole items, which are not the array's own memory.
func (a *array) appendBytes(t *object.Thread, data []byte) error {
	end := len(a.lock(t))
	err := object.CheckAlloc(end+len(data), 1)
	if err == nil {
		a.storage.LockedSplice(end, end, data)
	}
	a.unlock(t)
	return err
}

var nameInit = object.Intern("__init__")

func construct(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls := object.Unchecked[object.Type](args[0])
	args, _ = object.SplitArgs(args[1:], kw)
	switch n := len(args); {
	case kw != nil && cls.Lookup(nameInit) == arrayType.Lookup(nameInit):
		return object.Nil, object.TypeError.Errorf("array.array() takes no keyword arguments")
	case n == 0:
		return object.Nil, object.TypeError.Errorf("array() takes at least 1 argument (0 given)")
	case n > 2:
		return object.Nil, object.TypeError.Errorf("array() takes at most 2 arguments (%d given)", n)
	}
	code, err := character(args[0], "array() argument 1")
	if code == 'u' {
		err = object.Warn(t, object.DeprecationWarning, "The 'u' type code is deprecated and will be removed in Python 3.16")
	}
	if err != nil {
		return object.Nil, err
	}
	item, known := itemFor(code)
	if !known {
		return object.Nil, object.ValueError.Errorf("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
	}
	a := newArray(t, cls, item, nil)
	if len(args) == 2 {
		err = a.initialize(t, args[1])
	}
	return a.Value(), err
}

func (a *array) initialize(t *object.Thread, initial object.Value) error {
	text, isStr := object.AsStr(initial)
	other, isArray := asArray(initial)
	switch {
	case isStr && !a.isText():
		return object.TypeError.Errorf("cannot use a str to initialize an array with typecode '%c'", a.item.Code)
	case isArray && other.isText() && !a.isText():
		return object.TypeError.Errorf("cannot use a unicode array to initialize an array with typecode '%c'", a.item.Code)
	case isStr:
		return a.appendText(t, text)
	case isArray && other.item == a.item:
		return a.appendBytes(t, other.snapshot(t))
	case initial.Is(object.BytesType) && object.Unchecked[object.Bytes](initial).Len()%a.size() == 0:
		return a.appendBytes(t, object.Unchecked[object.Bytes](initial).Bytes())
	case initial.IsA(object.BytesType) || initial.IsA(object.ByteArrayType):
		_, err := fromBytes(t, a, initial)
		return err
	}
	return a.appendEach(t, initial)
}

func duplicate(t *object.Thread, a *array) (object.Value, error) {
	defer a.unlock(t)
	return newArray(t, arrayType, a.item, a.lock(t)).Value(), nil
}

func export(_ *object.Thread, v object.Value, _ object.BufferFlags) (*object.Buffer, error) {
	a := arrayOf(v)
	b := object.NewBuffer(v, &a.storage, false)
	b.Format, b.ItemSize = string(rune(a.item.Code)), a.size()
	if a.isText() {
		b.Format = "w"
	}
	return b, nil
}

func bufferInfo(_ *object.Thread, a *array) (object.Value, error) {
	data, address := a.storage.Bytes(), 0
	if len(data) > 0 {
		address = int(uintptr(unsafe.Pointer(&data[0])))
	}
	return object.NewTuple(object.Int(address), object.Int(a.count(data))).Value(), nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	a, name := arrayOf(v), v.Type().ShortName().String()
	if len(a.storage.Bytes()) == 0 {
		return object.Sprintf(t, "%s(%v)", name, a.typeCode())
	}
	convert := toList
	if a.isText() {
		convert = toUnicode
	}
	content, err := convert(t, a)
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%s(%v, %v)", name, a.typeCode(), content)
}

func compare(t *object.Thread, v, w object.Value, op object.CompareOp) (object.Value, error) {
	a := arrayOf(v)
	b, ok := asArray(w)
	if !ok {
		return object.NotImplemented, nil
	}
	x, y := a.storage.Bytes(), b.storage.Bytes()
	if op.IsEquality() && (a.count(x) != b.count(y) || a.item == b.item && a.item.Kind != binfmt.Float) {
		return object.Bool((a.count(x) == b.count(y) && bytes.Equal(x, y)) == (op == object.Eq)), nil
	}
	for ; len(x) > 0 && len(y) > 0; x, y = x[a.size():], y[b.size():] {
		p, err := a.decode(x)
		q, otherErr := b.decode(y)
		if err = cmp.Or(err, otherErr); err != nil {
			return object.Nil, err
		}
		if equal, err := object.CompareBool(t, p, q, object.Eq); err != nil {
			return object.Nil, err
		} else if !equal {
			return object.Compare(t, p, q, op)
		}
	}
	return object.Bool(op.Holds(cmp.Compare(len(x), len(y)))), nil
}
