package stringlike

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

func init() {
	slots := binarySlots(object.BytesType, bytesIteratorType)
	slots.Repr, slots.Str = bytesRepr, strByRepr("bytes", bytesRepr)
	slots.Compare = compareBytes
	slots.Len = func(_ *object.Thread, v object.Value) (int, error) { return asBytes(v).Len(), nil }
	slots.Buffer = func(_ *object.Thread, v object.Value, _ object.BufferFlags) (*object.Buffer, error) {
		return object.NewBuffer(v, asBytes(v), true), nil
	}
	object.BytesType.Define(object.Spec{Doc: constructorsDoc("bytes", "An immutable"), Slots: slots, Members: bytesMembers})
}

func constructorsDoc(name, mutability string) string {
	return name + "(iterable_of_ints)\n" + name + "(string, encoding[, errors])\n" + name + "(bytes_or_buffer)\n" +
		name + "(count)\n\n" + mutability + " sequence of bytes."
}

func bytesMembers() []object.Member {
	return append(binaryMembers(),
		bind.New(bind.F4("bytes($type, /, source=?, encoding=?, errors=?)", newBytes)),
		bind.F1("__getnewargs__($self, /)", newArguments),
		bind.F1("__bytes__($self, /)", func(t *object.Thread, b *object.Bytes) (object.Value, error) {
			return object.NewBytesOf(t, object.BytesType, b).Value(), nil
		}),
		bind.F1("__sizeof__($self, /)", func(_ *object.Thread, b *object.Bytes) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*b)) + b.Len()), nil
		}),
	)
}

func asBytes(v object.Value) *object.Bytes { return object.Unchecked[object.Bytes](v) }

func newBytes(t *object.Thread, cls *object.Type, v, encoding, errors object.Value) (object.Value, error) {
	b, err := bytesFrom(t, v, encoding, errors)
	if err != nil {
		return object.Nil, err
	}
	if cls != object.BytesType {
		b = object.NewBytesOf(t, cls, b)
	}
	return b.Value(), nil
}

func bytesFrom(t *object.Thread, v, encoding, errors object.Value) (*object.Bytes, error) {
	if !v.IsNil() && encoding.IsNil() && errors.IsNil() {
		if v.Is(object.ByteArrayType) {
			s := open(t, v)
			defer s.close(t)
			return object.NewBytesFromString(s.s), nil
		} else if list, ok := object.ExactList(v); ok {
			if one := [1]byte{}; list.Len() == 1 && copySmallInts(one[:], list) {
				return object.NewBytes(one[:]), nil
			} else if b, room := object.MakeBytes(list.Len()); copySmallInts(room, list) {
				return b, nil
			}
		} else if v.Type() == object.BufferHooks.Type {
			if data, ok := object.BufferHooks.Plain(v, object.BufferSimple); ok {
				return object.NewBytes(data), nil
			}
		}
		if b, err := callBytes(t, v); b != nil || err != nil {
			return b, err
		}
	}
	s, err := readSource(t, "bytes", v, encoding, errors)
	if err != nil {
		return nil, err
	}
	b, room := object.MakeBytes(s.size())
	copy(room, s.content)
	return b, nil
}

func bytesRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.NewStr(text.BytesRepr(asBytes(v).String())).Value(), nil
}

func compareBytes(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	switch other, ok := object.AsBytes(b); {
	case ok:
		return compareContent(asBytes(a).String(), other.String(), op), nil
	case op.IsEquality() && object.IsStr(b):
		return object.NotImplemented, warnAboutBytes(t, "Comparison between bytes and string")
	case op.IsEquality() && object.IsInt(b):
		return object.NotImplemented, warnAboutBytes(t, "Comparison between bytes and int")
	}
	return object.NotImplemented, nil
}
