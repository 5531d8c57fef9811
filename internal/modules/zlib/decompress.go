package zlib

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/zstream"
)

// decompressor is a Decompress, which hands unread input back, or a
// _ZlibDecompressor, which keeps it.
type decompressor struct {
	object.Header
	mu sched.Mutex
	progress
}

type progress struct {
	stream       *zstream.Decompressor
	tail, unused []byte // input before and after the end of the stream
	full         bool   // whether the last call reached its limit
	flushed      bool
}

var (
	decompressorType = object.NewType[decompressor]("zlib.Decompress", object.ObjectType, 0)
	readerType       = object.NewType[decompressor]("zlib._ZlibDecompressor", object.ObjectType, 0)
)

func init() {
	common := func(own ...object.Member) []object.Member {
		return append(own,
			attribute("eof", func(p *progress) object.Value { return object.Bool(p.stream.Done()) }),
			attribute("unused_data", func(p *progress) object.Value { return object.NewBytes(p.unused).Value() }))
	}
	decompressorType.Define(object.Spec{Members: func() []object.Member {
		return append(copyMethods(decompressorCopy), common(
			bind.F3("decompress($self, data, /, max_length=0)", decompressorRead),
			bind.F2("flush($self, length=16384, /)", decompressorFlush),
			attribute("unconsumed_tail", func(p *progress) object.Value { return object.NewBytes(p.tail).Value() }))...)
	}})
	readerType.Define(object.Spec{Doc: "Create a decompressor object for decompressing data incrementally.", Members: func() []object.Member {
		return common(
			bind.New(bind.F3("_ZlibDecompressor($type, /, wbits=15, zdict=?)", newDecompressorOf)),
			bind.F3("decompress($self, /, data, max_length=-1)", readerRead),
			attribute("needs_input", func(p *progress) object.Value { return object.Bool(!p.full && !p.stream.Done()) }))
	}})
}

func attribute(name string, get func(*progress) object.Value) bind.Attr {
	return bind.Getter(name, func(t *object.Thread, d *decompressor) (object.Value, error) {
		d.mu.Lock(&t.Thread)
		defer d.mu.Unlock()
		return get(&d.progress), nil
	})
}

// startDecompressing returns nil if wbits is out of range.
func startDecompressing(wbits int32, dictionary []byte) *zstream.Decompressor {
	format, bits := parseWindow(wbits)
	if bits != 0 && bits < 8 || bits > zstream.MaxWindowBits {
		return nil
	}
	return zstream.NewDecompressor(format, bits, dictionary)
}

// advance decompresses up to limit bytes, or everything if limit is negative.
func (p *progress) advance(t *object.Thread, in []byte, limit int) (object.Value, error) {
	unlimited := limit < 0 || limit > t.Runtime.MaxAlloc
	if unlimited {
		limit = t.Runtime.MaxAlloc
	}
	var out []byte
	var err error
	room := scratch.Bytes.Borrow()
	working(t, func() { out, p.tail, err = p.stream.Decompress(room.Items, in, limit) })
	if p.full = len(out) == limit; p.stream.Done() {
		p.tail, p.unused = nil, append(p.unused, p.tail...)
	}
	switch {
	case err == zstream.ErrNeedDictionary:
		return object.Nil, errorType.Errorf("Error 2 while decompressing data")
	case err == zstream.ErrWrongDictionary:
		return object.Nil, errorType.Errorf("Error -3 while setting zdict: invalid input data")
	case err != nil:
		return object.Nil, errorType.Errorf("Error -3 while decompressing data: %s", err)
	case p.full && unlimited:
		return object.Nil, object.NoMemory()
	}
	const worthKeeping = 1 << 20
	if len(out) >= worthKeeping {
		return oscall.Shrunk(out, len(out)), nil
	}
	room.Items = out
	defer room.Return()
	return object.NewBytes(out).Value(), nil
}

func decompress(t *object.Thread, data []byte, wbits int32, bufferSize int) (object.Value, error) {
	if bufferSize < 0 {
		return object.Nil, object.ValueError.Errorf("bufsize must be non-negative")
	}
	p := progress{stream: startDecompressing(wbits, nil)}
	if p.stream == nil {
		return object.Nil, errorType.Errorf("Error -2 while preparing to decompress data: inconsistent stream state")
	}
	out, err := p.advance(t, data, -1)
	if err == nil && !p.stream.Done() {
		err = errorType.Errorf("Error -5 while decompressing data: incomplete or truncated stream")
	}
	return out, err
}

func newDecompressor(t *object.Thread, wbits int32, zdict object.Value) (object.Value, error) {
	return newDecompressorOf(t, decompressorType, wbits, zdict)
}

func newDecompressorOf(t *object.Thread, cls *object.Type, wbits int32, zdict object.Value) (object.Value, error) {
	dictionary, err := dictionaryOf(t, zdict)
	if err != nil {
		return object.Nil, err
	}
	stream := startDecompressing(wbits, dictionary)
	if stream == nil {
		return object.Nil, errOption()
	}
	return (&decompressor{Header: cls.ObjectHeader(), progress: progress{stream: stream}}).Value(), nil
}

func decompressorRead(t *object.Thread, d *decompressor, data []byte, limit int) (object.Value, error) {
	if limit < 0 {
		return object.Nil, object.ValueError.Errorf("max_length must be non-negative")
	} else if limit == 0 {
		limit = -1
	}
	d.mu.Lock(&t.Thread)
	defer d.mu.Unlock()
	out, err := d.advance(t, data, limit)
	d.tail = slices.Clone(d.tail)
	return out, err
}

func decompressorFlush(t *object.Thread, d *decompressor, length int) (object.Value, error) {
	if length <= 0 {
		return object.Nil, object.ValueError.Errorf("length must be greater than zero")
	}
	d.mu.Lock(&t.Thread)
	defer d.mu.Unlock()
	out, err := d.advance(t, d.tail, -1)
	if d.flushed = d.stream.Done(); object.ErrorIs(err, errorType) {
		return object.EmptyBytes.Value(), nil // as in CPython, flush reports no damage
	}
	return out, err
}

func decompressorCopy(t *object.Thread, d *decompressor) (object.Value, error) {
	d.mu.Lock(&t.Thread)
	defer d.mu.Unlock()
	if d.flushed {
		return object.Nil, errInconsistent()
	}
	copied := progress{stream: d.stream.Clone(), tail: d.tail, unused: slices.Clone(d.unused)}
	return (&decompressor{Header: decompressorType.ObjectHeader(), progress: copied}).Value(), nil
}

func readerRead(t *object.Thread, d *decompressor, data []byte, limit int) (object.Value, error) {
	d.mu.Lock(&t.Thread)
	defer d.mu.Unlock()
	if d.stream.Done() {
		return object.Nil, object.EOFError.Errorf("End of stream already reached")
	}
	return d.advance(t, append(d.tail, data...), limit)
}
