package object

import (
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Most short texts that a program cuts or joins are ones that it has made before: words, keys, the
// values of a column. Reusing the str saves its allocation and its hash, and dicts find it by address.

// recentStrs is one P's cache of them. Any thread may use any P's, as it checks whatever it finds.
type recentStrs struct {
	// A str is kept once its tag is seen again, so texts that never recur cost little.
	tags [recentSlots]uint16
	strs [recentSlots]Ref[Str]
	// A window of probes with few hits is followed by a rest, during which probes is negative.
	probes, hits int
}

// MaxRecent is the greatest size of a str that NewStr may find ready-made, which MakeStr cannot.
const MaxRecent = 16

const (
	recentSlots = 1 << 12

	recentWindow, leastHits, recentRest = 1 << 12, 1 << 11, 1 << 15
)

var recentByProc [64]Ref[recentStrs]

func ownRecentStrs() *recentStrs {
	own := &recentByProc[uint(blocks.Proc())%uint(len(recentByProc))]
	if r := own.Load(); r != nil {
		return r
	}
	r := new(recentStrs)
	own.Store(r)
	return r
}

// shortText is up to MaxRecent bytes, which zeros follow.
type shortText struct{ low, high uint64 }

// shortTextOf reads past the end of s, which is not empty, if that stays within a page.
//
//go:norace
//go:nocheckptr
func shortTextOf(s string) shortText {
	const pageSize = 4096
	words := (*shortText)(unsafe.Pointer(unsafe.StringData(s)))
	if uintptr(unsafe.Pointer(words))%pageSize > pageSize-MaxRecent {
		return copiedText(s)
	}
	mask := &textMasks[len(s)%32]
	return shortText{words.low & mask.low, words.high & mask.high}
}

func copiedText(s string) (text shortText) {
	copy((*[MaxRecent]byte)(unsafe.Pointer(&text))[:], s)
	return text
}

// textMasks holds, by size, the bits that a shortText can have.
var textMasks = func() (masks [32]shortText) {
	for size := range MaxRecent + 1 {
		masks[size] = shortText{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

// then returns the text, which has a size, followed by another.
func (text shortText) then(size int, next shortText) shortText {
	shift := uint(8 * size)
	return shortText{text.low | next.low<<shift, text.high | next.high<<shift | next.low>>(64-shift) | next.low<<(shift-64)}
}

// ends returns where the first and the last word of an inline str's text lie.
func (s *Str) ends(size int) (first, last *uint64) {
	return (*uint64)(unsafe.Add(unsafe.Pointer(s), strSize)), (*uint64)(unsafe.Add(unsafe.Pointer(s), strSize+(size-1)&8))
}

// length counts code points, by the bytes that continue one.
func (text shortText) length(size int) int {
	const lowBits = 0x0101010101010101
	continuing := (text.low&^(text.low<<1))>>7&lowBits + (text.high&^(text.high<<1))>>7&lowBits
	return size - int(continuing*lowBits>>56)
}

// recentStr returns a str of at least two bytes.
func recentStr(s string) *Str { return ownRecentStrs().str(shortTextOf(s), len(s)) }

func isRecentSize(size int) bool { return uint(size-2) <= MaxRecent-2 }

//go:norace
func (r *recentStrs) str(text shortText, size int) *Str {
	last := text.low
	if size > 8 {
		last = text.high
	}
	var keep *Ref[Str]
	if r.probes++; r.probes > 0 {
		if r.probes >= recentWindow {
			r.judge()
		}
		hash := (text.low ^ bits.RotateLeft64(text.high*0xD6E8FEB86659FD93, 29)) * 0x9E3779B97F4A7C15
		slot, tag := hash>>52%recentSlots, uint16(hash>>36)
		if r.tags[slot] == tag {
			keep = &r.strs[slot]
			if s := keep.Load(); s != nil && len(s.s) == size {
				if x, y := s.ends(size); *x == text.low && *y == last {
					r.hits++
					return s
				}
			}
		}
		r.tags[slot] = tag
	}
	length := text.length(size)
	if length == 1 && size < utf8.UTFMax {
		content := text
		r, _ := wtf8.Decode(unsafe.String((*byte)(unsafe.Pointer(&content)), size))
		return Char(r)
	}
	s, _ := placeStr(allocBytes(strSize+size), size, length)
	x, y := s.ends(size)
	if *x, *y = text.low, last; keep != nil {
		keep.Store(s)
	}
	return s
}

//go:norace
func (r *recentStrs) judge() {
	if r.probes = 0; r.hits < leastHits {
		r.probes = -recentRest
	}
	r.hits = 0
}
