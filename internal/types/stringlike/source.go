package stringlike

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

var (
	nameBytes   = object.Intern("__bytes__")
	nameToBytes = object.Intern("tobytes")
)

// A source is what the arguments of bytes() or bytearray() ask for: content, or a number of zeros.
type source struct {
	content string
	zeros   int
}

func (s source) size() int { return len(s.content) + s.zeros }

// readSource interprets the arguments of the constructor of the named type. Any may be Nil.
func readSource(t *object.Thread, typeName string, v, encodingValue, errorsValue object.Value) (s source, err error) {
	encoding, errors, err := codecArguments(t, typeName, encodingValue, errorsValue)
	switch isStr := !v.IsNil() && object.IsStr(v); {
	case err != nil:
	case isStr && encodingValue.IsNil():
		err = object.TypeError.Errorf("string argument without an encoding")
	case isStr:
		var b *object.Bytes
		if b, err = object.Hooks.Encode(t, asStr(v), encoding, errors); err == nil {
			s.content = b.String()
		}
	case !encodingValue.IsNil():
		err = object.TypeError.Errorf("encoding without a string argument")
	case !errorsValue.IsNil():
		err = object.TypeError.Errorf("errors without a string argument")
	case !v.IsNil():
		return readCountOrContent(t, typeName, v)
	}
	return s, err
}

func readCountOrContent(t *object.Thread, typeName string, v object.Value) (s source, err error) {
	if object.HasIndex(v) {
		switch count, err := object.Size(t, v, object.OverflowError); {
		case err == nil && count < 0:
			return s, object.ValueError.Errorf("negative count")
		case err == nil:
			return source{zeros: count}, object.CheckAlloc(count, 1)
		case !object.ErrorIs(err, object.TypeError):
			return s, err
		}
	}
	switch {
	case object.HasBuffer(v):
		s.content, err = flatten(t, v)
	case !object.IsIterable(v):
		err = object.TypeError.Errorf("cannot convert '%s' object to %s", v.TypeName(), typeName)
	case typeName == "bytes":
		s.content, err = collectBytes(t, v, "bytes")
	default:
		s.content, err = collectBytes(t, v, "byte")
	}
	return s, err
}

// flatten returns the items of a bytes-like object, contiguous or not.
func flatten(t *object.Thread, v object.Value) (string, error) {
	if v.Is(object.BytesType) || v.Is(object.ByteArrayType) {
		return snapshot(t, v), nil
	}
	buffer, err := object.GetBuffer(t, v, object.BufferFullRO)
	if err != nil {
		return "", err
	}
	if buffer.Strides == nil {
		defer buffer.Close(t)
		return text.View(buffer.Contiguous()), nil
	}
	view := object.BufferHooks.View(t, buffer)
	flat, err := object.CallMethod(t, view, nameToBytes)
	if err != nil {
		return "", err
	}
	_, err = object.CallMethod(t, view, object.Intern("release"))
	return snapshot(t, flat), err
}

// collectBytes gathers the ints that an iterable yields. noun starts the error for one out of range.
func collectBytes(t *object.Thread, iterable object.Value, noun string) (string, error) {
	var data []byte
	if list, ok := object.ExactList(iterable); ok {
		if data = make([]byte, list.Len()); copySmallInts(data, list) {
			return text.View(data), nil
		}
		data = data[:0]
	}
	err := object.Each(t, iterable, func(item object.Value) error {
		n, err := object.Size(t, item, nil)
		if err == nil && uint(n) > math.MaxUint8 {
			err = object.ValueError.Errorf("%s must be in range(0, 256)", noun)
		}
		if data = append(data, byte(n)); err == nil && len(data) == cap(data) {
			err = object.CheckAlloc(len(data), 1)
		}
		return err
	})
	return text.View(data), err
}

// copySmallInts fills data from list, and reports whether each item was a plain int in range.
func copySmallInts(data []byte, list *object.List) bool {
	for i := range data {
		item := list.Peek(i)
		if !item.IsSmall() || uint(item.Small()) > math.MaxUint8 {
			return false
		}
		data[i] = byte(item.Small())
	}
	return true
}

// callBytes returns the result of v's __bytes__, or nil if it has none.
func callBytes(t *object.Thread, v object.Value) (*object.Bytes, error) {
	result, err := object.CallSpecial(t, v, nameBytes)
	if err != nil || result.IsNil() {
		return nil, err
	}
	b, ok := object.AsBytes(result)
	if !ok {
		return nil, object.TypeError.Errorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
	}
	return b, nil
}
