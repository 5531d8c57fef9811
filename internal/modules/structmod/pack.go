package structmod

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func pack(t *object.Thread, f *format, values []object.Value) (object.Value, error) {
	if len(values) != f.Values {
		return object.Nil, structError.Errorf("pack expected %d items for packing (got %d)", f.Values, len(values))
	}
	if err := object.CheckAlloc(f.Size, 1); err != nil {
		return object.Nil, err
	}
	result, data := object.MakeBytes(f.Size)
	return result.Value(), f.write(t, data, values)
}

func packInto(t *object.Thread, f *format, args []object.Value) (object.Value, error) {
	switch {
	case len(args) == 0:
		return object.Nil, structError.Errorf("pack_into expected buffer argument")
	case len(args) == 1:
		return object.Nil, structError.Errorf("pack_into expected offset argument")
	case len(args)-2 != f.Values:
		return object.Nil, structError.Errorf("pack_into expected %d items for packing (got %d)", f.Values, len(args)-2)
	}
	data, err := object.WritableBytesOf(t, args[0])
	if err != nil {
		return object.Nil, object.TypeError.Errorf("argument must be read-write bytes-like object, not %s", args[0].TypeName())
	}
	offset, err := object.Size(t, args[1], object.IndexError)
	if err != nil {
		return object.Nil, err
	}
	data, err = f.window(data, offset, "pack_into", "no space to pack", "packing")
	if err != nil {
		return object.Nil, err
	}
	clear(data)
	return object.None, f.write(t, data, args[2:])
}

// window returns the bytes that the format covers at an offset, which may count
// from the end. The strings word the errors.
func (f *format) window(data []byte, offset int, function, shortage, activity string) ([]byte, error) {
	switch {
	case offset < 0 && offset+f.Size > 0:
		return nil, structError.Errorf("%s %d bytes at offset %d", shortage, f.Size, offset)
	case offset < -len(data):
		return nil, structError.Errorf("offset %d out of range for %d-byte buffer", offset, len(data))
	case offset < 0:
		offset += len(data)
	}
	if len(data)-offset < f.Size {
		return nil, structError.Errorf("%s requires a buffer of at least %d bytes for %s %d bytes at offset %d (actual buffer size is %d)",
			function, uint64(f.Size)+uint64(offset), activity, f.Size, offset, len(data))
	}
	return data[offset:][:f.Size], nil
}

// write packs values into data, which is zeroed.
func (f *format) write(t *object.Thread, data []byte, values []object.Value) error {
	for n := range f.Fields {
		field := &f.Fields[n]
		if field.Kind == binfmt.String {
			if err := packString(data[field.Offset:][:field.Count], field.Code, values[0]); err != nil {
				return err
			}
			values = values[1:]
			continue
		}
		for i, v := range values[:field.Count] {
			dst := data[field.Offset+i*int(field.Size):]
			if v.IsSmall() && field.Least <= v.Small() && v.Small() <= field.Most {
				field.PutUint(dst, uint64(v.Small()))
			} else if err := packItem(t, dst, field.Item, v); err != nil {
				if object.IsInt(v) && object.ErrorIs(err, object.OverflowError) {
					return structError.Errorf("int too large to convert")
				}
				return err
			}
		}
		values = values[field.Count:]
	}
	return nil
}

func packString(dst []byte, code byte, v object.Value) error {
	var text []byte
	if b, ok := object.AsBytes(v); ok {
		text = b.Bytes()
	} else if a, ok := object.AsByteArray(v); ok {
		text = a.Bytes()
	} else {
		return structError.Errorf("argument for '%c' must be a bytes object", code)
	}
	if code == 's' {
		copy(dst, text)
	} else if len(dst) > 0 {
		dst[0] = byte(min(copy(dst[1:], text), math.MaxUint8))
	}
	return nil
}

func packItem(t *object.Thread, dst []byte, item binfmt.Item, v object.Value) error {
	switch item.Kind {
	case binfmt.Signed, binfmt.Unsigned:
		return packInt(t, dst, item, v)
	case binfmt.Float:
		return packFloat(t, dst, item, v)
	case binfmt.Complex:
		return packComplex(t, dst, item.Part(), v)
	case binfmt.Bool:
		truth, err := object.Truth(t, v)
		if truth {
			dst[0] = 1
		}
		return err
	}
	b, ok := object.AsBytes(v)
	if !ok || b.Len() != 1 {
		return structError.Errorf("char format requires a bytes object of length 1")
	}
	dst[0] = b.Bytes()[0]
	return nil
}

func packInt(t *object.Thread, dst []byte, item binfmt.Item, v object.Value) (err error) {
	if !v.IsSmall() {
		if !object.HasIndex(v) {
			return structError.Errorf("required argument is not an integer")
		}
		if v, err = object.Index(t, v); err != nil {
			return err
		}
	}
	word, fits := object.IntItemBits(item, v)
	switch {
	case fits:
		item.PutUint(dst, word)
		return nil
	case item.Code == 'P':
		return object.OverflowError.Errorf("Python int too large to convert to C unsigned long")
	}
	least, greatest := item.Limits()
	return structError.Errorf("'%c' format requires %d <= number <= %d", item.Code, least, greatest)
}

func packFloat(t *object.Thread, dst []byte, item binfmt.Item, v object.Value) error {
	f, err := object.ToFloat(t, v)
	if err != nil {
		return structError.Errorf("required argument is not a float")
	}
	word, fits := item.FloatBits(f)
	if !fits {
		return object.OverflowError.Errorf("float too large to pack with %c format", item.Code)
	}
	item.PutUint(dst, word)
	return nil
}

func packComplex(t *object.Thread, dst []byte, part binfmt.Item, v object.Value) error {
	z, err := object.ToComplex(t, v)
	if err != nil {
		return structError.Errorf("required argument is not a complex")
	}
	for i, f := range [...]float64{real(z), imag(z)} {
		word, fits := part.FloatBits(f)
		// In native order a part that is too large becomes infinite, as C casts it.
		if !fits && part.BigEndian {
			return object.OverflowError.Errorf("float too large to pack with f format")
		}
		part.PutUint(dst[i*int(part.Size):], word)
	}
	return nil
}
