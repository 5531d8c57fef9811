package interp

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/goroutine"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A memoryLimit keeps what a runtime can reach below a size.
//
// Go's heap does not say whose its objects are, and counting each allocation would
// slow every program. But a runtime cannot grow by more than the process allocates.
// So a timer watches that total, and the runtime is measured when it could have
// used up its headroom.
type memoryLimit struct {
	e     *Embedded
	limit int64
	// threshold is the process's total of allocated bytes at which to measure again.
	threshold atomic.Int64
	due       atomic.Bool
	// overrun numbers the measurement that found the limit exceeded, and is 0 after one that did not.
	overrun atomic.Uint64
	// exhausted is set while the runtime holds so much that no code may run.
	exhausted atomic.Bool
	watching  atomic.Bool

	measuring    sync.Mutex
	measurements uint64
	used         int64
	gaveWay      bool // the last measurement was abandoned
}

const (
	samplePeriod = 2 * time.Millisecond
	idlePeriod   = 10 * time.Millisecond // while every thread waits
	// A runtime that is near its limit is measured each time the process has allocated this part of it.
	headroomShare = 8
	// A program that catches MemoryError and keeps growing is stopped at this multiple of the limit.
	hardFactor = 2
)

// limited holds each memoryLimit that is in force.
var limited sync.Map

func init() { object.Hooks.MayAllocate = mayAllocate }

func (e *Embedded) limitMemory(limit int64) {
	if limit > 0 {
		e.memory = &memoryLimit{e: e, limit: limit}
		e.runtime.MaxAlloc = int(min(limit, object.MaxAlloc-1))
		allocated, _ := heapTotals()
		e.memory.threshold.Store(allocated + limit)
		limited.Store(e.memory, nil)
	}
}

// MaxMemory returns the limit in bytes, or 0.
func (e *Embedded) MaxMemory() int64 {
	if e.memory == nil {
		return 0
	}
	return e.memory.limit
}

func (m *memoryLimit) end() { limited.Delete(m) }

func heapTotals() (allocated, held int64) {
	samples := [...]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples[:])
	return int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())
}

// mayAllocate finds the thread by its goroutine, since allocating code seldom has it to hand.
func mayAllocate(size int) (allowed bool) {
	id, allowed := goroutine.ID(), true
	limited.Range(func(key, _ any) bool {
		m := key.(*memoryLimit)
		s := m.e.seats.find(id)
		if s == nil || s.caller == nil || s.caller.T.Parked() {
			return true
		}
		// A buffer that grows a little at a time asks each time.
		c, step := s.caller, size/object.LargeAlloc
		if allowed = int64(size) <= m.limit; allowed && (size <= c.lastLarge || step != c.lastLarge/object.LargeAlloc) {
			m.sample(int64(size))
		}
		c.lastLarge = size
		return false
	})
	return allowed
}

// admit precedes a call.
func (m *memoryLimit) admit(c *Caller) {
	if c.overrun = m.overrun.Load(); m.exhausted.Load() {
		m.due.Store(true)
		c.T.Request(sched.Limit)
	}
	m.watch()
}

// watch has the timer run until no thread does.
func (m *memoryLimit) watch() { m.sampleAfter(samplePeriod) }

func (m *memoryLimit) sampleAfter(period time.Duration) {
	if m != nil && !m.watching.Load() && m.watching.CompareAndSwap(false, true) {
		time.AfterFunc(period, m.tick)
	}
}

func (m *memoryLimit) tick() {
	m.sample(0)
	period := idlePeriod
	if slices.ContainsFunc(m.e.runtime.Threads(), func(t *object.Thread) bool { return !t.Idle() && !t.Parked() }) {
		period = samplePeriod
	}
	if m.watching.Store(false); m.e.seats.anyTaken() {
		m.sampleAfter(period)
	}
}

// sample has the runtime measured if it could exceed its limit with so many more bytes.
func (m *memoryLimit) sample(coming int64) {
	allocated, held := heapTotals()
	switch room := m.limit - held - m.e.host.Mapped() - coming; {
	case allocated+m.e.host.Mapped()+coming < m.threshold.Load():
	case room > 0:
		m.threshold.Store(allocated + room)
	default:
		m.due.Store(true)
		for _, t := range m.e.runtime.Threads() {
			if !t.Idle() {
				t.Request(sched.Limit)
			}
		}
	}
}

// check raises MemoryError in each thread that was running when the runtime outgrew its limit.
func (m *memoryLimit) check(c *Caller) error {
	if m == nil || c == m.e.main {
		return nil
	}
	if m.due.Load() && !m.measure(c.T) {
		c.T.Request(sched.Limit)
		return nil
	}
	if m.exhausted.Load() {
		c.stopFor(object.MemoryError.Errorf("the runtime holds more than %d times its limit of %d bytes", hardFactor, m.limit))
	} else if overrun := m.overrun.Load(); overrun != 0 && overrun != c.overrun {
		c.overrun = overrun
		return object.MemoryError.Errorf("the runtime holds more than its limit of %d bytes", m.limit)
	}
	return nil
}

// measure reports false if it must be tried again. It gives way to a
// cancellation, though never twice in a row.
func (m *memoryLimit) measure(t *object.Thread) bool {
	if !m.measuring.TryLock() {
		return false
	}
	defer m.measuring.Unlock()
	interruptions := m.e.interruptions.Load()
	giveWay := func() bool { return !m.gaveWay && m.e.interruptions.Load() != interruptions }
	used, complete := lifetime.Measure(t, giveWay)
	if complete && used > m.limit && m.e.HasHandles.Load() {
		// A handle that Go has dropped counts until it has been collected.
		t.Block(sched.Wait{Kind: sched.ForWork})
		runtime.GC()
		t.Unblock()
		used, complete = lifetime.Measure(t, giveWay)
	}
	if m.gaveWay = !complete; m.gaveWay {
		return false
	}
	used += m.e.host.Mapped()
	// A runtime that is over its limit and has not grown may run, so that it can free something.
	if m.measurements++; used > m.limit && used > m.used+m.limit/64 || used > m.limit && m.used <= m.limit {
		m.overrun.Store(m.measurements)
	} else if used <= m.limit {
		m.overrun.Store(0)
	}
	m.used = used
	m.exhausted.Store(used/hardFactor > m.limit)
	allocated, _ := heapTotals()
	m.threshold.Store(allocated + m.e.host.Mapped() + max(m.limit-used, m.limit/headroomShare))
	m.due.Store(false)
	return true
}
