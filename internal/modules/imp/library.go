package imp

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/stdlib"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// library is a runtime's view of the embedded standard library.
type library struct {
	open  sync.Once
	files fs.FS
	err   error
	root  string
	cache cache  // or nil
	scout *scout // or nil
}

// deferredModule runs on first use. It would otherwise bring dataclasses and inspect to every user of traceback or logging.
const deferredModule = "_colorize"

var libraries = object.NewPerRuntime[library]()

func (l *library) ready(t *object.Thread) error {
	l.open.Do(func() {
		l.files, l.err = stdlib.Open()
		l.root = oscall.FSDecode(t.Runtime.Config.LibraryDir).String()
		l.cache = openCache(t.Runtime)
		l.scout = newScout(t.Runtime, l)
	})
	return l.err
}

func fillLibrary(t *object.Thread, m *object.Module) error {
	l := libraries.Get(t)
	m.Add(t,
		bind.Const("root", oscall.FSDecode(t.Runtime.Config.LibraryDir)),
		bind.Const("deferred", object.Intern(deferredModule)),
		bind.F1("read(path, /)", l.read),
		bind.F1("listdir(path, /)", l.list),
		bind.F1("isdir(path, /)", l.isDir),
		bind.F2("find(folder, name, /)", l.find),
		bind.F1("load_code(path, /)", l.loadCode),
	)
	return l.ready(t)
}

// nameOf returns the name in the library of one of its paths, and an invalid name for any other.
func (l *library) nameOf(full *object.Str) string {
	if name, ok := strings.CutPrefix(path.Clean(full.String())+"/", l.root+"/"); ok {
		return path.Clean(name)
	}
	return ""
}

func notFound(t *object.Thread, full *object.Str) error {
	return object.OSErrorFrom(t, unix.ENOENT, full.Value())
}

func (l *library) read(t *object.Thread, full *object.Str) (object.Value, error) {
	data, err := fs.ReadFile(l.files, l.nameOf(full))
	if err != nil {
		return object.Nil, notFound(t, full)
	}
	return object.AdoptBytes(data).Value(), nil
}

func (l *library) list(t *object.Thread, full *object.Str) (object.Value, error) {
	entries, err := fs.ReadDir(l.files, l.nameOf(full))
	if err != nil {
		return object.Nil, notFound(t, full)
	}
	names := object.NewListSized(t, len(entries))
	for _, entry := range entries {
		names.Append(t, object.NewStr(entry.Name()).Value())
	}
	return names.Value(), nil
}

func (l *library) isDir(_ *object.Thread, full *object.Str) (object.Value, error) {
	info, err := fs.Stat(l.files, l.nameOf(full))
	return object.Bool(err == nil && info.IsDir()), nil
}

// find returns the path of the source of the package or module name in a folder, or None.
func (l *library) find(_ *object.Thread, folder, name *object.Str) (object.Value, error) {
	if name.Len() == 0 || strings.ContainsAny(name.String(), "/.") {
		return object.None, nil
	}
	inner := l.nameOf(folder)
	for _, suffix := range []string{"/__init__.py", ".py"} {
		if _, err := fs.Stat(l.files, path.Join(inner, name.String()+suffix)); err == nil && inner != "" {
			return object.NewStr(folder.String() + "/" + name.String() + suffix).Value(), nil
		}
	}
	return object.None, nil
}

func (l *library) loadCode(t *object.Thread, full *object.Str) (object.Value, error) {
	code, err := l.code(t, l.nameOf(full), full.String())
	return code.Value(), err
}

// code returns a file of the library, compiled under filename.
func (l *library) code(t *object.Thread, name, filename string) (*object.Code, error) {
	if err := l.ready(t); err != nil {
		return nil, err
	}
	load := l.cached
	if l.scout != nil {
		load = l.scout.take
	}
	if code := load(t, filename); code != nil {
		return code, nil
	}
	if err := stdlib.CheckVersion(); err != nil {
		return nil, object.SystemError.Errorf("%s", err)
	}
	source, err := fs.ReadFile(l.files, name)
	if err != nil {
		return nil, notFound(t, object.NewStr(filename))
	}
	code, err := frontend.Code(t, object.AdoptBytes(source).Value(), frontend.Options{Filename: filename, Mode: syntax.ModeExec, Optimize: -1})
	if err == nil {
		l.store(t, code)
	}
	return code, err
}
