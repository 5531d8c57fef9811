// Package posix is the module behind os. It has no fork, which Go cannot do.
package posix

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

// features tells os which functions take descriptors, dir_fd and follow_symlinks.
const features = `FACCESSAT FCHDIR FCHMOD FCHMODAT FCHOWN FCHOWNAT FDOPENDIR FSTATAT FSTATVFS FTRUNCATE FUTIMENS
	LINKAT LCHOWN LSTAT LUTIMES MKDIRAT MKFIFOAT MKNODAT OPENAT READLINKAT RENAMEAT SYMLINKAT UNLINKAT UTIMENSAT`

// exitStatuses are those of sysexits.h, from 64 up.
const exitStatuses = "USAGE DATAERR NOINPUT NOUSER NOHOST UNAVAILABLE SOFTWARE OSERR OSFILE CANTCREAT IOERR TEMPFAIL PROTOCOL NOPERM CONFIG"

func init() {
	object.RegisterModule("posix", func(t *object.Thread, m *object.Module) error {
		m.Add(t, slices.Concat(statMembers(), pathMembers(), pathSyntaxMembers(), directoryMembers(), descriptorMembers(),
			terminalMembers(), processMembers(), programMembers(), identityMembers(), systemMembers(), extensionMembers(),
			posixSpawnMembers(), regionMembers(), configurationMembers(t))...)
		m.Add(t, bind.Const("error", object.OSError), bind.Const("environ", environ(t)), bind.Const("EX_OK", 0))
		m.Add(t, numbered("EX_", exitStatuses, 64)...)
		m.Add(t, bind.Const("RTLD_LOCAL", 0), bind.Const("RTLD_LAZY", 1), bind.Const("RTLD_NOW", 2), bind.Const("RTLD_GLOBAL", 0x100))
		oscall.AddConstants(t, m, sysconst.Posix)
		have := object.NewList(t)
		for name := range strings.FieldsSeq(features) {
			have.Append(t, object.NewStr("HAVE_"+name).Value())
		}
		m.Set(t, "_have_functions", have.Value())
		return nil
	})
}

// An event is an audit event that precedes a call of the host.
type event struct {
	name string
	args []object.Value
}

func audit(name string, args ...object.Value) event { return event{name, args} }

func (e event) raise(t *object.Thread) error { return object.Hooks.Audit(t, e.name, e.args...) }

// then is oscall.None, unless an audit hook objects.
func (e event) then(t *object.Thread, call func(host.Host) error, filenames ...object.Value) (object.Value, error) {
	if err := e.raise(t); err != nil {
		return object.Nil, err
	}
	return oscall.None(t, call, filenames...)
}

func ints[T int | int32](numbers ...T) []object.Value {
	values := make([]object.Value, len(numbers))
	for i, n := range numbers {
		values[i] = object.Int(int(n))
	}
	return values
}

func intTuple(numbers ...int) object.Value { return object.NewTuple(ints(numbers...)...).Value() }

// get is oscall.Get for a built-in that converts the result or raises OSError.
func get[T any](t *object.Thread, call func(host.Host) (T, error), convert func(T) object.Value, filenames ...object.Value) (object.Value, error) {
	result, err := oscall.Get(t, call)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, filenames...)
	}
	return convert(result), nil
}

func decoded(name string) object.Value { return oscall.FSDecode(name).Value() }

// numbered declares constants that count up from first.
func numbered(prefix, names string, first int) (members []object.Member) {
	for i, name := range strings.Fields(names) {
		members = append(members, bind.Const(prefix+name, first+i))
	}
	return members
}

// callIn calls a function of another module.
func callIn(t *object.Thread, module, name string, args ...object.Value) (object.Value, error) {
	function, err := object.ImportFrom(t, module, name)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, function, args...)
}
