package goroutine

import (
	"iter"
	"runtime"
)

// Pull is [iter.Pull] for callers that may be locked to a system thread, as after time.thread_time()
// or in many a Go program. Go ends the process if such a lock differs between a coroutine's calls.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	p := &pulled[V]{seq: seq}
	return p.next, p.stop
}

type pulled[V any] struct {
	seq iter.Seq[V]
	// The two goroutines take turns, and only the one whose turn it is uses the fields.
	resume, paused chan struct{}
	item           V
	stopping, done bool
	returned       bool
	panicked       any
}

func (p *pulled[V]) next() (item V, ok bool) {
	if !p.done {
		p.takeTurn()
	}
	item, p.item = p.item, item
	return item, !p.done
}

func (p *pulled[V]) stop() {
	if p.stopping = true; p.resume != nil && !p.done {
		p.takeTurn()
	}
	p.done = true
}

// takeTurn lets the sequence run until it yields or ends. If it panics or exits, so does the caller.
func (p *pulled[V]) takeTurn() {
	if p.resume == nil {
		p.resume, p.paused = make(chan struct{}), make(chan struct{})
		go p.run()
	} else {
		p.resume <- struct{}{}
	}
	if <-p.paused; p.panicked != nil {
		panic(p.panicked)
	} else if p.done && !p.returned {
		runtime.Goexit()
	}
}

func (p *pulled[V]) run() {
	defer func() {
		p.done, p.panicked = true, recover()
		close(p.paused)
	}()
	p.seq(func(item V) bool {
		if !p.stopping {
			p.item = item
			p.paused <- struct{}{}
			<-p.resume
		}
		return !p.stopping
	})
	p.returned = true
}
