package xz

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"slices"
)

// A Format is what surrounds the compressed data.
type Format int

// The formats. Auto reads either XZ or Alone.
const (
	Auto Format = iota
	XZ
	Alone
	Raw
)

// A Check is a kind of checksum in XZ.
type Check int

// The checks.
const (
	NoCheck      Check = 0
	CRC32        Check = 1
	CRC64        Check = 4
	SHA256       Check = 10
	MaxCheck     Check = 15
	UnknownCheck Check = 16
)

// Supported reports whether c can be computed.
func (c Check) Supported() bool { return c == NoCheck || c == CRC32 || c == CRC64 || c == SHA256 }

func (c Check) size() int {
	if c == NoCheck {
		return 0
	}
	return 4 << ((c - 1) / 3)
}

// A block is the part of an XZ stream that one chain of filters made.
type block struct {
	check                 Check
	hash                  hash.Hash // nil unless the check is one
	header, packed, plain int       // sizes
}

func newBlock(check Check, headerSize int) block {
	b := block{check: check, header: headerSize}
	switch check {
	case CRC32:
		b.hash = crc32.NewIEEE()
	case CRC64:
		b.hash = crc64.New(crc64.MakeTable(crc64.ECMA))
	case SHA256:
		b.hash = sha256.New()
	}
	return b
}

func (b *block) add(plain []byte) {
	if b.plain += len(plain); b.hash != nil {
		b.hash.Write(plain)
	}
}

// trailer returns the padding, and the checksum if it is supported.
func (b *block) trailer() []byte {
	padding := make([]byte, -b.packed&3)
	if b.hash == nil {
		return padding
	}
	sum := b.hash.Sum(nil)
	if b.check != SHA256 {
		slices.Reverse(sum)
	}
	return append(padding, sum...)
}

// An index lists the blocks of a stream.
type index struct {
	count   int
	records []byte
}

func (x *index) add(b *block) {
	x.count++
	x.records = binary.AppendUvarint(binary.AppendUvarint(x.records, uint64(b.header+b.packed+b.check.size())), uint64(b.plain))
}

// sealed pads data to whole words, and appends its checksum.
func sealed(data []byte) []byte {
	data = append(data, make([]byte, -len(data)&3)...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

const (
	magic           = "\xfd7zXZ\x00"
	xzHeaderSize    = 12
	aloneHeaderSize = 13
)

func streamHeader(check Check) []byte {
	flags := []byte{0, byte(check)}
	return binary.LittleEndian.AppendUint32(append([]byte(magic), flags...), crc32.ChecksumIEEE(flags))
}

// ending returns all that follows the last block.
func (x *index) ending(check Check) []byte {
	out := sealed(append(binary.AppendUvarint([]byte{0}, uint64(x.count)), x.records...))
	footer := append(binary.LittleEndian.AppendUint32(nil, uint32(len(out)/4-1)), 0, byte(check))
	return append(append(binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(footer)), footer...), "YZ"...)
}

func blockHeader(chain []Filter) []byte {
	header := []byte{0, byte(len(chain) - 1)}
	for _, f := range chain {
		properties, _ := f.Properties()
		header = append(append(binary.AppendUvarint(header, f.ID), byte(len(properties))), properties...)
	}
	header[0] = byte((len(header) + 3) / 4)
	return sealed(header)
}

// parseBlockHeader returns -1 for a size that is not given.
func parseBlockHeader(header []byte) (chain []Filter, packed, plain int, err error) {
	const reserved, hasPacked, hasPlain = 0x3c, 0x40, 0x80
	body := header[:len(header)-4]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(header[len(body):]) {
		return nil, 0, 0, ErrCorrupt
	}
	flags, rest := body[1], body[2:]
	number := func(present bool) int {
		n, size := binary.Uvarint(rest)
		if !present {
			return -1
		} else if size <= 0 || size > 9 {
			err = ErrCorrupt
			return 0
		}
		rest = rest[size:]
		return int(n)
	}
	packed, plain = number(flags&hasPacked != 0), number(flags&hasPlain != 0)
	chain = make([]Filter, flags&3+1)
	for i := range chain {
		id, size := number(true), number(true)
		if err != nil || size > len(rest) || id == LZMA1 {
			return nil, 0, 0, ErrCorrupt
		} else if chain[i], err = ParseFilter(uint64(id), rest[:size]); err != nil {
			return nil, 0, 0, err
		}
		rest = rest[size:]
	}
	if flags&reserved != 0 || slices.ContainsFunc(rest, func(b byte) bool { return b != 0 }) {
		return nil, 0, 0, ErrOptions
	}
	return chain, packed, plain, checkChain(chain)
}
