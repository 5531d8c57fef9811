package blocks

import (
	"sync/atomic"
	"time"
)

// A small heap is marked in a few milliseconds if the threads that allocate stand aside. Beside them it takes
// several times as long, they pay for barriers and for single allocations, and what they allocate survives.

var (
	longestPause atomic.Int64
	// pauseEnd is counted from epoch, and is 0 until a thread has paused for the next collection.
	pauseEnd atomic.Int64
	epoch    = time.Now()
)

// AllowPause has the threads that allocate during the next collection's marking wait for its end, but no longer than limit.
func AllowPause(limit time.Duration) {
	longestPause.Store(int64(limit))
	pauseEnd.Store(0)
}

// Pace takes that pause for a thread that has allocated much memory by other means.
func Pace() { outwaitMarking() }

// outwaitMarking reports whether the collector is not marking, or no longer is after a pause.
func outwaitMarking() bool {
	for isMarking() {
		limit := longestPause.Load()
		if limit == 0 {
			return false
		}
		now := int64(time.Since(epoch))
		if pauseEnd.CompareAndSwap(0, now+limit); now > pauseEnd.Load() {
			longestPause.Store(0)
			return false
		}
		time.Sleep(100 * time.Microsecond)
	}
	return true
}
