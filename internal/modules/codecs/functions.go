package codecs

import (
	"cmp"
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// codecFunctions lists the functions that the encodings package is built on.
func codecFunctions() []object.Member {
	members := []object.Member{
		encoder("utf_8", utf8Codec.encode),
		encoder("utf_7", infallible(codec.EncodeUTF7)),
		encoder("ascii", asciiCodec.encode),
		encoder("latin_1", latin1Codec.encode),
		encoder("unicode_escape", infallible(codec.EncodeUnicodeEscape)),
		encoder("raw_unicode_escape", infallible(codec.EncodeRawUnicodeEscape)),
		bind.F3("utf_8_decode(data, errors=None, final=False, /)", utf8Codec.decode.call),
		bind.F3("utf_7_decode(data, errors=None, final=False, /)", decodeFunc(codec.DecodeUTF7).call),
		bind.F2("ascii_decode(data, errors=None, /)", asciiCodec.decode.callFinal),
		bind.F2("latin_1_decode(data, errors=None, /)", latin1Codec.decode.callFinal),
		bind.F3("unicode_escape_decode(data, errors=None, final=True, /)", decodeUnicodeEscape),
		bind.F3("raw_unicode_escape_decode(data, errors=None, final=True, /)", decodeRawUnicodeEscape),
		bind.F2("escape_encode(data, errors=None, /)", encodeBytesEscape),
		bind.F2("escape_decode(data, errors=None, /)", decodeBytesEscape),
		bind.F2("readbuffer_encode(data, errors=None, /)", func(_ *object.Thread, data textOrBytes, _ errorsName) (object.Value, error) {
			return pair(object.NewBytes(data).Value(), len(data)), nil
		}),
		bind.F3("charmap_encode(str, errors=None, mapping=None, /)", encodeCharmap),
		bind.F3("charmap_decode(data, errors=None, mapping=None, /)", decodeCharmap),
		bind.F1("charmap_build(map, /)", buildCharmap),
	}
	return append(append(members, wideFunctions(2)...), wideFunctions(4)...)
}

// wideFunctions lists the functions of UTF-16 or UTF-32, whose code units have the given size.
func wideFunctions(unit int) []object.Member {
	const decodeSignature = "_decode(data, errors=None, final=False, /)"
	name := fmt.Sprintf("utf_%d", 8*unit)
	form := func(order codec.Order) codec.Form {
		return codec.Form{Unit: unit, Order: codec.Order(cmp.Compare(order, 0))}
	}
	return []object.Member{
		encoder(name+"_le", form(codec.LittleEndian).Encode),
		encoder(name+"_be", form(codec.BigEndian).Encode),
		bind.F3(name+"_encode(str, errors=None, byteorder=0, /)", func(t *object.Thread, s *object.Str, errors errorsName, order int32) (object.Value, error) {
			return encodeFunc(form(codec.Order(order)).Encode).call(t, s, errors)
		}),
		bind.F3(name+decodeSignature, decodeFunc(form(codec.Marked).Decode).call),
		bind.F3(name+"_le"+decodeSignature, decodeFunc(form(codec.LittleEndian).Decode).call),
		bind.F3(name+"_be"+decodeSignature, decodeFunc(form(codec.BigEndian).Decode).call),
		bind.F4(name+"_ex_decode(data, errors=None, byteorder=0, final=False, /)", func(t *object.Thread, data []byte, errors errorsName, order int32, final bool) (object.Value, error) {
			f := form(codec.Order(order))
			s, consumed, err := decodeFunc(f.Decode).run(t, data, string(errors), final)
			if err != nil {
				return object.Nil, err
			}
			return object.NewTuple(s.Value(), object.Int(consumed), object.Int(int(f.Detect(text.View(data)).Order))).Value(), nil
		}),
	}
}

// An errorsName is the name of an error handler, or None for strict.
type errorsName string

// FromValue implements bind.Converter.
func (name *errorsName) FromValue(_ *object.Thread, v object.Value, what string) error {
	if s, ok := object.AsStr(v); ok {
		*name = errorsName(s.String())
	} else if *name = "strict"; !v.IsNone() {
		return bind.WrongType(what, "str or None", v)
	}
	return nil
}

// textOrBytes is a bytes-like object, or a str as UTF-8.
type textOrBytes []byte

// FromValue implements bind.Converter.
func (data *textOrBytes) FromValue(t *object.Thread, v object.Value, _ string) (err error) {
	if s, ok := object.AsStr(v); ok {
		b, err := utf8Codec.encode.run(t, s, "strict")
		if err != nil {
			return err
		}
		v = b.Value()
	}
	*data, err = object.BytesOf(t, v)
	return err
}

func encoder(name string, encode encodeFunc) bind.Def {
	return bind.F2(name+"_encode(str, errors=None, /)", encode.call)
}

func (encode encodeFunc) call(t *object.Thread, s *object.Str, errors errorsName) (object.Value, error) {
	b, err := encode.run(t, s, string(errors))
	if err != nil {
		return object.Nil, err
	}
	return pair(b.Value(), s.Len()), nil
}

func (decode decodeFunc) call(t *object.Thread, data []byte, errors errorsName, final bool) (object.Value, error) {
	s, consumed, err := decode.run(t, data, string(errors), final)
	if err != nil {
		return object.Nil, err
	}
	if final {
		consumed = len(data) // even if a handler replaced the input
	}
	return pair(s.Value(), consumed), nil
}

func (decode decodeFunc) callFinal(t *object.Thread, data []byte, errors errorsName) (object.Value, error) {
	return decode.call(t, data, errors, true)
}

func decodeUnicodeEscape(t *object.Thread, data textOrBytes, errors errorsName, final bool) (object.Value, error) {
	return decodeFunc(func(in string, final bool, handler codec.Handler) (string, int, error) {
		s, consumed, invalid, err := codec.DecodeUnicodeEscape(in, final, handler)
		if err == nil {
			err = warnAboutEscape(t, invalid, "")
		}
		return s, consumed, err
	}).call(t, data, errors, final)
}

func decodeRawUnicodeEscape(t *object.Thread, data textOrBytes, errors errorsName, final bool) (object.Value, error) {
	return decodeFunc(codec.DecodeRawUnicodeEscape).call(t, data, errors, final)
}

func warnAboutEscape(t *object.Thread, invalid codec.InvalidEscape, prefix string) error {
	if invalid == "" {
		return nil
	}
	return object.Warn(t, object.DeprecationWarning, "%s", invalid.Warning(prefix))
}

func encodeBytesEscape(_ *object.Thread, data *object.Bytes, _ errorsName) (object.Value, error) {
	return pair(object.NewBytes(text.Bytes.AppendEscaped(nil, data.String(), '\'')).Value(), data.Len()), nil
}

func decodeBytesEscape(t *object.Thread, data textOrBytes, errors errorsName) (object.Value, error) {
	decoded, invalid, err := codec.DecodeBytesEscape(string(data), string(errors))
	if err != nil {
		return object.Nil, raise(err)
	}
	return pair(object.NewBytesFromString(decoded).Value(), len(data)), warnAboutEscape(t, invalid, "b")
}
