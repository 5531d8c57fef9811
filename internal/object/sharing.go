package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A backing describes the memory of a long str or bytes that is not inline. Such memory never
// changes, so other strs and bytes can share it.
type backing struct {
	spare *spareRoom
	size  int // of the allocation, all of which any part keeps alive
}

// spareRoom is a buffer that a chain of concatenations shares. The text that
// ends at used may claim more of it.
type spareRoom struct {
	buf  []byte // nil for the first in a chain, which may be the only one
	used atomic.Int64
}

// leastShared is the size above which sharing memory costs less than copying it.
const leastShared = 256

// lends reports whether a part of that size may keep the whole alive.
func (b backing) lends(size int) bool { return size > leastShared && 2*size >= b.size }

// isWorthExtending reports whether a text that grows to a size is long, and grows by so little that copying it each time might take quadratic time.
func isWorthExtending(old, size int) bool { return old > leastShared && size-old < old/4 }

// extend returns head + tail, where head lies in b.
func (b backing) extend(head, tail string) (string, backing) {
	size, room := len(head)+len(tail), b.spare
	if room == nil || size > len(room.buf) || !room.used.CompareAndSwap(int64(len(head)), int64(size)) {
		chained := room != nil && room.used.Load() == int64(len(head))
		room = new(spareRoom)
		if room.used.Store(int64(size)); !chained {
			return head + tail, backing{room, size}
		}
		room.buf = make([]byte, size+size/2)
		copy(room.buf, head)
	}
	copy(room.buf[len(head):], tail)
	return unsafe.String(&room.buf[0], size), backing{room, len(room.buf)}
}

// isInline reports whether s follows the object of that size at p.
func isInline(s string, p unsafe.Pointer, size int) bool {
	return uintptr(unsafe.Pointer(unsafe.StringData(s))) == uintptr(p)+uintptr(size)
}

func (s *Str) backing() backing {
	if long := s.long(); long != nil && long.memory.size > 0 {
		return long.memory
	}
	return backing{size: len(s.s)}
}

func (b *Bytes) backing() backing {
	if len(b.s) > leastShared && b.shape.Load() == &bytesType.root && !isInline(b.s, unsafe.Pointer(b), bytesSize) {
		return (*longBytes)(unsafe.Pointer(b)).memory
	}
	return backing{size: len(b.s)}
}

// strOf returns part, which lies in b and has length code points.
func (b backing) strOf(part string, length int) *Str {
	if !b.lends(len(part)) {
		return NewStrLen(part, length)
	}
	return newLongStr(part, length, backing{size: b.size})
}

// ShareStr returns a str of so many code points whose text lies in an allocation of that size, which never changes.
func ShareStr(text string, length, allocation int) *Str {
	return backing{size: allocation}.strOf(text, length)
}

// bytesOf returns part, which lies in b.
func (b backing) bytesOf(part string) *Bytes {
	if !b.lends(len(part)) {
		return NewBytesFromString(part)
	}
	return newLongBytes(part, backing{size: b.size})
}

// Part returns part, which must be a slice of s's text.
func (s *Str) Part(part string) *Str {
	switch {
	case s.IsASCII() && len(part) <= leastShared:
		return NewStrLen(part, len(part))
	case s.IsASCII():
		return s.part(part, len(part))
	case len(part) <= MaxRecent:
		return NewStr(part)
	case 2*len(part) <= len(s.s):
		return s.part(part, wtf8.Count(part))
	}
	start := int(uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(s.s))))
	return s.part(part, s.length-wtf8.Count(s.s[:start])-wtf8.Count(s.s[start+len(part):]))
}

func (s *Str) part(part string, length int) *Str {
	if len(part) <= leastShared {
		return NewStrLen(part, length)
	}
	return s.backing().strOf(part, length)
}

// Part returns part, a substring of b's content.
func (b *Bytes) Part(part string) *Bytes {
	if len(part) <= leastShared {
		return NewBytesFromString(part)
	}
	return b.backing().bytesOf(part)
}

// Encoded returns the bytes of s's text.
func (s *Str) Encoded() *Bytes { return s.backing().bytesOf(s.s) }

// Decoded returns the str whose text is b's content, which must be valid and have length code points.
func (b *Bytes) Decoded(length int) *Str { return b.backing().strOf(b.s, length) }

// Concat returns b + tail. Repeated on its own result, it takes linear time.
func (b *Bytes) Concat(tail string) *Bytes {
	if len(b.s) > leastShared {
		return newLongBytes(b.backing().extend(b.s, tail))
	}
	joined, buf := MakeBytes(len(b.s) + len(tail))
	copy(buf[copy(buf, b.s):], tail)
	return joined
}
