package xz

import (
	"bytes"
	"io"

	"github.com/ulikunitz/xz/lzma"
)

// An Encoder writes one stream.
type Encoder struct {
	format     Format
	chain      []Filter
	converters []*converter
	block      block
	sink       sink
	writer     io.WriteCloser // nil until the input is known to be long, or has ended
	early      []byte
}

// A sink collects the output.
type sink struct {
	buffer bytes.Buffer
	skip   int // the library's own header
	size   int
}

func (s *sink) Write(p []byte) (int, error) {
	skipped := min(s.skip, len(p))
	s.skip, s.size = s.skip-skipped, s.size+len(p)-skipped
	s.buffer.Write(p[skipped:])
	return len(p), nil
}

const (
	minDictionary = 4096
	maxDictionary = 3 << 29
)

// shortChunks keeps each chunk within a small dictionary, from which the library copies one that does not compress.
type shortChunks struct {
	*lzma.Writer2
	size, room int
}

func (w *shortChunks) Write(data []byte) (done int, err error) {
	for done < len(data) && err == nil {
		n := min(len(data)-done, w.room)
		_, err = w.Writer2.Write(data[done : done+n])
		if done, w.room = done+n, w.room-n; w.room == 0 && err == nil {
			w.room, err = w.size, w.Flush()
		}
	}
	return done, err
}

// NewEncoder starts a stream. Alone takes just an LZMA1 filter, and XZ none.
func NewEncoder(format Format, check Check, chain []Filter) (*Encoder, error) {
	if err := checkChain(chain); err != nil {
		return nil, err
	}
	last := chain[len(chain)-1]
	if last.DictionarySize < minDictionary || last.DictionarySize > maxDictionary || format == XZ && last.ID == LZMA1 {
		return nil, ErrOptions
	} else if !check.Supported() {
		return nil, ErrCheck
	}
	e := &Encoder{format: format, chain: chain, converters: newConverters(chain, true), block: newBlock(check, 0)}
	switch format {
	case XZ:
		e.sink.buffer.Write(streamHeader(check))
	case Alone:
		rounded, _ := lzma.DecodeDictCap(lzma.EncodeDictCap(int64(last.DictionarySize))) // to what readers recognize
		last.DictionarySize = uint32(rounded)
		properties, _ := last.Properties()
		e.sink.buffer.Write(append(properties, "\xff\xff\xff\xff\xff\xff\xff\xff"...))
	}
	return e, nil
}

// start makes the library's writer, whose tables grow with the dictionary, for at most size bytes.
func (e *Encoder) start(size int) (err error) {
	last := e.chain[len(e.chain)-1]
	if e.format == XZ {
		e.block.header, _ = e.sink.buffer.Write(blockHeader(e.chain))
	}
	bits, reach := &lzma.Properties{LC: int(last.LC), LP: int(last.LP), PB: int(last.PB)}, min(int(last.DictionarySize), max(size, minDictionary))
	if last.ID == LZMA2 {
		var w *lzma.Writer2
		w, err = lzma.Writer2Config{Properties: bits, DictCap: reach}.NewWriter2(&e.sink)
		if e.writer = w; reach < min(size, 128<<10) {
			e.writer = &shortChunks{w, reach, reach}
		}
	} else {
		e.sink.skip = aloneHeaderSize
		e.writer, err = lzma.WriterConfig{Properties: bits, DictCap: reach, EOSMarker: true}.NewWriter(&e.sink)
	}
	if err == nil {
		_, err = e.writer.Write(e.early)
	}
	e.early = nil
	return err
}

func (e *Encoder) Write(data []byte) (int, error) {
	e.block.add(data)
	return len(data), e.compress(convert(e.converters, data, false))
}

func (e *Encoder) compress(data []byte) (err error) {
	const long = 1 << 20
	if e.writer != nil {
		_, err = e.writer.Write(data)
	} else if e.early = append(e.early, data...); len(e.early) > long {
		err = e.start(maxDictionary)
	}
	return err
}

// Close ends the stream.
func (e *Encoder) Close() error {
	var blocks index
	if e.format != XZ || e.block.plain > 0 {
		if err := e.finishBlock(); err != nil {
			return err
		}
		e.block.packed = e.sink.size
		blocks.add(&e.block)
	}
	if e.format == XZ {
		if blocks.count > 0 {
			e.sink.buffer.Write(e.block.trailer())
		}
		e.sink.buffer.Write(blocks.ending(e.block.check))
	}
	return nil
}

func (e *Encoder) finishBlock() error {
	err := e.compress(convert(e.converters, nil, true))
	if err == nil && e.writer == nil {
		err = e.start(len(e.early))
	}
	if err == nil {
		err = e.writer.Close()
	}
	e.writer = nil
	return err
}

// Output takes what has been produced. It is valid until the next call.
func (e *Encoder) Output() []byte { return e.sink.buffer.Next(e.sink.buffer.Len()) }
