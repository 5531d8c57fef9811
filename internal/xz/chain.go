package xz

import (
	"encoding/binary"
	"io"
)

// A chainReader decodes the output of a chain of filters.
type chainReader struct {
	symbolReader
	converters []*converter
	left       int // of output: in LZMA2's chunk, or in all of LZMA1, where -1 is unknown

	ranging bool // whether the range's header has been read

	// Of LZMA2:
	packed           int // input left in the chunk
	stored           bool
	started, hasBits bool
}

func newChainReader(chain []Filter, size int) *chainReader {
	c := &chainReader{converters: newConverters(chain, false)}
	if c.Filter = chain[len(chain)-1]; c.ID == LZMA1 {
		c.left = size
		c.resetModel()
	}
	return c
}

// step is as [Decoder.Step].
func (c *chainReader) step(in []byte) (out []byte, used int, err error) {
	c.slide()
	if c.ID == LZMA2 && c.left == 0 {
		used, err = c.chunkHeader(in)
		return convert(c.converters, nil, err == io.EOF), used, err
	}
	start := len(c.window)
	if c.ID == LZMA2 {
		used, err = c.chunk(in)
	} else {
		used, err = c.lzma1(in)
	}
	return convert(c.converters, c.window[start:], err == io.EOF), used, err
}

// symbols decodes up to a step of what is left.
func (c *chainReader) symbols(in []byte, complete bool) (used int, err error) {
	if !c.ranging {
		if c.ranging = len(in) >= rangeHeader; c.ranging {
			return rangeHeader, c.startRange(in)
		} else if complete {
			return 0, ErrCorrupt
		}
		return 0, nil
	}
	start, size := len(c.window), stepSize
	if c.left >= 0 {
		size = min(size, max(c.left, 1)) // the end marker may follow a known size
	}
	used, err = c.decode(in, size, complete)
	if c.left >= 0 {
		if c.left -= len(c.window) - start; c.left < 0 || c.left > 0 && c.marked {
			c.window, err = c.window[:start], ErrCorrupt
		}
	}
	return used, err
}

func (c *chainReader) lzma1(in []byte) (used int, err error) {
	if used, err = c.symbols(in, false); err == nil && (c.marked || c.ranging && c.left == 0 && c.code == 0) {
		err = io.EOF
	}
	return used, err
}

func (c *chainReader) chunk(in []byte) (used int, err error) {
	if c.stored {
		used = min(len(in), c.left)
		c.window, c.left = append(c.window, in[:used]...), c.left-used
		return used, nil
	}
	used, err = c.symbols(in[:min(len(in), c.packed)], len(in) >= c.packed)
	if c.packed -= used; c.marked || c.left == 0 && (c.packed != 0 || c.code != 0) {
		err = ErrCorrupt
	}
	return used, err
}

// The first byte of a chunk. From packedChunk on, its low five bits belong to the size.
const (
	lastChunk       = 0
	storedFromStart = 1
	storedChunk     = 2
	packedChunk     = 0x80
	withNewModel    = 0xa0
	withNewBits     = 0xc0
	packedFromStart = 0xe0
)

func (c *chainReader) chunkHeader(in []byte) (size int, err error) {
	if len(in) == 0 {
		return 0, nil
	}
	kind := in[0]
	restarts := kind == storedFromStart || kind >= packedFromStart
	switch {
	case kind == lastChunk:
		return 1, io.EOF
	case !c.started && !restarts, kind > storedChunk && kind < packedChunk, kind >= packedChunk && kind < withNewBits && !c.hasBits:
		return 0, ErrCorrupt
	case kind >= withNewBits:
		size = 6
	case kind >= packedChunk:
		size = 5
	default:
		size = 3
	}
	if len(in) < size {
		return 0, nil
	}
	if restarts {
		c.window, c.dropped, c.started, c.hasBits = c.window[:0], 0, true, false
	}
	if c.left, c.stored = int(binary.BigEndian.Uint16(in[1:]))+1, kind < packedChunk; c.stored {
		return size, nil
	}
	c.left, c.packed, c.ranging = c.left+int(kind&31)<<16, int(binary.BigEndian.Uint16(in[3:]))+1, false
	if kind >= withNewBits {
		if c.hasBits = c.setBits(in[5]); !c.hasBits {
			return 0, ErrCorrupt
		}
	}
	if kind >= withNewModel {
		c.resetModel()
	}
	return size, nil
}
