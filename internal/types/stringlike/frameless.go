package stringlike

import (
	"strings"
	"sync"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/text"
)

// What machine code can do with no frame. The methods of str that only read are in the compiler's table of leaves.

func init() {
	add := func(name string, n int, returns *object.Type, f ops.FramelessFunc) {
		ops.AddFrameless(name, n, ops.Frameless{Func: f, Returns: returns})
	}
	for _, m := range [...]struct {
		owner, returns *object.Type
		names          string
		least, most    int
		grows          bool
	}{
		{object.StrType, object.StrType, "replace", 3, 3, true},
		{object.StrType, object.StrType, "zfill ljust rjust center", 2, 3, true},
		{object.BytesType, object.BytesType, "strip rstrip lower upper", 1, 2, false},
		{object.BytesType, object.ListType, "split", 1, 3, false},
		{object.BytesType, nil, "startswith endswith find partition", 2, 3, false},
	} {
		for name := range strings.FieldsSeq(m.names) {
			for n := m.least; n <= m.most; n++ {
				add(m.owner.Name()+"."+name, n, m.returns, onPlainArguments(m.owner, name, n, m.grows))
			}
		}
	}
	add("str.join", 2, object.StrType, quickJoin)
	add("str.__mul__", 2, object.StrType, quickRepeat)
	add("str.__getitem__", 2, object.StrType, quickReversed)
	add("str_iterator.__next__", 1, nil, quickNextCharacter)
	add("bytes.__getitem__[:]", 3, object.BytesType, quickBytesSlice)
	add("bytearray.__getitem__[:]", 3, object.ByteArrayType, quickBytesSlice)
	add("bytearray.__getitem__", 2, nil, quickByte)
	add("bytearray.__setitem__", 3, nil, quickSetByte)
	add("bytes.__add__", 2, object.BytesType, quickConcatBytes)
	add("bytes.__eq__", 2, object.BoolType, quickCompareBytes(object.Eq))
	add("bytes.__ne__", 2, object.BoolType, quickCompareBytes(object.Ne))
	add("bytearray", 0, object.ByteArrayType, func(t *object.Thread, _, _, _, _ object.Value) object.Value {
		return object.NewByteArray(t, nil).Value()
	})
	ops.AddFrameless("bytearray.append", 2, ops.Frameless{Func: quickAppendByte, Writes: true})
	ops.AddFrameless("bytearray.__iadd__", 2, ops.Frameless{Func: quickExtend, Writes: true, Returns: object.ByteArrayType})
	ops.AddFrameless("bytearray.extend", 2, ops.Frameless{Writes: true, Func: func(t *object.Thread, self, tail, c, d object.Value) object.Value {
		if quickExtend(t, self, tail, c, d).IsNil() {
			return object.Nil
		}
		return object.None
	}})
	for n := 1; n <= 2; n++ {
		add("str.encode", n, object.BytesType, quickCodec(object.StrType, encodedAsIs))
		add("bytes.decode", n, object.StrType, quickCodec(object.BytesType, decodedAsIs))
	}
}

// mostGrown bounds the sizes and counts from which a result is made that no memory limit needs to see.
const mostGrown = 1000

func quickRepeat(_ *object.Thread, self, count, _, _ object.Value) object.Value {
	s, ok := object.ExactStr(self)
	if !ok || !count.IsSmall() || count.Small() > mostGrown || len(s.String()) > mostGrown {
		return object.Nil
	}
	var short [object.MaxRecent]byte
	switch n := max(count.Small(), 0); {
	case n == 1:
		return self
	case n*len(s.String()) <= len(short):
		return object.NewStrLen(text.View(text.AppendRepeated(short[:0], s.String(), n)), n*s.Len()).Value()
	default:
		repeated, room := object.MakeStr(n*len(s.String()), n*s.Len())
		text.AppendRepeated(room[:0], s.String(), n)
		return repeated.Value()
	}
}

// isPlain reports whether v is an immediate int, None, or exactly a typ. If grows is set, it must be small too.
func isPlain(v object.Value, typ *object.Type, grows bool) bool {
	switch {
	case v.IsSmall():
		return !grows || v.Small() <= mostGrown
	case v.Is(object.StrType):
		return typ == object.StrType && (!grows || len(asStr(v).String()) <= mostGrown)
	}
	return v.Is(typ) || v.IsNone()
}

// onPlainArguments calls a method that runs no Python code unless an argument makes it.
func onPlainArguments(owner *object.Type, name string, n int, grows bool) ops.FramelessFunc {
	find := sync.OnceValue(func() *object.Direct {
		return object.Unchecked[object.Builtin](owner.Lookup(object.Intern(name))).Direct()
	})
	return func(t *object.Thread, self, x, y, _ object.Value) object.Value {
		method := find()
		if !self.Is(owner) || !method.Fits(n) || n > 1 && !isPlain(x, owner, grows) || n > 2 && !isPlain(y, owner, grows) {
			return object.Nil
		} else if grows && len(asStr(self).String()) > mostGrown {
			return object.Nil
		}
		if n < 2 {
			x = method.Defaults[1]
		}
		if n < 3 {
			y = method.Defaults[2]
		}
		return ops.UnlessFailed(method.Func(t, self, x, y, method.Defaults[3]))
	}
}

