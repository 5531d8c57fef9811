package object

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
)

// Bytes is an immutable byte string. Like a Str, it is usually one allocation
// that the collector does not scan.
type Bytes struct {
	Header
	s    string
	hash Word // 0 until needed
}

// longBytes is a Bytes whose content is elsewhere.
type longBytes struct {
	Bytes
	memory backing
}

func newLongBytes(s string, memory backing) *Bytes {
	blocks.Pace()
	return &(&longBytes{Bytes{Header: staticHeader(&bytesType.root), s: s}, memory}).Bytes
}

const bytesSize = int(unsafe.Sizeof(Bytes{}))

// EmptyBytes is b"".
var EmptyBytes = &Bytes{Header: staticHeader(&bytesType.root)}

// MakeBytes returns bytes of a size, and its memory for the caller to fill
// before anybody else sees it.
func MakeBytes(size int) (*Bytes, []byte) {
	if size == 0 {
		return EmptyBytes, nil
	}
	p := allocBytes(bytesSize + size)
	return (*Bytes)(p), placeText(p, &bytesType.root, bytesSize, size)
}

// NewBytes returns a copy of b.
func NewBytes(b []byte) *Bytes { return NewBytesFromString(unsafe.String(unsafe.SliceData(b), len(b))) }

// singleBytes holds the bytes of length one.
var singleBytes = func() (table *[256]Bytes) {
	table, all := new([256]Bytes), make([]byte, 256)
	for i := range table {
		all[i] = byte(i)
		table[i] = Bytes{Header: staticHeader(&bytesType.root), s: unsafe.String(&all[i], 1)}
	}
	return table
}()

// NewBytesFromString returns a copy of s.
func NewBytesFromString(s string) *Bytes {
	if isRecentSize(len(s)) {
		return placeShortBytes(allocBytes(bytesSize+MaxRecent), s)
	} else if len(s) == 1 {
		return &singleBytes[s[0]]
	} else if len(s) > leastCloned {
		return newLongBytes(strings.Clone(s), backing{size: len(s)})
	}
	b, data := MakeBytes(len(s))
	copy(data, s)
	return b
}

// placeShortBytes fills a whole shortText, as an allocation is rounded up to that in any case.
func placeShortBytes(p unsafe.Pointer, s string) *Bytes {
	placeText(p, &bytesType.root, bytesSize, len(s))
	*(*shortText)(unsafe.Add(p, bytesSize)) = shortTextOf(s)
	return (*Bytes)(p)
}

// AdoptBytes returns b, without copying it unless it is short. The caller must not write to b again.
func AdoptBytes(b []byte) *Bytes {
	if len(b) <= leastShared {
		return NewBytes(b)
	}
	return newLongBytes(unsafe.String(unsafe.SliceData(b), len(b)), backing{size: cap(b)})
}

// NewBytesOf returns b as an instance of cls, which is bytes or a subclass.
func NewBytesOf(t *Thread, cls *Type, b *Bytes) *Bytes {
	if cls == BytesType && b.Type() == cls {
		return b
	} else if cls == BytesType {
		return b.Part(b.s)
	}
	copied := New[Bytes](t, cls)
	copied.s = b.s
	return copied
}

// AsBytes returns v if it is a bytes or an instance of a subclass.
func AsBytes(v Value) (*Bytes, bool) {
	if v.hasKind(kindBytes) {
		return (*Bytes)(v.p), true
	}
	return nil, false
}

// String returns the content.
func (b *Bytes) String() string { return b.s }

// Bytes returns the content, which must not be changed.
func (b *Bytes) Bytes() []byte { return unsafe.Slice(unsafe.StringData(b.s), len(b.s)) }

// Len returns the number of bytes.
func (b *Bytes) Len() int { return len(b.s) }

// Hash returns hash(b).
func (b *Bytes) Hash() int64 {
	if b.hash.Load() == 0 {
		b.hash.Store(int(HashString(b.s)))
	}
	return int64(b.hash.Load())
}

// HexSeparator converts the sep argument of bytes.hex and its like.
func HexSeparator(t *Thread, sep Value) (byte, error) {
	if length, err := Len(t, sep); err != nil {
		return 0, err
	} else if length != 1 {
		return 0, ValueError.Errorf("sep must be length 1.")
	}
	if s, ok := AsStr(sep); ok && s.length > 0 {
		if s.At(0) > 0xFF {
			return 0, ValueError.Errorf("sep must be ASCII.")
		}
		return byte(s.At(0)), nil
	}
	if b, ok := AsBytes(sep); ok && b.s != "" {
		return b.s[0], nil
	}
	return 0, TypeError.Errorf("sep must be str or bytes.")
}
