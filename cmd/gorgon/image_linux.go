package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// segment is an ELF program header.
type segment struct {
	kind, flags                   uint32
	_, address, _, fileSize, _, _ uintptr
}

// The keys of the auxiliary vector, and the kinds and flag of segments, that matter here.
const (
	atHeaders, atHeaderCount      = 3, 5
	loadedSegment, headersSegment = 1, 6
	writable                      = 2
)

// unmapImage drops the executable's read-only pages from the process. The kernel maps them in
// large pieces, and start-up has brought in over 20 MB of which little is used again.
func unmapImage() {
	var headers, count, shift uintptr
	vector, _ := unix.Auxv() // without one, there is nothing to drop
	for _, entry := range vector {
		switch entry[0] {
		case atHeaders:
			headers = entry[1]
		case atHeaderCount:
			count = entry[1]
		}
	}
	page := uintptr(unix.Getpagesize())
	for _, s := range unsafe.Slice(*(**segment)(unsafe.Pointer(&headers)), count) {
		if s.kind == headersSegment {
			shift = headers - s.address
		} else if start := (shift + s.address + page - 1) &^ (page - 1); s.kind == loadedSegment && s.flags&writable == 0 && s.fileSize > 2*page {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, (s.fileSize-page)&^(page-1), unix.MADV_DONTNEED) // only advice
		}
	}
}
