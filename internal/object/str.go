package object

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Str is an immutable string of UTF-8, with each lone surrogate encoded on its
// own. Unless it is long and not ASCII, or shares its text, it is one allocation
// that the collector does not scan: it points only to itself and a static shape.
type Str struct {
	Header
	s      string
	hash   Word // 0 until needed
	length int  // in code points
}

// longStr is a Str whose text is elsewhere.
type longStr struct {
	Str
	index  Ref[[]int] // the offset of every indexStride'th code point, as far as has been needed
	memory backing
}

const (
	indexStride = 32
	// A str of up to shortStr bytes is never a longStr.
	shortStr = 128
	strSize  = int(unsafe.Sizeof(Str{}))
)

// EmptyStr is "".
var EmptyStr = &Str{Header: staticHeader(&strType.root)}

// latin1 holds the strs of one code point below 256.
var latin1 = func() (table [256]*Str) {
	all := make([]Str, len(table))
	for r := range table {
		all[r] = Str{Header: staticHeader(&strType.root), s: string(rune(r)), length: 1}
		table[r] = &all[r]
	}
	return table
}()

// NewStr returns a str holding a copy of s, which must be valid. A short one may be one made before.
func NewStr(s string) *Str {
	if isRecentSize(len(s)) {
		return recentStr(s)
	}
	return NewStrLen(s, wtf8.Count(s))
}

// NewStrLen is NewStr for a caller that knows the length in code points.
func NewStrLen(s string, length int) *Str {
	switch {
	case isRecentSize(len(s)):
		return ownRecentStrs().str(shortTextOf(s), len(s))
	case len(s) == 1:
		return latin1[s[0]]
	case len(s) > leastCloned:
		return newLongStr(strings.Clone(s), length, backing{size: len(s)})
	}
	str, buf := MakeStr(len(s), length)
	copy(buf, s)
	return str
}

// NewDistinctStr is NewStr, but its result is no other str unless it has fewer than two characters.
func NewDistinctStr(s string) *Str {
	length := wtf8.Count(s)
	if length < 2 || len(s) > MaxRecent {
		return NewStrLen(s, length)
	}
	str, room := MakeStr(len(s), length)
	copy(room, s)
	return str
}

// leastCloned is the size above which a second allocation costs less than clearing memory that is about to be filled.
const leastCloned = 2048

// NewStrFromBytes is NewStr for text in a buffer.
func NewStrFromBytes(b []byte) *Str { return NewStr(unsafe.String(unsafe.SliceData(b), len(b))) }

// MakeStr returns a str of size bytes and length code points, and its memory for
// the caller to fill before anybody else sees it.
func MakeStr(size, length int) (*Str, []byte) {
	switch {
	case size == 0:
		return EmptyStr, nil
	case size > shortStr && size != length:
		buf := make([]byte, size)
		return newLongStr(unsafe.String(&buf[0], size), length, backing{size: size}), buf
	}
	return placeStr(allocBytes(strSize+size), size, length)
}

// placeStr lays out a str in zeroed memory that the collector does not scan.
func placeStr(p unsafe.Pointer, size, length int) (*Str, []byte) {
	(*Str)(p).length = length
	return (*Str)(p), placeText(p, &strType.root, strSize, size)
}

// placeText sets the shape and the content of a str or bytes, which lies after its struct. No write
// barrier is needed, as neither is an allocation of its own.
func placeText(p unsafe.Pointer, shape *Shape, structSize, size int) []byte {
	content := unsafe.Add(p, structSize)
	*(*[3]uintptr)(p) = [...]uintptr{uintptr(unsafe.Pointer(shape)), uintptr(content), uintptr(size)}
	return unsafe.Slice((*byte)(content), size)
}

var _ [unsafe.Offsetof(Str{}.s)][unsafe.Offsetof(Bytes{}.s)]byte = [wordSize][wordSize]byte{}

func newLongStr(s string, length int, memory backing) *Str {
	blocks.Pace()
	long := &longStr{Str: Str{Header: staticHeader(&strType.root), s: s, length: length}, memory: memory}
	return &long.Str
}

