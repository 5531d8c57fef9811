package multiprocessing

import (
	"cmp"
	"encoding/binary"
	"math"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// counters is a semaphore's file, which every process that uses it maps.
type counters struct {
	value, waiters atomic.Uint32
	// epoch is what waiters sleep on. It changes whenever they should look again.
	epoch atomic.Uint32
}

// semaphore keeps its counters mapped for as long as it is reachable.
type semaphore struct{ shared *counters }

const semaphoreSize = int(unsafe.Sizeof(counters{}))

func createSemaphore(h host.Host, name string, value int) (*semaphore, error) {
	fd, err := open(h, semaphorePrefix, name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	// Writing finds a full disk now, which storing into the mapping would find as a fault.
	initial := binary.NativeEndian.AppendUint32(nil, uint32(value))
	_, writeErr := h.Write(fd, append(initial, make([]byte, semaphoreSize-len(initial))...))
	s, err := mapSemaphore(h, fd)
	if err = cmp.Or(writeErr, err); err != nil {
		_ = unlink(h, semaphorePrefix, name) // the first error is the one to report
	}
	return s, err
}

func openSemaphore(h host.Host, name string) (*semaphore, error) {
	fd, err := open(h, semaphorePrefix, name, unix.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return mapSemaphore(h, fd)
}

// mapSemaphore closes fd.
func mapSemaphore(h host.Host, fd int) (s *semaphore, err error) {
	defer func() { err = cmp.Or(err, h.Close(fd)) }()
	if stat, err := h.Fstat(fd); err != nil || stat.Size != int64(semaphoreSize) {
		return nil, cmp.Or(err, error(unix.EINVAL))
	}
	mapped, err := h.Map(fd, 0, semaphoreSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	s = &semaphore{(*counters)(unsafe.Pointer(&mapped[0]))}
	runtime.AddCleanup(s, func(mapped []byte) { _ = h.Unmap(mapped) }, mapped)
	return s, nil
}

func (s *semaphore) value() int {
	defer runtime.KeepAlive(s)
	return int(s.shared.value.Load())
}

// adjust adds delta to the value, unless that would take it below 0 or above limit.
func (s *semaphore) adjust(delta, limit int) bool {
	defer runtime.KeepAlive(s)
	for {
		old := s.value()
		if old+delta < 0 || old+delta > limit {
			return false
		}
		if s.shared.value.CompareAndSwap(uint32(old), uint32(old+delta)) {
			return true
		}
	}
}

func (s *semaphore) tryTake() bool { return s.adjust(-1, math.MaxInt) }

// give reports false if the value is at limit already.
func (s *semaphore) give(limit int) bool {
	defer runtime.KeepAlive(s)
	given := s.adjust(1, limit)
	if given && s.shared.waiters.Load() > 0 {
		s.wakeAll()
	}
	return given
}

// wakeAll does not pick one waiter, which could be killed before it took its turn.
func (s *semaphore) wakeAll() {
	s.shared.epoch.Add(1)
	host.AnnounceChange(&s.shared.epoch)
	runtime.KeepAlive(s)
}

// take waits for the semaphore, and reports false if the deadline comes first.
func (s *semaphore) take(t *object.Thread, deadline time.Time) (bool, error) {
	defer runtime.KeepAlive(s)
	s.shared.waiters.Add(1)
	defer s.shared.waiters.Add(^uint32(0))
	return t.WaitForThreads(deadline, func(until time.Time) sched.Outcome {
		for {
			epoch := s.shared.epoch.Load()
			if s.tryTake() {
				return sched.Done
			}
			if outcome := s.awaitChange(t, epoch, until); outcome != sched.Done {
				return outcome
			}
		}
	})
}

// awaitChange has a goroutine do the system's wait, which nothing else could interrupt.
func (s *semaphore) awaitChange(t *object.Thread, epoch uint32, deadline time.Time) sched.Outcome {
	if t.Scheduled() {
		return t.AwaitScheduled(sched.Wait{Kind: sched.ForLock, On: s}, func() bool { return s.shared.epoch.Load() != epoch }, deadline)
	}
	changed := make(chan struct{})
	go func() {
		host.AwaitChange(&s.shared.epoch, epoch)
		runtime.KeepAlive(s)
		close(changed)
	}()
	outcome := t.Await(sched.Wait{Kind: sched.ForLock, On: s}, changed, deadline)
	if outcome != sched.Done {
		s.wakeAll()
	}
	return outcome
}
