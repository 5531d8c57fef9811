// Package multiprocessing implements _multiprocessing and _posixshmem: the named
// semaphores and memory that processes share. Both are files in host.SharedMemoryDir.
package multiprocessing

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func init() {
	object.RegisterModule("_multiprocessing", func(t *object.Thread, m *object.Module) error {
		m.Add(t, semLockType, bind.Const("flags", object.NewDict(t)),
			bind.F1("sem_unlink(name, /)", func(t *object.Thread, name string) (object.Value, error) {
				return oscall.None(t, func(h host.Host) error { return unlink(h, semaphorePrefix, name) })
			}))
		return nil
	})
	object.RegisterModule("_posixshmem", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.F3("shm_open(path, flags, mode=0o777)", openShared), bind.F1("shm_unlink(path, /)", unlinkShared))
		return nil
	})
}

// semaphorePrefix is not the C library's, whose semaphores have another layout.
const semaphorePrefix = "gorgon-sem."

func pathOf(prefix, name string) (string, error) {
	if name = strings.TrimLeft(name, "/"); name == "" || strings.Contains(name, "/") {
		return "", unix.EINVAL
	}
	return host.SharedMemoryDir + "/" + prefix + name, nil
}

func open(h host.Host, prefix, name string, flags int, mode uint32) (int, error) {
	path, err := pathOf(prefix, name)
	if err != nil {
		return -1, err
	}
	return h.Open(host.Cwd, path, flags|unix.O_NOFOLLOW, mode)
}

func unlink(h host.Host, prefix, name string) error {
	path, err := pathOf(prefix, name)
	if err != nil {
		return unix.ENOENT
	}
	return h.Unlink(host.Cwd, path, 0)
}

// nameOf refuses what cannot be a file's name in UTF-8.
func nameOf(t *object.Thread, path *object.Str) (string, error) {
	name, err := object.Hooks.Encode(t, path, "utf-8", "strict")
	if err != nil {
		return "", err
	}
	if strings.IndexByte(name.String(), 0) >= 0 {
		return "", object.ValueError.Errorf("embedded null character")
	}
	return name.String(), nil
}

func openShared(t *object.Thread, path *object.Str, flags, mode int32) (object.Value, error) {
	name, err := nameOf(t, path)
	if err != nil {
		return object.Nil, err
	}
	return oscall.Int(t, func(h host.Host) (int, error) { return open(h, "", name, int(flags), uint32(mode)) }, path.Value())
}

func unlinkShared(t *object.Thread, path *object.Str) (object.Value, error) {
	name, err := nameOf(t, path)
	if err != nil {
		return object.Nil, err
	}
	return oscall.None(t, func(h host.Host) error { return unlink(h, "", name) }, path.Value())
}
