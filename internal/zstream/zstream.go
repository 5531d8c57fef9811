// Package zstream compresses and decompresses raw, zlib and gzip streams
// (RFC 1950 to 1952) the way Python's zlib module drives them: input is pushed
// in pieces, and a stream can be copied at any point.
//
// Compression is klauspost/compress's. Decompression is written here, because that pulls its
// input, holds output back until a window is full, and cannot be copied.
package zstream

import (
	"encoding/binary"
	"hash/crc32"
)

// A Format is the wrapping around deflate data.
type Format uint8

const (
	Raw Format = iota
	Zlib
	Gzip
	ZlibOrGzip // for decompression only
)

// MaxWindowBits is the base-two logarithm of the longest distance of a match.
const MaxWindowBits = 15

const maxWindow = 1 << MaxWindowBits

// Adler32 continues an Adler-32 checksum, which hash/adler32 can only begin.
func Adler32(sum uint32, data []byte) uint32 {
	// longestRun is how many bytes can be added before 32 bits overflow.
	const modulus, longestRun = 65521, 5552
	low, high := sum&0xffff%modulus, sum>>16%modulus
	for len(data) > 0 {
		run := data[:min(len(data), longestRun)]
		for data = data[len(run):]; len(run) >= 8; run = run[8:] {
			// Each product gathers a weighted sum of four bytes in its top 16 bits.
			const lanes = 0x00ff00ff00ff00ff
			word := binary.LittleEndian.Uint64(run)
			even, odd := word&lanes, word>>8&lanes
			high += 8*low + uint32((even*0x0008000600040002+odd*0x0007000500030001)>>48)
			low += uint32((even + odd) * 0x0001000100010001 >> 48)
		}
		for _, b := range run {
			low += uint32(b)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return high<<16 | low
}

// A checksum is what a stream's trailer says about its data.
type checksum struct {
	sum, size uint32
}

func newChecksum(format Format) checksum {
	if format == Zlib {
		return checksum{sum: 1}
	}
	return checksum{}
}

func (c *checksum) add(format Format, data []byte) {
	c.size += uint32(len(data))
	switch format {
	case Zlib:
		c.sum = Adler32(c.sum, data)
	case Gzip:
		c.sum = crc32.Update(c.sum, crc32.IEEETable, data)
	}
}

// remember appends data to a history that keeps at least the last window.
func remember(history, data []byte) []byte {
	if len(history)+len(data) <= 2*maxWindow {
		return append(history, data...)
	}
	data = data[max(0, len(data)-maxWindow):]
	kept := history[len(history)-(maxWindow-len(data)):]
	return append(append(history[:0], kept...), data...)
}
