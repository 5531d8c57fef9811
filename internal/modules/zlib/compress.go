package zlib

import (
	"cmp"

	"compress/flate"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/zstream"
)

type compressor struct {
	object.Header
	mu     sched.Mutex
	stream *zstream.Compressor // nil once finished
}

var compressorType = object.NewType[compressor]("zlib.Compress", object.ObjectType, 0)

func init() {
	compressorType.Define(object.Spec{Members: func() []object.Member {
		return append(copyMethods(compressorCopy),
			bind.F2("compress($self, data, /)", compressorWrite), bind.F2("flush($self, mode=4, /)", compressorFlush))
	}})
}

// startCompressing returns nil if an option is out of range.
func startCompressing(level, wbits, strategy int32, dictionary []byte) *zstream.Compressor {
	format, bits := parseWindow(wbits)
	if bits == 8 && format == zstream.Zlib {
		bits = 9
	}
	if level < flate.DefaultCompression || level > flate.BestCompression || strategy < 0 || strategy > fixedCodes ||
		bits < 9 || bits > zstream.MaxWindowBits || format == zstream.ZlibOrGzip || format == zstream.Gzip && dictionary != nil {
		return nil
	}
	if strategy == huffmanOnly && level != flate.NoCompression {
		level = flate.HuffmanOnly
	}
	return zstream.NewCompressor(format, int(level), bits, dictionary)
}

func compress(t *object.Thread, data []byte, level, wbits int32) (object.Value, error) {
	stream := startCompressing(level, wbits, 0, nil)
	if stream == nil {
		return object.Nil, errorType.Errorf("Bad compression level")
	}
	stream.Once = true
	var err error
	working(t, func() {
		if err = feed(t, stream, data); err == nil {
			stream.Finish()
		}
	})
	if err != nil {
		return object.Nil, err
	}
	return object.NewBytes(stream.Output()).Value(), nil
}

func newCompressor(t *object.Thread, level, method, wbits, memoryLevel, strategy int32, zdict object.Value) (object.Value, error) {
	dictionary, err := dictionaryOf(t, zdict)
	if err != nil {
		return object.Nil, err
	}
	stream := startCompressing(level, wbits, strategy, dictionary)
	if stream == nil || method != deflated || memoryLevel < 1 || memoryLevel > 9 {
		return object.Nil, errOption()
	}
	return (&compressor{Header: compressorType.ObjectHeader(), stream: stream}).Value(), nil
}

// run returns the output of a job.
func (c *compressor) run(t *object.Thread, activity string, job func(*zstream.Compressor)) (object.Value, error) {
	c.mu.Lock(&t.Thread)
	defer c.mu.Unlock()
	stream := c.stream
	if stream == nil {
		return object.Nil, errorType.Errorf("Error -2 while %s: inconsistent stream state", activity)
	}
	working(t, func() { job(stream) })
	return object.NewBytes(stream.Output()).Value(), nil
}

func compressorWrite(t *object.Thread, c *compressor, data []byte) (object.Value, error) {
	var stopped error
	out, err := c.run(t, "compressing data", func(stream *zstream.Compressor) { stopped = feed(t, stream, data) })
	return out, cmp.Or(stopped, err)
}

// feed writes in pieces where the thread may have to stop between them.
func feed(t *object.Thread, stream *zstream.Compressor, data []byte) error {
	const piece = 64 << 10
	for ; t.Runtime.Embedded && len(data) > piece; data = data[piece:] {
		stream.Write(data[:piece])
		if err := t.CheckStop(); err != nil {
			return err
		}
	}
	stream.Write(data)
	return nil
}

func compressorFlush(t *object.Thread, c *compressor, mode int32) (object.Value, error) {
	switch mode {
	case noFlush:
		return object.EmptyBytes.Value(), nil
	case partialFlush, syncFlush, blockFlush:
		return c.run(t, "flushing", (*zstream.Compressor).Flush)
	case fullFlush:
		return c.run(t, "flushing", (*zstream.Compressor).Restart)
	case finish:
		return c.run(t, "flushing", func(stream *zstream.Compressor) {
			stream.Finish()
			c.stream = nil
		})
	}
	return object.Nil, errorType.Errorf("Error -2 while flushing: inconsistent stream state")
}

func errInconsistent() error { return object.ValueError.Errorf("Inconsistent stream state") }

func compressorCopy(t *object.Thread, c *compressor) (object.Value, error) {
	c.mu.Lock(&t.Thread)
	defer c.mu.Unlock()
	if c.stream == nil {
		return object.Nil, errInconsistent()
	}
	return (&compressor{Header: compressorType.ObjectHeader(), stream: c.stream.Clone()}).Value(), nil
}
