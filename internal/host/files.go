package host

import (
	"slices"

	"golang.org/x/sys/unix"
)

func (OS) Open(dir int, path string, flags int, mode uint32) (int, error) {
	return unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode)
}

func (OS) Stat(dir int, path string, flags int) (st Stat, err error) {
	err = unix.Fstatat(dir, path, &st, flags)
	return st, err
}

func (OS) Access(dir int, path string, mode uint32, flags int) error {
	return unix.Faccessat(dir, path, mode, flags)
}

func (OS) Chmod(dir int, path string, mode uint32, flags int) error {
	return unix.Fchmodat(dir, path, mode, flags)
}

func (OS) Chown(dir int, path string, uid, gid, flags int) error {
	return unix.Fchownat(dir, path, uid, gid, flags)
}

func (OS) SetTimes(dir int, path string, times []unix.Timespec, flags int) error {
	return unix.UtimesNanoAt(dir, path, times, flags)
}

func (OS) Link(oldDir int, oldPath string, newDir int, newPath string, flags int) error {
	return unix.Linkat(oldDir, oldPath, newDir, newPath, flags)
}

func (OS) Rename(oldDir int, oldPath string, newDir int, newPath string) error {
	return unix.Renameat(oldDir, oldPath, newDir, newPath)
}

func (OS) Readlink(dir int, path string) (string, error) {
	var target [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, path, target[:])
	if err != nil {
		return "", err
	}
	return string(target[:n]), nil
}

func (OS) Statfs(path string) (Volume, error) {
	var st unix.Statfs_t
	err := unix.Statfs(path, &st)
	return volumeOf(&st), err
}

func (OS) Truncate(path string, size int64) error        { return unix.Truncate(path, size) }
func (OS) Mkdir(dir int, path string, mode uint32) error { return unix.Mkdirat(dir, path, mode) }
func (OS) Symlink(target string, dir int, path string) error {
	return unix.Symlinkat(target, dir, path)
}
func (OS) Unlink(dir int, path string, flags int) error { return unix.Unlinkat(dir, path, flags) }
func (OS) NativePath(path string) (string, error)       { return path, nil }
func (OS) Getwd() (string, error)                       { return unix.Getwd() }
func (OS) Chdir(path string) error                      { return unix.Chdir(path) }
func (OS) Umask(mask int) (int, error)                  { return unix.Umask(mask), nil }

// ReadFile returns the contents of a file of h.
func ReadFile(h Host, path string) ([]byte, error) {
	fd, err := h.Open(Cwd, path, unix.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = h.Close(fd) }()
	st, err := h.Fstat(fd)
	if err != nil {
		return nil, err
	}
	// One byte more leaves room for the read that finds the end.
	for data := make([]byte, 0, st.Size+1); ; {
		data = slices.Grow(data, 1)
		n, err := h.Read(fd, data[len(data):cap(data)])
		if err != nil || n == 0 {
			return data, err
		}
		data = data[:len(data)+n]
	}
}
