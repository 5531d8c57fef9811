package posix

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

func directoryMembers() []object.Member {
	return []object.Member{entryType, bind.F1("listdir(path=None)", listDir), bind.F1("scandir(path=None)", scanDir)}
}

// A listing is an open directory.
type listing struct {
	folder oscall.Folder
	fd     int // -1 once closed
	ahead  []host.DirEntry
}

func openListing(t *object.Thread, event string, folder oscall.Folder) (listing, error) {
	if err := audit(event, folder.Object).raise(t); err != nil {
		return listing{}, err
	}
	fd, err := oscall.Get(t, func(h host.Host) (int, error) {
		// A fresh description leaves the position of the caller's alone.
		if folder.IsFD {
			return h.Open(folder.FD, ".", unix.O_RDONLY|unix.O_DIRECTORY, 0)
		}
		return h.Open(host.Cwd, folder.Name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	})
	if err != nil {
		return listing{}, object.OSErrorFrom(t, err, folder.Object)
	}
	return listing{folder: folder, fd: fd}, nil
}

// next closes the directory at its end, and on an error.
func (l *listing) next(t *object.Thread) (entry host.DirEntry, ok bool, err error) {
	if len(l.ahead) == 0 && l.fd >= 0 {
		t.Block(sched.Wait{Kind: sched.ForIO})
		l.ahead, err = t.Runtime.Host.ReadDir(l.fd)
		t.Unblock()
	}
	if len(l.ahead) == 0 {
		l.close(t)
		return entry, false, err
	}
	entry, l.ahead = l.ahead[0], l.ahead[1:]
	return entry, true, nil
}

func (l *listing) close(t *object.Thread) {
	if l.fd >= 0 {
		_ = t.Runtime.Host.Close(l.fd) // nothing was written
	}
	l.fd, l.ahead = -1, nil
}

func listDir(t *object.Thread, folder oscall.Folder) (object.Value, error) {
	l, err := openListing(t, "os.listdir", folder)
	if err != nil {
		return object.Nil, err
	}
	for names := object.NewList(t); ; {
		entry, ok, err := l.next(t)
		if err != nil {
			return object.Nil, object.OSErrorFrom(t, err, folder.Object)
		} else if !ok {
			return names.Value(), nil
		}
		names.Append(t, folder.Like(entry.Name))
	}
}

// scanner is the iterator that scandir returns.
type scanner struct {
	object.Header
	mu sched.Mutex
	listing
}

var scannerType = object.NewType[scanner]("posix.ScandirIterator", object.ObjectType, 0)

func init() {
	scannerType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: scannerNext, Finalize: finalizeScanner},
		Members: func() []object.Member {
			return []object.Member{
				bind.F1("__enter__($self, /)", object.Self),
				bind.F2("__exit__($self, /, *args)", func(t *object.Thread, s *scanner, _ *object.Tuple) (object.Value, error) { return scannerClose(t, s) }),
				bind.F1("close($self, /)", scannerClose),
			}
		},
	})
}

func scanDir(t *object.Thread, folder oscall.Folder) (object.Value, error) {
	l, err := openListing(t, "os.scandir", folder)
	if err != nil {
		return object.Nil, err
	}
	s := object.New[scanner](t, scannerType)
	s.listing = l
	return s.Value(), nil
}

func scannerNext(t *object.Thread, self object.Value) (object.Value, error) {
	s := object.Unchecked[scanner](self)
	s.mu.Lock(&t.Thread)
	found, ok, err := s.next(t)
	s.mu.Unlock()
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, s.folder.Object)
	} else if !ok {
		return object.Nil, nil
	}
	e := &entry{Header: entryType.ObjectHeader(), found: found, name: s.folder.Like(found.Name), dir: oscall.DirFD(s.folder.FD)}
	if e.path = (oscall.Path{Name: found.Name, Object: e.name}); !s.folder.IsFD {
		e.dir, e.path.Name = host.Cwd, strings.TrimSuffix(s.folder.Name, "/")+"/"+found.Name
		e.path.Object = s.folder.Like(e.path.Name)
	}
	return e.Value(), nil
}

