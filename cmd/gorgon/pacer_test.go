package main

import "testing"

func TestSmallHeapsReachTheirGoalAndLargeOnesDouble(t *testing.T) {
	const roots, goal = 1 << 20, 64 << 20
	for live, want := range map[uint64]int{0: 1600, 1 << 20: 1600, 15 << 20: 306, 40 << 20: 100, 1 << 30: 100} {
		if got := percentFor(live, roots, goal); got != want {
			t.Errorf("GOGC for %d live bytes is %d, want %d", live, got, want)
		}
	}
}
