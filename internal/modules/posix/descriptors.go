package posix

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func descriptorMembers() []object.Member {
	return slices.Concat([]object.Member{
		bind.F4("open(path, flags, mode=0o777, *, dir_fd=None)", open),
		bind.F1("close(fd)", func(t *object.Thread, fd int32) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error { return h.Close(int(fd)) })
		}),
		bind.F2("closerange(fd_low, fd_high, /)", closeRange),
		bind.F1("dup(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Dup(int(fd)) })
		}),
		bind.F3("dup2(fd, fd2, inheritable=True)", func(t *object.Thread, fd, target int32, inheritable bool) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return int(target), h.Dup2(int(fd), int(target), inheritable) })
		}),
		bind.F3("lseek(fd, position, whence, /)", func(t *object.Thread, fd int32, position int, whence int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int64, error) { return h.Lseek(int(fd), int64(position), int(whence)) })
		}),
		bind.F2("read(fd, length, /)", func(t *object.Thread, fd int32, length int) (object.Value, error) {
			return readBytes(t, length, func(p []byte) (int, error) { return oscall.Read(t, int(fd), p) })
		}),
		bind.F3("pread(fd, length, offset, /)", pread),
		bind.F2("readinto(fd, buffer, /)", func(t *object.Thread, fd int32, p oscall.Writable) (object.Value, error) {
			return count(t)(oscall.Read(t, int(fd), p))
		}),
		bind.F2("write(fd, data, /)", write),
		bind.F3("pwrite(fd, data, offset, /)", func(t *object.Thread, fd int32, p []byte, offset int) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Pwrite(int(fd), p, int64(offset)) })
		}),
		bind.F2("readv(fd, buffers, /)", readVector),
		bind.F2("writev(fd, buffers, /)", writeVector),
		bind.F0("pipe()", func(t *object.Thread) (object.Value, error) { return pipe(t, unix.O_CLOEXEC) }),
		bind.F1("pipe2(flags, /)", pipe),
		bind.F1("fsync(fd)", fsync), bind.F1("fdatasync(fd)", fsync),
		bind.F2("ftruncate(fd, length, /)", func(t *object.Thread, fd int32, length int) (object.Value, error) {
			return truncate(t, descriptor(int(fd)), length)
		}),
	},
		absentFlag("inheritable", unix.F_GETFD, unix.F_SETFD, unix.FD_CLOEXEC),
		absentFlag("blocking", unix.F_GETFL, unix.F_SETFL, unix.O_NONBLOCK))
}

// absentFlag declares get_NAME and set_NAME, for a property that is the lack of a flag.
func absentFlag(name string, getter, setter, flag int) []object.Member {
	return []object.Member{
		bind.F1("get_"+name+"(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			return get(t, func(h host.Host) (int, error) { return h.Fcntl(int(fd), getter, 0) },
				func(flags int) object.Value { return object.Bool(flags&flag == 0) })
		}),
		bind.F2("set_"+name+"(fd, "+name+", /)", func(t *object.Thread, fd int32, on bool) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error { return host.SetFlag(h, int(fd), getter, setter, flag, !on) })
		}),
	}
}

func open(t *object.Thread, path oscall.Path, flags, mode int32, dir oscall.DirFD) (object.Value, error) {
	if err := audit("open", path.Object, object.None, object.Int(int(flags)|unix.O_CLOEXEC)).raise(t); err != nil {
		return object.Nil, err
	}
	oscall.FlushPath(t, int(dir), path.Name)
	return oscall.Int(t, func(h host.Host) (int, error) { return h.Open(int(dir), path.Name, int(flags), uint32(mode)) }, path.Object)
}

func closeRange(t *object.Thread, low, high int32) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error {
		fds, err := h.OpenDescriptors()
		for _, fd := range fds {
			if int(low) <= fd && fd < int(high) {
				_ = h.Close(fd) // as documented
			}
		}
		return err
	})
}

func count(t *object.Thread) func(int, error) (object.Value, error) {
	return func(n int, err error) (object.Value, error) {
		if err != nil {
			return object.Nil, object.OSErrorFrom(t, err)
		}
		return object.Int(n), nil
	}
}

func readBytes(t *object.Thread, length int, read func([]byte) (int, error)) (object.Value, error) {
	if length < 0 {
		return object.Nil, object.OSErrorFrom(t, unix.EINVAL)
	}
	data, err := oscall.ReadBytes(length, read)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return data, nil
}

func pread(t *object.Thread, fd int32, length, offset int) (object.Value, error) {
	return readBytes(t, length, func(p []byte) (int, error) {
		return oscall.Get(t, func(h host.Host) (int, error) { return h.Pread(int(fd), p, int64(offset)) })
	})
}

func write(t *object.Thread, fd int32, p []byte) (object.Value, error) {
	return count(t)(oscall.Write(t, int(fd), p))
}

func vector(t *object.Thread, function string, buffers object.Value, memoryOf func(*object.Thread, object.Value) ([]byte, error)) (oscall.Vector, error) {
	if !object.IsSequence(buffers) {
		return oscall.Vector{}, object.TypeError.Errorf("%s() arg 2 must be a sequence", function)
	}
	return oscall.NewVector(t, buffers, memoryOf)
}

func readVector(t *object.Thread, fd int32, buffers object.Value) (object.Value, error) {
	parts, err := vector(t, "readv", buffers, object.WritableBytesOf)
	if err != nil {
		return object.Nil, err
	}
	data := make([]byte, parts.Size)
	n, err := oscall.Read(t, int(fd), data)
	parts.Scatter(data[:max(n, 0)])
	return count(t)(n, err)
}

func writeVector(t *object.Thread, fd int32, buffers object.Value) (object.Value, error) {
	parts, err := vector(t, "writev", buffers, object.BytesOf)
	if err != nil {
		return object.Nil, err
	}
	return write(t, fd, parts.Gather())
}

func descriptorPair(t *object.Thread, create func(host.Host) (int, int, error)) (object.Value, error) {
	return get(t, func(h host.Host) ([]int, error) {
		first, second, err := create(h)
		return []int{first, second}, err
	}, func(fds []int) object.Value { return intTuple(fds...) })
}

func pipe(t *object.Thread, flags int32) (object.Value, error) {
	return descriptorPair(t, func(h host.Host) (int, int, error) { return h.Pipe(int(flags)) })
}

func fsync(t *object.Thread, fd oscall.File) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error { return h.Fsync(int(fd)) })
}
