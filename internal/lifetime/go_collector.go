package lifetime

import (
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// runGoCollector frees memory, and returns how many finalizers and callbacks that led to.
func runGoCollector(t *object.Thread) int {
	return t.RunFinalizersAfter(func() { awaitGoCollector(t) })
}

func awaitGoCollector(t *object.Thread) {
	t.Block(sched.Wait{Kind: sched.ForWork})
	// Both calls yield very often, which is slow for a goroutine that is tied to a system thread.
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.Runtime.BeforeGoCollection()
		runtime.GC()
		awaitGoFinalizers()
		t.Runtime.AfterGoCollection()
	}()
	<-done
	t.Unblock()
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

// liveBytes returns what Go's last collection marked.
func liveBytes() int64 { return readBytes("/gc/heap/live:bytes") }

func allocatedBytes() int64 { return readBytes("/gc/heap/allocs:bytes") }

func readBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
