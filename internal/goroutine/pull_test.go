package goroutine

import (
	"runtime"
	"slices"
	"testing"
)

func TestPullAcrossThreadLocks(t *testing.T) {
	ended := false
	next, stop := Pull(func(yield func(int) bool) {
		defer func() { ended = true }()
		for n := 1; yield(n); n++ {
		}
	})
	first, _ := next()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	second, _ := next()
	stop()
	stop()
	if last, more := next(); first != 1 || second != 2 || last != 0 || more || !ended {
		t.Errorf("got %d, %d, then %d, %t; ended: %t", first, second, last, more, ended)
	}
}

func TestPullEnds(t *testing.T) {
	next, _ := Pull(slices.Values([]int{7}))
	for i, want := range []int{7, 0, 0} {
		if got, more := next(); got != want || more != (i == 0) {
			t.Errorf("call %d gave %d, %t", i, got, more)
		}
	}
	next, stop := Pull(func(func(int) bool) { t.Error("a stopped sequence started") })
	stop()
	next()
}

func TestPullPassesOnPanicsAndExits(t *testing.T) {
	for want, leave := range map[any]func(){"broken": func() { panic("broken") }, nil: runtime.Goexit} {
		outcome := make(chan any, 2)
		go func() {
			defer func() { outcome <- recover() }()
			next, _ := Pull(func(func(int) bool) { leave() })
			next()
			outcome <- "returned"
		}()
		if got := <-outcome; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
