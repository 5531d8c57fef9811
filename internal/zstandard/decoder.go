package zstandard

import (
	"errors"
	"io"
	"net"

	"github.com/klauspost/compress/zstd"
)

// A Decoder reads one frame. The library pulls its input and cannot wait for more, so it is given whole blocks.
type Decoder struct {
	dictionary *Dictionary
	maxWindow  uint64
	next       func(d *Decoder, in []byte) (out []byte, used int, err error)
	header     zstd.Header
	skip       int
	work       *workspace
}

type workspace struct {
	reader  *zstd.Decoder
	in      net.Buffers
	header  []byte // until the library has read it
	scratch [blockHeaderSize]byte
	out     [maxBlockSize + 1]byte
}

// NewDecoder starts a frame. The dictionary may be nil.
func NewDecoder(dictionary *Dictionary, maxWindow uint64) *Decoder {
	if dictionary == nil {
		dictionary = &noDictionary
	}
	return &Decoder{dictionary: dictionary, maxWindow: maxWindow, next: (*Decoder).start}
}

// Step decodes some of in, or none if it needs more. The output is valid until
// the next call, and the error at the end is [io.EOF], which comes with no output.
func (d *Decoder) Step(in []byte) (out []byte, used int, err error) {
	if out, used, err = d.next(d, in); err == ErrSize {
		return nil, 0, nil
	}
	return out, used, err
}

// Size is what the header promises, or 0.
func (d *Decoder) Size() uint64 { return d.header.FrameContentSize }

func (d *Decoder) start(in []byte) (_ []byte, used int, err error) {
	h, err := ParseHeader(in)
	if h.SingleSegment {
		h.WindowSize = h.FrameContentSize
	}
	switch {
	case err != nil:
		return nil, 0, err
	case h.Skippable:
		d.skip, d.next = h.HeaderSize+int(h.SkippableSize), (*Decoder).skipFrame
		return d.skipFrame(in)
	case h.WindowSize > d.maxWindow:
		return nil, 0, ErrWindow
	case h.DictionaryID != 0 && h.DictionaryID != d.dictionary.id:
		return nil, 0, ErrMismatch
	}
	if d.work, err = d.dictionary.workspace(); err != nil {
		return nil, 0, err
	}
	w := d.work
	if w.header = append(w.header[:0], in[:h.HeaderSize]...); h.DictionaryID != d.dictionary.id {
		h.DictionaryID = d.dictionary.id // by which the library finds it
		w.header, _ = h.AppendTo(w.header[:0])
	}
	d.header, d.next = h, (*Decoder).block
	return nil, h.HeaderSize, w.reader.Reset(&w.in)
}

func (d *Decoder) skipFrame(in []byte) (_ []byte, used int, err error) {
	used = min(d.skip, len(in))
	if d.skip -= used; d.skip == 0 {
		err = io.EOF
	}
	return nil, used, err
}

// block hides that a block is the last, since the library would want the checksum before it gave up the data.
func (d *Decoder) block(in []byte) (out []byte, used int, err error) {
	b, err := parseBlock(in)
	if err != nil {
		return nil, 0, err
	} else if b.last {
		d.next = (*Decoder).finish
	}
	if b.empty {
		return nil, b.size, nil
	}
	d.work.scratch = [...]byte{in[0] &^ 1, in[1], in[2]}
	if out, err = d.work.read(in[blockHeaderSize:b.size]); err == io.EOF {
		err = ErrCorrupt
	}
	return out, b.size, err
}

func (d *Decoder) finish(in []byte) (_ []byte, used int, err error) {
	if d.header.HasCheckSum {
		used = checksumSize
	}
	if len(in) < used {
		return nil, 0, nil
	}
	d.work.scratch = [...]byte{1, 0, 0} // an empty last block
	if _, err = d.work.read(in[:used]); err == io.EOF {
		d.dictionary.workspaces.Put(d.work)
		d.work = nil
	}
	return nil, used, err
}

// read decodes the block that has the header in scratch.
func (w *workspace) read(body []byte) ([]byte, error) {
	w.in = net.Buffers{w.header, w.scratch[:], body}
	n, err := w.reader.Read(w.out[:])
	w.in, w.header = nil, w.header[:0]
	switch {
	case errors.Is(err, zstd.ErrCRCMismatch):
		return nil, ErrChecksum
	case err != nil && err != io.EOF:
		return nil, ErrCorrupt
	}
	return w.out[:n], err
}
