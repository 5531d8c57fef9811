// Package xz reads and writes the formats of liblzma piece by piece: .xz, .lzma,
// and raw chains of filters. github.com/ulikunitz/xz compresses. Its decoder can
// neither pause where input ends nor apply filters, so decoding is done here.
package xz

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/ulikunitz/xz/lzma"
)

// The ways in which a stream can be unreadable.
var (
	ErrFormat  = errors.New("unknown format")
	ErrCorrupt = errors.New("corrupt data")
	ErrOptions = errors.New("unsupported options")
	ErrCheck   = errors.New("unsupported check")
	ErrMemory  = errors.New("the dictionary is over the limit")
)

// The kinds of filter.
const (
	Delta    = 3
	X86      = 4
	PowerPC  = 5
	IA64     = 6
	ARM      = 7
	ARMThumb = 8
	SPARC    = 9
	ARM64    = 10
	LZMA2    = 0x21
	LZMA1    = 1<<62 + 1
)

// MaxFilters is the length of the longest chain.
const MaxFilters = 4

// A Filter is one stage of a chain. The last one compresses, and the others prepare for it.
type Filter struct {
	ID uint64
	// LZMA's dictionary, and its bits of literal context, literal position and position.
	DictionarySize, LC, LP, PB uint32
	Distance                   uint32 // of Delta
	StartOffset                uint32 // of a filter for machine code
}

// Preset returns the LZMA2 filter for a level from 0 to 9.
func Preset(level uint32) Filter {
	return Filter{ID: LZMA2, DictionarySize: 1 << [...]int{18, 20, 21, 22, 22, 23, 23, 24, 25, 26}[level], LC: 3, PB: 2}
}

// Compresses reports whether f is LZMA.
func (f Filter) Compresses() bool { return f.ID == LZMA1 || f.ID == LZMA2 }

// Branches reports whether f converts the addresses in machine code.
func (f Filter) Branches() bool { return X86 <= f.ID && f.ID <= ARM64 }

func (f Filter) valid() bool {
	switch {
	case f.Compresses():
		return max(f.LC, f.LP, f.LC+f.LP, f.PB) <= 4
	case f.Branches():
		return f.StartOffset%architectures[f.ID].alignment == 0
	}
	return f.ID == Delta && 1 <= f.Distance && f.Distance <= 256
}

func checkChain(chain []Filter) error {
	for i, f := range chain {
		if !f.valid() || f.Compresses() != (i == len(chain)-1) {
			return ErrOptions
		}
	}
	if len(chain) == 0 {
		return ErrOptions
	}
	return nil
}

func (f *Filter) setBits(code byte) bool {
	f.LC, f.LP, f.PB = uint32(code%9), uint32(code/9%5), uint32(code/45)
	return f.valid()
}

// Properties returns what a container records of f.
func (f Filter) Properties() ([]byte, error) {
	switch {
	case !f.valid():
		return nil, ErrOptions
	case f.ID == LZMA1:
		return binary.LittleEndian.AppendUint32([]byte{byte(f.PB*45 + f.LP*9 + f.LC)}, f.DictionarySize), nil
	case f.ID == LZMA2:
		return []byte{lzma.EncodeDictCap(int64(f.DictionarySize))}, nil
	case f.ID == Delta:
		return []byte{byte(f.Distance - 1)}, nil
	case f.StartOffset != 0:
		return binary.LittleEndian.AppendUint32(nil, f.StartOffset), nil
	}
	return nil, nil
}

// ParseFilter undoes Properties.
func ParseFilter(id uint64, properties []byte) (Filter, error) {
	switch f, size := (Filter{ID: id}), len(properties); {
	case id == LZMA1 && size == 5 && f.setBits(properties[0]):
		f.DictionarySize = binary.LittleEndian.Uint32(properties[1:])
		return f, nil
	case id == LZMA2 && size == 1 && properties[0] <= 40:
		f.DictionarySize = uint32(min((2|uint64(properties[0])&1)<<(properties[0]/2+11), math.MaxUint32))
		return f, nil
	case id == Delta && size == 1:
		f.Distance = uint32(properties[0]) + 1
		return f, nil
	case f.Branches() && size == 4:
		f.StartOffset = binary.LittleEndian.Uint32(properties)
		return f, nil
	case f.Branches() && size == 0:
		return f, nil
	}
	return Filter{}, ErrOptions
}
