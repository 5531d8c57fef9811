//go:build !race

package prefault

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	// stackSize is what hugeFrame makes a stack grow to.
	stackSize = 64 << 20
	// youngHeap is about where the first collection comes.
	youngHeap = 56 << 20
	hugePage  = 2 << 20
	// The pages are filled in ahead of the program by lead, and half of what it has used.
	lead = hugePage * 3 / 2
	// A huge page takes far less than slowPage, unless a virtual machine must first get it back from its host.
	slowPage = 2 * time.Millisecond

	// populate is MADV_POPULATE_WRITE. Importing a package that has it would delay this one's start.
	populate = 23
	// Nothing can be mapped while it runs, so it takes this much at a time.
	populated = 256 << 10

	firstPause = 200 * time.Microsecond
	// Go's own timers are too coarse for pauses below coarsePause.
	coarsePause = 2 * time.Millisecond
	lastPause   = time.Second
)

func init() {
	if !isSet("GOGC") && !isSet("GOMAXPROCS") && runtime.NumCPU() > 1 && isUnlimited(syscall.RLIMIT_AS) && isUnlimited(syscall.RLIMIT_DATA) && staysWritable() {
		starts := make(chan uintptr)
		go func() { fill(<-starts) }()
		go mapHeap(starts)
	}
}

func isSet(variable string) bool {
	_, set := syscall.Getenv(variable)
	return set
}

// staysWritable reports false if Go has been told to protect the memory that it frees.
func staysWritable() bool {
	settings, _ := syscall.Getenv("GODEBUG")
	for _, name := range [...]string{"efence", "harddecommit"} {
		for i := range len(settings) - len(name) { // importing strings would delay this package's start
			if settings[i:i+len(name)] == name {
				return false
			}
		}
	}
	return true
}

func isUnlimited(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) == nil && limit.Cur == math.MaxUint64
}

// hugeFrame touches nothing of its frame.
func hugeFrame()

// mapHeap makes Go map its heap ahead, which it otherwise does as it goes, discarding what
// was there. A stack comes from the heap, and returns to it without a collection.
func mapHeap(starts chan<- uintptr) {
	hugeFrame()
	var nearTop byte
	starts <- uintptr(unsafe.Pointer(&nearTop)) - stackSize
}

// fill uses huge pages, which cost a tenth as much, until one is slow. It ends once the heap has stopped growing.
func fill(start uintptr) {
	start &^= uintptr(syscall.Getpagesize() - 1)
	page, huge := (start+hugePage-1)&^(hugePage-1), true
	for advise(start, page-start, populate); page < start+youngHeap && awaitUse((int(page-start)-lead)*2/3); page += hugePage {
		began := time.Now()
		if huge {
			advise(page, hugePage, syscall.MADV_HUGEPAGE)
			touch(page)
		}
		for piece := page; piece < page+hugePage; piece += populated {
			advise(piece, populated, populate)
		}
		huge = huge && time.Since(began) < slowPage
	}
}

// touch takes a fault and changes nothing. However slow that is, other threads can map memory
// meanwhile, and Go, which takes it for a system call, can stop the world.
//
//go:nosplit
//go:norace
func touch(address uintptr) {
	entersyscall()
	atomic.AddUintptr(*(**uintptr)(unsafe.Pointer(&address)), 0)
	exitsyscall()
}

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

func advise(start, size, advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, size, advice) // only advice
}

// awaitUse waits until the program has used that much of what mapHeap freed, and reports whether it has.
func awaitUse(size int) bool {
	free := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}}
	// The longer the lead, the less often it need take a core from the program to look.
	for pause := firstPause * time.Duration(1+size/(2*hugePage)); size > 0 && pause < lastPause; pause += pause / 8 {
		metrics.Read(free)
		// Nearly all looks used until the stack has been freed.
		if used := stackSize - int(free[0].Value.Uint64()); size <= used && used < youngHeap {
			return true
		}
		sleep(pause)
	}
	return size <= 0
}

// sleep hides short waits from Go's scheduler. Finding a goroutine in a system call
// would set its monitor polling every 20 µs again, on cores that threads need.
func sleep(pause time.Duration) {
	if pause >= coarsePause {
		time.Sleep(pause)
		return
	}
	interval := syscall.NsecToTimespec(int64(pause))
	_, _, _ = syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&interval)), 0, 0) // ending early does no harm
}
