package bridge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
)

// A Failure is a Python exception as Go sees it.
type Failure struct {
	Type, Message, Traceback string
	// Classes names the exception's class and its ancestors.
	Classes []string
	// Causes holds the Go error that it stands for, its errno, its __cause__ and the members of a group.
	Causes []error
	// Exception is nil if Go made the failure, or if the thread was in no state to offer it.
	Exception *Handle
}

var (
	goErrorType = object.NewExceptionType("gorgon.GoError", object.RuntimeError)
	goPanicType = object.NewExceptionType("gorgon.GoPanic", object.RuntimeError)
	// heldErrorType keeps a Go error in an exception's __dict__, under nameOriginal.
	heldErrorType = object.NewType[wrapper]("gorgon.OriginalError", object.ObjectType, 0)
	nameOriginal  = object.Intern("__go_error__")
)

// relayed is the panic of a Go function that stands for Python code and has no result for an error.
type relayed struct{ error }

func (r relayed) Unwrap() error { return r.error }

// className leaves out the module of a class that the program defined at its top level.
func className(class *object.Type) string {
	return printable(strings.TrimPrefix(class.FullName(), "__main__."))
}

func describe(e *object.Exception) *Failure {
	f := &Failure{Type: className(e.Type())}
	for _, class := range e.Type().MRO() {
		f.Classes = append(f.Classes, className(class))
	}
	return f
}

// bareError needs no thread.
func bareError(e *object.Exception) error {
	f := describe(e)
	f.Message = printable(strings.TrimPrefix(strings.TrimPrefix(e.Error(), e.Type().Name()), ": "))
	return Public.Error(f)
}

// errorToGo takes how many errors have been described on the way to e.
func errorToGo(c *interp.Caller, e *object.Exception, described int) error {
	const maxLinked = 8
	f := describe(e)
	f.Exception, f.Traceback, f.Message = newHandle(c, e.Value()), printable(report.Plain(c.T, e.Value())), "<exception str() failed>"
	if text, err := object.StrOf(c.T, e.Value()); err == nil {
		f.Message = printable(text.String())
	}
	if held, ok := object.Cast[wrapper](object.OwnAttr(e.Value(), nameOriginal).OrNone(), heldErrorType); ok {
		f.Causes = append(f.Causes, held.value.Interface().(error))
	}
	if object.OSError.Accepts(e.Value()) {
		if errno := e.Get("errno").OrNone(); errno.IsSmall() && errno.Small() > 0 {
			f.Causes = append(f.Causes, syscall.Errno(errno.Small()))
		}
	}
	links := linked(e)
	for _, link := range links {
		if next, ok := object.AsException(link); ok && described < maxLinked {
			f.Causes = append(f.Causes, errorToGo(c, next, described+len(links)))
		}
	}
	return Public.Error(f)
}

func linked(e *object.Exception) (links []object.Value) {
	if cause := e.Cause.Load(); !cause.IsNilOrNone() {
		links = append(links, cause)
	}
	if object.BaseExceptionGroup.Accepts(e.Value()) {
		if members, ok := object.AsTuple(e.Get("exceptions").OrNone()); ok {
			links = append(links, members.Items()...)
		}
	}
	return links
}

// raise returns the exception for an error of a Go function's. One that only reports the end of the call's context becomes that end.
func raise(c *interp.Caller, err error) error {
	if c.Stopping() {
		if stopped := c.T.Poll(); stopped != nil {
			return stopped
		}
	}
	return errorToPython(c, err)
}

// An inspection is what the methods of a Go error say about it. They are the embedder's code.
type inspection struct {
	failure *Failure
	direct  bool // the error is the failure's own, and wraps nothing around it
	class   *object.Type
	errno   syscall.Errno
	message string
}

func inspect(err error) (i inspection) {
	i.class, i.message, i.failure = goErrorType, err.Error(), Public.Failure(err)
	i.direct = i.failure != nil && reflect.TypeOf(err) == reflect.TypeOf(Public.Error(i.failure))
	i.errno, _ = errors.AsType[syscall.Errno](err)
	for _, known := range []struct {
		err   error
		class *object.Type
	}{
		{fs.ErrNotExist, object.FileNotFoundError}, {fs.ErrExist, object.FileExistsError}, {fs.ErrPermission, object.PermissionError},
		{context.DeadlineExceeded, object.TimeoutError}, {errors.ErrUnsupported, object.NotImplementedError},
	} {
		if errors.Is(err, known.err) {
			i.class = known.class
		}
	}
	return i
}

func errorToPython(c *interp.Caller, err error) *object.Exception {
	var i inspection
	if failure := callGo(c, func() { i = inspect(err) }); failure != nil {
		return object.AsError(failure)
	}
	var e *object.Exception
	switch f := i.failure; {
	case i.direct && f.Exception != nil && f.Exception.runtime == c.Runtime():
		return object.Unchecked[object.Exception](f.Exception.value)
	case i.direct:
		e = instantiate(c, f, f.Message)
	case f != nil:
		e = instantiate(c, f, i.message)
	case i.errno != 0:
		e = object.AsError(object.Raise(c.T, object.OSError.Value(), object.Int(int(i.errno)), stringToPython(i.message)))
	default:
		e = object.NewException(i.class, stringToPython(i.message))
	}
	return holding(c, e, err)
}

// instantiate makes an exception of the first of a failure's classes that the runtime has and that takes a message.
func instantiate(c *interp.Caller, f *Failure, message string) *object.Exception {
	for _, name := range slices.Concat([]string{f.Type}, f.Classes) {
		found, _ := Main(c.Runtime()).lookUp(c, name)
		if dot := strings.LastIndexByte(name, '.'); found.IsNil() && dot > 0 {
			found, _ = object.LookupAttr(c.T, c.T.Runtime.Modules.GetStr(intern(name[:dot])).OrNone(), intern(name[dot+1:]))
		}
		if class, ok := object.AsExceptionClass(found.OrNone()); ok {
			if e := object.AsError(object.Raise(c.T, found, stringToPython(message))); e.Type() == class {
				return e
			}
		}
	}
	return object.NewException(goErrorType, stringToPython(f.Type+": "+message))
}

func holding(c *interp.Caller, e *object.Exception, err error) *object.Exception {
	object.SetOwnAttr(c.T, e.Value(), nameOriginal, wrap(heldErrorType, reflect.ValueOf(err)))
	return e
}

// recovered resumes a thread after a panic, and returns its exception.
func recovered(c *interp.Caller, cause any) error {
	if r, ok := cause.(relayed); ok {
		c.Resume()
		return raise(c, r.error)
	}
	message, stack := fmt.Sprint(cause), debug.Stack()
	c.Resume()
	e := object.NewException(goPanicType, stringToPython(message))
	object.SetOwnAttr(c.T, e.Value(), object.Intern("go_stack"), stringToPython(string(stack)))
	if err, ok := cause.(error); ok {
		return holding(c, e, err)
	}
	return e
}
