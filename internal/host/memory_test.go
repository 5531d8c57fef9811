package host

import "testing"

func TestCanAllocate(t *testing.T) {
	for size, want := range map[int]bool{0: true, 100 << 20: true, 1 << 60: false} {
		if got := CanAllocate(size); got != want {
			t.Errorf("CanAllocate(%d) = %t", size, got)
		}
	}
}
