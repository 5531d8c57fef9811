package stringlike

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

func init() {
	slots := binarySlots(object.ByteArrayType, byteArrayIteratorType)
	slots.Repr, slots.Str = byteArrayRepr, strByRepr("bytearray", byteArrayRepr)
	slots.Compare = compareByteArray
	slots.SetItem = byteArraySetItem
	slots.InplaceConcat, slots.InplaceRepeat = concatInPlace, repeatInPlace
	slots.Len = func(_ *object.Thread, v object.Value) (int, error) { return len(asByteArray(v).Bytes()), nil }
	slots.Buffer = func(_ *object.Thread, v object.Value, _ object.BufferFlags) (*object.Buffer, error) {
		return object.NewBuffer(v, asByteArray(v), false), nil
	}
	object.ByteArrayType.Define(object.Spec{Doc: constructorsDoc("bytearray", "A mutable"), Slots: slots, Members: byteArrayMembers})
}

func byteArrayMembers() []object.Member {
	return append(binaryMembers(),
		bind.New(bind.Raw("bytearray($type, /, *args, **kwargs)", newByteArray)),
		bind.Init(bind.F4("bytearray($self, /, source=?, encoding=?, errors=?)", initByteArray)),
		bind.ReleaseBuffer(),
		bind.F2("append($self, item, /)", appendByte),
		bind.F2("extend($self, iterable_of_ints, /)", extend),
		bind.F3("insert($self, index, item, /)", insert),
		bind.F2("pop($self, index=-1, /)", pop),
		bind.F2("remove($self, value, /)", remove),
		bind.F1("reverse($self, /)", reverse),
		bind.F2("resize($self, size, /)", resize),
		bind.F1("clear($self, /)", func(t *object.Thread, a *object.ByteArray) (object.Value, error) { return resize(t, a, 0) }),
		bind.F1("copy($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) { return repeat(t, self, 1) }),
		bind.F2("__reduce_ex__($self, proto=0, /)", reduceByteArray),
		bind.F1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			return reduceByteArray(t, self, 0)
		}),
		bind.F1("__alloc__($self, /)", func(_ *object.Thread, a *object.ByteArray) (object.Value, error) {
			return object.Int(a.Capacity()), nil
		}),
		bind.F1("__sizeof__($self, /)", func(_ *object.Thread, a *object.ByteArray) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*a)) + a.Capacity()), nil
		}),
	)
}

func asByteArray(v object.Value) *object.ByteArray { return object.Unchecked[object.ByteArray](v) }

func newByteArray(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	a := object.New[object.ByteArray](t, object.Unchecked[object.Type](args[0]))
	a.Lock = t.NewLock()
	return a.Value(), nil
}

func initByteArray(t *object.Thread, a *object.ByteArray, v, encoding, errors object.Value) (object.Value, error) {
	if len(a.Bytes()) > 0 {
		if _, err := resize(t, a, 0); err != nil {
			return object.Nil, err
		}
	}
	s, err := readSource(t, "bytearray", v, encoding, errors)
	if err != nil {
		return object.Nil, err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	zeroed := a.Capacity() == 0
	room := a.LockedResize(s.size())
	if n := copy(room, s.content); !zeroed {
		clear(room[n:])
	}
	return object.None, nil
}

func byteArrayRepr(t *object.Thread, v object.Value) (object.Value, error) {
	name := v.TypeName()
	name = name[strings.LastIndexByte(name, '.')+1:]
	return object.NewStr(name + "(" + text.ByteArrayRepr(snapshot(t, v)) + ")").Value(), nil
}

func compareByteArray(t *object.Thread, self, v object.Value, op object.CompareOp) (object.Value, error) {
	if op.IsEquality() && object.IsStr(v) {
		return object.NotImplemented, warnAboutBytes(t, "Comparison between bytearray and string")
	}
	if !object.HasBuffer(v) {
		return object.NotImplemented, nil
	}
	other, err := bytesOperand(t, v)
	if err != nil {
		// The other object may know how, as a memoryview with gaps does.
		return object.NotImplemented, nil
	}
	s := open(t, self)
	defer s.close(t)
	return compareContent(s.s, other, op), nil
}

func reduceByteArray(t *object.Thread, self object.Value, protocol int32) (object.Value, error) {
	const firstProtocolWithBytes = 3
	state, err := object.CallMethod(t, self, object.Intern("__getstate__"))
	if err != nil {
		return object.Nil, err
	}
	args := object.EmptyTuple
	if content := snapshot(t, self); content != "" && protocol < firstProtocolWithBytes {
		args = object.NewTuple(object.NewStr(codec.DecodeLatin1(content)).Value(), object.Intern("latin-1").Value())
	} else if content != "" {
		args = object.NewTuple(object.NewBytesFromString(content).Value())
	}
	return object.NewTuple(self.Type().Value(), args.Value(), state).Value(), nil
}
