package object

import (
	"slices"
	"sync/atomic"
)

var lastIdent atomic.Uint64

// Attach starts t as a thread of r.
func (r *Runtime) Attach(t *Thread) {
	t.Runtime = r
	t.Ident = lastIdent.Add(1)
	t.Start()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.threads = append(r.threads, t)
}

// Detach ends t.
func (t *Thread) Detach() {
	t.Stop()
	r := t.Runtime
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.threads, t); i >= 0 {
		r.threads = slices.Delete(r.threads, i, i+1)
	}
}

// Threads returns r's threads, oldest first.
func (r *Runtime) Threads() []*Thread {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.threads)
}