func (s *scanner) closeIfOpen(t *object.Thread) (wasOpen bool) {
	t.UnwatchLifetime(s.Value())
	s.mu.Lock(&t.Thread)
	defer s.mu.Unlock()
	defer s.close(t)
	return s.fd >= 0
}

func scannerClose(t *object.Thread, s *scanner) (object.Value, error) {
	s.closeIfOpen(t)
	return object.None, nil
}

func finalizeScanner(t *object.Thread, self object.Value) error {
	if object.Unchecked[scanner](self).closeIfOpen(t) {
		oscall.WarnUnclosed(t, self, "scandir iterator ")
	}
	return nil
}

// entry is a DirEntry.
type entry struct {
	object.Header
	found       host.DirEntry
	name        object.Value
	path        oscall.Path
	dir         oscall.DirFD
	stat, lstat object.Field // cached
}

var entryType = object.NewType[entry]("posix.DirEntry", object.ObjectType, 0)

func init() {
	entryType.Define(object.Spec{
		Slots: object.Slots{Repr: func(t *object.Thread, self object.Value) (object.Value, error) {
			return object.Sprintf(t, "<DirEntry %v>", object.Unchecked[entry](self).name)
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.ReadOnly("name", func(e *entry) object.Value { return e.name }),
				bind.ReadOnly("path", func(e *entry) object.Value { return e.path.Object }),
				bind.F1("__fspath__($self, /)", func(_ *object.Thread, e *entry) (object.Value, error) { return e.path.Object, nil }),
				bind.F1("inode($self, /)", func(_ *object.Thread, e *entry) (object.Value, error) { return object.Uint64(e.found.Inode), nil }),
				bind.F2("stat($self, /, *, follow_symlinks=True)", entryStat),
				bind.F2("is_dir($self, /, *, follow_symlinks=True)", entryTest(unix.DT_DIR)),
				bind.F2("is_file($self, /, *, follow_symlinks=True)", entryTest(unix.DT_REG)),
				bind.F1("is_symlink($self, /)", func(t *object.Thread, e *entry) (object.Value, error) { return entryTest(unix.DT_LNK)(t, e, false) }),
				bind.F1("is_junction($self, /)", func(*object.Thread, *entry) (object.Value, error) { return object.Bool(false), nil }),
				bind.ClassGetItem(),
			}
		},
	})
}

// needsStat reports whether the directory has not told the type that is asked for.
func (e *entry) needsStat(follow bool) bool {
	return e.found.Type == unix.DT_UNKNOWN || follow && e.found.Type == unix.DT_LNK
}

func entryStat(t *object.Thread, e *entry, follow bool) (object.Value, error) {
	cache := &e.lstat
	if follow = follow && e.needsStat(true); follow {
		cache = &e.stat
	}
	if cache.Load().IsNil() {
		result, err := stat(t, oscall.PathOrFD{Path: e.path}, e.dir, follow)
		if err != nil {
			return object.Nil, err
		}
		cache.CompareAndSwap(object.Nil, result)
	}
	return cache.Load(), nil
}

func entryTest(kind uint8) func(*object.Thread, *entry, bool) (object.Value, error) {
	return func(t *object.Thread, e *entry, follow bool) (object.Value, error) {
		if !e.needsStat(follow) {
			return object.Bool(e.found.Type == kind), nil
		}
		result, err := entryStat(t, e, follow)
		if object.ErrorIs(err, object.FileNotFoundError) {
			return object.Bool(false), nil
		} else if err != nil {
			return object.Nil, err
		}
		// The DT_* constants are the type bits of a mode.
		mode := object.Unchecked[object.Tuple](result).At(0).Small()
		return object.Bool(mode&unix.S_IFMT == int(kind)<<12), nil
	}
}
