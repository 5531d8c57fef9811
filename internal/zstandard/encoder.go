package zstandard

import (
	"bytes"
	"math/bits"

	"github.com/klauspost/compress/zstd"
)

// UnknownSize is a frame's size unless one is pledged.
const UnknownSize = 1<<64 - 1

// Options choose how to compress.
type Options struct {
	Level, WindowLog                     int // 0 for the default
	Checksum, OmitSize, OmitDictionaryID bool
	Dictionary                           *Dictionary
}

// A recipe is what the library is told of the options.
type recipe struct {
	level     zstd.EncoderLevel
	windowLog int
	checksum  bool
}

// An Encoder writes frames, one after another.
type Encoder struct {
	// Pledged is the size of the frame that is being written, or is next.
	Pledged uint64
	options Options
	recipe  recipe
	writer  *zstd.Encoder // nil between frames
	written uint64
	headed  bool // whether the frame's header is in out
	out     bytes.Buffer
}

func libraryLevel(level int) zstd.EncoderLevel {
	if level == 0 {
		return zstd.SpeedDefault
	}
	return zstd.EncoderLevelFromZstd(level)
}

// NewEncoder returns an encoder with no frame begun.
func NewEncoder(o Options) *Encoder {
	if o.Dictionary == nil {
		o.Dictionary = &noDictionary
	}
	r := recipe{libraryLevel(o.Level), o.WindowLog, o.Checksum}
	if r.windowLog == 0 {
		r.windowLog = min(max(19+int(r.level), bits.Len(uint(len(o.Dictionary.content)))+1), DefaultMaxWindowLog)
	}
	r.windowLog = min(r.windowLog, bits.TrailingZeros(zstd.MaxWindowSize))
	return &Encoder{Pledged: UnknownSize, options: o, recipe: r}
}

// DefaultMaxWindowLog gives the greatest window that decoders accept unless they are told otherwise.
const DefaultMaxWindowLog = 27

// headerWriter takes the library's output, and writes the header again with what it leaves out or has no option to.
type headerWriter Encoder

func (e *headerWriter) Write(p []byte) (int, error) {
	if e.headed {
		return e.out.Write(p)
	}
	var h zstd.Header
	rest, err := h.DecodeAndStrip(p)
	if err != nil {
		return 0, err
	}
	h.WindowSize, h.SingleSegment = max(h.WindowSize, h.FrameContentSize, zstd.MinWindowSize), false
	if h.FrameContentSize = 0; e.Pledged != UnknownSize && !e.options.OmitSize {
		h.FrameContentSize, h.SingleSegment = e.Pledged, e.Pledged <= h.WindowSize
	}
	if e.options.OmitDictionaryID {
		h.DictionaryID = 0
	}
	header, err := h.AppendTo(e.out.AvailableBuffer())
	e.out.Write(header)
	e.out.Write(rest)
	e.headed = true
	return len(p), err
}

func (e *Encoder) Write(data []byte) (n int, err error) {
	if e.writer == nil {
		if e.writer, err = e.options.Dictionary.writer(e.recipe); err != nil {
			return 0, err
		}
		e.writer.Reset((*headerWriter)(e))
	}
	if e.written += uint64(len(data)); e.written > e.Pledged {
		return 0, ErrSize
	}
	return e.writer.Write(data)
}

// Flush makes all input so far decodable from the output.
func (e *Encoder) Flush() error {
	if e.writer == nil {
		return nil
	}
	return e.writer.Flush()
}

// Close ends the frame.
func (e *Encoder) Close() error {
	if _, err := e.Write(nil); err != nil {
		return err
	} else if e.Pledged != UnknownSize && e.written != e.Pledged {
		return ErrSize
	}
	defer e.Abandon()
	return e.writer.Close()
}

// Abandon drops the frame.
func (e *Encoder) Abandon() {
	if e.writer != nil {
		e.writer.Reset(nil)
		e.options.Dictionary.writers(e.recipe).Put(e.writer)
	}
	e.writer, e.written, e.headed, e.Pledged = nil, 0, false, UnknownSize
}

// Output takes what has been produced. It is valid until the next call.
func (e *Encoder) Output() []byte { return e.out.Next(e.out.Len()) }
