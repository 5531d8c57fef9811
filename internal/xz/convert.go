package xz

import (
	"encoding/binary"
	"math/bits"
)

// A converter applies a filter that keeps the length of the data.
type converter struct {
	Filter
	encoding bool
	position uint32
	buffer   []byte
	done     int // how much of buffer has been returned

	history  [256]byte // Delta's plain bytes, by position
	rejected uint8     // X86's last three bytes, the latest lowest: set for an opcode that was left alone
}

func newConverters(chain []Filter, encoding bool) []*converter {
	converters := make([]*converter, len(chain)-1)
	for i := range converters {
		f := chain[i]
		if !encoding {
			f = chain[len(converters)-1-i]
		}
		converters[i] = &converter{Filter: f, encoding: encoding, position: f.StartOffset}
	}
	return converters
}

// convert runs data through converters, which hold back part of an instruction until the end.
func convert(converters []*converter, data []byte, end bool) []byte {
	for _, c := range converters {
		c.buffer = append(c.buffer[:copy(c.buffer, c.buffer[c.done:])], data...)
		if c.ID == Delta {
			c.delta()
		} else {
			c.branches()
		}
		if end {
			c.done = len(c.buffer)
		}
		data = c.buffer[:c.done]
	}
	return data
}

func (c *converter) delta() {
	for i, b := range c.buffer {
		earlier := c.history[byte(c.position-c.Distance)]
		if c.encoding {
			c.buffer[i] -= earlier
		} else {
			b += earlier
			c.buffer[i] = b
		}
		c.history[byte(c.position)] = b
		c.position++
	}
	c.done = len(c.buffer)
}

// An architecture converts the instruction at the start of code, which is at least size long, and returns how far to move on.
type architecture struct {
	alignment uint32
	size      int
	convert   func(c *converter, code []byte) int
}

var architectures = [...]architecture{
	X86: {1, 5, (*converter).x86}, PowerPC: {4, 4, (*converter).powerPC}, IA64: {16, 16, (*converter).ia64}, ARM: {4, 4, (*converter).arm},
	ARMThumb: {2, 4, (*converter).thumb}, SPARC: {4, 4, (*converter).sparc}, ARM64: {4, 4, (*converter).arm64},
}

func (c *converter) branches() {
	a := &architectures[c.ID]
	for c.done = 0; c.done+a.size <= len(c.buffer); {
		n := a.convert(c, c.buffer[c.done:])
		c.done, c.position = c.done+n, c.position+uint32(n)
	}
}

// relocate makes a relative address absolute, or the reverse.
func (c *converter) relocate(address, origin uint32) uint32 {
	if c.encoding {
		return address + origin
	}
	return address - origin
}

func isNear(top byte) bool { return top == 0 || top == 0xff }

// x86 converts near calls and jumps. It takes care not to change what a rejected opcode just before was judged by.
func (c *converter) x86(code []byte) int {
	rejected := c.rejected
	if c.rejected = rejected << 1 & 7; code[0]&0xfe != 0xe8 {
		return 1
	}
	back := bits.Len8(rejected)
	if rejected&(rejected-1) != 0 || !isNear(code[4]) || back != 0 && isNear(code[4-back]) {
		c.rejected |= 1
		return 1
	}
	address := c.relocate(binary.LittleEndian.Uint32(code[1:]), c.position+5)
	if back != 0 && isNear(byte(address>>(24-8*back))) {
		address = c.relocate(address^(1<<(32-8*back)-1), c.position+5)
	}
	binary.LittleEndian.PutUint32(code[1:], uint32(int32(address<<7)>>7))
	c.rejected = 0
	return 5
}

func (c *converter) powerPC(code []byte) int {
	const field = 0x03fffffc
	if word := binary.BigEndian.Uint32(code); word&^field == 0x48000001 {
		binary.BigEndian.PutUint32(code, word&^field|c.relocate(word&field, c.position)&field)
	}
	return 4
}

func (c *converter) arm(code []byte) int {
	if word := binary.LittleEndian.Uint32(code); word>>24 == 0xeb {
		binary.LittleEndian.PutUint32(code, 0xeb<<24|c.relocate(word, (c.position+8)>>2)&0xffffff)
	}
	return 4
}

func (c *converter) thumb(code []byte) int {
	word := binary.LittleEndian.Uint32(code)
	if word&0xf800f800 != 0xf800f000 {
		return 2
	}
	address := c.relocate(word&0x7ff<<11|word>>16&0x7ff, (c.position+4)>>1)
	binary.LittleEndian.PutUint32(code, 0xf800f000|address>>11&0x7ff|address&0x7ff<<16)
	return 4
}

func (c *converter) sparc(code []byte) int {
	if word := binary.BigEndian.Uint32(code); word>>22 == 0x100 || word>>22 == 0x1ff {
		address := c.relocate(word, c.position>>2)
		binary.BigEndian.PutUint32(code, 1<<30|uint32(int32(address<<9)>>9)&(1<<30-1))
	}
	return 4
}

func (c *converter) arm64(code []byte) int {
	word := binary.LittleEndian.Uint32(code)
	if word>>26 == 0x25 { // bl
		word = 0x25<<26 | c.relocate(word, c.position>>2)&(1<<26-1)
	} else if page := word>>29&3 | word>>3&0x1ffffc; word&0x9f000000 == 0x90000000 && (page+1<<17)&0x1c0000 == 0 { // adrp, within 512 MiB
		page = uint32(int32(c.relocate(page, c.position>>12)<<14) >> 14)
		word = word&0x9000001f | page&3<<29 | page&0x1ffffc<<3
	}
	binary.LittleEndian.PutUint32(code, word)
	return 4
}

// ia64 converts a bundle: a template of 5 bits, which says which of its three slots of 41 bits are branches.
func (c *converter) ia64(code []byte) int {
	branchSlots := [32]byte{16: 4, 17: 4, 18: 6, 19: 6, 22: 7, 23: 7, 24: 4, 25: 4, 28: 4, 29: 4}[code[0]&31]
	for slot := range 3 {
		start := min((5+41*slot)/8, 8)
		shift := 5 + 41*slot - 8*start
		word := binary.LittleEndian.Uint64(code[start:])
		if instruction := word >> shift; branchSlots>>slot&1 != 0 && instruction>>37&15 == 5 && instruction>>9&7 == 0 {
			address := uint64(c.relocate(uint32(instruction>>13&0xfffff|instruction>>36&1<<20), c.position>>4))
			binary.LittleEndian.PutUint64(code[start:], word&^(0x8fffff<<13<<shift)|(address&0xfffff<<13|address>>20&1<<36)<<shift)
		}
	}
	return 16
}
