// Package compression is the modules _bz2, _lzma and _zstd, whose compressors and decompressors work alike.
package compression

import (
	"io"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// working runs a job that may take long, and touches no Python object.
func working(t *object.Thread, job func()) {
	t.Block(sched.Wait{Kind: sched.ForWork})
	defer t.Unblock()
	job()
}

// A guarded is an object that one thread works on at a time.
type guarded struct {
	object.Header
	lock object.ReentrantLock
}

// enter starts a call, which must end with Unlock. A signal handler can call again from inside one.
func (g *guarded) enter(t *object.Thread) error {
	if g.lock.OwnedBy(t) {
		return object.RuntimeError.Errorf("reentrant call inside %s", g.Value().TypeName())
	}
	g.lock.MustLock(t)
	return nil
}

// holdsNothing is the Traverse of these types. Their streams change while their threads count as blocked.
func holdsNothing(object.Value, func(object.Value)) {}

type encoder interface {
	io.WriteCloser
	Output() []byte
}

// feed compresses data, and polls now and then.
func feed(t *object.Thread, e encoder, data []byte, explain func(error) error) (err error) {
	const pieceSize = 256 << 10
	for piece := range slices.Chunk(data, pieceSize) {
		if working(t, func() { _, err = e.Write(piece) }); err != nil {
			return explain(err)
		} else if len(piece) == pieceSize {
			if err := t.Poll(); err != nil {
				return err
			}
		}
	}
	return nil
}

// A compressor writes one stream of bzip2 or LZMA.
type compressor struct {
	guarded
	stream  encoder // nil once flushed
	explain func(error) error
}

func defineCompressor(typ *object.Type, constructor func() bind.Def) {
	typ.Define(object.Spec{
		Doc:   "Compresses data that comes in pieces.",
		Slots: object.Slots{Traverse: holdsNothing},
		Members: func() []object.Member {
			return []object.Member{bind.New(constructor()), bind.F2("compress($self, data, /)", compress), bind.F1("flush($self, /)", flush)}
		},
	})
}

func newCompressor(cls *object.Type, stream encoder, explain func(error) error) object.Value {
	return (&compressor{guarded{Header: cls.ObjectHeader()}, stream, explain}).Value()
}

func compress(t *object.Thread, c *compressor, data []byte) (object.Value, error) {
	if err := c.enter(t); err != nil {
		return object.Nil, err
	}
	defer c.lock.Unlock(t)
	if c.stream == nil {
		return object.Nil, object.ValueError.Errorf("Compressor has been flushed")
	} else if err := feed(t, c.stream, data, c.explain); err != nil {
		return object.Nil, err
	}
	return object.NewBytes(c.stream.Output()).Value(), nil
}

func flush(t *object.Thread, c *compressor) (_ object.Value, err error) {
	if err := c.enter(t); err != nil {
		return object.Nil, err
	}
	defer c.lock.Unlock(t)
	stream := c.stream
	if c.stream = nil; stream == nil {
		return object.Nil, object.ValueError.Errorf("Repeated call to flush()")
	} else if working(t, func() { err = stream.Close() }); err != nil {
		return object.Nil, c.explain(err)
	}
	return object.NewBytes(stream.Output()).Value(), nil
}

// A decoder decodes a bounded amount of in, or none if it needs more. Its output
// is valid until the next call, and its error at the end of the stream is io.EOF.
type decoder interface {
	Step(in []byte) (out []byte, used int, err error)
}

// A dialect is how a module words what can go wrong.
type dialect struct {
	explain           func(error) error
	ended             string
	refusesAfterError bool
}

// A decompressor reads one stream.
type decompressor struct {
	guarded
	*dialect
	stream  decoder
	pending []byte // input that stream has not used
	ready   []byte // output that has not been asked for
	outcome error  // of the last step, which counts once ready is empty
	failed  bool
	full    bool // whether the last call reached its limit
}

func defineDecompressor(typ *object.Type, own func() []object.Member) {
	typ.Define(object.Spec{
		Doc:   "Decompresses data that comes in pieces.",
		Slots: object.Slots{Traverse: holdsNothing},
		Members: func() []object.Member {
			return append(own(),
				bind.F3("decompress($self, /, data, max_length=-1)", decompress),
				attribute("eof", func(d *decompressor) object.Value { return object.Bool(d.eof()) }),
				attribute("needs_input", func(d *decompressor) object.Value { return object.Bool(!d.full && d.outcome == nil) }),
				attribute("unused_data", func(d *decompressor) object.Value {
					if !d.eof() {
						return object.EmptyBytes.Value()
					}
					return object.NewBytes(d.pending).Value()
				}))
		},
	})
}

func newDecompressor(cls *object.Type, stream decoder, words *dialect) object.Value {
	return (&decompressor{guarded: guarded{Header: cls.ObjectHeader()}, dialect: words, stream: stream}).Value()
}

func attribute(name string, get func(*decompressor) object.Value) bind.Attr {
	return bind.Getter(name, func(t *object.Thread, d *decompressor) (object.Value, error) {
		d.lock.MustLock(t)
		defer d.lock.Unlock(t)
		return get(d), nil
	})
}

func (d *decompressor) eof() bool { return d.outcome == io.EOF && len(d.ready) == 0 }

func decompress(t *object.Thread, d *decompressor, data []byte, limit int) (object.Value, error) {
	if err := d.enter(t); err != nil {
		return object.Nil, err
	}
	defer d.lock.Unlock(t)
	if d.eof() {
		return object.Nil, object.EOFError.Errorf("%s", d.ended)
	} else if d.failed && d.refusesAfterError {
		return object.Nil, object.ValueError.Errorf("Decompressor is unusable after a previous error")
	}
	if len(d.pending) > 0 {
		d.pending = append(d.pending, data...)
	} else {
		d.pending = data
		defer func() { d.pending = slices.Clone(d.pending) }()
	}
	if limit < 0 || limit > t.Runtime.MaxAlloc {
		limit = t.Runtime.MaxAlloc
	}
	var out []byte
	for more := true; more; {
		working(t, func() { out, more = d.advance(out, limit) })
		err := t.Poll()
		if more && err == nil && cap(out)-len(out) < roundSize {
			err = object.CheckAlloc(min(len(out), limit-len(out)), 2) // as out is about to double
		}
		if err != nil {
			d.ready = append(out, d.ready...)
			return object.Nil, err
		}
	}
	switch d.full = len(out) == limit; {
	case len(out) == t.Runtime.MaxAlloc:
		return object.Nil, object.NoMemory()
	case d.outcome != nil && d.outcome != io.EOF && len(d.ready) == 0:
		d.failed = true
		return object.Nil, d.explain(d.outcome)
	}
	return oscall.Shrunk(out, len(out)), nil
}

// roundSize is roughly how much output comes between two polls.
const roundSize = 1 << 20

// advance adds a round of steps to out. At the limit it goes on until there is more output, so that it finds the end.
func (d *decompressor) advance(out []byte, limit int) (_ []byte, more bool) {
	for goal := len(out) + roundSize; len(out) < goal; {
		n := min(len(d.ready), limit-len(out))
		if n > cap(out)-len(out) {
			out = slices.Grow(out, min(max(n, len(out), min(d.promised(), 32*len(d.pending)+n)-len(out)), limit-len(out)))
		}
		if out, d.ready = append(out, d.ready[:n]...), d.ready[n:]; len(d.ready) > 0 || d.outcome != nil {
			return out, false
		}
		var used int
		d.ready, used, d.outcome = d.stream.Step(d.pending)
		if d.pending = d.pending[used:]; used == 0 && len(d.ready) == 0 {
			return out, false
		}
	}
	return out, true
}

// promised is the size of the output, if the stream has told it.
func (d *decompressor) promised() int {
	if sized, ok := d.stream.(interface{ Size() uint64 }); ok {
		return int(min(sized.Size(), object.MaxAlloc))
	}
	return 0
}
