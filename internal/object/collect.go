package object

import (
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// maxCollections ends CollectGarbage when finalizers keep making garbage that has finalizers.
const maxCollections = 100

// CollectGarbage runs Go's collector, then the finalizers and weak reference
// callbacks of what it found, and returns their number. Go finalizes one link
// of a chain per collection, so it goes on for as long as any run.
func (t *Thread) CollectGarbage() (ran int) {
	for range maxCollections {
		t.Block(sched.Wait{Kind: sched.ForWork})
		runtime.GC()
		awaitGoFinalizers()
		t.Unblock()
		n := t.RunFinalizers()
		if ran += n; n == 0 {
			break
		}
	}
	return ran
}

// awaitGoFinalizers returns once the finalizers and cleanups that Go has queued so far have run.
func awaitGoFinalizers() {
	queued := []metrics.Sample{{Name: "/gc/finalizers/queued:finalizers"}, {Name: "/gc/cleanups/queued:cleanups"}}
	done := []metrics.Sample{{Name: "/gc/finalizers/executed:finalizers"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(queued)
	for pause := 10 * time.Microsecond; pause < time.Second; pause += pause / 2 { // an embedding program's may never end
		runtime.Gosched()
		metrics.Read(done)
		if done[0].Value.Uint64() >= queued[0].Value.Uint64() && done[1].Value.Uint64() >= queued[1].Value.Uint64() {
			return
		}
		time.Sleep(pause)
	}
}
