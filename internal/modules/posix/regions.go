package posix

import (
	"io"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// regionMembers declares what works on a part of a file.
func regionMembers() []object.Member {
	return []object.Member{
		bind.F4("preadv(fd, buffers, offset, flags=0, /)", readVectorAt),
		bind.F4("pwritev(fd, buffers, offset, flags=0, /)", writeVectorAt),
		bind.F3("lockf(fd, command, length, /)", lockRegion),
	}
}

func vectorAt(t *object.Thread, function string, buffers object.Value, flags int32, memoryOf func(*object.Thread, object.Value) ([]byte, error)) (oscall.Vector, error) {
	if flags != 0 {
		return oscall.Vector{}, object.NotImplementedError.Errorf("%s2: flags unavailable on this platform", function)
	}
	return vector(t, function, buffers, memoryOf)
}

func readVectorAt(t *object.Thread, fd int32, buffers object.Value, offset int, flags int32) (object.Value, error) {
	parts, err := vectorAt(t, "preadv", buffers, flags, object.WritableBytesOf)
	if err != nil {
		return object.Nil, err
	}
	data := make([]byte, parts.Size)
	n, err := oscall.Get(t, func(h host.Host) (int, error) { return h.Pread(int(fd), data, int64(offset)) })
	parts.Scatter(data[:max(n, 0)])
	return count(t)(n, err)
}

func writeVectorAt(t *object.Thread, fd int32, buffers object.Value, offset int, flags int32) (object.Value, error) {
	parts, err := vectorAt(t, "pwritev", buffers, flags, object.BytesOf)
	if err != nil {
		return object.Nil, err
	}
	data := parts.Gather()
	return oscall.Int(t, func(h host.Host) (int, error) { return h.Pwrite(int(fd), data, int64(offset)) })
}

// The commands of lockf.
const (
	regionUnlock = iota
	regionLock
	regionTry
	regionTest
)

func lockRegion(t *object.Thread, fd, command int32, length int) (object.Value, error) {
	if err := audit("os.lockf", ints(int(fd), int(command), length)...).raise(t); err != nil {
		return object.Nil, err
	}
	if err := oscall.Retry(t, -1, func(h host.Host) (bool, error) {
		lock, request := unix.Flock_t{Type: unix.F_WRLCK, Whence: io.SeekCurrent, Len: int64(length)}, unix.F_SETLK
		switch command {
		case regionUnlock:
			lock.Type = unix.F_UNLCK
		case regionTest:
			request = unix.F_GETLK
		case regionLock, regionTry:
		default:
			return true, unix.EINVAL
		}
		_, err := h.FcntlBuffer(int(fd), request, host.Bytes(&lock))
		if command == regionLock && (err == unix.EAGAIN || err == unix.EACCES) {
			return false, nil
		} else if command == regionTest && err == nil && lock.Type != unix.F_UNLCK {
			err = unix.EACCES
		}
		return true, err
	}); err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.None, nil
}
