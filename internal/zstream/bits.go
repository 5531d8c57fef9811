package zstream

import (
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

// A huffmanCode maps each run of as many bits as its longest code to the
// symbol that the run starts with. It is immutable.
type huffmanCode []struct {
	symbol uint16
	size   uint8
}

const noSymbol = 0xffff

// newHuffmanCode builds the canonical code for the given sizes. It fails unless
// they leave no bit pattern unused, or describe at most one code, of one bit.
func newHuffmanCode(sizes []uint8) (_ huffmanCode, ok bool) {
	var counts, nextCode [17]int
	for _, size := range sizes {
		counts[size]++
	}
	longest := max(1, int(slices.Max(sizes)))
	for size := 1; size <= longest; size++ {
		nextCode[size+1] = (nextCode[size] + counts[size]) << 1
	}
	used := nextCode[longest] + counts[longest]
	if used > 1<<longest || used < 1<<longest && longest > 1 {
		return nil, false
	}
	code := make(huffmanCode, 1<<longest)
	for i := range code[:2] {
		code[i].symbol, code[i].size = noSymbol, 1
	}
	for symbol, size := range sizes {
		if size == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(nextCode[size])) >> (16 - size)); i < len(code); i += 1 << size {
			code[i].symbol, code[i].size = uint16(symbol), size
		}
		nextCode[size]++
	}
	return code, true
}

func (c huffmanCode) decode(buffer uint64) (symbol int, size uint) {
	entry := c[buffer&uint64(len(c)-1)]
	return int(entry.symbol), uint(entry.size)
}
