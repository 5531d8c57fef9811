package memoryview

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/gorgon-py/gorgon/internal/armor"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	viewType.Define(object.Spec{
		Doc: "A view of another object's memory, which it reads and writes without copying.",
		Slots: object.Slots{
			Repr: repr, Hash: hash, Compare: compare, Buffer: exportView,
			Len: length, GetItem: getItem, SetItem: setItem, Iter: iterate,
		},
		Members: func() []object.Member { return append(methods(), attributes()...) },
	})
}

func methods() []object.Member {
	return []object.Member{
		bind.New(bind.F2("memoryview($type, /, object)", func(t *object.Thread, cls, v object.Value) (object.Value, error) {
			return fromFlags(t, cls, v, int32(object.BufferFullRO))
		})),
		bind.F3("_from_flags($type, /, object, flags)", fromFlags),
		bind.F1("release($self, /)", func(t *object.Thread, m *view) (object.Value, error) { return object.None, m.release(t) }),
		bind.F2("tobytes($self, /, order='C')", toBytes),
		bind.F3("hex($self, /, sep=?, bytes_per_sep=1)", hex).
			Doc("Returns the bytes in hexadecimal, with sep between groups.\n\n>>> memoryview(b'abc').hex('-')\n'61-62-63'"),
		bind.F1("tolist($self, /)", toList),
		bind.F3("cast($self, /, format, shape=?)", cast),
		bind.F1("toreadonly($self, /)", toReadOnly),
		bind.F2("count($self, value, /)", count),
		bind.F4("index($self, value, start=0, stop=sys.maxsize, /)", index),
		bind.F1("__enter__($self, /)", func(_ *object.Thread, m *view) (object.Value, error) { return m.Value(), m.checkLive() }),
		bind.F2("__exit__($self, /, *exc_info)", func(t *object.Thread, m *view, _ object.Value) (object.Value, error) {
			return object.None, m.release(t)
		}),
		bind.ReleaseBuffer(),
		bind.ClassGetItem(),
	}
}

func attributes() []object.Member {
	attribute := func(name string, get func(m *view) object.Value) object.Member {
		return bind.Getter(name, func(_ *object.Thread, m *view) (object.Value, error) { return get(m), m.checkLive() })
	}
	return []object.Member{
		attribute("obj", func(m *view) object.Value { return m.buffer.Owner.OrNone() }),
		attribute("nbytes", func(m *view) object.Value { return object.Int(m.buffer.Size) }),
		attribute("readonly", func(m *view) object.Value { return object.Bool(m.buffer.ReadOnly) }),
		attribute("itemsize", func(m *view) object.Value { return object.Int(m.buffer.ItemSize) }),
		attribute("format", func(m *view) object.Value { return object.NewStr(m.buffer.Format).Value() }),
		attribute("ndim", func(m *view) object.Value { return object.Int(m.ndim()) }),
		attribute("shape", func(m *view) object.Value {
			shape, _ := m.dimensions()
			return intTuple(shape)
		}),
		attribute("strides", func(m *view) object.Value {
			_, strides := m.dimensions()
			return intTuple(strides)
		}),
		attribute("suboffsets", func(*view) object.Value { return object.EmptyTuple.Value() }),
		attribute("c_contiguous", func(m *view) object.Value { return object.Bool(m.isContiguous(false)) }),
		attribute("f_contiguous", func(m *view) object.Value { return object.Bool(m.isContiguous(true)) }),
		attribute("contiguous", func(m *view) object.Value { return object.Bool(m.isContiguous(false) || m.isContiguous(true)) }),
	}
}

func intTuple(numbers []int) object.Value {
	items := make([]object.Value, len(numbers))
	for i, n := range numbers {
		items[i] = object.Int(n)
	}
	return object.NewTuple(items...).Value()
}

func fromFlags(t *object.Thread, _, v object.Value, flags int32) (object.Value, error) {
	if !object.HasBuffer(v) {
		return object.Nil, object.TypeError.Errorf("memoryview: a bytes-like object is required, not '%s'", v.TypeName())
	}
	m, err := fromObject(t, v, object.BufferFlags(flags))
	if err != nil {
		return object.Nil, err
	}
	return m.Value(), nil
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	state := ""
	if viewOf(v).state.Load() == released {
		state = "released "
	}
	return object.NewStr(fmt.Sprintf("<%smemory at %#x>", state, v.ID())).Value(), nil
}

func length(_ *object.Thread, v object.Value) (int, error) {
	m := viewOf(v)
	err := m.checkLive()
	if err == nil && m.ndim() == 0 {
		err = object.TypeError.Errorf("0-dim memory has no length")
	}
	return m.count, err
}

