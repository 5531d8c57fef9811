package stringlike

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// lockedSplice replaces a's bytes from start to stop with content, which may be a's own.
func lockedSplice(a *object.ByteArray, start, stop int, content string) error {
	if err := object.CheckAlloc(len(a.Bytes())+len(content), 1); err != nil {
		return err
	}
	a.LockedSplice(start, stop, readOnly(apart(content, a.Bytes())))
	return nil
}

// apart returns content, or a copy if it starts inside memory.
func apart(content string, memory []byte) string {
	if text.StartsWithin(content, memory) {
		return strings.Clone(content)
	}
	return content
}

func appendContent(t *object.Thread, a *object.ByteArray, content string) error {
	t.Acquire(&a.Lock)
	err := object.CheckAlloc(len(a.Bytes())+len(content), 1)
	if err == nil {
		copy(a.LockedExtend(len(content)), content) // which may be a's own, and is then left in place
	}
	t.Release(&a.Lock)
	return err
}

func appendByte(t *object.Thread, a *object.ByteArray, item object.Value) (object.Value, error) {
	c, err := toByte(t, item)
	if err != nil {
		return object.Nil, err
	}
	t.Acquire(&a.Lock)
	a.LockedExtend(1)[0] = c
	t.Release(&a.Lock)
	return object.None, nil
}

func extend(t *object.Thread, a *object.ByteArray, v object.Value) (_ object.Value, err error) {
	var content string
	switch {
	case object.HasBuffer(v):
		if content, err = bytesOperand(t, v); err != nil {
			err = object.TypeError.Errorf("can't set bytearray slice from %s", v.TypeName())
		}
	case !object.IsIterable(v):
		err = object.TypeError.Errorf("can't extend bytearray with %s", v.TypeName())
	default:
		if _, err = object.LengthHint(t, v, 0); err == nil {
			content, err = collectBytes(t, v, "byte")
		}
		if object.IsStr(v) && object.ErrorIs(err, object.TypeError) {
			err = object.TypeError.Errorf("expected iterable of integers; got: 'str'")
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return object.None, appendContent(t, a, content)
}

func concatInPlace(t *object.Thread, self, v object.Value) (object.Value, error) {
	tail, err := concatOperand(t, self, v)
	if err != nil {
		return object.Nil, err
	}
	return self, appendContent(t, asByteArray(self), tail)
}

func repeatInPlace(t *object.Thread, self object.Value, count int) (object.Value, error) {
	a := asByteArray(self)
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	old := a.Bytes()
	size := text.Size(0, max(count, 0), len(old))
	if err := checkSize(size, ""); err != nil {
		return object.Nil, err
	}
	text.AppendRepeated(a.LockedResize(size)[:0], text.View(old), count)
	return self, nil
}

func insert(t *object.Thread, a *object.ByteArray, index int, item object.Value) (object.Value, error) {
	c, err := toByte(t, item)
	if err != nil {
		return object.Nil, err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	length := len(a.Bytes())
	index, _ = position(index, length)
	index = min(max(index, 0), length)
	return object.None, lockedSplice(a, index, index, oneByte(c))
}

func pop(t *object.Thread, a *object.ByteArray, index int) (object.Value, error) {
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	data := a.Bytes()
	index, ok := position(index, len(data))
	if len(data) == 0 {
		return object.Nil, object.IndexError.Errorf("pop from empty bytearray")
	} else if !ok {
		return object.Nil, object.IndexError.Errorf("pop index out of range")
	}
	c := data[index]
	a.LockedSplice(index, index+1, nil)
	return object.SmallInt(int(c)), nil
}

func remove(t *object.Thread, a *object.ByteArray, item object.Value) (object.Value, error) {
	c, err := toByte(t, item)
	if err != nil {
		return object.Nil, err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	index := bytes.IndexByte(a.Bytes(), c)
	if index < 0 {
		return object.Nil, object.ValueError.Errorf("value not found in bytearray")
	}
	a.LockedSplice(index, index+1, nil)
	return object.None, nil
}

func reverse(t *object.Thread, a *object.ByteArray) (object.Value, error) {
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	slices.Reverse(a.Bytes())
	return object.None, nil
}

func resize(t *object.Thread, a *object.ByteArray, size int) (object.Value, error) {
	if size < 0 {
		return object.Nil, object.ValueError.Errorf("Can only resize to positive sizes, got %d", size)
	}
	if err := object.CheckAlloc(size, 1); err != nil {
		return object.Nil, err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	kept := min(len(a.Bytes()), size)
	clear(a.LockedResize(size)[kept:])
	return object.None, nil
}

func byteArraySetItem(t *object.Thread, self, key, v object.Value) error {
	a := asByteArray(self)
	if slice, ok := object.AsSlice(key); ok {
		return setSlice(t, a, slice, v)
	}
	index, err := toByteIndex(t, self, key)
	var c byte
	if err == nil && !v.IsNil() {
		c, err = toByte(t, v)
	}
	if err != nil {
		return err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	data := a.Bytes()
	switch index, ok := position(index, len(data)); {
	case !ok:
		return outOfRange(self)
	case v.IsNil():
		a.LockedSplice(index, index+1, nil)
	default:
		data[index] = c
	}
	return nil
}

func setSlice(t *object.Thread, a *object.ByteArray, slice *object.Slice, v object.Value) error {
	span, err := slice.Unpack(t)
	if err != nil {
		return err
	}
	content, err := sliceContent(t, v)
	if err != nil {
		return err
	}
	t.Acquire(&a.Lock)
	defer t.Release(&a.Lock)
	data := a.Bytes()
	switch count := span.Clip(len(data)); {
	case span.Step == 1:
		return lockedSplice(a, span.Start, span.Start+count, content)
	case content == "":
		a.LockedResize(deleteStride(data, span, count))
	case len(content) != count:
		return object.ValueError.Errorf("attempt to assign bytes of size %d to extended slice of size %d", len(content), count)
	default:
		for i, c := range readOnly(apart(content, data)) {
			data[span.Start+i*span.Step] = c
		}
	}
	return nil
}

// sliceContent converts what is assigned to a slice, which is Nil for a deletion.
func sliceContent(t *object.Thread, v object.Value) (string, error) {
	if v.IsNil() {
		return "", nil
	}
	if slots := v.Type().Slots(); object.IsStr(v) || slots.Index != nil || slots.Int != nil || slots.Float != nil {
		return "", object.TypeError.Errorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
	}
	s, err := readCountOrContent(t, "bytearray", v)
	return s.content, err
}

// deleteStride closes the gaps left by count bytes of data, and returns the new length.
func deleteStride(data []byte, span object.Span, count int) int {
	if span.Step < 0 {
		span.Start, span.Step = span.Start+(count-1)*span.Step, -span.Step
	}
	for i := range count {
		gap := span.Start + i*span.Step
		kept := data[gap+1:]
		if i < count-1 {
			kept = kept[:span.Step-1]
		}
		copy(data[gap-i:], kept)
	}
	return len(data) - count
}
