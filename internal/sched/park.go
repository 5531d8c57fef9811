package sched

// Park is Block for a thread whose goroutine leaves for an embedding program's
// code, and costs one atomic store. The thread must share no GIL.
//
// Park stores and then loads the requests; Visit requests and then loads parked.
// So at least one of the two runs the visit.
func (t *Thread) Park() {
	if t.parked.Store(true); Request(t.requests.Load())&handshake != 0 {
		t.mu.Lock()
		t.runVisits()
		t.mu.Unlock()
	}
}

// Unpark follows Park. A visit leaves its request behind, so t waits for any that is under way.
func (t *Thread) Unpark() {
	if t.parked.Store(false); Request(t.requests.Load())&handshake != 0 {
		t.requests.And(^uint32(handshake))
		t.Block(Wait{Kind: ForCollector})
		t.Unblock()
	}
}

// Parked reports whether t is between Park and Unpark. Any goroutine may call it.
func (t *Thread) Parked() bool { return t.parked.Load() }
