package zstream

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"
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
	remaining, distance int    // of stored data or a match
	codes               *codes // the fixed ones, or own
	own                 *codes // nil until a block has needed them

	// While the block's codes are being read:
	sizes                                  [literalSymbols + distanceSymbols]uint8
	literalCount, distanceCount, sizeCount int
	sizesRead                              int
}

// codes are those of a block. While they are being read, distances is the code of their sizes.
type codes struct{ literals, distances huffmanCode }

var idleCodes = sync.Pool{New: func() any { return new(codes) }}

type alphabets struct {
	literals  [literalSymbols + 2]codeEntry
	distances [distanceSymbols + 2]codeEntry
}

var meanings = sync.OnceValue(func() *alphabets {
	a := new(alphabets)
	for symbol := range endOfBlock {
		a.literals[symbol] = meaning(isLiteral, symbol, 0)
	}
	a.literals[endOfBlock] = meaning(0, endOfBlock, 0)
	fillMatches(a.literals[endOfBlock+1:literalSymbols], 3, 4)
	a.literals[literalSymbols-1] = meaning(isMatch, maxLength, 0)
	fillMatches(a.distances[:distanceSymbols], 1, 2)
	return a
})

// fillMatches gives each group of symbols after the second one more extra bit.
func fillMatches(entries []codeEntry, least, group int) {
	for symbol := range entries {
		extraBits := max(symbol/group-1, 0)
		entries[symbol] = meaning(isMatch, least, extraBits)
		least += 1 << extraBits
	}
}

var fixedCodes = sync.OnceValue(func() *codes {
	run := func(size uint8, count int) []uint8 { return slices.Repeat([]uint8{size}, count) }
	c := new(codes)
	c.literals.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), meanings().literals[:])
	c.distances.build(run(5, 32), meanings().distances[:])
	return c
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
		d.codes = fixedCodes()
		d.next = (*Decompressor).symbols
	case 2:
		if d.own == nil {
			d.own = idleCodes.Get().(*codes)
		}
		d.codes = d.own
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
	if !d.own.distances.build(d.sizes[:len(order)], meanings().literals[:]) {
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
	if !d.own.literals.build(sizes[:d.literalCount], meanings().literals[:]) {
		return CorruptError("invalid literal/lengths set")
	}
	if !d.own.distances.build(sizes[d.literalCount:], meanings().distances[:]) {
		return CorruptError("invalid distances set")
	}
	d.next = (*Decompressor).symbols
	return nil
}

func (d *Decompressor) sizeRun(sizes []uint8) error {
	if d.count < 16 {
		d.have(0)
	}
	entry := d.own.distances.decode(d.buffer)
	symbol, used := entry.value(), entry.size()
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
	case entry&isLiteral == 0:
		return CorruptError("invalid code lengths set")
	case symbol == 16 && d.sizesRead == 0, d.sizesRead+count > len(sizes):
		return CorruptError("invalid bit length repeat")
	}
	d.take(used + extra)
	run := sizes[d.sizesRead:][:count]
	for i := range run {
		run[i] = size
	}
	d.sizesRead += count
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
		switch entry := d.codes.literals.decode(d.buffer); {
		case entry.size() > d.count, entry&isLiteral != 0 && len(d.out) == d.limit:
			return errPaused
		case entry&isLiteral != 0:
			d.take(entry.size())
			d.reserve(1)
			d.out = append(d.out, byte(entry.value()))
		case entry&isMatch != 0:
			if err := d.match(entry); err != nil {
				return err
			}
		case entry.value() == endOfBlock:
			d.take(entry.size())
			d.next = (*Decompressor).blockHeader
			return nil
		default:
			return CorruptError("invalid literal/length code")
		}
	}
}

// manySymbols decodes, with its state in registers, while input and room are plentiful. It stops
// before anything but a literal or a match within this call's output, and before a long code.
// The loop's condition stands in for all checks of bounds.
func (d *Decompressor) manySymbols() {
	const word, margin = 8, maxLength + 16
	c, in, out := d.codes, unsafe.Pointer(unsafe.SliceData(d.in)), unsafe.Pointer(unsafe.SliceData(d.out))
	position, n, buffer, count := d.position, len(d.out), d.buffer, d.count
	lastPosition, lastN := len(d.in)-word, min(cap(d.out), d.limit)-margin
	for position <= lastPosition && n <= lastN && count < 64 {
		// The excess is read again, or masked below.
		buffer |= binary.LittleEndian.Uint64((*[word]byte)(unsafe.Add(in, position))[:]) << (count & 63)
		position, count = position+int(63-count)>>3, count|56
		entry := c.literals.short[buffer%(1<<shortBits)]
		if entry&isLiteral != 0 {
			// The buffer holds four short codes, and the start of a fifth.
			for range 4 {
				*(*byte)(unsafe.Add(out, n)) = byte(entry >> 16)
				n, buffer, count = n+1, buffer>>entry.size(), count-entry.size()
				if entry = c.literals.short[buffer%(1<<shortBits)]; entry&isLiteral == 0 {
					break
				}
			}
			continue
		}
		rest := buffer >> entry.size()
		far := c.distances.short[rest%(1<<shortBits)]
		distance := far.amount(rest)
		if entry&far&isMatch == 0 || distance > n {
			break
		}
		length := entry.amount(buffer)
		repeat(unsafe.Add(out, n), distance, length)
		n, buffer, count = n+length, rest>>far.size(), count-entry.size()-far.size()
	}
	d.position, d.buffer, d.count, d.out = position, buffer&(1<<count-1), count, d.out[:n]
}

// repeat copies length bytes from distance before to. It may spoil the 15 bytes after them.
func repeat(to unsafe.Pointer, distance, length int) {
	if distance >= 16 {
		for i := 0; i < length; i += 16 {
			*(*[16]byte)(unsafe.Add(to, i)) = *(*[16]byte)(unsafe.Add(to, i-distance))
		}
		return
	}
	for i := range length {
		*(*byte)(unsafe.Add(to, i)) = *(*byte)(unsafe.Add(to, i-distance))
	}
}

// match reads a match, whose first code stands for length.
func (d *Decompressor) match(length codeEntry) error {
	rest := d.buffer >> length.size()
	far := d.codes.distances.decode(rest)
	switch used, distance := length.size()+far.size(), far.amount(rest); {
	case used > d.count:
		return errPaused
	case far&isMatch == 0:
		return CorruptError("invalid distance code")
	case distance > len(d.history)+len(d.out):
		return CorruptError("invalid distance too far back")
	default:
		d.remaining, d.distance = length.amount(d.buffer), distance
		d.take(used)
		return nil
	}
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
