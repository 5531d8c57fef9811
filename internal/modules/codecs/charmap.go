package codecs

import (
	"math"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// undefined stands in a decoding table for a byte that has no character.
const undefined = 0xFFFE

// mapped returns mapping[r], or None if there is no such item.
func mapped(t *object.Thread, mapping object.Value, r rune) (object.Value, error) {
	v, err := object.LookupItem(t, mapping, object.Int(int(r)))
	if object.ErrorIs(err, object.LookupError) {
		return object.None, nil
	}
	return v.OrNone(), err
}

func encodeCharmap(t *object.Thread, s *object.Str, errors errorsName, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return latin1Codec.encode.call(t, s, errors)
	}
	charmap := codec.Charmap(func(out []byte, r rune) ([]byte, bool, error) {
		v, err := mapped(t, mapping, r)
		if err != nil || v.IsNone() {
			return out, false, err
		}
		return appendMappedBytes(out, v)
	})
	return encodeFunc(charmap.Encode).call(t, s, errors)
}

func appendMappedBytes(out []byte, v object.Value) ([]byte, bool, error) {
	if n, ok := object.AsInt64(v); ok && uint64(n) <= math.MaxUint8 {
		return append(out, byte(n)), true, nil
	}
	if b, ok := object.AsBytes(v); ok {
		return append(out, b.String()...), true, nil
	}
	if object.IsInt(v) {
		return nil, false, object.TypeError.Errorf("character mapping must be in range(256)")
	}
	return nil, false, object.TypeError.Errorf("character mapping must return integer, bytes or None, not %s", v.TypeName())
}

func decodeCharmap(t *object.Thread, data []byte, errors errorsName, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return latin1Codec.decode.callFinal(t, data, errors)
	}
	charmap := codec.Charmap(func(out []byte, r rune) ([]byte, bool, error) {
		v, err := mapped(t, mapping, r)
		if err != nil || v.IsNone() {
			return out, false, err
		}
		return appendMappedText(out, v)
	})
	if table, ok := object.ExactStr(mapping); ok {
		charmap = decodingTable(table)
	}
	return whole(charmap.Decode).callFinal(t, data, errors)
}

func decodingTable(table *object.Str) codec.Charmap {
	characters := tableCharacters(table)
	return func(out []byte, r rune) ([]byte, bool, error) {
		if int(r) >= len(characters) {
			return out, false, nil
		}
		return wtf8.Append(out, characters[r]), characters[r] != undefined, nil
	}
}

// tableCharacters returns the characters of a decoding table that a byte can select.
func tableCharacters(table *object.Str) []rune {
	characters := make([]rune, 0, math.MaxUint8+1)
	for _, r := range wtf8.Runes(table.String()) {
		if characters = append(characters, r); len(characters) == cap(characters) {
			break
		}
	}
	return characters
}

func appendMappedText(out []byte, v object.Value) ([]byte, bool, error) {
	if n, ok := object.AsInt64(v); ok && uint64(n) <= utf8.MaxRune {
		return wtf8.Append(out, rune(n)), n != undefined, nil
	}
	if s, ok := object.AsStr(v); ok {
		return append(out, s.String()...), s.String() != string(rune(undefined)), nil
	}
	if object.IsInt(v) {
		return nil, false, object.TypeError.Errorf("character mapping must be in range(0x110000)")
	}
	return nil, false, object.TypeError.Errorf("character mapping must return integer, None or str")
}

// buildCharmap inverts a decoding table.
func buildCharmap(t *object.Thread, table *object.Str) (object.Value, error) {
	if table.Len() == 0 {
		return object.Nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	inverse := object.NewDict(t)
	for i, r := range tableCharacters(table) {
		if r == undefined {
			continue
		}
		if err := inverse.Set(t, object.Int(int(r)), object.Int(i)); err != nil {
			return object.Nil, err
		}
	}
	return inverse.Value(), nil
}
