package main

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// preferHugePages asks for huge pages under the next size bytes of Go's heap,
// which would otherwise fault in 4 KiB at a time while every core waits its turn.
// The advice needs addresses, so a block takes them and is freed untouched.
func preferHugePages(size int) {
	if !host.CanAllocate(size) {
		return
	}
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
