package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// Mount shows either FS, read-only, or Root as the folder At.
type Mount struct {
	At   string
	FS   fs.FS
	Root *os.Root
}

type mount struct {
	prefix string // ends with a slash
	root   *os.Root
	// files holds a read-only mount under readOnlyAt, if root is nil.
	files host.Host
}

const readOnlyAt = "/mounted"

// arrange orders the mounts, and adds the folders that lead to them.
func arrange(granted []Mount) (mounts []*mount, err error) {
	folders := fstest.MapFS{}
	for _, g := range granted {
		prefix := strings.TrimSuffix(path.Clean(g.At), "/") + "/"
		switch {
		case !path.IsAbs(g.At):
			return nil, fmt.Errorf("the mount at %q needs an absolute path", g.At)
		case (g.FS == nil) == (g.Root == nil):
			return nil, fmt.Errorf("the mount at %q needs either FS or Root", g.At)
		case slices.ContainsFunc(mounts, func(m *mount) bool { return m.prefix == prefix }):
			return nil, fmt.Errorf("there are two mounts at %q", g.At)
		}
		mounts = append(mounts, &mount{prefix, g.Root, host.Mount(system, readOnlyAt, g.FS)})
		if prefix != "/" {
			folders[strings.Trim(prefix, "/")] = &fstest.MapFile{Mode: fs.ModeDir}
		}
	}
	mounts = append(mounts, &mount{prefix: "/", files: host.Mount(system, readOnlyAt, folders)})
	slices.SortStableFunc(mounts, func(a, b *mount) int { return len(b.prefix) - len(a.prefix) })
	return mounts, nil
}

// A place is a path that has been resolved.
type place struct {
	*mount
	full string
	name string // within the mount
}

// mounted is the place's path for mount.files.
func (p place) mounted() string { return readOnlyAt + "/" + p.name }

// resolve reads ".." as text, so no path leaves the sandbox's tree. Each os.Root contains its own symbolic links.
func (h *Host) resolve(dir int, name string) (p place, err error) {
	base := "/"
	switch {
	case name == "":
		return p, unix.ENOENT
	case len(name) >= unix.PathMax:
		return p, unix.ENAMETOOLONG
	case path.IsAbs(name):
	case dir == host.Cwd:
		base, err = h.Getwd()
	default:
		base, err = get(h, dir, func(f *file) (string, error) { return f.path, nil })
	}
	if err != nil {
		return p, err
	} else if base == "" {
		return p, unix.ENOTDIR
	}
	p.full = path.Join(base, name)
	for _, p.mount = range h.mounts {
		if inner, ok := strings.CutPrefix(p.full+"/", p.prefix); ok {
			p.name = path.Clean("./" + inner)
			break
		}
	}
	return p, nil
}

// alter calls change for a path that may be written.
func (h *Host) alter(dir int, name string, change func(root *os.Root, name string) error) error {
	p, err := h.resolve(dir, name)
	if err != nil {
		return err
	} else if p.root == nil {
		return unix.EROFS
	}
	return rootError(change(p.root, p.name))
}

// alterBoth is alter for two paths, which must be in the same mount.
func (h *Host) alterBoth(oldDir int, oldName string, newDir int, newName string, change func(root *os.Root, from, to string) error) error {
	return h.alter(oldDir, oldName, func(first *os.Root, from string) error {
		return h.alter(newDir, newName, func(second *os.Root, to string) error {
			if first != second {
				return unix.EXDEV
			}
			return change(first, from, to)
		})
	})
}

// rootError has EACCES for os.Root's own refusals, such as of a link that leads outside.
func rootError(err error) error { return errnoOf(err, unix.EACCES) }

func errnoOf(err error, otherwise unix.Errno) error {
	if err == nil {
		return nil
	} else if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return otherwise
}
