package object

import "unsafe"

// LowBits returns the last 64 bits of the int v, in two's complement.
func LowBits(v Value) uint64 {
	if n, ok := AsInt64(v); ok {
		return uint64(n)
	}
	big := (*BoxedInt)(v.p).big
	return uint64(big.Bits()[0]) * uint64(big.Sign())
}

// Where machine code finds the fields of a BoxedInt. A BoxedFloat has its number at the same place.
const (
	BoxedNumberOffset = unsafe.Offsetof(BoxedInt{}.small)
	IntBigOffset      = unsafe.Offsetof(BoxedInt{}.big)
)

var _ [BoxedNumberOffset]byte = [unsafe.Offsetof(BoxedFloat{}.f)]byte{}
