package exception

import (
	"syscall"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// errnoClasses holds the subclass that OSError(errno, ...) makes.
var errnoClasses = map[syscall.Errno]*object.Type{
	syscall.EAGAIN: object.BlockingIOError, syscall.EALREADY: object.BlockingIOError, syscall.EINPROGRESS: object.BlockingIOError,
	syscall.EPIPE: object.BrokenPipeError, syscall.ESHUTDOWN: object.BrokenPipeError,
	syscall.EACCES: object.PermissionError, syscall.EPERM: object.PermissionError,
	syscall.ECHILD:       object.ChildProcessError,
	syscall.ECONNABORTED: object.ConnectionAbortedError,
	syscall.ECONNREFUSED: object.ConnectionRefusedError,
	syscall.ECONNRESET:   object.ConnectionResetError,
	syscall.EEXIST:       object.FileExistsError,
	syscall.EINTR:        object.InterruptedError,
	syscall.EISDIR:       object.IsADirectoryError,
	syscall.ENOENT:       object.FileNotFoundError,
	syscall.ENOTDIR:      object.NotADirectoryError,
	syscall.ESRCH:        object.ProcessLookupError,
	syscall.ETIMEDOUT:    object.TimeoutError,
}

const charactersWritten = "characters_written"

func init() {
	define(object.OSError, osErrorStr,
		bind.New(bind.Raw("OSError($type, *args, **kwargs)", newOSError)),
		bind.Init(bind.Raw("OSError($self, /, *args, **kwargs)", initOSError)),
		bind.F1("__reduce__($self, /)", reduceOSError),
		bind.GetSet(charactersWritten, getCharactersWritten, setCharactersWritten))
}

// parsesInInit reports whether cls overrides only __init__, whose arguments
// __new__ then cannot understand.
func parsesInInit(cls *object.Type) bool {
	return !cls.InheritsFromGo(object.OSError, nameInit) && cls.InheritsFromGo(object.OSError, nameNew)
}

// hasErrno reports whether args are (errno, strerror[, filename[, winerror[, filename2]]]).
func hasErrno(args []object.Value) bool { return 2 <= len(args) && len(args) <= 5 }

func newOSError(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args := object.Unchecked[object.Type](args[0]), args[1:]
	if parsesInInit(cls) {
		return object.AllocException(t, cls, nil).Value(), nil
	}
	if kw != nil {
		return object.Nil, noKeywords(cls)
	}
	if cls == object.OSError && hasErrno(args) {
		if errno, ok := object.AsInt64(args[0]); ok && errnoClasses[syscall.Errno(errno)] != nil {
			cls = errnoClasses[syscall.Errno(errno)]
		}
	}
	e := object.AllocException(t, cls, nil)
	return e.Value(), fillOSError(t, e, args)
}

func initOSError(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch e := asException(args[0]); {
	case !parsesInInit(e.Type()):
		return object.None, nil
	case kw != nil:
		return object.Nil, noKeywords(e.Type())
	default:
		return object.None, fillOSError(t, e, args[1:])
	}
}

func fillOSError(t *object.Thread, e *object.Exception, args []object.Value) error {
	if !hasErrno(args) {
		e.SetArgs(args)
		return nil
	}
	e.Set("errno", args[0])
	e.Set("strerror", args[1])
	if len(args) == 2 || args[2].IsNone() {
		e.SetArgs(args)
		return nil
	}
	if e.Type() == object.BlockingIOError && (object.HasIndex(args[2]) || args[2].Type().Slots().Float != nil) {
		e.SetArgs(args)
		return setCharactersWritten(t, e, args[2])
	}
	e.Set("filename", args[2])
	if len(args) == 5 && !args[4].IsNone() {
		e.Set("filename2", args[4])
	}
	e.SetArgs(args[:2])
	return nil
}

func osErrorStr(t *object.Thread, v object.Value) (object.Value, error) {
	e := asException(v)
	errno, reason, filename, filename2 := e.Get("errno"), e.Get("strerror"), e.Get("filename"), e.Get("filename2")
	switch {
	case !filename.IsNil() && !filename2.IsNil():
		return object.Sprintf(t, "[Errno %s] %s: %v -> %v", errno.OrNone(), reason.OrNone(), filename, filename2)
	case !filename.IsNil():
		return object.Sprintf(t, "[Errno %s] %s: %v", errno.OrNone(), reason.OrNone(), filename)
	case !errno.IsNil() && !reason.IsNil():
		return object.Sprintf(t, "[Errno %s] %s", errno, reason)
	}
	return str(t, v)
}

func reduceOSError(t *object.Thread, e *object.Exception) (object.Value, error) {
	args := e.ArgTuple()
	if filename := e.Get("filename"); args.Len() == 2 && !filename.IsNil() {
		all := []object.Value{args.At(0), args.At(1), filename}
		if filename2 := e.Get("filename2"); !filename2.IsNil() {
			all = append(all, object.None, filename2)
		}
		args = object.NewTuple(all...)
	}
	return reduction(e, args, e.State(t)), nil
}

func getCharactersWritten(_ *object.Thread, e *object.Exception) (object.Value, error) {
	if n := e.Get(charactersWritten); !n.IsNil() {
		return n, nil
	}
	return object.Nil, object.AttributeError.Errorf(charactersWritten)
}

func setCharactersWritten(t *object.Thread, e *object.Exception, v object.Value) error {
	if v.IsNil() {
		_, err := getCharactersWritten(t, e)
		e.Set(charactersWritten, object.Nil)
		return err
	}
	n, err := object.Size(t, v, object.ValueError)
	if err == nil {
		e.Set(charactersWritten, object.Int(n))
	}
	return err
}
