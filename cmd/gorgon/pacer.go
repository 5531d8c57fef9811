package main

import (
	"cmp"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/gorgon-py/gorgon/internal/blocks"
)

const (
	// For burstTime after a collection the heap may grow by burstHeadroom, and then
	// by steadyHeadroom, so only programs that allocate fast pay in memory.
	burstHeadroom  = 48 << 20
	burstTime      = 300 * time.Millisecond
	steadyHeadroom = 32 << 20
	// startingHeap is about what is live after the usual imports.
	startingHeap = 8 << 20
	// goMinimumHeap is the heap that Go allows at GOGC=100. It scales with GOGC.
	goMinimumHeap = 4 << 20
)

// A pacer gives the heap a floor. Go's default collects whenever the heap
// doubles, which for a small heap is all the time.
type pacer struct {
	mu      sync.Mutex
	percent int
	// live is the lesser of what the last two collections left, as each counts what was allocated while it ran.
	live, lastLive uint64
	endBurst       *time.Timer
}

func startPacing() {
	p := &pacer{}
	p.endBurst = time.AfterFunc(math.MaxInt64, func() { p.allow(steadyHeadroom, false) })
	p.startBurst()
	runtime.AddCleanup(new(*byte), func(struct{}) { unmapImage() }, struct{}{}) // after the first collection
}

// startBurst runs again after each collection.
func (p *pacer) startBurst() {
	p.endBurst.Reset(burstTime)
	p.allow(burstHeadroom, true)
	runtime.AddCleanup(new(*byte), (*pacer).startBurst, p)
}

// allow sets when the next collection comes.
func (p *pacer) allow(headroom uint64, collected bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/globals:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	live, roots := samples[0].Value.Uint64(), samples[1].Value.Uint64()+samples[2].Value.Uint64()
	if collected {
		p.live, p.lastLive = cmp.Or(min(live, p.lastLive), live, startingHeap), live
		blocks.AllowPause(pauseFor(p.live))
	}
	if percent := percentFor(live, roots, p.live+headroom); percent != p.percent {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
}

// percentFor returns the GOGC that lets the heap reach a goal, or else double.
func percentFor(live, roots, goal uint64) int {
	growth := (goal - min(goal, live)) * 100 / max(live+roots, 1)
	return int(max(min(growth, goal*100/goMinimumHeap), 100))
}

// pauseFor returns how long the threads that allocate may wait for a live heap to be marked.
func pauseFor(live uint64) time.Duration {
	const smallHeap, longest = 40 << 20, 15 * time.Millisecond
	if live > smallHeap {
		return 0
	}
	return longest
}
