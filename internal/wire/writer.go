package wire

import (
	"encoding/binary"
	"math"
	"math/big"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Writer appends values to Buf in one version of the format. Sizes must fit in
// 31 bits.
type Writer struct {
	Buf     []byte
	Version int
}

// Tag writes a tag alone.
func (w *Writer) Tag(tag byte) { w.Buf = append(w.Buf, tag) }

func (w *Writer) int32(n int) { w.Buf = binary.LittleEndian.AppendUint32(w.Buf, uint32(n)) }

// Counted writes a tag with a size or a reference's number.
func (w *Writer) Counted(tag byte, n int) {
	w.Tag(tag)
	w.int32(n)
}

// Int writes an int.
func (w *Writer) Int(n int64) {
	if n == int64(int32(n)) {
		w.Counted(TagInt, int(n))
	} else {
		w.BigInt(big.NewInt(n))
	}
}

// BigInt writes an int of more than 32 bits.
func (w *Writer) BigInt(n *big.Int) {
	digits, magnitude := (n.BitLen()+digitBits-1)/digitBits, new(big.Int).Abs(n)
	w.Counted(TagLong, digits*n.Sign())
	for i := range digits {
		var digit uint
		for bit := range digitBits {
			digit |= magnitude.Bit(i*digitBits+bit) << bit
		}
		w.Buf = binary.LittleEndian.AppendUint16(w.Buf, uint16(digit))
	}
}

// Floats writes a float, or the two parts of a complex, in binary.
func (w *Writer) Floats(tag byte, parts ...float64) {
	w.Tag(tag)
	for _, f := range parts {
		w.Buf = binary.LittleEndian.AppendUint64(w.Buf, math.Float64bits(f))
	}
}

// Short writes a tag and strings of under 256 bytes.
func (w *Writer) Short(tag byte, parts ...string) {
	w.Tag(tag)
	for _, s := range parts {
		w.Buf = append(append(w.Buf, byte(len(s))), s...)
	}
}

// Bytes writes a bytes object.
func (w *Writer) Bytes(b []byte) {
	w.Counted(TagBytes, len(b))
	w.Buf = append(w.Buf, b...)
}

// Str writes a str, which the reader interns if asked to.
func (w *Writer) Str(s string, intern bool) {
	tags := [2]byte{TagStr, TagInterned}
	choice := 0
	if intern && w.Version >= 3 {
		choice = 1
	}
	if w.Version >= 4 && wtf8.IsASCII(s) {
		if len(s) < 256 {
			w.Short([2]byte{TagShortASCII, TagShortASCIIInterned}[choice], s)
			return
		}
		tags = [2]byte{TagASCII, TagASCIIInterned}
	}
	w.Counted(tags[choice], len(s))
	w.Buf = append(w.Buf, s...)
}

// Tuple writes the start of a tuple of n items.
func (w *Writer) Tuple(n int) {
	if w.Version >= 4 && n < 256 {
		w.Buf = append(w.Buf, TagSmallTuple, byte(n))
	} else {
		w.Counted(TagTuple, n)
	}
}

// Code writes a code object. It calls consts for the tuple of constants, and name
// for each identifier, so that the caller can share them.
func (w *Writer) Code(c *bytecode.Code, consts func(), name func(string)) {
	w.Tag(TagCode)
	for _, n := range [...]int{c.ArgCount, c.PosOnlyArgCount, c.KwOnlyArgCount, c.StackSize, int(c.Flags)} {
		w.int32(n)
	}
	w.Bytes(c.Code)
	consts()
	for _, list := range [...][]string{c.Names, c.LocalsPlusNames} {
		w.Tuple(len(list))
		for _, s := range list {
			name(s)
		}
	}
	w.Bytes(c.LocalsPlusKinds)
	name(c.Filename)
	name(c.Name)
	name(c.QualName)
	w.int32(c.FirstLine)
	w.Bytes(c.LineTable)
	w.Bytes(c.ExceptionTable)
}
