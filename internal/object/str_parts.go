package object

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/text"
)

// smallDecimals holds the strs of the commonest ints, once made.
var smallDecimals [1024]Ref[Str]

// DecimalStr returns str(n).
func DecimalStr(n int) *Str {
	if uint(n) >= uint(len(smallDecimals)) {
		return newDecimal(n)
	}
	s := smallDecimals[n].Load()
	if s == nil {
		s = newDecimal(n).Interned()
		smallDecimals[n].Store(s)
	}
	return s
}

func newDecimal(n int) *Str {
	width := text.IntWidth(n)
	s, room := MakeStr(width, width)
	text.PutInt(room, n)
	return s
}

// JoinParts joins the parts of an f-string, all of them strs or immediate ints.
func JoinParts(parts []Value) (Value, error) {
	size, length, ok := MeasureParts(parts)
	if !ok {
		return Nil, TypeError.Errorf("expected str instance, %s found", parts[size].TypeName())
	} else if err := CheckAlloc(size, 1); err != nil {
		return Nil, err
	}
	return JoinMeasured(parts, size, length).Value(), nil
}

// MeasureParts returns the size and length of what JoinParts would make, or else the index of a bad part.
func MeasureParts(parts []Value) (size, length int, ok bool) {
	for i, part := range parts {
		if part.IsSmall() {
			width := text.IntWidth(part.Small())
			size, length = size+width, length+width
		} else if s, ok := AsStr(part); ok {
			size, length = size+len(s.s), length+s.length
		} else {
			return i, 0, false
		}
	}
	return size, length, true
}

// JoinMeasured joins parts that MeasureParts has accepted.
func JoinMeasured(parts []Value, size, length int) *Str {
	var short [MaxRecent]byte
	if size <= len(short) {
		putParts(short[:size], parts)
		return NewStrLen(text.View(short[:size]), length)
	}
	joined, room := MakeStr(size, length)
	putParts(room, parts)
	return joined
}

func putParts(room []byte, parts []Value) {
	for _, part := range parts {
		if part.IsSmall() {
			width := text.IntWidth(part.Small())
			text.PutInt(room[:width], part.Small())
			room = room[width:]
		} else {
			room = text.Put(room, (*Str)(part.p).s)
		}
	}
}

// FillWithParts makes items[i] the str that lies at parts[i].
func (s *Str) FillWithParts(items []Value, parts []text.Span) {
	recent := ownRecentStrs()
	for i, part := range parts {
		if content := s.s[part.Start:part.End]; isRecentSize(len(content)) {
			items[i] = recent.str(shortTextOf(content), len(content)).Value()
		} else {
			items[i] = s.Part(content).Value()
		}
	}
}

// FillWithParts makes items[i] the bytes that lie at parts[i]. Short neighbours share an
// allocation, which lives as long as any of them.
func (b *Bytes) FillWithParts(items []Value, parts []text.Span) {
	const each, mostShared = bytesSize + MaxRecent, 5
	var block unsafe.Pointer
	left := 0
	for i, part := range parts {
		content := b.s[part.Start:part.End]
		if !isRecentSize(len(content)) {
			items[i] = b.Part(content).Value()
			continue
		} else if left == 0 {
			left = min(mostShared, len(parts)-i)
			block = allocBytes(left * each)
		}
		left--
		items[i] = placeShortBytes(unsafe.Add(block, left*each), content).Value()
	}
}
