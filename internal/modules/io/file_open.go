package io

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// fileMode is a parsed mode of FileIO.
type fileMode struct {
	action             byte // one of "rwxa"
	readable, writable bool
}

func parseFileMode(mode string) (m fileMode, err error) {
	actions, updates := 0, 0
	for _, c := range []byte(mode) {
		switch c {
		case 'r', 'w', 'x', 'a':
			m.action = c
			actions++
		case '+':
			updates++
		case 'b':
		default:
			return m, object.ValueError.Errorf("invalid mode: %s", mode)
		}
	}
	if actions != 1 || updates > 1 {
		return m, object.ValueError.Errorf("Must have exactly one of create/read/write/append mode and at most one plus")
	}
	m.readable, m.writable = m.action == 'r' || updates > 0, m.action != 'r' || updates > 0
	return m, nil
}

func (m fileMode) String() string {
	if m.readable && m.writable {
		return strings.ReplaceAll(string(m.action), "w", "r") + "b+"
	}
	if m.action == 0 {
		return "wb"
	}
	return string(m.action) + "b"
}

func (m fileMode) flags() int {
	flags := unix.O_CLOEXEC
	switch m.action {
	case 'w':
		flags |= unix.O_CREAT | unix.O_TRUNC
	case 'x':
		flags |= unix.O_CREAT | unix.O_EXCL
	case 'a':
		flags |= unix.O_CREAT | unix.O_APPEND
	}
	switch {
	case m.readable && m.writable:
		return flags | unix.O_RDWR
	case m.writable:
		return flags | unix.O_WRONLY
	}
	return flags | unix.O_RDONLY
}

func fileInit(t *object.Thread, f *file, name object.Value, mode string, closeFD bool, opener object.Value) (object.Value, error) {
	if err := f.state().release(t); err != nil {
		return object.Nil, err
	}
	fd, path, err := fileTarget(t, name)
	if err != nil {
		return object.Nil, err
	}
	o := &openFile{ownsFD: closeFD}
	if o.fileMode, err = parseFileMode(mode); err != nil {
		return object.Nil, err
	}
	if err := object.Hooks.Audit(t, "open", name, object.NewStr(mode).Value(), object.Int(o.flags())); err != nil {
		return object.Nil, err
	}
	byName := fd < 0
	if byName && !closeFD {
		return object.Nil, object.ValueError.Errorf("Cannot use closefd=False with file name")
	}
	if byName {
		if fd, err = openByName(t, name, path, o.flags(), opener); err != nil {
			return object.Nil, err
		}
	}
	o.fd.Store(int64(fd))
	if err = o.inspect(t, name); err == nil {
		err = object.SetAttr(t, f.Value(), nameName, name)
	}
	if err == nil {
		f.opened.Store(o)
		t.WatchLifetime(f.Value())
	} else if byName {
		_ = o.release(t) // the first error matters more
	}
	return orNone(err)
}

// fileTarget returns the descriptor that name is, or else -1 and its path.
func fileTarget(t *object.Thread, name object.Value) (fd int, path string, err error) {
	if err := oscall.WarnIfBool(t, name); err != nil {
		return 0, "", err
	}
	if object.HasIndex(name) {
		if fd, err = oscall.CInt(t, name); fd < 0 {
			return 0, "", object.ValueError.Errorf("negative file descriptor")
		} else if err == nil {
			return fd, "", nil
		}
	}
	path, err = oscall.Encode(t, name)
	return -1, path, err
}

func openByName(t *object.Thread, name object.Value, path string, flags int, opener object.Value) (int, error) {
	if opener.IsNone() {
		oscall.FlushPath(t, host.Cwd, path)
		fd, err := oscall.Get(t, func(h host.Host) (int, error) { return h.Open(host.Cwd, path, flags, 0o666) })
		if err != nil {
			return 0, object.OSErrorFrom(t, err, name)
		}
		return fd, nil
	}
	result, err := object.Call(t, opener, name, object.Int(flags))
	if err != nil {
		return 0, err
	} else if !object.IsInt(result) {
		return 0, object.TypeError.Errorf("expected integer from opener")
	}
	fd, err := oscall.CInt(t, result)
	if fd < 0 {
		return 0, object.ValueError.Errorf("opener returned %d", fd)
	} else if err == nil {
		_, err = oscall.Int(t, func(h host.Host) (int, error) { return h.Fcntl(fd, unix.F_SETFD, unix.FD_CLOEXEC) })
	}
	return fd, err
}

// inspect learns what sort of file has been opened, and moves to its end for appending.
func (o *openFile) inspect(t *object.Thread, name object.Value) error {
	fd := int(o.fd.Load())
	st, err := oscall.Get(t, func(h host.Host) (host.Stat, error) { return h.Fstat(fd) })
	if err != nil {
		return object.OSErrorFrom(t, err)
	}
	o.kind, o.size, o.blockSize = uint32(st.Mode)&unix.S_IFMT, int(st.Size), int(st.Blksize)
	if o.kind == unix.S_IFDIR {
		return object.OSErrorFrom(t, unix.EISDIR, name)
	}
	// The standard streams are never dropped, so nothing needs to flush them early.
	if o.regular() && o.ownsFD {
		o.id = oscall.IDOf(&st)
	}
	if o.action == 'a' {
		if _, err := t.Runtime.Host.Lseek(fd, 0, unix.SEEK_END); err != nil && err != unix.ESPIPE {
			return object.OSErrorFrom(t, err)
		}
	}
	return nil
}
