package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// maxThreads lifts Go's limit of 10,000, which is fatal. Each Python thread
	// that waits in the kernel needs one.
	maxThreads = 1 << 20
	// spareProcs lets a thread that wakes run at once, while others keep every core busy.
	spareProcs = 2

	// The heap may always grow by this much between collections.
	headroomPerCore = 32 << 20
	maxHeadroom     = 256 << 20
	// goMinimumHeap is the heap that Go allows at GOGC=100. It scales with GOGC.
	goMinimumHeap = 4 << 20
)

// tuneGoRuntime fits Go's scheduler and collector to Python programs, except
// where the user has set GOMAXPROCS or GOGC.
func tuneGoRuntime() {
	debug.SetMaxThreads(maxThreads)
	cores := runtime.GOMAXPROCS(0)
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(cores + spareProcs)
	}
	if os.Getenv("GOGC") == "" {
		pace(&pacer{headroom: min(uint64(max(cores, 2))*headroomPerCore, maxHeadroom)}, 0)
	}
}

// A pacer gives the heap a floor. Go's default collects whenever the heap
// doubles, which for a small heap is all the time.
type pacer struct {
	headroom uint64
	percent  int
}

// percentFor returns the GOGC that leaves a live heap its headroom.
func (p *pacer) percentFor(live uint64) int {
	return int(max(p.headroom/max(live, goMinimumHeap), 1) * 100)
}

// pace sets the next collection's goal, and runs again after it.
func pace(p *pacer, live uint64) {
	if percent := p.percentFor(live); percent != p.percent {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(*byte), func(p *pacer) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(p, sample[0].Value.Uint64())
	}, p)
}
