package zstream

import (
	"encoding/binary"
	"math/bits"
)

// A bitReader reads its input from each byte's lowest bit up.
type bitReader struct {
	in       []byte
	position int
	buffer   uint64 // zero above count
	count    uint
}

// have fills the buffer, and reports whether it holds n bits, for n up to 56.
func (r *bitReader) have(n uint) bool {
	if r.position+8 <= len(r.in) && r.count < 64 {
		fresh := (63 - r.count) / 8
		r.buffer |= binary.LittleEndian.Uint64(r.in[r.position:]) & (1<<(8*fresh) - 1) << r.count
		r.position, r.count = r.position+int(fresh), r.count+8*fresh
		return true
	}
	for r.count <= 56 && r.position < len(r.in) {
		r.buffer |= uint64(r.in[r.position]) << r.count
		r.count += 8
		r.position++
	}
	return r.count >= n
}

func (r *bitReader) take(n uint) uint64 {
	taken := r.buffer & (1<<n - 1)
	r.buffer >>= n
	r.count -= n
	return taken
}

func (r *bitReader) alignToByte() { r.take(r.count % 8) }

// giveBack returns whole bytes from the buffer to the input.
func (r *bitReader) giveBack() {
	n := min(int(r.count/8), r.position)
	r.position -= n
	r.count -= 8 * uint(n)
	r.buffer &= 1<<r.count - 1
}

// shortBits is the size of the longest codes that one look-up finds.
const shortBits = 10

// A huffmanCode is a canonical prefix code.
type huffmanCode struct {
	short    [1 << shortBits]codeEntry  // by the next bits; zero where a longer code starts
	counts   [16]uint16                 // of codes, by size
	symbols  [literalSymbols + 2]uint16 // in the order of their codes
	meanings []codeEntry                // by symbol
}

// A codeEntry says what a code stands for. From the lowest bit up it has six bits for the size of
// the code with the extra bits that follow it, two for a kind, eight for the size alone, and a value.
type codeEntry uint32

// The kinds of entry. One with neither bit stands for the end of a block, or for nothing.
const (
	isLiteral codeEntry = 1 << 6
	isMatch   codeEntry = 1 << 7 // the value plus the extra bits is a length or a distance
)

func meaning(kind codeEntry, value, extraBits int) codeEntry {
	return kind | codeEntry(value<<16|extraBits)
}

func (e codeEntry) withSize(size int) codeEntry { return e + codeEntry(size<<8|size) }
func (e codeEntry) size() uint                  { return uint(e & 63) }
func (e codeEntry) value() int                  { return int(e >> 16) }

// amount returns the value of e, whose code starts buffer, plus its extra bits.
func (e codeEntry) amount(buffer uint64) int {
	return e.value() + int(buffer&(1<<e.size()-1)>>(e>>8&63))
}

// build makes c the code with the given sizes. It fails unless they leave no
// bit pattern unused, or describe at most one code, of one bit.
func (c *huffmanCode) build(sizes []uint8, meanings []codeEntry) (ok bool) {
	c.counts, c.meanings, c.short[0] = [16]uint16{}, meanings, 0
	longest := 1
	for _, size := range sizes {
		if size != 0 {
			c.counts[size&15]++
			longest = max(longest, int(size))
		}
	}
	var nextCode, nextPlace [17]int
	for size := 1; size <= longest; size++ {
		count := int(c.counts[size])
		nextCode[size+1], nextPlace[size+1] = (nextCode[size]+count)<<1, nextPlace[size]+count
	}
	if used := nextCode[longest] + int(c.counts[longest]); used > 1<<longest || used < 1<<longest && longest > 1 {
		return false
	}
	for symbol, size := range sizes {
		if size != 0 {
			c.symbols[nextPlace[size]] = uint16(symbol)
			nextPlace[size]++
		}
	}
	// The table for codes of one bit more is two copies of the last, and those codes.
	symbols := c.symbols[:]
	for size := 1; size <= shortBits; size++ {
		copy(c.short[1<<(size-1):], c.short[:1<<(size-1)])
		for i, symbol := range symbols[:c.counts[size]] {
			c.short[bits.Reverse16(uint16(nextCode[size]+i))>>(16-size)] = meanings[symbol].withSize(size)
		}
		symbols = symbols[c.counts[size]:]
	}
	return true
}

func (c *huffmanCode) decode(buffer uint64) codeEntry {
	if entry := c.short[buffer%(1<<shortBits)]; entry != 0 {
		return entry
	}
	return c.decodeLong(buffer)
}

// decodeLong reads one bit at a time, tracking how many codes of that size come before the bits.
func (c *huffmanCode) decodeLong(buffer uint64) codeEntry {
	for size, place, rank := 1, 0, 0; size < len(c.counts); size++ {
		count := int(c.counts[size])
		if rank = rank<<1 | int(buffer>>(size-1)&1); rank < count {
			return c.meanings[c.symbols[place+rank]].withSize(size)
		}
		place, rank = place+count, rank-count
	}
	return codeEntry(0).withSize(1)
}