// The text of an instance of a subclass is elsewhere, so it is allocated as a longStr.
func init() {
	long := newLayout[longStr](nil)
	strType.layout.plain, strType.layout.prefixed = long.plain, long.prefixed
}

// NewStrOf returns s as an instance of cls, which is str or a subclass.
func NewStrOf(t *Thread, cls *Type, s *Str) *Str {
	if cls == StrType {
		return s.Exact()
	}
	str := New[Str](t, cls)
	str.s, str.length = s.s, s.length
	return str
}

// charPages holds the strs of the other code points of the basic plane, made 64 at a time on first use.
var charPages [0x10000 / charsPerPage]Ref[[charsPerPage]inlineChar]

const charsPerPage = 64

type inlineChar struct {
	Str
	text [utf8.UTFMax]byte
}

// Char returns the str of one code point.
func Char(r rune) *Str {
	if r < rune(len(latin1)) {
		return latin1[r]
	}
	return wideChar(r)
}

func wideChar(r rune) *Str {
	if int(r/charsPerPage) >= len(charPages) {
		str, buf := MakeStr(utf8.UTFMax, 1)
		wtf8.Append(buf[:0], r)
		return str
	}
	ref := &charPages[r/charsPerPage]
	if ref.Load() == nil {
		page := (*[charsPerPage]inlineChar)(allocBytes(charsPerPage * int(unsafe.Sizeof(inlineChar{}))))
		for i := range page {
			text := wtf8.Append(page[i].text[:0], r-r%charsPerPage+rune(i))
			placeStr(unsafe.Pointer(&page[i]), len(text), 1)
		}
		ref.CompareAndSwap(nil, page)
	}
	return &ref.Load()[r%charsPerPage].Str
}

// FillWithChars makes items[i], which is Nil, the character of s with index i.
func (s *Str) FillWithChars(items []Value) {
	if text := s.s; s.IsASCII() {
		for i := range items {
			// No write barrier is needed to replace Nil with what is never freed.
			*(*uintptr)(unsafe.Pointer(&items[i])) = uintptr(unsafe.Pointer(latin1[text[i]]))
		}
		return
	}
	for _, r := range wtf8.Runes(s.s) {
		items[0], items = Char(r).Value(), items[1:]
	}
}

// IsStr reports whether v is a str or an instance of a subclass.
func IsStr(v Value) bool { return v.hasKind(kindStr) }

// AsStr returns v if it is a str or an instance of a subclass.
func AsStr(v Value) (*Str, bool) {
	if v.hasKind(kindStr) {
		return (*Str)(v.p), true
	}
	return nil, false
}

// ExactStr returns v if its type is str.
func ExactStr(v Value) (*Str, bool) {
	if v.hasShape(&strType.root) {
		return (*Str)(v.p), true
	}
	return nil, false
}

// Exact returns s, or a plain copy if it is an instance of a subclass.
func (s *Str) Exact() *Str {
	if s.shape.Load() == &strType.root {
		return s
	}
	return NewStrLen(s.s, s.length)
}

// String returns the text.
func (s *Str) String() string { return s.s }

// Len returns the length in code points.
func (s *Str) Len() int { return s.length }

// IsASCII reports whether every code point is one byte.
func (s *Str) IsASCII() bool { return s.length == len(s.s) }

// Hash returns hash(s).
func (s *Str) Hash() int64 {
	if h := s.hash.Load(); h != 0 {
		return int64(h)
	}
	return s.computeHash()
}

func (s *Str) computeHash() int64 {
	h := HashString(s.s)
	s.hash.Store(int(h))
	return h
}

// long returns s's longStr, or nil if it has none.
func (s *Str) long() *longStr {
	if len(s.s) <= shortStr || isInline(s.s, unsafe.Pointer(s), strSize) || s.Type().layout != strType.layout {
		return nil
	}
	return (*longStr)(unsafe.Pointer(s))
}

// Offset returns where the code point with index i starts; i may be Len.
func (s *Str) Offset(i int) int {
	if s.IsASCII() {
		return i
	}
	return s.seek(i)
}

