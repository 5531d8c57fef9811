// Package binascii is the binascii module.
package binascii

import (
	"encoding/base64"
	"hash/crc32"
	"math"
	"math/big"

	"github.com/gorgon-py/gorgon/internal/armor"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

var (
	errorType      = object.NewExceptionType("binascii.Error", object.ValueError)
	incompleteType = object.NewExceptionType("binascii.Incomplete", object.ExceptionType)
)

func init() {
	object.RegisterModule("binascii", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			errorType,
			incompleteType,
			bind.F2("a2b_base64(data, /, *, strict_mode=False)", decodeBase64),
			bind.F2("b2a_base64(data, /, *, newline=True)", encodeBase64),
			bind.F1("a2b_hex(hexstr, /)", decodeHex),
			bind.F1("unhexlify(hexstr, /)", decodeHex),
			bind.F3("b2a_hex(data, sep=?, bytes_per_sep=1)", encodeHex),
			bind.F3("hexlify(data, sep=?, bytes_per_sep=1)", encodeHex),
			bind.F1("a2b_uu(data, /)", decodeUU),
			bind.F2("b2a_uu(data, /, *, backtick=False)", encodeUU),
			bind.F2("a2b_qp(data, header=False)", decodeQuoted),
			bind.F4("b2a_qp(data, quotetabs=False, istext=True, header=False)", encodeQuoted),
			bind.F2("crc32(data, crc=0, /)", crcIEEE),
			bind.F2("crc_hqx(data, crc, /)", crcCCITT),
		)
		return nil
	})
}

// armored returns the content of a bytes-like object or an ASCII str.
func armored(t *object.Thread, v object.Value) (string, error) {
	if s, ok := object.AsStr(v); ok && s.IsASCII() {
		return s.String(), nil
	} else if ok {
		return "", object.ValueError.Errorf("string argument should contain only ASCII characters")
	}
	data, err := object.BytesOf(t, v)
	if err != nil {
		return "", object.TypeError.Errorf("argument should be bytes, buffer or ASCII string, not '%s'", v.TypeName())
	}
	return text.View(data), nil
}

// result returns what a conversion made, which nothing else refers to.
func result(data []byte, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, errorType.Errorf("%s", err)
	}
	return object.AdoptBytes(data).Value(), nil
}

func decodeBase64(t *object.Thread, v object.Value, strict bool) (object.Value, error) {
	data, err := armored(t, v)
	if err != nil {
		return object.Nil, err
	}
	return result(armor.DecodeBase64(data, strict))
}

func encodeBase64(_ *object.Thread, data []byte, newline bool) (object.Value, error) {
	size := base64.StdEncoding.EncodedLen(len(data))
	if newline {
		size++
	}
	text, room := object.MakeBytes(size)
	if base64.StdEncoding.Encode(room, data); newline {
		room[size-1] = '\n'
	}
	return text.Value(), nil
}

func decodeHex(t *object.Thread, v object.Value) (object.Value, error) {
	digits, err := armored(t, v)
	if err != nil {
		return object.Nil, err
	}
	if len(digits)%2 != 0 {
		return object.Nil, errorType.Errorf("Odd-length string")
	}
	data, room := object.MakeBytes(len(digits) / 2)
	if armor.DecodeHex(room, digits) < len(room) {
		return object.Nil, errorType.Errorf("Non-hexadecimal digit found")
	}
	return data.Value(), nil
}

func encodeHex(t *object.Thread, data []byte, sep object.Value, group int32) (object.Value, error) {
	if sep.IsNil() {
		digits, room := object.MakeBytes(2 * len(data))
		armor.AppendHex(room[:0], data)
		return digits.Value(), nil
	}
	separator, err := object.HexSeparator(t, sep)
	if err != nil {
		return object.Nil, err
	}
	return result(armor.EncodeHex(data, separator, int(group)), nil)
}

func decodeUU(t *object.Thread, v object.Value) (object.Value, error) {
	line, err := armored(t, v)
	if err != nil {
		return object.Nil, err
	}
	return result(armor.DecodeUU(line))
}

func encodeUU(_ *object.Thread, data []byte, backtick bool) (object.Value, error) {
	return result(armor.EncodeUU(text.View(data), backtick))
}

func decodeQuoted(t *object.Thread, v object.Value, header bool) (object.Value, error) {
	data, err := armored(t, v)
	if err != nil {
		return object.Nil, err
	}
	return result(armor.DecodeQuotedPrintable(data, header), nil)
}

func encodeQuoted(_ *object.Thread, data []byte, quoteTabs, isText, header bool) (object.Value, error) {
	return result(armor.QuotedPrintable{QuoteTabs: quoteTabs, IsText: isText, Header: header}.Encode(string(data)), nil)
}

// A checksum is the low 32 bits of an int.
type checksum uint32

// FromValue implements bind.Converter.
func (c *checksum) FromValue(t *object.Thread, v object.Value, _ string) error {
	v, err := object.Index(t, v)
	if err != nil {
		return err
	}
	n, ok := object.AsInt64(v)
	if !ok {
		n = new(big.Int).And(object.BigOf(v), big.NewInt(math.MaxUint32)).Int64()
	}
	*c = checksum(n)
	return nil
}

func crcIEEE(_ *object.Thread, data []byte, crc checksum) (object.Value, error) {
	return object.Int(int(crc32.Update(uint32(crc), crc32.IEEETable, data))), nil
}

func crcCCITT(_ *object.Thread, data []byte, start checksum) (object.Value, error) {
	const polynomial = 0x1021
	crc := uint16(start)
	for _, c := range data {
		crc ^= uint16(c) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*polynomial
		}
	}
	return object.Int(int(crc)), nil
}
