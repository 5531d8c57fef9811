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
	// For burstTime after a collection the heap may grow by a burst, and then by
	// steadyHeadroom, so only programs that allocate fast pay in memory. One thread
	// leaves the collector other cores. Several don't, so they get a larger burst.
	soloBurst      = 64 << 20
	parallelBurst  = 256 << 20
	burstTime      = 300 * time.Millisecond
	burstReview    = 20 * time.Millisecond
	steadyHeadroom = 32 << 20
	// goMinimumHeap is the heap that Go allows at GOGC=100. It scales with GOGC.
	goMinimumHeap = 4 << 20
)

// A pacer gives the heap a floor. Go's default collects whenever the heap
// doubles, which for a small heap is all the time.
type pacer struct {
	mu          sync.Mutex
	percent     int
	collectedAt time.Time
	timer       *time.Timer
}

func startPacing() {
	debug.SetGCPercent(-1)
	// A virtual machine may have given its free huge pages back to its host.
	// Fetching them costs more than they save a short program on one thread.
	preferHugePages(soloBurst+steadyHeadroom/2, parallelBurst+2*steadyHeadroom)
	p := new(pacer)
	p.timer = time.AfterFunc(math.MaxInt64, p.review)
	p.startBurst()
}

// startBurst runs again after each collection.
func (p *pacer) startBurst() {
	p.mu.Lock()
	p.collectedAt = time.Now()
	p.mu.Unlock()
	p.review()
	runtime.AddCleanup(new(*byte), (*pacer).startBurst, p)
}

// review sets when the next collection comes.
func (p *pacer) review() {
	p.mu.Lock()
	defer p.mu.Unlock()
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/sched/goroutines/running:goroutines"}}
	metrics.Read(samples)
	headroom := uint64(steadyHeadroom)
	if time.Since(p.collectedAt) < burstTime {
		headroom = soloBurst
		if samples[1].Value.Uint64() > 2 { // this goroutine is one of them
			headroom = parallelBurst
		}
		p.timer.Reset(burstReview)
	}
	if percent := percentFor(samples[0].Value.Uint64(), headroom); percent != p.percent {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
}

// percentFor returns the GOGC that leaves a live heap its headroom.
func percentFor(live, headroom uint64) int {
	return int(max(headroom*100/max(live, goMinimumHeap), 100))
}