func (s *Str) seek(i int) int {
	if i > indexStride && s.length-i <= indexStride {
		return wtf8.OffsetFromEnd(s.s, s.length-i)
	}
	long := s.long()
	if i <= indexStride || long == nil {
		return wtf8.Offset(s.s, i)
	}
	index := long.indexUpTo(i)
	block := min(i/indexStride, len(index)-1)
	return index[block] + wtf8.Offset(s.s[index[block]:], i-block*indexStride)
}

// IndexAt returns the index of the code point that starts at offset.
func (s *Str) IndexAt(offset int) int {
	if s.IsASCII() {
		return offset
	}
	long := s.long()
	if offset <= shortStr || long == nil {
		return wtf8.Count(s.s[:offset])
	} else if len(s.s)-offset <= shortStr {
		return s.length - wtf8.Count(s.s[offset:])
	}
	index := long.indexUpTo(min(offset, s.length))
	block, exact := slices.BinarySearch(index, offset)
	if !exact {
		block--
	}
	return block*indexStride + wtf8.Count(s.s[index[block]:offset])
}

// indexUpTo returns an index that reaches nearly as far as code point i.
func (s *longStr) indexUpTo(i int) []int {
	const slack = 8 // strides that may be left to scan
	var index []int
	if known := s.index.Load(); known != nil {
		if index = *known; i/indexStride < len(index)+slack {
			return index
		}
	}
	longer := make([]int, min(2*i, s.length)/indexStride+1)
	for block := max(copy(longer, index), 1); block < len(longer); block++ {
		longer[block] = longer[block-1] + wtf8.Offset(s.s[longer[block-1]:], indexStride)
	}
	s.index.Store(&longer)
	return longer
}

// At returns the code point with index i.
func (s *Str) At(i int) rune {
	if s.IsASCII() {
		return rune(s.s[i])
	}
	r, _ := wtf8.Decode(s.s[s.seek(i):])
	return r
}

// Slice returns s[start:stop] for 0 <= start <= stop <= Len.
func (s *Str) Slice(start, stop int) *Str {
	if stop-start == s.length {
		return s.Exact()
	} else if s.IsASCII() {
		return s.part(s.s[start:stop], stop-start)
	}
	from := s.seek(start)
	if stop-start <= indexStride {
		return s.part(s.s[from:][:wtf8.Offset(s.s[from:], stop-start)], stop-start)
	}
	return s.part(s.s[from:s.seek(stop)], stop-start)
}

// ConcatTwo returns s + second + third.
func (s *Str) ConcatTwo(second, third *Str) *Str {
	two := len(s.s) + len(second.s)
	size := two + len(third.s)
	switch {
	case s.length == 0 || second.length == 0 || third.length == 0 || isWorthExtending(len(s.s), size):
		return s.Concat(second).Concat(third)
	case size > leastCloned:
		return newLongStr(s.s+second.s+third.s, s.length+second.length+third.length, backing{size: size})
	case size <= MaxRecent:
		return ownRecentStrs().str(shortTextOf(s.s).then(len(s.s), shortTextOf(second.s)).then(two, shortTextOf(third.s)), size)
	}
	str, buf := MakeStr(size, s.length+second.length+third.length)
	copy(buf[copy(buf, s.s):], second.s)
	copy(buf[two:], third.s)
	return str
}

// Concat returns s + other. Repeated on its own result, it takes linear time.
func (s *Str) Concat(other *Str) *Str {
	size, length := len(s.s)+len(other.s), s.length+other.length
	switch {
	case s.length == 0:
		return other.Exact()
	case other.length == 0:
		return s.Exact()
	case size <= MaxRecent:
		return ownRecentStrs().str(shortTextOf(s.s).then(len(s.s), shortTextOf(other.s)), size)
	case isWorthExtending(len(s.s), size) || size > leastCloned:
		joined, memory := s.backing().extend(s.s, other.s)
		result := newLongStr(joined, length, memory)
		if long := s.long(); long != nil {
			result.long().index = RefOf(long.index.Load())
		}
		return result
	}
	str, buf := MakeStr(size, length)
	copy(buf[copy(buf, s.s):], other.s)
	return str
}

// TakeStr returns the text in a borrowed buffer, and ends the loan.
func TakeStr(buf *scratch.Loan[byte]) *Str {
	s := NewStrFromBytes(buf.Items)
	buf.Return()
	return s
}
