package zstream

import (
	"encoding/binary"
	"slices"
	"sync"
)

const (
	endOfBlock      = 256
	literalSymbols  = 286
	distanceSymbols = 30
	longestMatch    = 48 // in bits
	maxLength       = 258
)

// block is the state of the deflate block being read.
type block struct {
	final               bool
	remaining, distance int // of stored data or a match
	literals, distances *huffmanCode

	// While the block's codes are being read:
	sizeCode                               *huffmanCode
	sizes                                  [literalSymbols + distanceSymbols]uint8
	literalCount, distanceCount, sizeCount int
	sizesRead                              int
}

var fixedCodes = sync.OnceValues(func() (literals, distances *huffmanCode) {
	run := func(size uint8, count int) []uint8 { return slices.Repeat([]uint8{size}, count) }
	literals, _ = newHuffmanCode(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)))
	distances, _ = newHuffmanCode(run(5, 32))
	return literals, distances
})

func (d *Decompressor) blockHeader() error {
	if d.final {
		d.next = (*Decompressor).trailer
		return nil
	}
	if !d.have(3) {
		return errPaused
	}
	switch d.buffer >> 1 & 3 {
	case 0:
		d.next = (*Decompressor).storedHeader
	case 1:
		d.literals, d.distances = fixedCodes()
		d.next = (*Decompressor).symbols
	case 2:
		d.next = (*Decompressor).codeCounts
	default:
		return CorruptError("invalid block type")
	}
	d.final = d.take(3)&1 != 0
	return nil
}

func (d *Decompressor) storedHeader() error {
	d.alignToByte()
	if !d.have(32) {
		return errPaused
	}
	if uint16(d.buffer) != ^uint16(d.buffer>>16) {
		return CorruptError("invalid stored block lengths")
	}
	d.remaining, d.next = int(d.take(32)&0xffff), (*Decompressor).storedData
	return nil
}

func (d *Decompressor) storedData() error {
	for ; d.remaining > 0 && d.count > 0 && len(d.out) < d.limit; d.remaining-- {
		d.out = append(d.out, byte(d.take(8)))
	}
	n := min(d.remaining, d.limit-len(d.out), len(d.in)-d.position)
	d.out = append(d.out, d.in[d.position:d.position+n]...)
	d.position += n
	if d.remaining -= n; d.remaining > 0 {
		return errPaused
	}
	d.next = (*Decompressor).blockHeader
	return nil
}

func (d *Decompressor) codeCounts() error {
	if !d.have(14) {
		return errPaused
	}
	d.literalCount, d.distanceCount = int(d.buffer&31)+257, int(d.buffer>>5&31)+1
	if d.literalCount > literalSymbols || d.distanceCount > distanceSymbols {
		return CorruptError("too many length or distance symbols")
	}
	d.sizeCount, d.sizesRead, d.next = int(d.take(14)>>10)+4, 0, (*Decompressor).sizeCodeSizes
	clear(d.sizes[:])
	return nil
}

func (d *Decompressor) sizeCodeSizes() error {
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	for ; d.sizesRead < d.sizeCount; d.sizesRead++ {
		if !d.have(3) {
			return errPaused
		}
		d.sizes[order[d.sizesRead]] = uint8(d.take(3))
	}
	var ok bool
	if d.sizeCode, ok = newHuffmanCode(d.sizes[:len(order)]); !ok {
		return CorruptError("invalid code lengths set")
	}
	d.sizesRead, d.next = 0, (*Decompressor).codeSizes
	return nil
}

func (d *Decompressor) codeSizes() error {
	sizes := d.sizes[:d.literalCount+d.distanceCount]
	for d.sizesRead < len(sizes) {
		if err := d.sizeRun(sizes); err != nil {
			return err
		}
	}
	if sizes[endOfBlock] == 0 {
		return CorruptError("invalid code -- missing end-of-block")
	}
	var ok bool
	if d.literals, ok = newHuffmanCode(sizes[:d.literalCount]); !ok {
		return CorruptError("invalid literal/lengths set")
	}
	if d.distances, ok = newHuffmanCode(sizes[d.literalCount:]); !ok {
		return CorruptError("invalid distances set")
	}
	d.next = (*Decompressor).symbols
	return nil
}

func (d *Decompressor) sizeRun(sizes []uint8) error {
	d.have(0)
	symbol, used := d.sizeCode.decode(d.buffer).split()
	size, count, extra := uint8(symbol), 1, uint(0)
	switch symbol {
	case 16:
		size, count, extra = sizes[max(0, d.sizesRead-1)], 3, 2
	case 17:
		size, count, extra = 0, 3, 3
	case 18:
		size, count, extra = 0, 11, 7
	}
	count += int(d.buffer >> used & (1<<extra - 1))
	switch {
	case used+extra > d.count:
		return errPaused
	case symbol == noSymbol:
		return CorruptError("invalid code lengths set")
	case symbol == 16 && d.sizesRead == 0, d.sizesRead+count > len(sizes):
		return CorruptError("invalid bit length repeat")
	}
	d.take(used + extra)
	for range count {
		sizes[d.sizesRead] = size
		d.sizesRead++
	}
	return nil
}

