package oscall

import (
	"cmp"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// Forever is the timeout of a wait without limit.
const Forever time.Duration = -1

// A Deadline is a timeout that has begun to run.
type Deadline struct{ start, timeout time.Duration }

// NewDeadline starts a timeout, which may be Forever.
func NewDeadline(t *object.Thread, timeout time.Duration) Deadline {
	if timeout <= 0 {
		return Deadline{timeout: timeout}
	}
	return Deadline{t.Runtime.Host.Monotonic(), timeout}
}

// Left returns the timeout that remains.
func (d Deadline) Left(t *object.Thread) time.Duration {
	if d.timeout <= 0 {
		return d.timeout
	}
	return max(0, d.timeout-(t.Runtime.Host.Monotonic()-d.start))
}

// Poll waits until one of fds is ready or the time is up, and runs signal
// handlers meanwhile. It returns how many are ready.
func Poll(t *object.Thread, fds []unix.PollFd, timeout time.Duration) (int, error) {
	h := t.Runtime.Host
	if timeout == 0 {
		return Get(t, func(h host.Host) (int, error) { return h.Poll(fds, 0) })
	}
	if t.Scheduled() {
		return pollScheduled(t, fds, timeout)
	}
	all := append(fds[:len(fds):len(fds)], unix.PollFd{Fd: wakeDescriptor(t), Events: unix.POLLIN})
	for deadline := NewDeadline(t, timeout); ; {
		left := deadline.Left(t)
		t.Block(sched.Wait{Kind: sched.ForIO})
		ready, err := h.PollOrWake(all, left)
		t.Unblock()
		if err != nil && err != unix.EINTR {
			return 0, err
		}
		if err != nil || all[len(fds)].Revents != 0 {
			if err := t.Poll(); err != nil {
				return 0, err
			}
			ready--
		}
		if ready > 0 || deadline.Left(t) == 0 {
			copy(fds, all)
			return max(ready, 0), nil
		}
	}
}

// pollScheduled leaves the waiting to the scheduler, so that the timeout is in its time.
func pollScheduled(t *object.Thread, fds []unix.PollFd, timeout time.Duration) (ready int, failure error) {
	deadline := t.After(timeout)
	_, err := t.Persist(func() sched.Outcome {
		return t.AwaitScheduled(sched.Wait{Kind: sched.ForIO, On: fds}, func() bool {
			if ready, failure = t.Runtime.Host.Poll(fds, 0); failure == unix.EINTR {
				ready, failure = 0, nil
			}
			return ready > 0 || failure != nil
		}, deadline)
	})
	return ready, cmp.Or(err, failure)
}

// wakeDescriptor returns -1, which poll ignores, except on the main thread. Only
// that runs signal handlers, and one each for thousands of threads would use
// up the program's descriptors. If none is left, the wait just misses signals.
// Any thread of an embedded runtime can be cancelled, so each has one there.
func wakeDescriptor(t *object.Thread) int32 {
	if t == t.Runtime.Main || t.Runtime.Embedded {
		if fd, err := t.WakeDescriptor(); err == nil {
			return int32(fd)
		}
	}
	return -1
}

// AwaitReady precedes a read or write that Go would restart after a signal.
// It waits unless fd is non-blocking, and leaves errors for that call to find.
func AwaitReady(t *object.Thread, fd int, events int16) error {
	h, fds := t.Runtime.Host, []unix.PollFd{{Fd: int32(fd), Events: events}}
	if ready, _ := h.Poll(fds, 0); ready > 0 {
		return nil
	}
	wrongWay := unix.O_WRONLY
	if events == unix.POLLOUT {
		wrongWay = unix.O_RDONLY
	}
	if flags, err := h.Fcntl(fd, unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK != 0 || flags&unix.O_ACCMODE == wrongWay {
		return nil
	}
	// The other end may be a file that was dropped, and waits for its finalizer.
	var failure error
	_, err := t.WaitForThreads(sched.Forever, func(until time.Time) sched.Outcome {
		var ready int
		if ready, failure = Poll(t, fds, max(0, until.Sub(t.Now()))); ready == 0 && failure == nil {
			return sched.TimedOut
		}
		return sched.Done
	})
	return cmp.Or(err, failure)
}

// Read reads from a descriptor of any kind.
func Read(t *object.Thread, fd int, p []byte) (int, error) {
	if len(p) > 0 {
		if err := AwaitReady(t, fd, unix.POLLIN); err != nil {
			return 0, err
		}
	}
	return Get(t, func(h host.Host) (int, error) { return h.Read(fd, p) })
}

// Write writes to a descriptor of any kind. If a signal handler raises, it also
// returns how much has been written.
func Write(t *object.Thread, fd int, p []byte) (done int, err error) {
	// A pipe with any room takes this much at once. With more, the call could block.
	step := len(p)
	if step > host.PipeBuffer && isBlockingPipe(t.Runtime.Host, fd) {
		step = host.PipeBuffer
	}
	for {
		piece := p[done:min(done+step, len(p))]
		if len(piece) > 0 {
			if err := AwaitReady(t, fd, unix.POLLOUT); err != nil {
				return done, err
			}
		}
		n, err := Get(t, func(h host.Host) (int, error) { return h.Write(fd, piece) })
		if _, failed := err.(unix.Errno); failed && done > 0 {
			return done, nil // the next write meets the error
		}
		if done += max(n, 0); err != nil || n < len(piece) || done == len(p) {
			return done, err
		}
	}
}

func isBlockingPipe(h host.Host, fd int) bool {
	if st, err := h.Fstat(fd); err != nil || st.Mode&unix.S_IFMT != unix.S_IFIFO {
		return false
	}
	flags, err := h.Fcntl(fd, unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}

// Retry calls attempt, which must not block, until it is done. It pauses a
// little longer each time, or until hint, a descriptor or -1, is readable.
func Retry(t *object.Thread, hint int, attempt func(h host.Host) (done bool, err error)) error {
	const shortest, longest = 100 * time.Microsecond, 25 * time.Millisecond
	for pause := shortest; ; pause = min(2*pause, longest) {
		if done, err := Get(t, attempt); done || err != nil {
			return err
		}
		if _, err := Poll(t, []unix.PollFd{{Fd: int32(hint), Events: unix.POLLIN}}, pause); err != nil {
			return err
		}
	}
}
