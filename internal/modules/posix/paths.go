package posix

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func pathMembers() []object.Member {
	return []object.Member{
		bind.F1("fspath(path)", oscall.FSPath),
		bind.F0("getcwd()", func(t *object.Thread) (object.Value, error) { return get(t, host.Host.Getwd, decoded) }),
		bind.F0("getcwdb()", func(t *object.Thread) (object.Value, error) { return get(t, host.Host.Getwd, bytesValue) }),
		bind.F1("chdir(path)", chdir),
		bind.F1("fchdir(fd)", func(t *object.Thread, fd oscall.File) (object.Value, error) {
			return audit("os.chdir", object.Int(int(fd))).then(t, func(h host.Host) error { return h.Fchdir(int(fd)) })
		}),
		bind.F4("chmod(path, mode, *, dir_fd=None, follow_symlinks=True)", chmod),
		bind.F2("fchmod(fd, mode)", func(t *object.Thread, fd, mode int32) (object.Value, error) {
			return chmod(t, descriptor(int(fd)), mode, host.Cwd, true)
		}),
		bind.F5("chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)", chown),
		bind.F3("fchown(fd, uid, gid)", func(t *object.Thread, fd int32, uid, gid oscall.ID) (object.Value, error) {
			return chown(t, descriptor(int(fd)), uid, gid, host.Cwd, true)
		}),
		bind.F3("lchown(path, uid, gid)", func(t *object.Thread, path oscall.Path, uid, gid oscall.ID) (object.Value, error) {
			return chown(t, oscall.PathOrFD{Path: path}, uid, gid, host.Cwd, false)
		}),
		bind.F5("utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)", utime),
		bind.F2("truncate(path, length)", truncate),
		bind.F3("mkdir(path, mode=0o777, *, dir_fd=None)", mkdir),
		bind.F4("mknod(path, mode=0o600, device=0, *, dir_fd=None)", mknod),
		bind.F3("mkfifo(path, mode=0o666, *, dir_fd=None)", func(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD) (object.Value, error) {
			return mknod(t, path, mode|unix.S_IFIFO, 0, dir)
		}),
		bind.F2("rmdir(path, *, dir_fd=None)", remover("os.rmdir", unix.AT_REMOVEDIR)),
		bind.F2("unlink(path, *, dir_fd=None)", remover("os.remove", 0)),
		bind.F2("remove(path, *, dir_fd=None)", remover("os.remove", 0)),
		bind.F4("rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", rename),
		bind.F4("replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", rename),
		bind.F5("link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)", link),
		bind.F4("symlink(src, dst, target_is_directory=False, *, dir_fd=None)", symlink),
		bind.F2("readlink(path, *, dir_fd=None)", func(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
			return get(t, func(h host.Host) (string, error) { return h.Readlink(int(dir), path.Name) }, path.Like, path.Object)
		}),
		bind.F1("umask(mask, /)", func(t *object.Thread, mask int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Umask(int(mask)) })
		}),
		bind.F0("sync()", func(t *object.Thread) (object.Value, error) { return oscall.None(t, host.Host.Sync) }),
	}
}

func bytesValue(s string) object.Value { return object.NewBytesFromString(s).Value() }

func chdir(t *object.Thread, path oscall.PathOrFD) (object.Value, error) {
	return audit("os.chdir", path.Object).then(t, func(h host.Host) error {
		if path.IsFD {
			return h.Fchdir(path.FD)
		}
		return h.Chdir(path.Name)
	}, path.Object)
}

func chmod(t *object.Thread, path oscall.PathOrFD, mode int32, dir oscall.DirFD, follow bool) (object.Value, error) {
	unsupported := false
	result, err := audit("os.chmod", path.Object, object.Int(int(mode)), dir.Value()).then(t, func(h host.Host) error {
		if path.IsFD {
			return h.Fchmod(path.FD, uint32(mode))
		}
		err := h.Chmod(int(dir), path.Name, uint32(mode), linkFlags(follow))
		unsupported = err == unix.EOPNOTSUPP && !follow
		return err
	}, path.Object)
	if unsupported {
		return object.Nil, object.NotImplementedError.Errorf("chmod: follow_symlinks unavailable on this platform")
	}
	return result, err
}

func chown(t *object.Thread, path oscall.PathOrFD, uid, gid oscall.ID, dir oscall.DirFD, follow bool) (object.Value, error) {
	if err := checkFD("chown", path, dir, follow); err != nil {
		return object.Nil, err
	}
	return audit("os.chown", path.Object, object.Int(int(uid)), object.Int(int(gid)), dir.Value()).then(t, func(h host.Host) error {
		if path.IsFD {
			return h.Fchown(path.FD, int(uid), int(gid))
		}
		return h.Chown(int(dir), path.Name, int(uid), int(gid), linkFlags(follow))
	}, path.Object)
}

