package codecs

import (
	"math"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// An encodingMap is what charmap_build makes of a decoding table.
type encodingMap struct {
	object.Header
	table *codec.Table
}

var encodingMapType = object.NewType[encodingMap]("EncodingMap", object.ObjectType, 0)

// A decodingTable remembers the last str that a thread has decoded with.
type decodingTable struct {
	source *object.Str
	table  *codec.Table
}

var decodingTables = object.NewPerThread[decodingTable]()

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
	} else if mapping.Is(encodingMapType) {
		return encodeFunc(object.Unchecked[encodingMap](mapping).table.Encode).call(t, s, errors)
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
	} else if source, ok := object.ExactStr(mapping); ok {
		last := decodingTables.Get(t)
		if last.source != source {
			*last = decodingTable{source, codec.NewTable(source.String())}
		}
		return whole(last.table.Decode).callFinal(t, data, errors)
	}
	charmap := codec.Charmap(func(out []byte, r rune) ([]byte, bool, error) {
		v, err := mapped(t, mapping, r)
		if err != nil || v.IsNone() {
			return out, false, err
		}
		return appendMappedText(out, v)
	})
	return whole(charmap.Decode).callFinal(t, data, errors)
}

func appendMappedText(out []byte, v object.Value) ([]byte, bool, error) {
	if n, ok := object.AsInt64(v); ok && uint64(n) <= utf8.MaxRune {
		return wtf8.Append(out, rune(n)), n != codec.Undefined, nil
	}
	if s, ok := object.AsStr(v); ok {
		return append(out, s.String()...), s.String() != string(rune(codec.Undefined)), nil
	}
	if object.IsInt(v) {
		return nil, false, object.TypeError.Errorf("character mapping must be in range(0x110000)")
	}
	return nil, false, object.TypeError.Errorf("character mapping must return integer, None or str")
}

func buildCharmap(_ *object.Thread, table *object.Str) (object.Value, error) {
	if table.Len() == 0 {
		return object.Nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	return (&encodingMap{encodingMapType.ObjectHeader(), codec.NewTable(table.String())}).Value(), nil
}
