package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// permissionBits leaves out set-user-ID and the like.
const permissionBits = 0o777

func (h *Host) Open(dir int, name string, flags int, mode uint32) (int, error) {
	p, err := h.resolve(dir, name)
	if err != nil {
		return -1, err
	} else if p.full == nullDevice {
		return h.add(streamFile(flags&unix.O_ACCMODE, nil))
	}
	f := &file{system: system, path: p.full}
	if p.root != nil {
		f.fd, err = openBeneath(p.root, p.name, flags, h.permissions(mode))
	} else {
		f.system, f.readOnly = p.files, true
		f.fd, err = p.files.Open(host.Cwd, p.mounted(), flags, 0)
	}
	if err != nil {
		return -1, err
	}
	f.blocking.Store(flags&unix.O_NONBLOCK == 0)
	return h.add(f)
}

// openBeneath opens only regular files and folders: a device leads outside, and a FIFO could wait for ever.
func openBeneath(root *os.Root, name string, flags int, mode fs.FileMode) (int, error) {
	const known = unix.O_ACCMODE | unix.O_APPEND | unix.O_CREAT | unix.O_EXCL | unix.O_TRUNC | unix.O_DIRECTORY | unix.O_SYNC
	if flags&unix.O_NOFOLLOW != 0 {
		if info, err := root.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return -1, unix.ELOOP
		}
	}
	if flags&^(known|unix.O_NOFOLLOW|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY) != 0 {
		return -1, unix.EOPNOTSUPP
	}
	opened, err := root.OpenFile(name, flags&known|unix.O_NONBLOCK|unix.O_NOCTTY, mode)
	if err != nil {
		return -1, rootError(err)
	}
	defer func() { _ = opened.Close() }() // nothing was written
	if info, err := opened.Stat(); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return -1, unix.EACCES
	}
	return system.Dup(int(opened.Fd()))
}

func (h *Host) permissions(mode uint32) fs.FileMode {
	h.mu.Lock()
	defer h.mu.Unlock()
	return fs.FileMode(mode&permissionBits) &^ fs.FileMode(h.umask)
}

func (h *Host) Umask(mask int) (previous int, _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	previous, h.umask = h.umask, mask&permissionBits
	return previous, nil
}

func (h *Host) Stat(dir int, name string, flags int) (host.Stat, error) {
	p, err := h.resolve(dir, name)
	if err != nil {
		return host.Stat{}, err
	}
	return p.stat(flags)
}

func (p place) stat(flags int) (host.Stat, error) {
	if p.full == nullDevice {
		return deviceStatus, nil
	} else if p.root == nil {
		return p.files.Stat(host.Cwd, p.mounted(), flags)
	}
	stat := p.root.Stat
	if flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		stat = p.root.Lstat
	}
	info, err := stat(p.name)
	if err != nil {
		return host.Stat{}, rootError(err)
	}
	// Both types are the kernel's structure.
	return *(*host.Stat)(unsafe.Pointer(info.Sys().(*syscall.Stat_t))), nil
}

func (h *Host) Access(dir int, name string, mode uint32, flags int) error {
	p, err := h.resolve(dir, name)
	if err != nil {
		return err
	} else if p.root == nil && p.full != nullDevice {
		return p.files.Access(host.Cwd, p.mounted(), mode, flags)
	}
	st, err := p.stat(flags)
	if owners := uint32(st.Mode) >> 6; err == nil && owners&mode != mode {
		return unix.EACCES
	}
	return err
}

func (h *Host) Readlink(dir int, name string) (string, error) {
	p, err := h.resolve(dir, name)
	if err != nil {
		return "", err
	} else if p.root == nil {
		return p.files.Readlink(host.Cwd, p.mounted())
	}
	target, err := p.root.Readlink(p.name)
	return target, rootError(err)
}

func (h *Host) Chmod(dir int, name string, mode uint32, _ int) error {
	return h.alter(dir, name, func(root *os.Root, name string) error { return root.Chmod(name, fs.FileMode(mode&permissionBits)) })
}

