package goroutine

import (
	"runtime"
	"testing"
)

func deep(levels int) uintptr {
	if levels == 0 {
		runtime.GC()
		return ID()
	}
	return deep(levels - 1)
}

func TestIDBelongsToOneGoroutine(t *testing.T) {
	own, other := ID(), make(chan uintptr)
	if grown := deep(100_000); own == 0 || grown != own {
		t.Errorf("%#x became %#x as the stack grew", own, grown)
	}
	go func() { other <- ID() }()
	if <-other == own {
		t.Error("two goroutines have one ID")
	}
}