func quickJoin(t *object.Thread, separator, iterable, _, _ object.Value) object.Value {
	items, ok := object.StableItems(t, iterable)
	if !ok || !object.IsStr(separator) {
		return object.Nil
	}
	size, length, bad := measureJoin(asStr(separator), items)
	if bad >= 0 || size >= object.LargeAlloc {
		return object.Nil
	}
	return joinMeasured(asStr(separator), items, size, length)
}

func quickReversed(_ *object.Thread, self, key, _, _ object.Value) object.Value {
	s, isStr := object.ExactStr(self)
	slice, isSlice := object.AsSlice(key)
	if !isStr || !isSlice || !s.IsASCII() || !slice.Start.IsNone() || !slice.Stop.IsNone() || slice.Step != object.SmallInt(-1) {
		return object.Nil
	}
	var short [object.MaxRecent]byte
	if s.Len() <= len(short) {
		text.CopyReversed(short[:s.Len()], s.String())
		return object.NewStrFromBytes(short[:s.Len()]).Value()
	}
	reversed, room := object.MakeStr(s.Len(), s.Len())
	text.CopyReversed(room, s.String())
	return reversed.Value()
}

func quickNextCharacter(t *object.Thread, it, _, _, _ object.Value) object.Value {
	if !it.Is(strIteratorType) {
		return object.Nil
	} else if c, _ := nextCharacter(t, it); !c.IsNil() {
		return c
	}
	return ops.Ended
}

func quickBytesSlice(t *object.Thread, self, start, stop, _ object.Value) object.Value {
	if !start.IsSmall() && !start.IsNone() || !stop.IsSmall() && !stop.IsNone() {
		return object.Nil
	} else if self.Is(object.BytesType) {
		b := asBytes(self)
		if from, to := ops.ClipBounds(start, stop, b.Len()); to-from < b.Len() {
			return b.Part(b.String()[from:to]).Value()
		}
		return self
	} else if a := asByteArray(self); self.Is(object.ByteArrayType) && t.MayRead(&a.Lock) {
		from, to := ops.ClipBounds(start, stop, len(a.Bytes()))
		return object.NewByteArray(t, a.Bytes()[from:to]).Value()
	}
	return object.Nil
}

func quickByte(_ *object.Thread, self, index, _, _ object.Value) object.Value {
	if self.Is(object.ByteArrayType) && index.IsSmall() {
		if c := asByteArray(self).Peek(index.Small()); c >= 0 {
			return object.SmallInt(c)
		}
	}
	return object.Nil
}

func quickSetByte(t *object.Thread, self, index, v, _ object.Value) object.Value {
	if a := asByteArray(self); self.Is(object.ByteArrayType) && index.IsSmall() && v.IsSmall() && uint(v.Small()) <= 0xff && t.MayWrite(&a.Lock) {
		data := a.Bytes()
		if i, ok := position(index.Small(), len(data)); ok {
			data[i] = byte(v.Small())
			return object.None
		}
	}
	return object.Nil
}

func quickAppendByte(t *object.Thread, self, v, _, _ object.Value) object.Value {
	a := asByteArray(self)
	if !self.Is(object.ByteArrayType) || uint(v.Small()) > 0xff || !t.MayWrite(&a.Lock) || len(a.Bytes()) >= min(t.Runtime.MaxAlloc, object.MaxAlloc)/2 {
		return object.Nil
	}
	a.LockedExtend(1)[0] = byte(v.Small())
	return object.None
}

func quickExtend(t *object.Thread, self, tail, _, _ object.Value) object.Value {
	a := asByteArray(self)
	if !self.Is(object.ByteArrayType) || !tail.Is(object.BytesType) || !t.MayWrite(&a.Lock) || len(a.Bytes())+asBytes(tail).Len() >= object.LargeAlloc {
		return object.Nil
	}
	copy(a.LockedExtend(asBytes(tail).Len()), asBytes(tail).String())
	return self
}

func quickConcatBytes(_ *object.Thread, x, y, _, _ object.Value) object.Value {
	if !x.Is(object.BytesType) || !y.Is(object.BytesType) || asBytes(x).Len()+asBytes(y).Len() >= object.LargeAlloc {
		return object.Nil
	} else if asBytes(x).Len() == 0 {
		return y
	} else if asBytes(y).Len() == 0 {
		return x
	}
	return asBytes(x).Concat(asBytes(y).String()).Value()
}

func quickCompareBytes(op object.CompareOp) ops.FramelessFunc {
	return func(_ *object.Thread, x, y, _, _ object.Value) object.Value {
		if !x.Is(object.BytesType) || !y.Is(object.BytesType) {
			return object.Nil
		}
		return compareContent(asBytes(x).String(), asBytes(y).String(), op)
	}
}

func quickCodec(owner *object.Type, convert func(self object.Value, keeps int) object.Value) ops.FramelessFunc {
	return func(_ *object.Thread, self, encoding, _, _ object.Value) object.Value {
		if !self.Is(owner) {
			return object.Nil
		} else if encoding.IsNil() {
			return convert(self, keepsUTF8)
		}
		return convert(self, keptByCodec(encoding))
	}
}
