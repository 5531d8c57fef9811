package stringlike

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func repeat(t *object.Thread, self object.Value, count int) (object.Value, error) {
	s := open(t, self)
	defer s.close(t)
	if count = max(count, 0); count == 1 {
		return s.part(t, s.s), nil
	}
	size, overflow := text.Size(0, count, len(s.s)), "repeated string is too long"
	if s.mutable {
		overflow = ""
	} else if s.kind == text.Bytes {
		overflow = "repeated bytes are too long"
	}
	if err := checkSize(size, overflow); err != nil {
		return object.Nil, err
	}
	result, room := s.alloc(t, size, s.length()*count)
	text.AppendRepeated(room[:0], s.s, count)
	return result, nil
}

func getSlice(t *object.Thread, self object.Value, slice *object.Slice) (object.Value, error) {
	span, err := slice.Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	s := open(t, self)
	defer s.close(t)
	count := span.Clip(s.length())
	switch {
	case span.Step == 1 && s.kind != text.Bytes:
		return s.str().Slice(span.Start, span.Start+count).Value(), nil
	case span.Step == 1:
		return s.part(t, s.s[span.Start:][:count]), nil
	case s.kind == text.Str:
		return stride(s.str(), span, count).Value(), nil
	}
	result, room := s.alloc(t, count, count)
	content, at, step := s.s, span.Start, span.Step
	if step == -1 && count > 0 {
		text.CopyReversed(room, content[at+1-count:at+1])
		return result, nil
	}
	for i := range room {
		room[i], at = content[at], at+step
	}
	return result, nil
}

// stride selects count characters from a str that is not ASCII.
func stride(s *object.Str, span object.Span, count int) *object.Str {
	if count == 0 {
		return object.EmptyStr
	}
	content, at := s.String(), s.Offset(span.Start)
	out := make([]byte, 0, shortResult)
	for taken := 1; ; taken++ {
		_, size := wtf8.Decode(content[at:])
		if out = append(out, content[at:at+size]...); taken == count {
			return object.NewStrLen(text.View(out), count)
		}
		at += wtf8.Offset(content[at:], max(span.Step, 0))
		for range -span.Step {
			_, size := wtf8.DecodeLast(content[:at])
			at -= size
		}
	}
}

// position converts an index, which may count from the end, and reports whether it is in range.
func position(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}

// joinItems lends the items of the argument of join.
func joinItems(t *object.Thread, iterable object.Value) (*scratch.Loan[object.Value], error) {
	if !object.IsIterable(iterable) {
		return nil, object.TypeError.Errorf("can only join an iterable")
	}
	return object.Gather(t, iterable)
}

func joinStr(t *object.Thread, separator *object.Str, iterable object.Value) (object.Value, error) {
	if list, ok := object.ExactList(iterable); ok {
		t.AcquireToRead(&list.Lock)
		joined, err := joinStrItems(separator, list.LockedItems())
		t.ReleaseRead(&list.Lock)
		return joined, err
	}
	if tuple, ok := object.ExactTuple(iterable); ok {
		return joinStrItems(separator, tuple.Items())
	}
	items, err := joinItems(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	defer items.Return()
	return joinStrItems(separator, items.Items)
}

func joinStrItems(separator *object.Str, items []object.Value) (object.Value, error) {
	size, length, bad := measureJoin(separator, items)
	if bad >= 0 {
		return object.Nil, object.TypeError.Errorf("sequence item %d: expected str instance, %s found", bad, items[bad].TypeName())
	} else if err := object.CheckAlloc(size, 1); err != nil {
		return object.Nil, err
	}
	return joinMeasured(separator, items, size, length), nil
}

// measureJoin also returns the index of an item that is no str, or -1.
func measureJoin(separator *object.Str, items []object.Value) (size, length, bad int) {
	gaps := max(len(items)-1, 0)
	size, length = gaps*len(separator.String()), gaps*separator.Len()
	for i, item := range items {
		s, ok := object.AsStr(item)
		if !ok {
			return 0, 0, i
		}
		size, length = size+len(s.String()), length+s.Len()
	}
	return size, length, -1
}

func joinMeasured(separator *object.Str, items []object.Value, size, length int) object.Value {
	if len(items) == 1 && items[0].Is(object.StrType) {
		return items[0]
	}
	var short [object.MaxRecent]byte
	if size <= len(short) {
		putJoined(short[:size], separator.String(), items)
		return object.NewStrLen(text.View(short[:size]), length).Value()
	}
	result, room := object.MakeStr(size, length)
	putJoined(room, separator.String(), items)
	return result.Value()
}

func putJoined(room []byte, sep string, items []object.Value) {
	for i, item := range items {
		if i > 0 && sep != "" {
			room = text.Put(room, sep)
		}
		room = text.Put(room, asStr(item).String())
	}
}

// joinPlainBytes returns nil unless there are several items, all bytes, and the result is not large.
func joinPlainBytes(sep string, items []object.Value) *object.Bytes {
	size := -len(sep)
	for _, item := range items {
		b, ok := object.AsBytes(item)
		if !ok || size >= object.LargeAlloc {
			return nil
		}
		size += len(sep) + b.Len()
	}
	if len(items) < 2 || size >= object.LargeAlloc {
		return nil
	}
	result, room := object.MakeBytes(size)
	for i, item := range items {
		if i > 0 && sep != "" {
			room = text.Put(room, sep)
		}
		room = text.Put(room, asBytes(item).String())
	}
	return result
}

var partPool scratch.Pool[string]

func joinBytes(t *object.Thread, self, iterable object.Value) (object.Value, error) {
	if list, ok := object.ExactList(iterable); ok && self.Is(object.BytesType) {
		t.AcquireToRead(&list.Lock)
		joined := joinPlainBytes(asBytes(self).String(), list.LockedItems())
		if t.ReleaseRead(&list.Lock); joined != nil {
			return joined.Value(), nil
		}
	}
	itemLoan, err := joinItems(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	defer itemLoan.Return()
	partLoan := partPool.BorrowSized(len(itemLoan.Items))
	defer partLoan.Return()
	items, parts, size := itemLoan.Items, partLoan.Items, 0
	for i, item := range items {
		if parts[i], err = bytesOperand(t, item); err != nil {
			return object.Nil, object.TypeError.Errorf("sequence item %d: expected a bytes-like object, %s found", i, item.TypeName())
		}
		size = text.Size(size, 1, len(parts[i]))
	}
	s := open(t, self)
	defer s.close(t)
	if len(items) == 1 && !s.mutable && items[0].Is(object.BytesType) {
		return items[0], nil
	}
	size = text.Size(size, max(len(parts)-1, 0), len(s.s))
	if err := checkSize(size, "join() result is too long"); err != nil {
		return object.Nil, err
	}
	result, room := s.alloc(t, size, size)
	for i, part := range parts {
		if i > 0 {
			room = text.Put(room, s.s)
		}
		room = text.Put(room, part)
	}
	return result, nil
}
