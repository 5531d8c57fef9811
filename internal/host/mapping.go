package host

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Mappings maps files and anonymous memory into the process.
type Mappings interface {
	// Map takes unix.PROT_* and unix.MAP_*. The system chooses the address.
	Map(fd int, offset int64, length, protection, flags int) ([]byte, error)
	// Detach replaces a mapping with private zeros. That frees what was mapped,
	// and leaves the addresses safe for whoever still has them.
	Detach(mapped []byte) error
	Unmap(mapped []byte) error
	SyncMapped(mapped []byte) error
	Advise(mapped []byte, advice int) error
}

func (OS) Map(fd int, offset int64, length, protection, flags int) ([]byte, error) {
	return unix.Mmap(fd, offset, length, protection, flags)
}

func (OS) Detach(mapped []byte) error {
	const flags = unix.MAP_FIXED | unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&mapped[0]), uintptr(len(mapped)), unix.PROT_READ|unix.PROT_WRITE, flags)
	return err
}

func (OS) Unmap(mapped []byte) error { return unix.Munmap(mapped) }

func (OS) SyncMapped(mapped []byte) error { return unix.Msync(mapped, unix.MS_SYNC) }

func (OS) Advise(mapped []byte, advice int) error { return unix.Madvise(mapped, advice) }