func (h *Host) SetTimes(dir int, name string, times []unix.Timespec, _ int) error {
	accessed, modified := time.Now(), time.Now()
	if times != nil {
		accessed, modified = time.Unix(times[0].Unix()), time.Unix(times[1].Unix())
	}
	return h.alter(dir, name, func(root *os.Root, name string) error { return root.Chtimes(name, accessed, modified) })
}

func (h *Host) Truncate(name string, size int64) error {
	fd, err := h.Open(host.Cwd, name, unix.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = h.Close(fd) }() // nothing was written
	return h.Ftruncate(fd, size)
}

func (h *Host) Mkdir(dir int, name string, mode uint32) error {
	if _, err := h.Stat(dir, name, unix.AT_SYMLINK_NOFOLLOW); err == nil {
		return unix.EEXIST
	}
	return h.alter(dir, name, func(root *os.Root, name string) error { return root.Mkdir(name, h.permissions(mode)) })
}

func (h *Host) Link(oldDir int, oldName string, newDir int, newName string, _ int) error {
	return h.alterBoth(oldDir, oldName, newDir, newName, (*os.Root).Link)
}

func (h *Host) Rename(oldDir int, oldName string, newDir int, newName string) error {
	return h.alterBoth(oldDir, oldName, newDir, newName, (*os.Root).Rename)
}

// Symlink makes only links that point downwards, which no later move can turn
// into a trap for a program outside the sandbox.
func (h *Host) Symlink(target string, dir int, name string) error {
	if path.IsAbs(target) || slices.Contains(strings.Split(target, "/"), "..") {
		return unix.EPERM
	}
	return h.alter(dir, name, func(root *os.Root, name string) error { return root.Symlink(target, name) })
}

func (h *Host) Unlink(dir int, name string, flags int) error {
	return h.alter(dir, name, func(root *os.Root, name string) error {
		parent, err := root.Open(path.Dir(name))
		if err != nil {
			return err
		}
		defer func() { _ = parent.Close() }() // nothing was written
		return system.Unlink(int(parent.Fd()), path.Base(name), flags)
	})
}

func (h *Host) Getwd() (string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.cwd, nil
}

func (h *Host) Chdir(name string) error { return h.chdir(host.Cwd, name) }

func (h *Host) chdir(dir int, name string) error {
	p, err := h.resolve(dir, name)
	if err != nil {
		return err
	}
	if st, err := p.stat(0); err != nil {
		return err
	} else if st.Mode&unix.S_IFMT != unix.S_IFDIR {
		return unix.ENOTDIR
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cwd = p.full
	return nil
}

func (h *Host) Statfs(name string) (host.Volume, error) {
	fd, err := h.Open(host.Cwd, name, unix.O_RDONLY, 0)
	if err != nil {
		return host.Volume{}, err
	}
	defer func() { _ = h.Close(fd) }() // nothing was written
	return h.Fstatfs(fd)
}

// NativePath serves only paths in a Root that pass through no symbolic link.
func (h *Host) NativePath(name string) (native string, err error) {
	err = h.alter(host.Cwd, name, func(root *os.Root, name string) error {
		for step := name; step != "."; step = path.Dir(step) {
			if info, err := root.Lstat(step); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return unix.EACCES
			}
		}
		native, err = filepath.Abs(filepath.Join(root.Name(), name))
		return cmp.Or(err, checkName(root))
	})
	if err == unix.EROFS {
		return "", unix.EACCES
	}
	return native, err
}

// checkName fails if a root's folder is no longer found under its name.
func checkName(root *os.Root) error {
	held, err := root.Stat(".")
	if named, _ := os.Stat(root.Name()); err == nil && !os.SameFile(held, named) {
		return unix.EACCES
	}
	return err
}

func (h *Host) Chown(int, string, int, int, int) error { return unix.EPERM }
func (h *Host) Mknod(int, string, uint32, int) error   { return unix.EPERM }
func (h *Host) Sync() error                            { return unix.EPERM }
