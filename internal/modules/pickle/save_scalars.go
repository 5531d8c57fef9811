package pickle

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func (s *saver) saveBool(b bool) {
	opcode, argument := byte(opNewFalse), "00"
	if b {
		opcode, argument = opNewTrue, "01"
	}
	if s.protocol >= 2 {
		s.op(opcode)
	} else {
		s.line(opInt, argument)
	}
}

func (s *saver) saveInt(v object.Value) error {
	switch n, ok := object.AsInt64(v); {
	case !ok || n != int64(int32(n)):
		return s.saveLong(v)
	case s.protocol == 0:
		s.line(opInt, strconv.FormatInt(n, 10))
	case uint64(n) <= math.MaxUint8:
		s.out = append(s.out, opBinInt1, byte(n))
	case uint64(n) <= math.MaxUint16:
		s.sized(opBinInt2, int(n), 2)
	default:
		s.sized(opBinInt, int(n), 4)
	}
	return nil
}

func (s *saver) saveLong(v object.Value) error {
	if s.protocol < 2 {
		digits, err := object.Repr(s.t, v)
		if err == nil {
			s.line(opLong, digits.String()+"L")
		}
		return err
	}
	n := object.BigOf(v)
	magnitude := n
	if n.Sign() < 0 {
		magnitude = new(big.Int).Not(n)
	}
	switch size := magnitude.BitLen()/8 + 1; {
	case size > math.MaxInt32:
		return object.OverflowError.Errorf("int too large to pickle")
	case size > math.MaxUint8:
		s.sized(opLong4, size, 4)
		s.twosComplement(n, size)
	default:
		s.sized(opLong1, size, 1)
		s.twosComplement(n, size)
	}
	return nil
}

func (s *saver) twosComplement(n *big.Int, size int) {
	s.out = append(s.out, make([]byte, size)...)
	arith.ToBytes(s.out[len(s.out)-size:], n, true, true)
}

func (s *saver) saveFloat(v object.Value) {
	if f, _ := object.AsFloat(v); s.protocol == 0 {
		s.line(opFloat, numfmt.FloatRepr(f))
	} else {
		s.sized(opBinFloat, int(bits.ReverseBytes64(math.Float64bits(f))), 8)
	}
}

func (s *saver) saveStr(str *object.Str) (err error) {
	switch content := str.String(); {
	case s.protocol == 0:
		s.line(opUnicode, escapeLine(content))
	case len(content) <= math.MaxUint8 && s.protocol >= 4:
		s.out = append(s.out, opShortBinUnicode, byte(len(content)))
		s.out = append(s.out, content...)
	default:
		err = s.longPayload("string", opBinUnicode, opBinUnicode8, content, object.Nil)
	}
	s.remember(str.Value())
	return err
}

// escapeLine encodes s as raw-unicode-escape, with more escapes for what would not survive in a line of text.
func escapeLine(s string) string {
	var escaped []byte
	for _, r := range wtf8.Runes(s) {
		if strings.ContainsRune("\\\x00\n\r\x1a", r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = wtf8.Append(escaped, r)
		}
	}
	return codec.EncodeRawUnicodeEscape(text.View(escaped))
}

// longPayload writes data, which is the named kind of thing, with the opcode for a length of 4 or 8 bytes.
func (s *saver) longPayload(kind string, op4, op8 byte, data string, owner object.Value) error {
	switch {
	case len(data) <= math.MaxUint32:
		return s.payload(op4, 4, data, owner)
	case s.protocol >= 4:
		return s.payload(op8, 8, data, owner)
	}
	return object.OverflowError.Errorf("serializing a %s larger than 4 GiB requires pickle protocol 4 or higher", kind)
}

// saveBytes saves v so that it loads as bytes with the given content.
func (s *saver) saveBytes(v object.Value, content string) (err error) {
	switch {
	case s.protocol < 3 && content == "":
		return s.saveCall(v, object.BytesType.Value())
	case s.protocol < 3:
		encode, err := object.ImportFrom(s.t, "codecs", "encode")
		if err != nil {
			return err
		}
		return s.saveCall(v, encode, object.NewStr(codec.DecodeLatin1(content)).Value(), object.Intern("latin1").Value())
	case len(content) <= math.MaxUint8:
		err = s.payload(opShortBinBytes, 1, content, v)
	default:
		err = s.longPayload("bytes object", opBinBytes, opBinBytes8, content, v)
	}
	s.remember(v)
	return err
}

// saveByteArray saves v so that it loads as a bytearray with the given content.
func (s *saver) saveByteArray(v object.Value, content []byte) error {
	switch {
	case s.protocol < 5 && len(content) == 0:
		return s.saveCall(v, object.ByteArrayType.Value())
	case s.protocol < 5:
		return s.saveCall(v, object.ByteArrayType.Value(), object.NewBytes(content).Value())
	}
	// A file gets a copy, since the length is already written and v's may change.
	err := s.payload(opByteArray8, 8, text.View(content), object.Nil)
	s.remember(v)
	return err
}

func (s *saver) saveBuffer(b *pickleBuffer) error {
	if s.protocol < 5 {
		return picklingError.Errorf("PickleBuffer can only be pickled with protocol >= 5")
	}
	flat, err := b.flat(s.t)
	if err != nil {
		return err
	} else if flat == nil {
		return picklingError.Errorf("PickleBuffer can not be pickled when pointing to a non-contiguous buffer")
	}
	switch inBand, err := s.wantsInBand(b); {
	case err != nil:
		return err
	case inBand && flat.ReadOnly:
		return s.saveBytes(b.Value(), text.View(flat.Contiguous()))
	case inBand:
		return s.saveByteArray(b.Value(), flat.Contiguous())
	}
	if s.op(opNextBuffer); flat.ReadOnly {
		s.op(opReadOnlyBuffer)
	}
	return nil
}

func (s *saver) wantsInBand(b *pickleBuffer) (bool, error) {
	if s.bufferCallback.IsNone() {
		return true, nil
	}
	answer, err := object.Call(s.t, s.bufferCallback, b.Value())
	if err != nil {
		return false, err
	}
	return object.Truth(s.t, answer)
}
