package host

import (
	"sync/atomic"
	"time"
)

// SharedMemoryDir holds named shared memory and semaphores.
const SharedMemoryDir = "/tmp"

// AwaitChange sleeps while a word of shared memory is old. It polls, since the
// system's own wait is reachable only through its C library.
func AwaitChange(word *atomic.Uint32, old uint32) {
	for pause := 50 * time.Microsecond; word.Load() == old; pause = min(2*pause, 5*time.Millisecond) {
		time.Sleep(pause)
	}
}

// AnnounceChange has nothing to do where waiters poll.
func AnnounceChange(*atomic.Uint32) {}
