package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// For burstTime after a collection the heap may grow by burstHeadroom, and then
	// by steadyHeadroom, so only programs that allocate fast pay in memory.
	burstHeadroom  = 64 << 20
	burstTime      = 300 * time.Millisecond
	steadyHeadroom = 32 << 20
	// goMinimumHeap is the heap that Go allows at GOGC=100. It scales with GOGC.
	goMinimumHeap = 4 << 20
)

// A pacer gives the heap a floor. Go's default collects whenever the heap
// doubles, which for a small heap is all the time.
type pacer struct {
	mu       sync.Mutex
	percent  int
	endBurst *time.Timer
}

func startPacing() {
	p := new(pacer)
	p.endBurst = time.AfterFunc(math.MaxInt64, func() { p.allow(steadyHeadroom) })
	p.startBurst()
}

// startBurst runs again after each collection.
func (p *pacer) startBurst() {
	p.endBurst.Reset(burstTime)
	p.allow(burstHeadroom)
	runtime.AddCleanup(new(*byte), (*pacer).startBurst, p)
}

// allow sets when the next collection comes.
func (p *pacer) allow(headroom uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if percent := percentFor(live[0].Value.Uint64(), headroom); percent != p.percent {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
}

// percentFor returns the GOGC that leaves a live heap its headroom.
func percentFor(live, headroom uint64) int {
	return int(max(headroom*100/max(live, goMinimumHeap), 100))
}
