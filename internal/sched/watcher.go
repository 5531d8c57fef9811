package sched

import (
	"sync/atomic"
	"time"
)

// A Watcher hears what one thread does at the seam, on that thread's goroutine.
// Only diagnostics set one, so it otherwise costs a test for nil.
type Watcher interface {
	// Blocking precedes a wait. Waking ends it, and Running follows once the thread has the GIL again.
	Blocking(w Wait)
	Waking()
	Running()

	// Made follows the creation of r; kind is its name in Python.
	Made(r *Resource, kind string)
	// Approaching precedes an attempt to take a Resource.
	Approaching()
	// Acquired follows the taking of a lock or an item, or the sight of a thread's end.
	// A queue calls it and Releasing under its own mutex, so in the order of its items.
	Acquired(r *Resource, how Claim)
	// Releasing precedes the freeing of a lock or the putting of an item.
	Releasing(r *Resource)

	// Starting precedes child's first step. end is what joining it waits for, and job is what it will call.
	Starting(child *Thread, end *Resource, job any)
	// Ending precedes the announcement of the thread's end.
	Ending()
	// Handling precedes a signal's handler.
	Handling(signal int)
}

// Claim says how firmly a thread holds a Resource.
type Claim uint8

const (
	// Passing is for what nobody holds, such as a queue.
	Passing Claim = iota
	// Loose is for a lock that another thread may be meant to free.
	Loose
	// Firm is for a lock that the thread will free itself.
	Firm
)

// Resource is the part of a lock, queue or thread handle that diagnostics know it by.
type Resource struct {
	holder uint64
	// Note is the Watchers' own. It is set before other threads can see the Resource.
	Note any
}

// Holder returns the identifier of the thread that holds r, or is r, or 0.
func (r *Resource) Holder() uint64 { return atomic.LoadUint64(&r.holder) }

// SetHolder sets what Holder returns.
func (r *Resource) SetHolder(ident uint64) { StoreWord(&r.holder, ident) }

func (r *Resource) resource() *Resource { return r }

// Resource returns the Resource that w waits for, or nil.
func (w Wait) Resource() *Resource {
	if on, ok := w.On.(interface{ resource() *Resource }); ok {
		return on.resource()
	}
	return nil
}

// Made tells t's Watcher, if it has one.
func (t *Thread) Made(r *Resource, kind string) {
	if t.Watcher != nil {
		t.Watcher.Made(r, kind)
	}
}

// Approaching tells t's Watcher, if it has one. It may block.
func (t *Thread) Approaching() {
	if t.Watcher != nil {
		t.Watcher.Approaching()
	}
}

// Acquired tells t's Watcher, if it has one.
func (t *Thread) Acquired(r *Resource, how Claim) {
	if t.Watcher != nil {
		t.Watcher.Acquired(r, how)
	}
}

// Releasing tells t's Watcher, if it has one.
func (t *Thread) Releasing(r *Resource) {
	if t.Watcher != nil {
		t.Watcher.Releasing(r)
	}
}

// An Episode is one wait as the program sees it, which may block several times.
type Episode struct {
	Serial  uint64 // 0 outside any
	Endless bool   // it has no deadline
}

// BeginEpisode starts an Episode, and returns what EndEpisode takes.
func (t *Thread) BeginEpisode(deadline time.Time) (outer Episode) {
	t.episodes++
	outer, t.episode = t.episode, Episode{t.episodes, deadline.IsZero()}
	return outer
}

// EndEpisode undoes BeginEpisode.
func (t *Thread) EndEpisode(outer Episode) { t.episode = outer }

// Episode returns the one that t is in. Only t, or a Visit of t, may call it.
func (t *Thread) Episode() Episode { return t.episode }

// Waiting reports whether t is blocked, and on what. Any goroutine may call it.
func (t *Thread) Waiting() (w Wait, e Episode, blocked bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.blocked {
		return w, e, false
	}
	return t.wait, t.episode, true
}

// watched is the part of a Thread that serves diagnostics.
type watched struct {
	// Watcher is nil, or set before the thread runs.
	Watcher   Watcher
	scheduler Scheduler
	episode   Episode
	episodes  uint64
}
