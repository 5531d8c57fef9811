package sched

import "sync"

// Mutex is a lock that may be held across Python code and blocking calls. It
// is not reentrant. A bare sync.Mutex may not be held that way, since a thread
// that waits for one answers no handshake.
type Mutex struct{ mu sync.Mutex }

// Lock takes m for t.
func (m *Mutex) Lock(t *Thread) {
	switch {
	case m.mu.TryLock():
	case t.scheduler != nil:
		for t.AwaitScheduled(Wait{ForLock, m}, m.mu.TryLock, Forever) != Done {
			defer t.ring() // for the next wait, as this one has taken its turn
		}
	default:
		t.Block(Wait{ForLock, m})
		m.mu.Lock()
		t.Unblock()
	}
}

// TryLock takes m if it is free.
func (m *Mutex) TryLock() bool { return m.mu.TryLock() }

// Unlock frees m.
func (m *Mutex) Unlock() { m.mu.Unlock() }