func (d *Decompressor) symbols() error {
	for {
		if d.remaining > 0 && !d.copyMatch() {
			return errPaused
		}
		if d.manySymbols(); d.count < longestMatch {
			d.have(longestMatch)
		}
		symbol, used := d.literals.decode(d.buffer).split()
		switch {
		case used > d.count, symbol < endOfBlock && len(d.out) == d.limit:
			return errPaused
		case symbol < endOfBlock:
			d.take(used)
			d.reserve(1)
			d.out = append(d.out, byte(symbol))
		case symbol == endOfBlock:
			d.take(used)
			d.next = (*Decompressor).blockHeader
			return nil
		case symbol >= literalSymbols:
			return CorruptError("invalid literal/length code")
		default:
			if err := d.match(symbol-endOfBlock-1, used); err != nil {
				return err
			}
		}
	}
}

// manySymbols decodes, with its state in registers, while input and room are plentiful. It stops
// before anything but a literal or a match within this call's output.
func (d *Decompressor) manySymbols() {
	const word = 8
	in, position, buffer, count := d.in, d.position, d.buffer, d.count
	out, n := d.out[:min(cap(d.out), d.limit)], len(d.out)
	for position+word <= len(in) && n+maxLength+word <= len(out) && count < 64 {
		fresh := (63 - count) / 8
		buffer |= binary.LittleEndian.Uint64(in[position:]) << count // the excess is read again, or masked below
		position, count = position+int(fresh), count+8*fresh
		symbol, used := d.literals.short[buffer%(1<<shortBits)].split()
		if used == 0 {
			symbol, used = d.literals.decodeLong(buffer).split()
		}
		if symbol < endOfBlock {
			out[n], n, buffer, count = byte(symbol), n+1, buffer>>(used&63), count-used
			continue
		} else if symbol == endOfBlock || symbol >= literalSymbols {
			break
		}
		length := maxLength
		if symbol -= endOfBlock + 1; symbol < 28 {
			length, used = expand(buffer, symbol, 2, used)
			length += 3
		}
		symbol, size := d.distances.short[buffer>>(used&63)%(1<<shortBits)].split()
		if size == 0 {
			symbol, size = d.distances.decodeLong(buffer >> used).split()
		}
		if symbol >= distanceSymbols {
			break
		}
		distance, used := expand(buffer, symbol, 1, used+size)
		if distance++; distance > n {
			break
		}
		repeat(out[n-distance:], distance, length)
		n, buffer, count = n+length, buffer>>(used&63), count-used
	}
	d.position, d.buffer, d.count, d.out = position, buffer&(1<<count-1), count, d.out[:n]
}

// repeat copies length bytes forward by distance. It may spoil the seven bytes after them.
func repeat(out []byte, distance, length int) {
	if distance < 8 {
		for i := range length {
			out[distance+i] = out[i]
		}
		return
	}
	for i := 0; i < length; i += 8 {
		binary.LittleEndian.PutUint64(out[distance+i:], binary.LittleEndian.Uint64(out[i:]))
	}
}

// match reads the rest of a match whose length symbol took used bits.
func (d *Decompressor) match(symbol int, used uint) error {
	length := maxLength
	if symbol < 28 {
		length, used = expand(d.buffer, symbol, 2, used)
		length += 3
	}
	symbol, size := d.distances.decode(d.buffer >> used).split()
	if used += size; used > d.count {
		return errPaused
	}
	if symbol >= distanceSymbols {
		return CorruptError("invalid distance code")
	}
	distance, used := expand(d.buffer, symbol, 1, used)
	if used > d.count {
		return errPaused
	}
	if distance >= len(d.history)+len(d.out) {
		return CorruptError("invalid distance too far back")
	}
	d.take(used)
	d.remaining, d.distance = length, distance+1
	return nil
}

// expand combines a symbol with its extra bits, of which each group of symbols
// after the second takes one more.
func expand(buffer uint64, symbol int, groupBits, used uint) (value int, usedNow uint) {
	group := 1 << groupBits
	if symbol < 2*group {
		return symbol, used
	}
	extra := uint(symbol>>groupBits-1) & 15
	return (group+symbol&(group-1))<<extra + int(buffer>>(used&63)&(1<<extra-1)), used + extra
}

// copyMatch reports whether the rest of the match had room.
func (d *Decompressor) copyMatch() bool {
	for d.remaining > 0 && len(d.out) < d.limit {
		var source []byte
		if start := len(d.out) - d.distance; start >= 0 {
			source = d.out[start:]
		} else {
			source = d.history[len(d.history)+start:]
		}
		n := min(d.remaining, len(source), d.limit-len(d.out))
		d.reserve(n)
		d.out = append(d.out, source[:n]...)
		d.remaining -= n
	}
	return d.remaining == 0
}

// reserve makes room for n bytes of output. It doubles, which copies less than append does.
func (d *Decompressor) reserve(n int) {
	if n > cap(d.out)-len(d.out) {
		d.out = slices.Grow(d.out, max(n, min(len(d.out), d.limit-len(d.out))))
	}
}
