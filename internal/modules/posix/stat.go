package posix

import (
	"math/big"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var statResult = structseq.New(structseq.Spec{
	Name: "os.stat_result", Doc: "stat_result: Result from stat, fstat, or lstat.",
	Fields: "st_mode st_ino st_dev st_nlink st_uid st_gid st_size _ _ _",
	Hidden: "st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns st_blksize st_blocks st_rdev",
	Complete: func(fields []object.Value) {
		const wholeTimes, times = 7, 10
		for i := range 3 {
			if fields[times+i].IsNone() {
				fields[times+i] = fields[wholeTimes+i]
			}
		}
	},
})

var volumeResult = structseq.New(structseq.Spec{
	Name: "os.statvfs_result", Doc: "statvfs_result: Result from statvfs or fstatvfs.",
	Fields: "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax", Hidden: "f_fsid",
})

func statMembers() []object.Member {
	return []object.Member{
		statResult, volumeResult,
		bind.F3("stat(path, *, dir_fd=None, follow_symlinks=True)", stat),
		bind.F2("lstat(path, *, dir_fd=None)", func(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
			return stat(t, oscall.PathOrFD{Path: path}, dir, false)
		}),
		bind.F1("fstat(fd)", func(t *object.Thread, fd int32) (object.Value, error) {
			return statBy(t, func(h host.Host) (host.Stat, error) { return h.Fstat(int(fd)) })
		}),
		bind.F1("statvfs(path)", func(t *object.Thread, path oscall.PathOrFD) (object.Value, error) {
			return statVolume(t, path, path.Object)
		}),
		bind.F1("fstatvfs(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) { return statVolume(t, descriptor(int(fd))) }),
		bind.F5("access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)", access),
		bind.F1("major(device, /)", devicePart(unix.Major)),
		bind.F1("minor(device, /)", devicePart(unix.Minor)),
		bind.F2("makedev(major, minor, /)", makeDevice),
	}
}

func descriptor(fd int) oscall.PathOrFD {
	return oscall.PathOrFD{Path: oscall.Path{Object: object.Int(fd)}, FD: fd, IsFD: true}
}

func linkFlags(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

// checkFD rejects the options that make no sense for a descriptor.
func checkFD(function string, path oscall.PathOrFD, dir oscall.DirFD, follow bool) error {
	switch {
	case path.IsFD && dir != host.Cwd:
		return object.ValueError.Errorf("%s: can't specify dir_fd without matching path", function)
	case path.IsFD && !follow:
		return object.ValueError.Errorf("%s: cannot use fd and follow_symlinks together", function)
	}
	return nil
}

func stat(t *object.Thread, path oscall.PathOrFD, dir oscall.DirFD, follow bool) (object.Value, error) {
	if err := checkFD("stat", path, dir, follow); err != nil {
		return object.Nil, err
	}
	return statBy(t, func(h host.Host) (host.Stat, error) {
		if path.IsFD {
			return h.Fstat(path.FD)
		}
		return h.Stat(int(dir), path.Name, linkFlags(follow))
	}, path.Object)
}

func statBy(t *object.Thread, call func(host.Host) (host.Stat, error), filenames ...object.Value) (object.Value, error) {
	st, err := oscall.Get(t, call)
	if err == nil && oscall.FlushFile(t, oscall.IDOf(&st)) {
		st, err = oscall.Get(t, call)
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, filenames...)
	}
	return statResult.Make(t,
		object.Int(int(st.Mode)), object.Uint64(st.Ino), object.Uint64(uint64(st.Dev)), object.Int(int(st.Nlink)),
		object.Int(int(st.Uid)), object.Int(int(st.Gid)), object.Int64(st.Size),
		object.Int64(st.Atim.Sec), object.Int64(st.Mtim.Sec), object.Int64(st.Ctim.Sec),
		seconds(st.Atim), seconds(st.Mtim), seconds(st.Ctim),
		nanoseconds(st.Atim), nanoseconds(st.Mtim), nanoseconds(st.Ctim),
		object.Int(int(st.Blksize)), object.Int64(st.Blocks), object.Uint64(uint64(st.Rdev)),
	), nil
}

func seconds(ts unix.Timespec) object.Value {
	return object.Float(float64(ts.Sec) + float64(1e-9*float64(ts.Nsec)))
}

func nanoseconds(ts unix.Timespec) object.Value {
	if ts.Sec > -1<<33 && ts.Sec < 1<<33 {
		return object.Int64(ts.Nano())
	}
	n := big.NewInt(ts.Sec)
	return object.Big(n.Add(n.Mul(n, big.NewInt(1e9)), big.NewInt(ts.Nsec)))
}

func statVolume(t *object.Thread, path oscall.PathOrFD, filenames ...object.Value) (object.Value, error) {
	return get(t, func(h host.Host) (host.Volume, error) { return volumeOf(h, path) }, func(v host.Volume) object.Value {
		return volumeResult.Make(t, object.Int64(v.BlockSize), object.Int64(v.FragmentSize),
			object.Uint64(v.Blocks), object.Uint64(v.BlocksFree), object.Uint64(v.BlocksAvailable),
			object.Uint64(v.Files), object.Uint64(v.FilesFree), object.Uint64(v.FilesFree),
			object.Int64(v.Flags), object.Int64(v.NameMax), object.Uint64(v.ID))
	}, filenames...)
}

func access(t *object.Thread, path oscall.Path, mode int32, dir oscall.DirFD, effective, follow bool) (object.Value, error) {
	flags := linkFlags(follow)
	if effective {
		flags |= unix.AT_EACCESS
	}
	err := oscall.Do(t, func(h host.Host) error { return h.Access(int(dir), path.Name, uint32(mode), flags) })
	if _, raised := err.(*object.Exception); raised {
		return object.Nil, err
	}
	return object.Bool(err == nil), nil
}
