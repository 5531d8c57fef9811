//go:build amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

package blocks

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// This file writes to the runtime's record of a span, so it is built only for the
// release of Go that it is tested with. Elsewhere each block is allocated alone.

// span is the start of that record: one page of blocks of one size.
type span struct {
	_     [3]uintptr
	start uintptr
	pages uintptr
	_     uintptr
	// next is the index to search from for a free block. The collector reads its own copy.
	next, capacity, nextForCollector uint16
	// free has a bit for each block from next up to a multiple of 64.
	free      uint64
	_         [4]uintptr
	allocated uint16
	_         [2]uint8
	dirty     uint8 // whether the free blocks may hold anything but zeros
	blockSize uintptr
}

const (
	pageSize = 8 << 10
	// A page ends with a bit for each of its words that may be a pointer, and then the collector's marks.
	pointerBitsSize = pageSize / wordSize / 8
	marksSize       = 128
)

//go:linkname findObject runtime.findObject
func findObject(address, _, _ uintptr) (base uintptr, s *span, index uintptr)

//go:linkname clearBytes runtime.memclrNoHeapPointers
//go:noescape
func clearBytes(p unsafe.Pointer, n uintptr)

// spansAreAsExpected watches two allocations change a span.
func spansAreAsExpected() bool {
	const words = 60 // a size that nothing else has used yet, most likely
	procPin()
	defer procUnpin()
	var before span
	for range 3 { // the first may end a span
		block := uintptr(allocate(words, true))
		_, s, index := findObject(block, 0, 0)
		if s.blockSize != words*wordSize || s.pages != 1 || s.start+index*s.blockSize != block || uintptr(s.next) != index+1 ||
			uintptr(s.capacity) != (pageSize-pointerBitsSize-marksSize)/s.blockSize || s.dirty > 1 {
			return false
		} else if s.start == before.start {
			return s.allocated == before.allocated+1 && s.free == before.free>>(s.next-before.next)
		}
		before = *s
	}
	return false
}

// prefetch starts to load memory, which need not be mapped, into the cache.
func prefetch(address, size uintptr)

// lookahead is how far beyond a run memory is prefetched. A P gets its pages in order of address.
const lookahead = 2 * pageSize

// vendor returns the first four letters of the name of the processor's maker.
func vendor() uint32

// prefetches is set for AMD's processors. Intel's stall on so many prefetches at once.
var prefetches = vendor() == binary.LittleEndian.Uint32([]byte("Auth"))

// A run is some blocks of one type: a row of them, and a list of others that are linked by their first words.
type run struct {
	next, loose uintptr
	size, left  uint32
}

func (r *run) add(block unsafe.Pointer) {
	*(*uintptr)(block), r.loose = r.loose, uintptr(block)
}

// takeRun returns first, the newest block, and free ones that follow it as more of its type. The
// goroutine must have been pinned since it allocated first, and the collector not marking.
func takeRun(first unsafe.Pointer, scanned bool) run {
	_, s, _ := findObject(uintptr(first), 0, 0)
	page, size, from := unsafe.Add(first, s.start-uintptr(first)), s.blockSize, uintptr(s.next)
	var pointers uint64
	if scanned {
		pointers = pointerBits(page).read((uintptr(first)-s.start)/wordSize, size/wordSize)
	}
	prepare := func(index, count uintptr) {
		if s.dirty != 0 {
			clearBytes(unsafe.Add(page, index*size), count*size)
		}
		if scanned {
			pointerBits(page).repeat(pointers, index*size/wordSize, size/wordSize, count)
		}
		s.allocated += uint16(count)
	}
	r := run{next: uintptr(first), size: uint32(size), left: 1}
	if s.allocated == s.next { // all the rest is free
		if prefetches {
			prefetch(s.start+lookahead, pageSize)
		}
		prepare(from, uintptr(s.capacity)-from)
		r.left += uint32(s.capacity - s.next)
		s.free, s.next, s.nextForCollector = 0, s.capacity, s.capacity
		return r
	}
	// The runtime reloads free when it takes the last block before a multiple of 64, so that one is left to it.
	taken := s.free & (1<<(min(from|63, uintptr(s.capacity))-from) - 1)
	for rest := taken; rest != 0; {
		skipped := uintptr(bits.TrailingZeros64(rest))
		length := uintptr(bits.TrailingZeros64(^(rest >> skipped)))
		rest &^= (1<<length - 1) << skipped
		prepare(from+skipped, length)
		for i := range length {
			r.add(unsafe.Add(page, (from+skipped+i)*size))
		}
	}
	passed := bits.Len64(taken)
	s.free >>= passed
	s.next += uint16(passed)
	s.nextForCollector = s.next
	return r
}

// A bitmap has a bit for each word of a page, which is set if the collector is to scan the word.
type bitmap [pointerBitsSize / wordSize]uint64

func pointerBits(page unsafe.Pointer) *bitmap {
	return (*bitmap)(unsafe.Add(page, pageSize-marksSize-pointerBitsSize))
}

func lowBits(n uintptr) uint64 { return 1<<n - 1 }

// read returns the bits of up to 64 words.
func (m *bitmap) read(word, n uintptr) uint64 {
	bits := m[word/64] >> (word % 64)
	if word%64+n > 64 {
		bits |= m[word/64+1] << (64 - word%64)
	}
	return bits & lowBits(n)
}

// repeat gives the bits of one block of n words to count blocks in a row.
func (m *bitmap) repeat(bits uint64, word, n, count uintptr) {
	for filled := n; filled < 64; filled *= 2 {
		bits |= bits << filled
	}
	end, step := word+n*count, uintptr(64%uint8(n))
	mask, phase := ^lowBits(word%64), n-1-uintptr(uint8(word%64+n-1)%uint8(n))
	for i := word / 64; 64*i < end; i, mask = i+1, ^uint64(0) {
		mask &= lowBits(end - 64*i)
		m[i] ^= (m[i] ^ (bits>>phase | bits<<(n-phase))) & mask
		if phase += step; phase >= n {
			phase -= n
		}
	}
}
