package main

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// preferHugePages asks for huge pages under a stretch of Go's future heap,
// which would otherwise fault in 4 KiB at a time while every core waits its turn.
// The advice needs addresses, so a block takes them and is freed untouched.
func preferHugePages(from, to int) {
	if host.CanAllocate(to) {
		_ = unix.Madvise(make([]byte, to)[from:], unix.MADV_HUGEPAGE) // only advice
		runtime.GC()
	}
}
