package object

import "github.com/gorgon-py/gorgon/internal/binfmt"

// UnpackItem returns the value of the binary item at the start of b.
func UnpackItem(item binfmt.Item, b []byte) Value {
	switch item.Kind {
	case binfmt.Signed:
		return Int64(item.Int(b))
	case binfmt.Unsigned:
		return Uint64(item.Uint(b))
	case binfmt.Float:
		return Float(item.Float(b))
	case binfmt.Complex:
		part := item.Part()
		return NewComplex(complex(part.Float(b), part.Float(b[part.Size:])))
	case binfmt.Bool:
		return Bool(item.Uint(b) != 0)
	}
	return NewBytes([]byte{byte(item.Uint(b))}).Value()
}

// UnpackItems fills dst with the items of b that lie a stride apart from an offset on.
func UnpackItems(dst []Value, item binfmt.Item, b []byte, offset, stride int) {
	switch {
	case item.Kind == binfmt.Unsigned && item.Size == 1:
		for i := range dst {
			dst[i] = SmallInt(int(b[offset+i*stride]))
		}
	case item.Kind == binfmt.Signed:
		for i := range dst {
			dst[i] = Int64(item.Int(b[offset+i*stride:]))
		}
	default:
		for i := range dst {
			dst[i] = UnpackItem(item, b[offset+i*stride:])
		}
	}
}

// IntItemBits encodes v, for which IsInt holds, if the integer item can hold it.
// A pointer may also be negative.
func IntItemBits(item binfmt.Item, v Value) (word uint64, fits bool) {
	if n, ok := AsInt64(v); ok {
		return uint64(n), item.Holds(n) || item.Code == 'P'
	}
	x := BigOf(v)
	return x.Uint64(), x.IsUint64() && item.Kind == binfmt.Unsigned && item.Size == 8
}
