package zstream

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// A Compressor writes one stream.
type Compressor struct {
	// Once says that the stream will not be copied, and so need not remember its input.
	Once     bool
	format   Format
	level    int
	window   int
	check    checksum
	history  []byte // what later matches may refer to
	out      bytes.Buffer
	writer   *flate.Writer // nil until there is input, and after a restart
	reusable bool          // whether writer has no dictionary
	used     int           // writer's level
	written  int           // through writer
}

// NewCompressor starts a stream. The level is one of package flate's.
func NewCompressor(format Format, level, windowBits int, dictionary []byte) *Compressor {
	c := &Compressor{format: format, level: level, window: 1 << windowBits, check: newChecksum(format)}
	c.history = remember(nil, dictionary)
	switch format {
	case Zlib:
		c.out.Write(zlibHeader(level, windowBits, dictionary))
	case Gzip:
		const unixSystem = 3
		speed := map[int]byte{flate.BestCompression: 2, flate.BestSpeed: 4, flate.NoCompression: 4}[level]
		c.out.Write([]byte{0x1f, 0x8b, deflateMethod, 0, 0, 0, 0, 0, speed, unixSystem})
	}
	return c
}

func zlibHeader(level, windowBits int, dictionary []byte) []byte {
	header := uint16(windowBits-8)<<12 | deflateMethod<<8
	switch {
	case level > 6:
		header |= 3 << 6
	case level == 6, level == flate.DefaultCompression:
		header |= 2 << 6
	case level >= 2:
		header |= 1 << 6
	}
	if len(dictionary) > 0 {
		header |= zlibHasDictionary
	}
	out := binary.BigEndian.AppendUint16(nil, header+31-header%31)
	if len(dictionary) > 0 {
		out = binary.BigEndian.AppendUint32(out, Adler32(1, dictionary))
	}
	return out
}

// Write adds data to the stream.
func (c *Compressor) Write(data []byte) {
	c.check.add(c.format, data)
	if c.window == maxWindow {
		c.deflate(data)
		return
	}
	// Go's matches reach back 32 KiB, so a smaller window needs fresh starts.
	for len(data) > 0 {
		piece := data[:min(len(data), c.window/2-c.written)]
		c.deflate(piece)
		if data = data[len(piece):]; c.written == c.window/2 {
			c.suspend()
		}
	}
}

// idleWriters holds, by level, writers with no dictionary. A new one takes a megabyte.
var idleWriters [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// start takes the size of the first input. The fast levels find no matches in a short one.
func (c *Compressor) start(size int) {
	const shortInput, firstThoroughLevel = 128, 7
	if c.used = c.level; size < shortInput && (c.level == flate.DefaultCompression || c.level > 0) {
		c.used = max(c.level, firstThoroughLevel)
	}
	reach := maxWindow
	if c.window < maxWindow {
		reach = c.window / 2
	}
	if c.reusable = len(c.history) == 0; c.reusable {
		if c.writer, _ = idleWriters[c.used-flate.HuffmanOnly].Get().(*flate.Writer); c.writer != nil {
			c.writer.Reset(&c.out)
			return
		}
		c.writer, _ = flate.NewWriter(&c.out, c.used)
		return
	}
	c.writer, _ = flate.NewWriterDict(&c.out, c.used, c.history[max(0, len(c.history)-reach):])
}

func (c *Compressor) stop() {
	if c.writer != nil && c.reusable {
		idleWriters[c.used-flate.HuffmanOnly].Put(c.writer)
	}
	c.writer, c.written = nil, 0
}

// The writer cannot fail: its level is valid and it writes to memory.
func (c *Compressor) deflate(data []byte) {
	if len(data) == 0 {
		return
	}
	if c.writer == nil {
		c.start(len(data))
	}
	_, _ = c.writer.Write(data)
	c.written += len(data)
	if !c.Once || c.window < maxWindow {
		c.history = remember(c.history, data)
	}
}

// Flush makes all input so far decodable from the output.
func (c *Compressor) Flush() {
	if c.writer == nil {
		c.out.WriteString("\x00\x00\x00\xff\xff") // an empty stored block
		return
	}
	_ = c.writer.Flush()
}

// Restart is Flush, after which nothing refers to earlier input.
func (c *Compressor) Restart() {
	c.Flush()
	c.stop()
	c.history = nil
}

// suspend ends the current block, which leaves the writer no state but the history.
func (c *Compressor) suspend() {
	if c.writer != nil {
		c.Flush()
	}
	c.stop()
}

// Finish ends the stream.
func (c *Compressor) Finish() {
	if c.writer == nil {
		c.out.WriteString("\x03\x00") // an empty final block
	} else {
		_ = c.writer.Close()
	}
	c.stop()
	c.history = nil
	switch c.format {
	case Zlib:
		c.out.Write(binary.BigEndian.AppendUint32(nil, c.check.sum))
	case Gzip:
		c.out.Write(binary.LittleEndian.AppendUint64(nil, uint64(c.check.size)<<32|uint64(c.check.sum)))
	}
}

// Output takes what has been produced. It is valid until the next call.
func (c *Compressor) Output() []byte { return c.out.Next(c.out.Len()) }

// Clone returns an independent copy.
func (c *Compressor) Clone() *Compressor {
	c.suspend()
	clone := *c
	clone.history = slices.Clone(c.history)
	clone.out = *bytes.NewBuffer(slices.Clone(c.out.Bytes()))
	return &clone
}
