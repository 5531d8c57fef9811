package schedule

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// virtualHost tells the scheduler's time, and notes when the program comes to depend on others.
type virtualHost struct {
	host.Host
	s     *Scheduler
	first time.Duration // the monotonic clock at the start
}

// Host returns h with the scheduler's clock.
func (s *Scheduler) Host(h host.Host) host.Host {
	// From a round number, differences between readings round alike in every run.
	return virtualHost{h, s, 1000 * time.Second}
}

func (h virtualHost) Now() time.Time           { return h.s.start.Add(h.s.read()) }
func (h virtualHost) Monotonic() time.Duration { return h.first + h.s.read() }

func (h virtualHost) Socket(family, kind, protocol int) (int, error) {
	h.s.connected.Store(true)
	return h.Host.Socket(family, kind, protocol)
}

func (h virtualHost) Spawn(child *host.Child) (int, error) {
	h.s.connected.Store(true)
	return h.Host.Spawn(child)
}

// read returns the time for the program. It moves on, so that a loop that only watches the clock ends.
func (s *Scheduler) read() time.Duration { return time.Duration(s.elapsed.Add(int64(stepTime))) }

// dependsOnOutside reports whether something other than the program's threads may end t's wait.
func (s *Scheduler) dependsOnOutside(t *thread) bool {
	if t.state == away {
		return true
	}
	fds, polls := t.wait.On.([]unix.PollFd)
	for _, fd := range fds {
		if fd.Fd >= 0 && int(fd.Fd) <= unix.Stderr {
			return true
		}
	}
	return t.wait.Kind == sched.ForIO && (!polls || s.connected.Load())
}
