package interp

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/goroutine"
)

// A seat is a goroutine's place in a runtime. It keeps its Python thread for the
// next goroutine, which is most often the same one, so that the thread's stack,
// caches and owned objects stay warm.
type seat struct {
	owner atomic.Uintptr // a goroutine's ID, or 0
	next  atomic.Pointer[seat]
	// spare marks a seat far down its row, which keeps no thread.
	spare  bool
	caller *Caller // its owner's to use; may be nil
	// The padding keeps other seats off this one's cache line.
	_ [96]byte
}

const (
	rowBits = 6
	// seatsWithThreads is how many seats of each row are not spare.
	seatsWithThreads = 2
)

// seats is a hash table whose rows only grow. Goroutines in different rows write to no common memory.
type seats [1 << rowBits]atomic.Pointer[seat]

func (s *seats) row(id uintptr) *atomic.Pointer[seat] {
	const golden = 0x9e3779b97f4a7c15
	return &s[uint64(id)*golden>>(64-rowBits)]
}

// find returns the seat that a goroutine has, or nil.
func (s *seats) find(id uintptr) *seat {
	at := s.row(id).Load()
	for at != nil && at.owner.Load() != id {
		at = at.next.Load()
	}
	return at
}

// take returns the seat that the calling goroutine has, or gives it one.
func (s *seats) take(id uintptr) *seat {
	if own := s.find(id); own != nil {
		return own
	}
	for link, place := s.row(id), 0; ; place++ {
		if link.Load() == nil {
			link.CompareAndSwap(nil, &seat{spare: place >= seatsWithThreads})
		}
		at := link.Load()
		if at.owner.Load() == 0 && at.owner.CompareAndSwap(0, id) {
			return at
		}
		link = &at.next
	}
}

// lend seats the calling goroutine, which has no seat, as c, and returns what undoes that.
func (s *seats) lend(c *Caller) (restore func()) {
	at := s.take(goroutine.ID())
	pooled := at.caller
	at.caller = c
	return func() {
		at.caller = pooled
		at.leave()
	}
}

func (s *seat) leave() { s.owner.Store(0) }

func (s *seat) dropThread() {
	if s.caller != nil {
		s.caller.retire()
		s.caller = nil
	}
}

// vacate ends the threads of the free seats, and reports whether all were free.
func (s *seats) vacate() (all bool) {
	const usher = 1 // no goroutine's ID
	all = true
	for i := range s {
		for at := s[i].Load(); at != nil; at = at.next.Load() {
			if !at.owner.CompareAndSwap(0, usher) {
				all = false
				continue
			}
			at.dropThread()
			at.leave()
		}
	}
	return all
}

func (s *seats) anyTaken() bool {
	for i := range s {
		for at := s[i].Load(); at != nil; at = at.next.Load() {
			if at.owner.Load() != 0 {
				return true
			}
		}
	}
	return false
}
