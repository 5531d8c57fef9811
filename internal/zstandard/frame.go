// Package zstandard reads and writes Zstandard frames piece by piece, on github.com/klauspost/compress.
package zstandard

import (
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// An Error says what is wrong, in libzstd's words.
type Error string

func (e Error) Error() string { return string(e) }

// The errors.
const (
	ErrMagic      Error = "Unknown frame descriptor"
	ErrParameter  Error = "Unsupported frame parameter"
	ErrCorrupt    Error = "Data corruption detected"
	ErrChecksum   Error = "Restored data doesn't match checksum"
	ErrWindow     Error = "Frame requires too much memory for decoding"
	ErrMismatch   Error = "Dictionary mismatch"
	ErrDictionary Error = "Dictionary is corrupted"
	ErrSize       Error = "Src size is incorrect"
	ErrRoom       Error = "Destination buffer is too small"
)

const (
	blockHeaderSize = 3
	checksumSize    = 4
	maxBlockSize    = 128 << 10
)

// ParseHeader reads the start of a frame. It fails with ErrSize if that is incomplete.
func ParseHeader(in []byte) (h zstd.Header, err error) {
	start := string(in[:min(len(in), 4)])
	if skippable := start != "" && start[0]&0xf0 == 0x50 && strings.HasPrefix("*M\x18", start[1:]); !skippable && !strings.HasPrefix("(\xb5/\xfd", start) {
		return h, ErrMagic
	}
	switch err := h.Decode(in); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return h, ErrSize
	case errors.Is(err, zstd.ErrReservedBlockType):
		return h, ErrCorrupt
	case err != nil:
		return h, ErrParameter
	}
	return h, nil
}

// The kinds of block.
const (
	rawBlock = iota
	runBlock
	packedBlock
)

type block struct {
	last, empty bool
	size        int // with its header
}

// parseBlock fails with ErrSize unless all of the block is there.
func parseBlock(in []byte) (b block, err error) {
	if len(in) < blockHeaderSize {
		return b, ErrSize
	}
	kind, size := in[0]>>1&3, int(in[0])>>3|int(in[1])<<5|int(in[2])<<13
	if kind > packedBlock || size > maxBlockSize {
		return b, ErrCorrupt
	}
	if b = (block{in[0]&1 != 0, size == 0, blockHeaderSize + size}); kind == runBlock {
		b.size = blockHeaderSize + 1
	}
	if len(in) < b.size {
		return b, ErrSize
	}
	b.empty = b.empty || kind == packedBlock && string(in[blockHeaderSize:b.size]) == "\x00\x00" // no literals and no sequences
	return b, nil
}

// FrameSize measures the frame at the start of in.
func FrameSize(in []byte) (int, error) {
	h, err := ParseHeader(in)
	size := h.HeaderSize + int(h.SkippableSize)
	for b := (block{last: h.Skippable}); !b.last && err == nil; size += b.size {
		b, err = parseBlock(in[size:])
	}
	if h.HasCheckSum {
		size += checksumSize
	}
	if err == nil && size > len(in) {
		err = ErrSize
	}
	return size, err
}
