package pickle

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"strings"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

func (l *loader) parseInt(digits []byte) (object.Value, error) {
	if len(digits) == 0 {
		return object.Nil, truncated()
	}
	return object.Call(l.t, object.IntType.Value(), object.NewBytes(digits).Value())
}

func (l *loader) textInt(digits []byte) (object.Value, error) {
	if s := text.View(digits); s == "00" || s == "01" {
		return object.Bool(s == "01"), nil
	}
	v, err := l.parseInt(digits)
	if object.ErrorIs(err, object.ValueError) {
		err = object.ValueError.Errorf("could not convert string to int")
	}
	return v, err
}

func (l *loader) textLong(digits []byte) (object.Value, error) {
	return l.parseInt(bytes.TrimSuffix(digits, []byte{'L'}))
}

func (*loader) unsignedInt(data []byte) (object.Value, error) {
	n := int(data[0])
	if len(data) == 2 {
		n |= int(data[1]) << 8
	}
	return object.SmallInt(n), nil
}

// signedInt reads little-endian two's complement.
func (*loader) signedInt(data []byte) (object.Value, error) {
	if len(data) > 8 {
		n := new(big.Int)
		arith.FromBytes(n, data, true, true)
		return object.Big(n), nil
	}
	var n int64
	for _, c := range data {
		n = int64(uint64(n)>>8 | uint64(c)<<56)
	}
	return object.Int64(n >> (64 - 8*len(data))), nil
}

func (*loader) textFloat(digits []byte) (object.Value, error) {
	s := text.View(digits)
	switch f, err := numfmt.ParseFloat(s); {
	case s == "":
		return object.Nil, truncated()
	case err != nil || strings.ContainsAny(s, "_ \t"):
		return object.Nil, object.ValueError.Errorf("could not convert string to float")
	case math.IsInf(f, 0) && !strings.ContainsAny(s, "iI"):
		return object.Nil, object.OverflowError.Errorf("value too large to convert to float: '%s'", s)
	default:
		return object.Float(f), nil
	}
}

func (*loader) binaryFloat(data []byte) (object.Value, error) {
	return object.Float(math.Float64frombits(binary.BigEndian.Uint64(data))), nil
}

func (l *loader) decode(data []byte, encoding, errors string) (object.Value, error) {
	s, err := object.Hooks.Decode(l.t, data, encoding, errors)
	return s.Value(), err
}

func (l *loader) str(data []byte) (object.Value, error) {
	if v := asciiStr(data); !v.IsNil() {
		return v, nil
	}
	return l.decode(data, "utf-8", "surrogatepass")
}

func (l *loader) escapedStr(data []byte) (object.Value, error) {
	return l.decode(data, "raw-unicode-escape", "strict")
}

// legacyString converts a str of Python 2.
func (l *loader) legacyString(data []byte) (object.Value, error) {
	if l.encoding == "bytes" {
		return l.bytes(data)
	}
	return l.decode(data, l.encoding, l.errors)
}

func (l *loader) quotedString(literal []byte) (object.Value, error) {
	last := len(literal) - 1
	if last < 1 || literal[0] != literal[last] || literal[0] != '\'' && literal[0] != '"' {
		return object.Nil, unpicklingError.Errorf("the STRING opcode argument must be quoted")
	}
	content, invalid, err := codec.DecodeBytesEscape(text.View(literal[1:last]), "strict")
	if err != nil {
		return object.Nil, object.ValueError.Errorf("%s", err)
	}
	if invalid != "" {
		if err := object.Warn(l.t, object.DeprecationWarning, "%s", invalid.Warning("b")); err != nil {
			return object.Nil, err
		}
	}
	return l.legacyString([]byte(content))
}

func (*loader) bytes(data []byte) (object.Value, error) { return object.NewBytes(data).Value(), nil }

func (l *loader) byteArray(data []byte) (object.Value, error) {
	return object.NewByteArray(l.t, data).Value(), nil
}

func (l *loader) nextBuffer() (object.Value, error) {
	if l.buffers.IsNil() {
		return object.Nil, unpicklingError.Errorf("pickle stream refers to out-of-band data but no *buffers* argument was given")
	}
	v, err := object.Next(l.t, l.buffers)
	if err == nil && v.IsNil() {
		err = unpicklingError.Errorf("not enough out-of-band buffers")
	}
	return v, err
}

func (l *loader) readOnlyBuffer(values []object.Value) (object.Value, error) {
	export, err := object.GetBuffer(l.t, values[0], object.BufferFullRO)
	if err != nil {
		return object.Nil, err
	}
	if export.ReadOnly {
		export.Close(l.t)
		return values[0], nil
	}
	export.ReadOnly = true
	return object.BufferHooks.View(l.t, export), nil
}
