// Package zlib is the module of deflate compression and its checksums.
package zlib

import (
	"compress/flate"
	"hash/crc32"
	"math"
	"math/big"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/zstream"
)

// version is that of the zlib whose interface this module has.
const version = "1.3.1"

// The flush modes.
const (
	noFlush = iota
	partialFlush
	syncFlush
	fullFlush
	finish
	blockFlush
	treesFlush
)

const (
	deflated    = 8
	huffmanOnly = 2
	fixedCodes  = 4
)

var errorType = object.NewExceptionType("zlib.error", object.ExceptionType)

func init() {
	object.RegisterModule("zlib", func(t *object.Thread, m *object.Module) error {
		m.Add(t, errorType, readerType,
			bind.F2("adler32(data, value=1, /)", checksum(zstream.Adler32)),
			bind.F2("crc32(data, value=0, /)", checksum(func(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) })),
			bind.F3("compress(data, /, level=-1, wbits=15)", compress),
			bind.F3("decompress(data, /, wbits=15, bufsize=16384)", decompress),
			bind.F6("compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)", newCompressor),
			bind.F2("decompressobj(wbits=15, zdict=?)", newDecompressor),
			bind.Const("ZLIB_VERSION", version), bind.Const("ZLIB_RUNTIME_VERSION", version), bind.Const("__version__", "1.0"),
			bind.Const("MAX_WBITS", zstream.MaxWindowBits), bind.Const("DEFLATED", deflated),
			bind.Const("DEF_MEM_LEVEL", 8), bind.Const("DEF_BUF_SIZE", 16384),
			bind.Const("Z_NO_COMPRESSION", flate.NoCompression), bind.Const("Z_BEST_SPEED", flate.BestSpeed),
			bind.Const("Z_BEST_COMPRESSION", flate.BestCompression), bind.Const("Z_DEFAULT_COMPRESSION", flate.DefaultCompression),
			bind.Const("Z_DEFAULT_STRATEGY", 0), bind.Const("Z_FILTERED", 1), bind.Const("Z_HUFFMAN_ONLY", huffmanOnly),
			bind.Const("Z_RLE", 3), bind.Const("Z_FIXED", fixedCodes),
			bind.Const("Z_NO_FLUSH", noFlush), bind.Const("Z_PARTIAL_FLUSH", partialFlush), bind.Const("Z_SYNC_FLUSH", syncFlush),
			bind.Const("Z_FULL_FLUSH", fullFlush), bind.Const("Z_FINISH", finish), bind.Const("Z_BLOCK", blockFlush), bind.Const("Z_TREES", treesFlush))
		return nil
	})
}

func checksum(update func(uint32, []byte) uint32) func(*object.Thread, []byte, object.Value) (object.Value, error) {
	return func(t *object.Thread, data []byte, start object.Value) (object.Value, error) {
		start, err := object.Index(t, start)
		if err != nil {
			return object.Nil, err
		}
		sum, ok := object.AsInt64(start)
		if !ok {
			sum = new(big.Int).And(object.BigOf(start), big.NewInt(math.MaxUint32)).Int64()
		}
		return object.Int(int(update(uint32(sum), data))), nil
	}
}

// working runs a job that may take long, and touches no Python object.
func working(t *object.Thread, job func()) {
	t.Block(sched.Wait{Kind: sched.ForWork})
	defer t.Unblock()
	job()
}

// parseWindow splits a wbits argument.
func parseWindow(wbits int32) (_ zstream.Format, bits int) {
	switch {
	case wbits < 0:
		return zstream.Raw, -int(wbits)
	case wbits >= 32:
		return zstream.ZlibOrGzip, int(wbits) - 32
	case wbits >= 16:
		return zstream.Gzip, int(wbits) - 16
	}
	return zstream.Zlib, int(wbits)
}

func dictionaryOf(t *object.Thread, v object.Value) ([]byte, error) {
	if v.IsNil() {
		return nil, nil
	} else if !object.HasBuffer(v) {
		return nil, object.TypeError.Errorf("zdict argument must support the buffer protocol")
	}
	data, err := object.BytesOf(t, v)
	return append([]byte{}, data...), err
}

func errOption() error { return object.ValueError.Errorf("Invalid initialization option") }

func copyMethods[T any](copier func(*object.Thread, T) (object.Value, error)) []object.Member {
	return []object.Member{
		bind.F1("copy($self, /)", copier), bind.F1("__copy__($self, /)", copier),
		bind.F2("__deepcopy__($self, memo, /)", func(t *object.Thread, self T, _ object.Value) (object.Value, error) { return copier(t, self) }),
	}
}