func utime(t *object.Thread, path oscall.PathOrFD, times, ns object.Value, dir oscall.DirFD, follow bool) (object.Value, error) {
	var stamps []unix.Timespec
	var err error
	switch {
	case !times.IsNone() && !ns.IsNil():
		err = object.ValueError.Errorf("utime: you may specify either 'times' or 'ns' but not both")
	case !times.IsNone():
		stamps, err = timestamps(t, times, fromSeconds, "'times' must be either a tuple of two ints or None")
	case !ns.IsNil():
		stamps, err = timestamps(t, ns, fromNanoseconds, "'ns' must be a tuple of two ints")
	}
	if err == nil {
		err = checkFD("utime", path, dir, follow)
	}
	if err != nil {
		return object.Nil, err
	}
	if !path.IsFD {
		oscall.FlushPath(t, int(dir), path.Name)
	}
	return audit("os.utime", path.Object, times, ns.OrNone(), dir.Value()).then(t, func(h host.Host) error {
		if path.IsFD {
			return h.FsetTimes(path.FD, stamps)
		}
		return h.SetTimes(int(dir), path.Name, stamps, linkFlags(follow))
	}, path.Object)
}

func timestamps(t *object.Thread, v object.Value, convert func(*object.Thread, object.Value) (unix.Timespec, error), complaint string) (stamps []unix.Timespec, err error) {
	pair, ok := object.ExactTuple(v)
	if !ok || pair.Len() != 2 {
		return nil, object.TypeError.Errorf("utime: %s", complaint)
	}
	stamps = make([]unix.Timespec, 2)
	if stamps[0], err = convert(t, pair.At(0)); err == nil {
		stamps[1], err = convert(t, pair.At(1))
	}
	return stamps, err
}

func fromSeconds(t *object.Thread, v object.Value) (stamp unix.Timespec, err error) {
	stamp.Sec, err = oscall.Timestamp(t, v)
	if f, ok := object.AsFloat(v); ok {
		stamp.Nsec = min(int64((f-math.Floor(f))*1e9), 1e9-1)
	}
	return stamp, err
}

func fromNanoseconds(t *object.Thread, v object.Value) (stamp unix.Timespec, err error) {
	result, err := object.Binary(t, v, object.Int(1e9), object.DivMod)
	if err != nil {
		return stamp, err
	}
	parts, ok := object.ExactTuple(result)
	if !ok || parts.Len() != 2 {
		return stamp, object.TypeError.Errorf("%s.__divmod__() must return a 2-tuple, not %s", v.Type().ShortName(), result.Type().ShortName())
	}
	rest, err := object.Size(t, parts.At(1), object.OverflowError)
	if stamp.Nsec = int64(rest); err == nil {
		stamp.Sec, err = oscall.Timestamp(t, parts.At(0))
	}
	return stamp, err
}

func truncate(t *object.Thread, path oscall.PathOrFD, length int) (object.Value, error) {
	e := audit("os.truncate", path.Object, object.Int(length))
	if path.IsFD {
		return e.then(t, func(h host.Host) error { return h.Ftruncate(path.FD, int64(length)) })
	}
	oscall.FlushPath(t, host.Cwd, path.Name)
	return e.then(t, func(h host.Host) error { return h.Truncate(path.Name, int64(length)) }, path.Object)
}

func mkdir(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD) (object.Value, error) {
	return audit("os.mkdir", path.Object, object.Int(int(mode)), dir.Value()).then(t, func(h host.Host) error {
		return h.Mkdir(int(dir), path.Name, uint32(mode))
	}, path.Object)
}

func mknod(t *object.Thread, path oscall.Path, mode int32, d device, dir oscall.DirFD) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error { return h.Mknod(int(dir), path.Name, uint32(mode), int(d)) })
}

func remover(event string, flags int) func(*object.Thread, oscall.Path, oscall.DirFD) (object.Value, error) {
	return func(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
		return audit(event, path.Object, dir.Value()).then(t, func(h host.Host) error { return h.Unlink(int(dir), path.Name, flags) }, path.Object)
	}
}

func rename(t *object.Thread, from, to oscall.Path, fromDir, toDir oscall.DirFD) (object.Value, error) {
	oscall.FlushPath(t, int(fromDir), from.Name)
	return audit("os.rename", from.Object, to.Object, fromDir.Value(), toDir.Value()).then(t, func(h host.Host) error {
		return h.Rename(int(fromDir), from.Name, int(toDir), to.Name)
	}, from.Object, to.Object)
}

func link(t *object.Thread, from, to oscall.Path, fromDir, toDir oscall.DirFD, follow bool) (object.Value, error) {
	flags := 0
	if follow {
		flags = unix.AT_SYMLINK_FOLLOW
	}
	return audit("os.link", from.Object, to.Object, fromDir.Value(), toDir.Value()).then(t, func(h host.Host) error {
		return h.Link(int(fromDir), from.Name, int(toDir), to.Name, flags)
	}, from.Object, to.Object)
}

func symlink(t *object.Thread, target, path oscall.Path, _ bool, dir oscall.DirFD) (object.Value, error) {
	return audit("os.symlink", target.Object, path.Object, dir.Value()).then(t, func(h host.Host) error {
		return h.Symlink(target.Name, int(dir), path.Name)
	}, target.Object, path.Object)
}