func isByteItem(item binfmt.Item) bool { return item.Size == 1 && item.Kind != binfmt.Bool }

func hash(t *object.Thread, v object.Value) (int64, error) {
	m := viewOf(v)
	if known := m.hash.Load(); known != 0 {
		return int64(known), nil
	}
	err := m.pinned(func() error {
		switch {
		case !m.buffer.ReadOnly:
			return object.ValueError.Errorf("cannot hash writable memoryview object")
		case !isByteItem(m.item):
			return object.ValueError.Errorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
		}
		_, err := object.Hash(t, m.buffer.Owner.OrNone())
		return err
	})
	if err != nil {
		return 0, err
	}
	data, err := m.flat(false)
	if err != nil {
		return 0, err
	}
	m.hash.Store(int(object.HashString(string(data))))
	return int64(m.hash.Load()), nil
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	m := viewOf(a)
	if !op.IsEquality() {
		return object.NotImplemented, nil
	}
	if m.checkLive() != nil || b.Is(viewType) && viewOf(b).checkLive() != nil {
		return object.Bool((a == b) == (op == object.Eq)), nil
	}
	other, err := fromObject(t, b, object.BufferFullRO)
	if err != nil {
		return object.NotImplemented, nil
	}
	equal, err := equalViews(t, m, other)
	return object.Bool(equal == (op == object.Eq)), cmp.Or(err, other.release(t))
}

func sameShape(m, other *view) bool {
	shape, _ := m.dimensions()
	otherShape, _ := other.dimensions()
	return slices.Equal(shape, otherShape)
}

// equalViews compares values, whatever the formats. An unknown format equals nothing.
func equalViews(t *object.Thread, m, other *view) (bool, error) {
	if !sameShape(m, other) || m.item.Kind == 0 || other.item.Kind == 0 {
		return false, nil
	}
	x, err := m.flat(false)
	y, otherErr := other.flat(false)
	if err = cmp.Or(err, otherErr); err != nil {
		return false, err
	}
	if m.item == other.item && m.item.Kind != binfmt.Float && m.item.Kind != binfmt.Bool {
		return bytes.Equal(x, y), nil
	}
	for ; len(x) > 0; x, y = x[m.item.Size:], y[other.item.Size:] {
		if equal, err := object.CompareBool(t, object.UnpackItem(m.item, x), object.UnpackItem(other.item, y), object.Eq); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

func toBytes(_ *object.Thread, m *view, orderValue object.Value) (object.Value, error) {
	order := "C"
	if s, ok := object.AsStr(orderValue); ok {
		order = s.String()
	} else if !orderValue.IsNone() {
		return object.Nil, bind.WrongType("tobytes() argument 'order'", "str or None", orderValue)
	}
	data, err := m.flat(order == "F" || order == "A" && m.isContiguous(true))
	if err == nil && order != "C" && order != "F" && order != "A" {
		err = object.ValueError.Errorf("order must be 'C', 'F' or 'A'")
	}
	return object.NewBytes(data).Value(), err
}

func hex(t *object.Thread, m *view, sep object.Value, group int32) (object.Value, error) {
	var separator byte
	err := m.pinned(func() (err error) {
		if sep.IsNil() {
			group = 0
		} else {
			separator, err = object.HexSeparator(t, sep)
		}
		return err
	})
	if err != nil {
		return object.Nil, err
	}
	if separator >= 0x80 {
		return object.Nil, object.ValueError.Errorf("sep must be ASCII.")
	}
	data, err := m.flat(false)
	return object.NewStrFromBytes(armor.EncodeHex(data, separator, int(group))).Value(), err
}

func toList(t *object.Thread, m *view) (object.Value, error) {
	data, err := m.memory()
	if err = cmp.Or(err, m.checkFormat()); err != nil {
		return object.Nil, err
	}
	shape, strides := m.dimensions()
	return m.nest(t, data, m.buffer.Offset, shape, strides), nil
}

func (m *view) nest(t *object.Thread, data []byte, offset int, shape, strides []int) object.Value {
	if len(shape) == 0 {
		return object.UnpackItem(m.item, data[offset:])
	}
	list, items := object.MakeList(t, shape[0])
	if len(shape) == 1 {
		object.UnpackItems(items, m.item, data, offset, strides[0])
		return list.Value()
	}
	for i := range items {
		items[i] = m.nest(t, data, offset+i*strides[0], shape[1:], strides[1:])
	}
	return list.Value()
}

func toReadOnly(_ *object.Thread, m *view) (object.Value, error) {
	if err := m.checkLive(); err != nil {
		return object.Nil, err
	}
	b := m.buffer
	b.ReadOnly = true
	return newView(&b, m.export).Value(), nil
}
