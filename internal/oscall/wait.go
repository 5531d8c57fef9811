package oscall

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// Forever is the timeout of a wait without limit.
const Forever time.Duration = -1

// Poll waits until one of fds is ready or the time is up, and runs signal
// handlers meanwhile. It returns how many are ready.
func Poll(t *object.Thread, fds []unix.PollFd, timeout time.Duration) (int, error) {
	h := t.Runtime.Host
	if timeout == 0 {
		return Get(t, func(h host.Host) (int, error) { return h.Poll(fds, 0) })
	}
	wake, err := t.WakeDescriptor()
	if err != nil {
		return 0, err
	}
	all := append(fds[:len(fds):len(fds)], unix.PollFd{Fd: int32(wake), Events: unix.POLLIN})
	for start, left := h.Monotonic(), timeout; ; {
		t.Block(sched.Wait{Kind: sched.ForIO})
		ready, err := h.Poll(all, left)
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
		if timeout > 0 {
			left = max(0, timeout-(h.Monotonic()-start))
		}
		if ready > 0 || left == 0 {
			copy(fds, all)
			return max(ready, 0), nil
		}
	}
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
	_, err := Poll(t, fds, Forever)
	return err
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

// Write writes to a descriptor of any kind.
func Write(t *object.Thread, fd int, p []byte) (int, error) {
	if len(p) > 0 {
		if err := AwaitReady(t, fd, unix.POLLOUT); err != nil {
			return 0, err
		}
	}
	return Get(t, func(h host.Host) (int, error) { return h.Write(fd, p) })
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
