package wire

import (
	"errors"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestBigIntRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := new(big.Int).SetBytes(rapid.SliceOfN(rapid.Byte(), 0, 100).Draw(t, "magnitude"))
		if rapid.Bool().Draw(t, "negative") {
			n.Neg(n)
		}
		var w Writer
		w.BigInt(n)
		r := Reader{Data: w.Buf}
		if tag, got := r.Tag(), r.BigInt(); tag != TagLong || got.Cmp(n) != 0 || r.Err != nil || len(r.Data) > 0 {
			t.Fatalf("%v came back as %c %v, error %v", n, tag, got, r.Err)
		}
	})
}

func TestBadBigInt(t *testing.T) {
	for data, want := range map[string]error{
		"\x01\x00\x00\x00\x00\x00": Damaged("unnormalized long data"),
		"\x01\x00\x00\x00\x00\x80": Damaged("digit out of range in long"),
		"\x00\x00\x00\x80":         Damaged("long size out of range"),
		"\xff\xff\xff\x7f\x01":     Truncated("marshal data too short"),
	} {
		r := Reader{Data: []byte(data)}
		if r.BigInt(); !errors.Is(r.Err, want) {
			t.Errorf("%q: got %v, want %v", data, r.Err, want)
		}
	}
}
