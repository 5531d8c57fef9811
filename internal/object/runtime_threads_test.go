package object

import (
	"sync"
	"testing"

	"github.com/gorgon-py/gorgon/internal/host"
)

func TestStopWorldHoldsEveryOtherThread(t *testing.T) {
	const threads, rounds = 4, 200
	r := NewRuntime(host.OS{})
	var midway [threads]bool
	var group sync.WaitGroup
	for index := range threads {
		thread := new(Thread)
		r.Attach(thread)
		group.Go(func() {
			defer thread.Detach()
			for range rounds {
				midway[index] = true
				_ = r.Threads()
				midway[index] = false
				_ = thread.Poll()
				thread.StopWorld(func() {
					if midway != [threads]bool{} {
						t.Error("a thread was running")
					}
				})
			}
		})
	}
	group.Wait()
}
