package stringlike

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/armor"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// binaryMembers lists the methods of both bytes and bytearray.
func binaryMembers() []object.Member {
	return append(sharedMembers("b' '"),
		bind.F3("decode($self, /, encoding='utf-8', errors='strict')", decode),
		bind.F4("replace($self, old, new, count=-1, /)", replace),
		bind.F2("join($self, iterable_of_bytes, /)", joinBytes),
		bind.F3("translate($self, table, /, delete=b'')", translateBytes),
		bind.F2("maketrans(frm, to, /)", makeBytesTable),
		bind.F3("hex($self, /, sep=?, bytes_per_sep=1)", toHex),
		bind.F2("fromhex($type, string, /)", fromHex),
	)
}

// binarySlots returns the slots of both bytes and bytearray, for one of them.
func binarySlots(typ, iterator *object.Type) object.Slots {
	slots := object.Slots{
		GetItem:  bytesGetItem,
		Contains: bytesContain,
		Iter:     iterAs(iterator),
		Concat:   concatBytes,
		Repeat:   repeat,
	}
	slots.Binary[object.Mod] = percentOperator(typ)
	return slots
}

// warnAboutBytes issues a warning of the -b option.
func warnAboutBytes(t *object.Thread, message string) error {
	if t.Runtime.Config.BytesWarning == 0 {
		return nil
	}
	return object.Warn(t, object.BytesWarning, "%s", message)
}

// strByRepr returns the __str__ of a type with the given name and __repr__.
func strByRepr(typeName string, repr object.UnaryFunc) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		if err := warnAboutBytes(t, "str() on a "+typeName+" instance"); err != nil {
			return object.Nil, err
		}
		return repr(t, v)
	}
}

func toByte(t *object.Thread, v object.Value) (byte, error) {
	if v.IsSmall() && uint(v.Small()) <= math.MaxUint8 {
		return byte(v.Small()), nil
	}
	n, err := object.Size(t, v, nil)
	if err == nil && uint(n) > math.MaxUint8 {
		err = object.ValueError.Errorf("byte must be in range(0, 256)")
	}
	return byte(n), err
}

// byteAt returns the byte with index i, which may count from the end, or -1.
func byteAt(self object.Value, i int) int {
	b, ok := object.AsBytes(self)
	if !ok {
		return object.Unchecked[object.ByteArray](self).Peek(i)
	}
	if i, ok = position(i, b.Len()); !ok {
		return -1
	}
	return int(b.String()[i])
}

func bytesGetItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	if slice, ok := object.AsSlice(key); ok {
		return getSlice(t, self, slice)
	}
	i, err := toByteIndex(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	if c := byteAt(self, i); c >= 0 {
		return object.SmallInt(c), nil
	}
	return object.Nil, outOfRange(self)
}

func toByteIndex(t *object.Thread, self, key object.Value) (int, error) {
	if object.HasIndex(key) {
		return object.Size(t, key, object.IndexError)
	}
	noun := "bytearray"
	if _, ok := object.AsBytes(self); ok {
		noun = "byte"
	}
	return 0, object.TypeError.Errorf("%s indices must be integers or slices, not %s", noun, key.TypeName())
}

func outOfRange(self object.Value) error {
	if _, ok := object.AsBytes(self); ok {
		return object.IndexError.Errorf("index out of range")
	}
	return object.IndexError.Errorf("bytearray index out of range")
}

func bytesContain(t *object.Thread, self, v object.Value) (_ bool, err error) {
	var needle string
	if object.HasIndex(v) {
		needle, err = toNeedle(t, self, v, "")
	} else {
		needle, err = bytesOperand(t, v)
	}
	if err != nil {
		return false, err
	}
	s := open(t, self)
	defer s.close(t)
	return strings.Contains(s.s, needle), nil
}

// concatOperand converts the right side of + or +=.
func concatOperand(t *object.Thread, self, v object.Value) (string, error) {
	tail, err := bytesOperand(t, v)
	if err != nil {
		return "", object.TypeError.Errorf("can't concat %s to %s", v.TypeName(), self.TypeName())
	}
	return tail, nil
}

func concatBytes(t *object.Thread, self, v object.Value) (object.Value, error) {
	tail, err := concatOperand(t, self, v)
	if err != nil {
		return object.Nil, err
	}
	s := open(t, self)
	defer s.close(t)
	size := len(s.s) + len(tail)
	switch {
	case tail == "":
		return s.part(t, s.s), nil
	case s.s == "" && !s.mutable && v.Is(object.BytesType):
		return v, nil
	case size > t.Runtime.MaxAlloc:
		return object.Nil, object.NoMemory()
	case !s.mutable:
		return asBytes(self).Concat(tail).Value(), nil
	}
	result, room := s.alloc(t, size, size)
	text.Put(text.Put(room, s.s), tail)
	return result, nil
}

// snapshot returns the content of self as it was at one moment.
func snapshot(t *object.Thread, self object.Value) string {
	s := open(t, self)
	defer s.close(t)
	if s.mutable {
		return strings.Clone(s.s)
	}
	return s.s
}

func decode(t *object.Thread, self, encodingValue, errorsValue object.Value) (object.Value, error) {
	if s := decodedAsIs(self, keptBy(encodingValue, errorsValue)); !s.IsNil() {
		return s, nil
	}
	encoding, errors, err := codecArguments(t, "decode", encodingValue, errorsValue)
	if err != nil {
		return object.Nil, err
	}
	s, err := object.Hooks.Decode(t, readOnly(snapshot(t, self)), encoding, errors)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func toHex(t *object.Thread, self, sep object.Value, group int32) (_ object.Value, err error) {
	var separator byte
	if sep.IsNil() {
		group = 0
	} else if separator, err = object.HexSeparator(t, sep); err != nil {
		return object.Nil, err
	} else if separator >= utf8.RuneSelf {
		return object.Nil, object.ValueError.Errorf("sep must be ASCII.")
	}
	s := open(t, self)
	defer s.close(t)
	if group == 0 {
		result, room := object.MakeStr(2*len(s.s), 2*len(s.s))
		armor.AppendHex(room[:0], readOnly(s.s))
		return result.Value(), nil
	}
	digits := armor.EncodeHex(readOnly(s.s), separator, int(group))
	return object.NewStrLen(text.View(digits), len(digits)).Value(), nil
}

func fromHex(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	digits, err := hexDigits(t, source)
	if err != nil {
		return object.Nil, err
	}
	data, err := armor.DecodeSpacedHex(digits)
	switch {
	case err != nil:
		return object.Nil, object.ValueError.Errorf("%s", err)
	case cls == object.BytesType:
		return object.AdoptBytes(data).Value(), nil
	case cls.IsSubtype(object.ByteArrayType):
		return object.Call(t, cls.Value(), object.NewByteArray(t, data).Value())
	}
	return object.Call(t, cls.Value(), object.NewBytes(data).Value())
}

func hexDigits(t *object.Thread, source object.Value) (string, error) {
	s, isStr := object.AsStr(source)
	switch {
	case isStr && s.IsASCII():
		return s.String(), nil
	case isStr:
		return "", object.ValueError.Errorf("%s", armor.NotHex(wtf8.ASCIIPrefix(s.String())))
	case !object.HasBuffer(source):
		return "", object.TypeError.Errorf("fromhex() argument must be str or bytes-like, not %s", source.Type().FullName())
	}
	return bytesOperand(t, source)
}
