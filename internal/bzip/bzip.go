// Package bzip reads and writes bzip2 streams piece by piece, on github.com/dsnet/compress.
package bzip

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/dsnet/compress/bzip2"
	"github.com/gorgon-py/gorgon/internal/goroutine"
)

// ErrCorrupt is the error for input that is no bzip2 stream.
var ErrCorrupt = errors.New("invalid bzip2 stream")

// An Encoder writes one stream. It cannot fail, as it writes to memory.
type Encoder struct {
	writer *bzip2.Writer
	level  int
	out    bytes.Buffer
}

// Writers and readers hold megabytes, so finished ones are used again.
var (
	idleWriters [bzip2.BestCompression + 1]sync.Pool
	idleReaders sync.Pool
)

// NewEncoder takes a level from 1 to 9.
func NewEncoder(level int) *Encoder {
	e := &Encoder{level: level}
	if e.writer, _ = idleWriters[level].Get().(*bzip2.Writer); e.writer == nil {
		e.writer, _ = bzip2.NewWriter(nil, &bzip2.WriterConfig{Level: level})
	}
	_ = e.writer.Reset(&e.out)
	return e
}

func (e *Encoder) Write(data []byte) (int, error) { return e.writer.Write(data) }

// Close ends the stream.
func (e *Encoder) Close() error {
	err := e.writer.Close()
	idleWriters[e.level].Put(e.writer)
	e.writer = nil
	return err
}

// Output takes what has been produced. It is valid until the next call.
func (e *Encoder) Output() []byte { return e.out.Next(e.out.Len()) }

// A Decoder reads one stream. The library pulls its input, so it runs in a goroutine that pauses when there is none.
type Decoder struct {
	source *source
	resume func() ([]byte, bool)
}

// NewDecoder starts a stream.
func NewDecoder() *Decoder {
	s := &source{}
	resume, stop := goroutine.Pull(s.decode)
	d := &Decoder{s, resume}
	goroutine.StopAfter(d, stop)
	return d
}

// Step decodes some of in. The output is valid until the next call, and the error at the end is [io.EOF].
func (d *Decoder) Step(in []byte) (out []byte, used int, err error) {
	s := d.source
	s.in = in
	out, _ = d.resume()
	used, s.in = len(in)-len(s.in), nil
	runtime.KeepAlive(d)
	return out, used, s.err
}

// A source is the library's input.
type source struct {
	reader   *bzip2.Reader
	pause    func([]byte) bool
	in       []byte
	used     int64
	last     [11]byte // of what has been used: enough for the stream's trailer
	finished bool
	err      error
}

type workspace struct {
	reader bzip2.Reader
	buffer [128 << 10]byte
}

// abandoned unwinds the reader of a Decoder that has been dropped.
type abandoned struct{}

func (s *source) decode(yield func([]byte) bool) {
	defer func() {
		if r := recover(); r != nil && r != (abandoned{}) {
			panic(r)
		}
	}()
	w, _ := idleReaders.Get().(*workspace)
	if w == nil {
		w = new(workspace)
	}
	s.reader, s.pause = &w.reader, yield
	_ = s.reader.Reset(s)
	for s.err == nil {
		n, err := s.reader.Read(w.buffer[:])
		if s.err = err; n > 0 && !yield(w.buffer[:n]) {
			return
		}
	}
	if s.err = ErrCorrupt; s.finished {
		s.err = io.EOF
		idleReaders.Put(w) // not otherwise, as Reset keeps what is left of a block
	}
}

// ended reports whether the reader has just finished the stream, and is looking for another.
func (s *source) ended() bool {
	const endMagic = 0x177245385090 // precedes a checksum of 4 bytes, and up to 7 bits of padding
	bits := binary.BigEndian.Uint64(s.last[:]) >> 8
	for padding := 0; padding < 8 && s.reader.InputOffset == s.used; padding++ {
		if bits>>padding&(1<<48-1) == endMagic {
			return true
		}
	}
	return false
}

func (s *source) Buffered() int { return len(s.in) }

func (s *source) Peek(n int) ([]byte, error) {
	if s.finished = s.finished || s.ended(); s.finished {
		return make([]byte, min(n, 64)), nil // which the reader rejects. It cannot take an error, as it has read ahead
	}
	for len(s.in) < n {
		if !s.pause(nil) {
			panic(abandoned{}) // after an error the reader would go on to use input that is gone
		}
	}
	return s.in[:n], nil
}

func (s *source) Discard(n int) (int, error) {
	if s.finished {
		return n, nil
	}
	fresh := s.in[max(0, n-len(s.last)):n]
	copy(s.last[copy(s.last[:], s.last[len(fresh):]):], fresh)
	s.in, s.used = s.in[n:], s.used+int64(n)
	return n, nil
}

func (s *source) Read(p []byte) (int, error) {
	next, err := s.Peek(1)
	if err != nil {
		return 0, err
	}
	return s.Discard(copy(p, next))
}
