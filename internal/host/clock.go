package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// Go reads the monotonic clock without a system call, but only as a difference.
// Anchoring it keeps readings comparable between processes.
var (
	anchorReading, _ = OS{}.ReadClock(monotonicClock)
	anchor           = time.Now()
)

func (OS) Now() time.Time           { return time.Now() }
func (OS) Monotonic() time.Duration { return anchorReading + time.Since(anchor) }

func (OS) ReadClock(id int32) (time.Duration, error) {
	var reading unix.Timespec
	err := unix.ClockGettime(id, &reading)
	return time.Duration(reading.Nano()), err
}
