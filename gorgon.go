// Package gorgon runs Python 3.14 inside a Go program, with no cgo and no GIL.
//
//	rt, err := gorgon.New(gorgon.Config{MaxMemory: 256 << 20})
//	defer rt.Close()
//	err = rt.Set("double", func(n int) int { return 2 * n })
//	err = rt.Exec(ctx, "def f(x): return double(x) + 1")
//	n, err := gorgon.Call[int](ctx, rt, "f", 20)
//
// Any number of goroutines may use a [Runtime] and its objects at once, and their
// calls run in parallel. Calls may nest in both directions. A call ends when its
// context does, with the context's error.
//
// # Values
//
//	Go                        Python
//	nil, bool                 None, bool
//	integers, big.Int         int
//	floats, complex numbers   float, complex
//	string, []byte            str, bytes
//	slices, arrays            list; from any iterable
//	maps                      dict; map[K]struct{} is a set
//	structs                   an object with its fields and methods; from that, a dict or any object
//	time.Time, time.Duration  datetime, timedelta
//	functions                 callables
//	errors                    exceptions; see [Error]
//	channels                  an iterator with send and close
//	iter.Seq, iter.Seq2       iterables
//	*Object                   any object, as it is
//
// A value that does not fit is an error that names its path and both types.
// docs/embedding.md has the details, and says what a runtime's isolation does
// and does not protect against.
package gorgon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bridge"
	"github.com/gorgon-py/gorgon/internal/host/sandbox"
	"github.com/gorgon-py/gorgon/internal/interp"
)

// Config says what a runtime may reach and use. The zero Config grants nothing:
// no files beyond the standard library, and no network, processes, environment
// or standard streams. Its functions may be called by several goroutines at once.
type Config struct {
	// Without Stdin the program reads nothing, and without the other two its output is dropped.
	// Output is not buffered, and only one Write is under way at a time.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Mounts make up the file system. The working directory is "/" at first.
	Mounts []Mount
	// Path lists folders of that file system to import from, before the standard library.
	Path []string
	// Env is os.environ, as "NAME=value", and Args is sys.argv.
	Env, Args []string

	// Dial makes the program's TCP connections, as [net.Dialer.DialContext] does.
	// It gets host names unresolved. An error that is not the network's raises PermissionError.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Listen serves the program's bind of a TCP socket, as [net.ListenConfig.Listen] does.
	Listen func(ctx context.Context, network, address string) (net.Listener, error)
	// AllowProcess is asked before a child is started. The path is one of the
	// real system's, and the child has all the rights of this process.
	AllowProcess func(path string, args []string) bool

	// MaxMemory is how many bytes of objects the runtime may hold before its code gets MemoryError. 0 means no limit.
	MaxMemory int64
	// MaxThreads is how many threads that Python code has started may exist at once.
	// 0 means 1,000, and a negative number means none. Calls from Go do not count.
	MaxThreads int
}

// A Mount shows files at an absolute path: either FS, read-only, or Root, for reading and writing.
type Mount struct {
	At   string
	FS   fs.FS
	Root *os.Root
}

// ErrClosed is the error of a call that [Runtime.Close] has stopped, or that came after it.
var ErrClosed = interp.ErrClosed

// A Runtime is one Python interpreter. It shares no Python state with any other.
type Runtime struct {
	embedded *interp.Embedded
	globals  *bridge.Handle
}

// New starts a runtime, which must be closed.
func New(c Config) (*Runtime, error) {
	if c.MaxMemory < 0 {
		return nil, errors.New("gorgon: MaxMemory is negative")
	}
	grants := sandbox.Grants{
		Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Env: c.Env,
		Dial: c.Dial, Listen: c.Listen, AllowProcess: c.AllowProcess,
	}
	for _, m := range c.Mounts {
		grants.Mounts = append(grants.Mounts, sandbox.Mount(m))
	}
	embedded, err := interp.Embed(interp.Options{
		Grants: grants, Args: slices.Clone(c.Args), Path: slices.Clone(c.Path), MaxMemory: c.MaxMemory, MaxThreads: c.MaxThreads,
	})
	if err != nil {
		return nil, fmt.Errorf("gorgon: %w", err)
	}
	return &Runtime{embedded, bridge.Main(embedded)}, nil
}

// Close stops the runtime's calls and threads and waits for them, gives its atexit
// functions and finalizers a second, then ends its children and closes its files.
// It fails if it is called by a Go function that the runtime is running.
func (rt *Runtime) Close() error { return rt.embedded.Close() }

// Set binds a global name to a Go value.
func (rt *Runtime) Set(name string, value any) error {
	return rt.globals.Set(context.Background(), name, value)
}

// Define adds a module that Python code can import. Its name may be dotted.
func (rt *Runtime) Define(module string, members map[string]any) error {
	return bridge.Define(rt.globals, module, members)
}

// Class returns a value that becomes a Python class. The constructor is a function
// that returns a struct or a pointer to one, and perhaps an error. It serves as __init__.
func Class(constructor any) any { return bridge.Class{Constructor: constructor} }

// Exec runs statements in the runtime's global namespace, that of __main__.
func (rt *Runtime) Exec(ctx context.Context, source string) error {
	return bridge.Exec(ctx, rt.globals, source)
}

// Eval returns the value of an expression in the runtime's global namespace.
func Eval[T any](ctx context.Context, rt *Runtime, expression string) (T, error) {
	return bridge.Eval[T](ctx, rt.globals, expression)
}

// Import returns a module. It binds no global name.
func (rt *Runtime) Import(ctx context.Context, name string) (*Object, error) {
	return bridge.Import[*Object](ctx, rt.globals, name)
}

// A Program is source that has been compiled for one runtime.
type Program bridge.Handle

// Compile compiles an expression or statements. The file name is for tracebacks.
func (rt *Runtime) Compile(filename, source string) (*Program, error) {
	p, err := bridge.Compile(rt.globals, filename, source)
	return (*Program)(p), err
}

// Run returns the value of a program, which is None unless it is an expression.
// If variables is nil, the program runs in the global namespace. Otherwise it runs
// in a copy that has the variables too, so that runs cannot see each other's.
func Run[T any](ctx context.Context, p *Program, variables map[string]any) (T, error) {
	return bridge.Run[T](ctx, (*bridge.Handle)(p), variables)
}
