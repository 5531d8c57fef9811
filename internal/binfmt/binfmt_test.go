package binfmt

import (
	"math"
	"testing"
)

func TestHalfFloatsRoundToNearestEven(t *testing.T) {
	for half := range uint64(1 << 16) {
		f := halfToFloat(uint16(half))
		if got, fits := floatToHalf(f); got != half || !fits {
			t.Fatalf("%#x became %v and then %#x", half, f, got)
		}
		if half&0x7FFF >= halfInf-1 {
			continue
		}
		tie := (f + halfToFloat(uint16(half+1))) / 2
		below, _ := floatToHalf(math.Nextafter(tie, 0))
		if even, _ := floatToHalf(tie); even != half+half&1 || below != half {
			t.Fatalf("%v became %#x, and its neighbour %#x", tie, even, below)
		}
	}
	if _, fits := floatToHalf(65520); fits || halfToFloat(0x3C00) != 1 || halfToFloat(1) != 0x1p-24 {
		t.Error("the scale is wrong")
	}
}

func TestByteOrder(t *testing.T) {
	for bigEndian, want := range map[bool]string{true: "\xff\xff\xfe\xfd", false: "\xfd\xfe\xff\xff"} {
		item, _ := Standard('l', bigEndian)
		b, n := make([]byte, item.Size), int64(-259)
		if item.PutUint(b, uint64(n)); string(b) != want || item.Int(b) != n {
			t.Errorf("%d became %q and then %d", n, b, item.Int(b))
		}
	}
}

func FuzzParseLayout(f *testing.F) {
	for _, seed := range []string{"b3i 0q", ">10s2xD", "9223372036854775807b0H", "12"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		layout, err := ParseLayout(format)
		if err != nil {
			return
		}
		end := 0
		for _, field := range layout.Fields {
			if field.Offset < end {
				t.Fatalf("fields of %q overlap", format)
			}
			end = field.Offset + field.Count*int(field.Size)
		}
		if end < 0 || end > layout.Size {
			t.Fatalf("fields of %q end at %d, beyond %d", format, end, layout.Size)
		}
	})
}
