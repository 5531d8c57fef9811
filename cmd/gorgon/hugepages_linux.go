package main

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// smallHeap stays on small pages. A virtual machine may have given its free huge
// pages back to its host, and fetching them would double the start-up time.
const smallHeap = 8 << 20

// preferHugePages asks for huge pages under the next size bytes of Go's heap,
// which would otherwise fault in 4 KiB at a time while every core waits its turn.
// The advice needs addresses, so a block takes them and is freed untouched.
func preferHugePages(size int) {
	if host.CanAllocate(size) {
		_ = unix.Madvise(make([]byte, size)[smallHeap:], unix.MADV_HUGEPAGE) // only advice
		runtime.GC()
	}
}
