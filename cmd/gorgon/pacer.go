package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// The heap may grow by burstHeadroom for burstTime after a collection, and
	// then by steadyHeadroom. So only programs that allocate fast pay in memory.
	burstHeadroom  = 256 << 20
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
	burstEnd *time.Timer
}

func startPacing() {
	debug.SetGCPercent(-1)
	preferHugePages(burstHeadroom)
	p := new(pacer)
	p.burstEnd = time.AfterFunc(burstTime, func() { p.allow(steadyHeadroom) })
	p.startBurst()
}

// startBurst runs again after each collection.
func (p *pacer) startBurst() {
	p.allow(burstHeadroom)
	p.burstEnd.Reset(burstTime)
	runtime.AddCleanup(new(*byte), (*pacer).startBurst, p)
}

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
