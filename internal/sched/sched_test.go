package sched

import (
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func started(t *testing.T) *Thread {
	thread := new(Thread)
	thread.Start()
	t.Cleanup(thread.Stop)
	return thread
}

// inParallel runs work on n threads, and waits for them.
func inParallel(n int, work func(t *Thread, index int)) {
	var group sync.WaitGroup
	for index := range n {
		group.Go(func() {
			thread := new(Thread)
			thread.Start()
			defer thread.Stop()
			work(thread, index)
		})
	}
	group.Wait()
}

func TestLatchExcludesWhileWaitersGiveUp(t *testing.T) {
	const threads, rounds = 8, 2000
	var latch Latch
	total := 0
	inParallel(threads, func(thread *Thread, index int) {
		for round := range rounds {
			if index%2 == 0 {
				latch.MustLock(thread)
			}
			for index%2 != 0 && latch.Lock(thread, After(time.Microsecond)) != Done {
				thread.Request(Signal)
			}
			if total++; round%500 == 0 {
				time.Sleep(2 * latchPatience)
			}
			if !latch.Unlock() {
				t.Error("the latch was not held")
			}
		}
	})
	if total != threads*rounds || latch.state.Load() != 0 || latch.Unlock() {
		t.Errorf("counted %d, and left the state %d", total, latch.state.Load())
	}
}

func TestRequestInterruptsAWait(t *testing.T) {
	thread := started(t)
	var latch Latch
	latch.TryLock()
	if got := latch.Lock(thread, After(0)); got != TimedOut {
		t.Errorf("outcome %d, want TimedOut", got)
	}
	go thread.Request(Signal)
	if got := latch.Lock(thread, Forever); got != Interrupted || thread.Serve() != Signal {
		t.Errorf("outcome %d, want Interrupted by a signal", got)
	}
}

func TestWakeDescriptorIsReadableOnlyWhileAskedToPoll(t *testing.T) {
	thread := started(t)
	fd, err := thread.WakeDescriptor()
	if err != nil {
		t.Fatal(err)
	}
	readable := func() bool {
		thread.Block(Wait{Kind: ForIO})
		defer thread.Unblock()
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready == 1
	}
	thread.Request(Signal)
	if !readable() {
		t.Error("not readable with a request pending")
	}
	if thread.Serve(); readable() {
		t.Error("still readable after the request was served")
	}
}

func TestOwnedLocksPassBetweenThreads(t *testing.T) {
	const threads, rounds = 6, 300
	type counter struct {
		lock Lock
		n    int
	}
	var made [threads][]*counter
	var ready sync.WaitGroup
	ready.Add(threads)
	inParallel(threads, func(thread *Thread, index int) {
		for range rounds {
			made[index] = append(made[index], &counter{lock: thread.NewLock()})
		}
		ready.Done()
		ready.Wait()
		for round := range rounds {
			own := made[index][round]
			for _, others := range made {
				other := others[round]
				thread.AcquireBoth(&own.lock, &other.lock)
				other.n++
				thread.ReleaseBoth(&own.lock, &other.lock)
				thread.Serve()
			}
		}
	})
	for _, counters := range made {
		for _, c := range counters {
			if c.n != threads {
				t.Fatalf("counted %d, want %d", c.n, threads)
			}
		}
	}
}
