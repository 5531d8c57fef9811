package zstream

import (
	"errors"
	"math/bits"
	"slices"
)

const (
	deflateMethod     = 8
	zlibHasDictionary = 0x20

	gzipHasHeaderCRC = 2
	gzipHasExtra     = 4
	gzipHasName      = 8
	gzipHasComment   = 16
	gzipReserved     = 0xe0
)

// A CorruptError says, in zlib's words, what is wrong with a stream.
type CorruptError string

func (e CorruptError) Error() string { return string(e) }

var (
	ErrNeedDictionary  = errors.New("the stream needs a dictionary")
	ErrWrongDictionary = errors.New("the stream needs another dictionary")

	// errPaused ends a step that lacks input, or room for output.
	errPaused = errors.New("paused")
)

// A step decodes one unit of the stream and sets the next step. One that
// pauses leaves its input in the bit buffer, and runs again later.
type step func(d *Decompressor) error

// A Decompressor reads one stream.
type Decompressor struct {
	bitReader
	next       step // nil at the end of the stream
	format     Format
	windowBits int
	dictionary []byte
	check      checksum
	history    []byte // output of earlier calls
	gzipFlags  uint64

	out     []byte
	limit   int // of len(out)
	checked int // how much of out is in check

	block
}

// NewDecompressor starts a stream. With windowBits 0, any window is accepted.
func NewDecompressor(format Format, windowBits int, dictionary []byte) *Decompressor {
	d := &Decompressor{format: format, windowBits: windowBits, dictionary: dictionary, next: (*Decompressor).header}
	if windowBits == 0 {
		d.windowBits = MaxWindowBits
	}
	if format == Raw {
		d.history, d.next = remember(nil, dictionary), (*Decompressor).blockHeader
	}
	return d
}

// Done reports whether the stream has ended.
func (d *Decompressor) Done() bool { return d.next == nil }

// Clone returns an independent copy.
func (d *Decompressor) Clone() *Decompressor {
	clone := *d
	clone.history = slices.Clone(d.history)
	if d.own != nil {
		if clone.own = new(*d.own); d.codes == d.own {
			clone.codes = clone.own
		}
	}
	return &clone
}

// Decompress decodes until it runs out of input, has produced limit bytes or
// reaches the end of the stream. It returns the input that it has not used. The
// output goes in room, which may be nil, for as long as it fits.
func (d *Decompressor) Decompress(room, in []byte, limit int) (out, rest []byte, err error) {
	d.in, d.position = in, 0
	d.out, d.limit, d.checked = slices.Grow(room[:0], min(limit, 4*len(in)+512)), limit, 0
	for d.next != nil && err == nil {
		err = d.next(d)
	}
	if d.next == nil || len(d.out) == limit {
		d.giveBack()
	}
	d.updateChecksum()
	out, rest = d.out, in[d.position:]
	d.in, d.out = nil, nil
	if d.next != nil {
		d.history = remember(d.history, out)
	} else if d.own != nil {
		idleCodes.Put(d.own)
		d.own, d.codes = nil, nil
	}
	if err == errPaused {
		err = nil
	}
	return out, rest, err
}

func (d *Decompressor) updateChecksum() {
	d.check.add(d.format, d.out[d.checked:])
	d.checked = len(d.out)
}

func (d *Decompressor) header() error {
	if !d.have(16) {
		return errPaused
	}
	header := bits.ReverseBytes16(uint16(d.buffer))
	switch {
	case d.format != Zlib && header == 0x1f8b:
		d.format, d.next = Gzip, (*Decompressor).gzipHeader
	case d.format == Gzip || header%31 != 0:
		return CorruptError("incorrect header check")
	case header>>8&15 != deflateMethod:
		return CorruptError("unknown compression method")
	case int(header>>12)+8 > d.windowBits:
		return CorruptError("invalid window size")
	case header&zlibHasDictionary != 0:
		d.format, d.next = Zlib, (*Decompressor).dictionaryID
	default:
		d.format, d.next = Zlib, (*Decompressor).blockHeader
	}
	d.take(16)
	d.check = newChecksum(d.format)
	return nil
}

func (d *Decompressor) dictionaryID() error {
	switch {
	case !d.have(32):
		return errPaused
	case d.dictionary == nil:
		return ErrNeedDictionary
	case bits.ReverseBytes32(uint32(d.buffer)) != Adler32(1, d.dictionary):
		return ErrWrongDictionary
	}
	d.take(32)
	d.history, d.next = remember(nil, d.dictionary), (*Decompressor).blockHeader
	return nil
}

func (d *Decompressor) gzipHeader() error {
	switch {
	case !d.have(16):
		return errPaused
	case d.buffer&0xff != deflateMethod:
		return CorruptError("unknown compression method")
	case d.buffer>>8&gzipReserved != 0:
		return CorruptError("unknown header flags set")
	}
	const timeAndSystem = 6
	d.gzipFlags, d.remaining, d.next = d.take(16)>>8, timeAndSystem, (*Decompressor).skipGzipField
	return nil
}

// skipGzipField passes over one byte of the rest of the header.
func (d *Decompressor) skipGzipField() error {
	if !d.have(16) {
		return errPaused
	}
	switch {
	case d.remaining > 0:
		d.take(8)
		d.remaining--
	case d.gzipFlags&gzipHasExtra != 0:
		d.remaining = int(d.take(16))
		d.gzipFlags &^= gzipHasExtra
	case d.gzipFlags&(gzipHasName|gzipHasComment) != 0:
		if d.take(8) == 0 {
			texts := d.gzipFlags & (gzipHasName | gzipHasComment)
			d.gzipFlags &^= texts & -texts
		}
	case d.gzipFlags&gzipHasHeaderCRC != 0:
		d.remaining = 2
		d.gzipFlags &^= gzipHasHeaderCRC
	default:
		d.next = (*Decompressor).blockHeader
	}
	return nil
}

func (d *Decompressor) trailer() error {
	d.alignToByte()
	if d.format == Raw {
		d.next = nil
		return nil
	}
	if !d.have(32) {
		return errPaused
	}
	d.updateChecksum()
	sum, next := uint32(d.buffer), (*Decompressor).gzipSize
	if d.format == Zlib {
		sum, next = bits.ReverseBytes32(sum), nil
	}
	if sum != d.check.sum {
		return CorruptError("incorrect data check")
	}
	d.take(32)
	d.next = next
	return nil
}

func (d *Decompressor) gzipSize() error {
	if !d.have(32) {
		return errPaused
	}
	if uint32(d.buffer) != d.check.size {
		return CorruptError("incorrect length check")
	}
	d.take(32)
	d.next = nil
	return nil
}
