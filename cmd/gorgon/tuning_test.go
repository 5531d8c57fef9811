package main

import "testing"

func TestSmallHeapsGetTheirHeadroomAndLargeOnesDouble(t *testing.T) {
	p := pacer{headroom: 64 << 20}
	for live, want := range map[uint64]int{0: 1600, 1 << 20: 1600, 16 << 20: 400, 64 << 20: 100, 1 << 30: 100} {
		if got := p.percentFor(live); got != want {
			t.Errorf("GOGC for %d live bytes is %d, want %d", live, got, want)
		}
	}
}
