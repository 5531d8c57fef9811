package blocks

import (
	"runtime"
	"testing"
	"time"
)

type link struct{ next *link }

// duringMarking calls look while the collector follows a long chain, and returns its answer.
func duringMarking(look func() bool) bool {
	var chain *link
	for range 1 << 20 {
		chain = &link{chain}
	}
	defer runtime.KeepAlive(chain)
	for {
		done := make(chan struct{})
		go func() {
			runtime.GC()
			close(done)
		}()
		for waiting := true; waiting; runtime.Gosched() {
			if isMarking() {
				defer func() { <-done }()
				return look()
			}
			select {
			case <-done:
				waiting = false
			default:
			}
		}
	}
}

func TestAPauseOutlastsMarking(t *testing.T) {
	AllowPause(time.Hour)
	defer AllowPause(0)
	if !duringMarking(func() bool {
		Pace()
		return !isMarking()
	}) {
		t.Error("the pause has ended before the marking")
	}
}
