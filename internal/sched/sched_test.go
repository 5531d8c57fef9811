package sched

import (
	"runtime"
	"sync"
	"sync/atomic"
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
			for index%2 != 0 && latch.Lock(thread, thread.After(time.Microsecond)) != Done {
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
	if total != threads*rounds || latch.state.Load()%latchTaken != 0 || latch.Unlock() {
		t.Errorf("counted %d, and left the state %d", total, latch.state.Load())
	}
}

func TestRequestInterruptsAWait(t *testing.T) {
	thread := started(t)
	var latch Latch
	latch.TryLock()
	if got := latch.Lock(thread, thread.After(0)); got != TimedOut {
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
				thread.AcquireWithSource(&other.lock, &own.lock)
				other.n++
				thread.ReleaseWithSource(&other.lock, &own.lock)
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

func TestAWriterWaitsForTheReadersOfAnOpenLock(t *testing.T) {
	const readers, writers, closings = 3, 2, 20
	var l Lock
	var first, second int
	var writing atomic.Int32
	writing.Store(writers)
	inParallel(readers+writers, func(thread *Thread, index int) {
		if index < writers {
			defer writing.Add(-1)
			for range closings {
				for atomic.LoadUint64(&l.word) != OpenLock {
					thread.Serve()
					runtime.Gosched()
				}
				thread.Acquire(&l)
				first++
				runtime.Gosched()
				second++
				thread.Release(&l)
				restEnd.Store(0)
			}
			return
		}
		for writing.Load() > 0 {
			thread.AcquireToRead(&l)
			seen := first
			if runtime.Gosched(); seen != second {
				t.Errorf("read %d and %d", seen, second)
			}
			thread.ReleaseRead(&l)
			thread.Serve()
		}
	})
	if second != writers*closings {
		t.Errorf("counted %d writes", second)
	}
}

func TestGILRunsOneThreadAtATimeAndStarvesNone(t *testing.T) {
	const threads, turns = 4, 5
	for name, gil := range map[string]*GIL{
		"timed": NewTimedGIL(func() time.Duration { return 100 * time.Microsecond }),
		"ticks": NewTicksGIL(),
	} {
		// Each thread spins until its turn comes, so only a switch lets another go on.
		var running atomic.Int32
		step := 0
		inParallel(threads, func(thread *Thread, index int) {
			for thread.Join(gil); step < threads*turns; {
				if running.Add(1) != 1 {
					t.Errorf("%s: two threads ran at once", name)
				}
				if step%threads == index {
					step++
				}
				running.Add(-1)
				if thread.Yield(); gil.CountsTicks() {
					thread.Tick(1)
				}
			}
		})
	}
}

func TestSleepNeverEndsEarly(t *testing.T) {
	inParallel(2*maxNappers, func(thread *Thread, index int) {
		deadline := thread.After(time.Duration(index) * 30 * time.Microsecond)
		if got := thread.SleepUntil(deadline); got != TimedOut || time.Now().Before(deadline) {
			t.Errorf("outcome %d, %v early", got, time.Until(deadline))
		}
	})
}
