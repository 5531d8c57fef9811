package object

import (
	"math"
	"runtime"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersSurviveTheirEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.OneOf(rapid.Int64(), rapid.Int64Range(MinSmall-2, MinSmall+2), rapid.Int64Range(MaxSmall-2, MaxSmall+2)).Draw(t, "n")
		v := Int64(n)
		if got, ok := AsInt64(v); !ok || got != n || v.IsSmall() != (MinSmall <= n && n <= MaxSmall) || v.Type() != IntType {
			t.Errorf("%d came back as %d", n, got)
		}
		bits := rapid.Uint64().Draw(t, "bits")
		if got, ok := AsFloat(Float(math.Float64frombits(bits))); !ok || math.Float64bits(got) != bits {
			t.Errorf("the float %#x came back as %#x", bits, math.Float64bits(got))
		}
	})
}

// descend keeps immediates in pointer slots of a stack that must grow, and collects at the bottom.
func descend(depth int, n, f Value) bool {
	if depth == 0 {
		runtime.GC()
		return true
	}
	held := NewTuple(n, f)
	return descend(depth-1, Int(-depth), Float(float64(depth))) && held.At(0) == n && held.At(1) == f
}

func TestGoLeavesImmediatesAlone(t *testing.T) {
	if !descend(100_000, Int(1), Float(1)) {
		t.Error("a value changed under stack growth or collection")
	}
}
