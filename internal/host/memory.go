package host

import "golang.org/x/sys/unix"

// CanAllocate asks the kernel whether it would grant size more bytes. Go dies
// when it is refused, which can happen well below any fixed limit: on a small
// machine, or under RLIMIT_AS. Small sizes are not worth the two system calls.
func CanAllocate(size int) bool {
	const arena = 64 << 20 // Go reserves memory in these steps
	if size < arena {
		return true
	}
	probe, err := unix.Mmap(-1, 0, size+2*arena, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.Munmap(probe) == nil
}
