package zstream

import (
	"encoding/binary"
	"math/bits"
	"slices"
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

// A huffmanCode is a canonical prefix code. It is immutable.
type huffmanCode struct {
	short   [1 << shortBits]codeEntry  // by the next bits; zero where a longer code starts
	counts  [16]int                    // of codes, by size
	symbols [literalSymbols + 2]uint16 // in the order of their codes
}

// A codeEntry is a symbol above four bits for the size of its code.
type codeEntry uint16

func entryFor(symbol uint16, size int) codeEntry { return codeEntry(symbol<<4 | uint16(size)) }

const noSymbol = 0xfff

// newHuffmanCode builds the code with the given sizes. It fails unless they
// leave no bit pattern unused, or describe at most one code, of one bit.
func newHuffmanCode(sizes []uint8) (_ *huffmanCode, ok bool) {
	c := new(huffmanCode)
	for _, size := range sizes {
		c.counts[size]++
	}
	var nextCode, nextPlace [17]int
	longest := max(1, int(slices.Max(sizes)))
	for size := 1; size <= longest; size++ {
		nextCode[size+1], nextPlace[size+1] = (nextCode[size]+c.counts[size])<<1, nextPlace[size]+c.counts[size]
	}
	if used := nextCode[longest] + c.counts[longest]; used > 1<<longest || used < 1<<longest && longest > 1 {
		return nil, false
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
			c.short[bits.Reverse16(uint16(nextCode[size]+i))>>(16-size)] = entryFor(symbol, size)
		}
		symbols = symbols[c.counts[size]:]
	}
	return c, true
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
		rank = rank<<1 | int(buffer>>(size-1)&1)
		if rank < c.counts[size] {
			return entryFor(c.symbols[place+rank], size)
		}
		place, rank = place+c.counts[size], rank-c.counts[size]
	}
	return entryFor(noSymbol, 1)
}

func (e codeEntry) split() (symbol int, size uint) { return int(e >> 4), uint(e & 15) }
