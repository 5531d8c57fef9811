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

// IntItemBits encodes v, for which IsInt holds, if the integer item can hold it.
// A pointer may also be negative.
func IntItemBits(item binfmt.Item, v Value) (word uint64, fits bool) {
	if n, ok := AsInt64(v); ok {
		return uint64(n), item.Holds(n) || item.Code == 'P'
	}
	x := BigOf(v)
	return x.Uint64(), x.IsUint64() && item.Kind == binfmt.Unsigned && item.Size == 8
}
