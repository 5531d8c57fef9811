package xz

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/bits"
)

// A Decoder reads one stream.
type Decoder struct {
	// Check is UnknownCheck until the header has told it.
	Check       Check
	format      Format
	memoryLimit uint64
	next        func(d *Decoder, in []byte) (out []byte, used int, err error)
	chain       *chainReader

	block                         block
	declaredPacked, declaredPlain int
	index                         index
	ending                        []byte // what has yet to come of it
}

// NewDecoder starts a stream. Only Raw takes a chain.
func NewDecoder(format Format, chain []Filter, memoryLimit uint64) (*Decoder, error) {
	d := &Decoder{format: format, memoryLimit: memoryLimit, next: (*Decoder).header}
	switch format {
	case Auto, XZ:
		d.Check = UnknownCheck
	case Raw:
		if err := checkChain(chain); err != nil {
			return nil, err
		}
		return d, d.open(chain, -1, (*Decoder).bare)
	}
	return d, nil
}

// Step decodes some of in, or none if it needs more. The output is valid until
// the next call, and the error at the end is [io.EOF].
func (d *Decoder) Step(in []byte) (out []byte, used int, err error) { return d.next(d, in) }

func (d *Decoder) open(chain []Filter, size int, next func(*Decoder, []byte) ([]byte, int, error)) error {
	const overhead = 64 << 10
	if uint64(chain[len(chain)-1].DictionarySize)+overhead > d.memoryLimit {
		return ErrMemory
	}
	d.chain, d.next = newChainReader(chain, size), next
	return nil
}

func (d *Decoder) bare(in []byte) ([]byte, int, error) { return d.chain.step(in) }

func (d *Decoder) header(in []byte) ([]byte, int, error) {
	switch {
	case len(in) == 0:
		return nil, 0, nil
	case d.format == Alone || d.format == Auto && in[0] != magic[0]:
		d.Check = NoCheck
		return d.aloneHeader(in)
	case len(in) < xzHeaderSize:
		return nil, 0, nil
	case !bytes.HasPrefix(in, []byte(magic)):
		return nil, 0, ErrFormat
	case Check(in[7]) > MaxCheck || !bytes.HasPrefix(in, streamHeader(Check(in[7]))):
		return nil, 0, ErrCorrupt
	}
	d.Check, d.next = Check(in[7]), (*Decoder).blockHeader
	if !d.Check.Supported() {
		return nil, 0, ErrCheck
	}
	return nil, xzHeaderSize, nil
}

func (d *Decoder) aloneHeader(in []byte) ([]byte, int, error) {
	f := Filter{ID: LZMA1}
	if !f.setBits(in[0]) {
		return nil, 0, ErrFormat
	} else if len(in) < 5 {
		return nil, 0, nil
	}
	// The format has no magic number, so it is recognized by likely values.
	f.DictionarySize = binary.LittleEndian.Uint32(in[1:])
	if d.format == Auto && f.DictionarySize != math.MaxUint32 && f.DictionarySize>>bits.TrailingZeros32(f.DictionarySize) > 3 {
		return nil, 0, ErrFormat
	} else if len(in) < aloneHeaderSize {
		return nil, 0, nil
	}
	size := int(binary.LittleEndian.Uint64(in[5:]))
	if size < -1 || d.format == Auto && size >= 1<<38 {
		return nil, 0, ErrFormat
	}
	return nil, aloneHeaderSize, d.open([]Filter{f}, size, (*Decoder).bare)
}

func (d *Decoder) blockHeader(in []byte) (_ []byte, size int, err error) {
	if len(in) == 0 {
		return nil, 0, nil
	} else if in[0] == 0 {
		d.ending, d.next = d.index.ending(d.Check), (*Decoder).end
		return d.end(in)
	} else if size = 4 * (int(in[0]) + 1); len(in) < size {
		return nil, 0, nil
	}
	var chain []Filter
	if chain, d.declaredPacked, d.declaredPlain, err = parseBlockHeader(in[:size]); err != nil {
		return nil, 0, err
	}
	d.block = newBlock(d.Check, size)
	return nil, size, d.open(chain, -1, (*Decoder).blockData)
}

func (d *Decoder) blockData(in []byte) (out []byte, used int, err error) {
	out, used, err = d.chain.step(in)
	d.block.add(out)
	if d.block.packed += used; err == io.EOF {
		d.next, err = (*Decoder).blockTrailer, nil
	}
	return out, used, err
}

func (d *Decoder) blockTrailer(in []byte) ([]byte, int, error) {
	b, trailer := &d.block, d.block.trailer()
	if len(in) < len(trailer) {
		return nil, 0, nil
	} else if !bytes.HasPrefix(in, trailer) || d.declaredPacked >= 0 && d.declaredPacked != b.packed || d.declaredPlain >= 0 && d.declaredPlain != b.plain {
		return nil, 0, ErrCorrupt
	}
	d.index.add(b)
	if d.next = (*Decoder).blockHeader; len(trailer) == 0 {
		return d.blockHeader(in)
	}
	return nil, len(trailer), nil
}

// end compares the index and the footer with what the blocks imply, as there is only one way to write them.
func (d *Decoder) end(in []byte) ([]byte, int, error) {
	n := min(len(in), len(d.ending))
	if !bytes.HasPrefix(in, d.ending[:n]) {
		return nil, 0, ErrCorrupt
	} else if d.ending = d.ending[n:]; len(d.ending) == 0 {
		return nil, n, io.EOF
	}
	return nil, n, nil
}
