package object

import (
	"encoding/binary"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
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
	joined, room := MakeStr(size, length)
	for _, part := range parts {
		if part.IsSmall() {
			width := text.IntWidth(part.Small())
			text.PutInt(room[:width], part.Small())
			room = room[width:]
		} else {
			room = text.Put(room, (*Str)(part.p).s)
		}
	}
	return joined
}

// maxGroup bounds an allocation that short parts share, which lives as long as any of them.
const maxGroup = 256

// A group hands out the room for the parts of one str or bytes.
type group struct {
	block      unsafe.Pointer
	used, size int
}

// groupedSize returns the room that a part takes after a struct, or 0 if it is better made alone.
func groupedSize(part text.Span, structSize int) int {
	if size := part.End - part.Start; uint(size-2) <= shortStr-2 {
		return (structSize + size + 7) &^ 7
	}
	return 0
}

// take returns room for the first of the parts, which needs some.
func (g *group) take(need int, parts []text.Span, structSize int) unsafe.Pointer {
	if g.used == g.size {
		g.renew(parts, structSize)
	}
	g.used += need
	return unsafe.Add(g.block, g.used-need)
}

func (g *group) renew(parts []text.Span, structSize int) {
	size := 0
	for _, part := range parts {
		need := groupedSize(part, structSize)
		if size+need > maxGroup {
			break
		}
		size += need
	}
	*g = group{allocBytes(size), 0, size}
}

// copyPart fills room, which is padded to whole words, with the start of s.
func copyPart(room []byte, s string) {
	if len(room) > 8 || len(s) < 8 {
		copy(room, s)
		return
	}
	word := binary.LittleEndian.Uint64([]byte(s[:8]))
	binary.LittleEndian.PutUint64(unsafe.Slice(&room[0], 8), word&(1<<(8*len(room))-1))
}

// FillWithParts makes items[i] the str that lies at parts[i].
func (s *Str) FillWithParts(items []Value, parts []text.Span) {
	var g group
	for i, part := range parts {
		content := s.s[part.Start:part.End]
		need, length := groupedSize(part, strSize), len(content)
		if need == 0 {
			items[i] = s.Part(content).Value()
			continue
		} else if !s.IsASCII() {
			length = wtf8.Count(content)
		}
		str, room := placeStr(g.take(need, parts[i:], strSize), len(content), length)
		copyPart(room, s.s[part.Start:])
		items[i] = str.Value()
	}
}

// FillWithParts makes items[i] the bytes that lie at parts[i].
func (b *Bytes) FillWithParts(items []Value, parts []text.Span) {
	var g group
	for i, part := range parts {
		if need := groupedSize(part, bytesSize); need == 0 {
			items[i] = b.Part(b.s[part.Start:part.End]).Value()
		} else {
			items[i] = Value{g.take(need, parts[i:], bytesSize)}
			copyPart(placeText(items[i].p, &bytesType.root, bytesSize, part.End-part.Start), b.s[part.Start:])
		}
	}
}
