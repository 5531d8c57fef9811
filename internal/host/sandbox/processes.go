package sandbox

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// A child is a process that the runtime has started and not yet waited for.
type child struct {
	// copying counts the goroutines that are passing its output to the embedder's writers.
	copying atomic.Int32
}

// Spawn takes the program's path as the real system's, and the folder as the sandbox's.
func (h *Host) Spawn(wanted *host.Child) (pid int, err error) {
	allow := h.grants.AllowProcess
	if allow == nil || wanted.Credential != nil || wanted.Umask != nil || !allow(wanted.Path, slices.Clone(wanted.Args)) {
		return 0, unix.EACCES
	}
	real := host.Child{Path: wanted.Path, Args: wanted.Args, Env: append([]string{}, wanted.Env...), Dir: "/", NewSession: true, Descriptors: map[int]int{}}
	if wanted.Dir != "" {
		if real.Dir, err = h.NativePath(wanted.Dir); err != nil {
			return 0, err
		}
	} else if cwd, err := h.NativePath("."); err == nil {
		real.Dir = cwd
	}
	c := new(child)
	for target, source := range h.passedTo(wanted) {
		if real.Descriptors[target] = -1; source >= 0 {
			fd, err := get(h, source, func(f *file) (int, error) { return h.lend(f, c) })
			if err != nil {
				return 0, err
			}
			defer func() { _ = system.Close(fd) }() // the child has its own
			real.Descriptors[target] = fd
		}
	}
	if pid, err = system.Spawn(&real); err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.children == nil {
			h.children = map[int]*child{}
		}
		h.children[pid] = c
	}
	return pid, err
}

// passedTo maps each of a child's descriptors to one of the sandbox's, or to -1.
func (h *Host) passedTo(c *host.Child) map[int]int {
	passed := map[int]int{unix.Stdin: -1, unix.Stdout: -1, unix.Stderr: -1}
	for fd, d := range h.descriptors() {
		if d.inheritable && (c.Inherit || fd <= unix.Stderr) {
			passed[fd] = fd
		}
	}
	maps.Copy(passed, c.Descriptors)
	return passed
}

// lend returns a new real descriptor for c to use as f.
func (h *Host) lend(f *file, c *child) (int, error) {
	switch {
	case f.stream == nil:
		if f.demand(); f.waits {
			_ = unix.SetNonblock(f.fd, !f.blocking.Load()) // it is open
		}
		return system.Dup(f.fd)
	case f.stream.to == nil:
		return system.Open(host.Cwd, nullDevice, f.stream.access, 0)
	}
	r, w, err := system.Pipe(unix.O_CLOEXEC)
	if err != nil {
		return -1, err
	}
	_ = unix.SetNonblock(r, true) // it has just been opened
	output := os.NewFile(uintptr(r), "output")
	c.copying.Add(1)
	h.pumps.Go(func() {
		defer c.copying.Add(-1)
		stop := context.AfterFunc(h.ctx, func() { _ = output.Close() })
		_, _ = io.Copy(streamWriter{h, f.stream}, output) // the child sees any failure as a closed pipe
		stop()
		_ = output.Close()
	})
	return w, nil
}

type streamWriter struct {
	host   *Host
	stream *stream
}

func (w streamWriter) Write(p []byte) (int, error) { return w.host.writeStream(w.stream, p) }

// Wait never blocks, and knows only the runtime's own children. One has ended when its output has too.
func (h *Host) Wait(pid, options int, usage *unix.Rusage) (found int, status unix.WaitStatus, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	err = unix.ECHILD
	for candidate, c := range h.children {
		if pid != candidate && pid != -1 {
			continue
		}
		if err = nil; c.copying.Load() == 0 {
			found, status, err = system.Wait(candidate, options&^unix.WUNTRACED&^unix.WCONTINUED|unix.WNOHANG, usage)
		}
		if found != 0 {
			delete(h.children, candidate)
			break
		}
	}
	return found, status, err
}

// withChild calls use while pid is sure to mean one of the runtime's children.
func (h *Host) withChild(pid int, use func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.children[pid] == nil {
		return unix.EPERM
	}
	return use()
}

func (h *Host) Kill(pid int, signal unix.Signal) error {
	return h.withChild(max(pid, -pid), func() error { return system.Kill(pid, signal) })
}

func (h *Host) WatchExit(pid int) (fd int, err error) {
	if err = h.withChild(pid, func() (err error) {
		fd, err = system.WatchExit(pid)
		return err
	}); err != nil {
		return -1, err
	}
	return h.add(waitingFile(fd, true))
}

// killChildren reaches their descendants too, as each child leads a group.
func (h *Host) killChildren() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for pid := range h.children {
		_ = system.Kill(-pid, unix.SIGKILL) // it may have ended
		for err := error(unix.EINTR); err == unix.EINTR; {
			_, _, err = system.Wait(pid, 0, nil)
		}
	}
	clear(h.children)
}

func (h *Host) Limit(resource int) (unix.Rlimit, error) {
	if resource == unix.RLIMIT_NOFILE {
		return unix.Rlimit{Cur: maxDescriptors, Max: maxDescriptors}, nil
	}
	return system.Limit(resource)
}

func (h *Host) Getpid() int                           { return system.Getpid() }
func (h *Host) Getppid() int                          { return 0 }
func (h *Host) Usage(who int) (unix.Rusage, error)    { return system.Usage(who) }
func (h *Host) Exec(string, []string, []string) error { return unix.EPERM }
func (h *Host) Exit(int) error                        { return unix.EPERM }
func (h *Host) Abort() error                          { return unix.EPERM }
func (h *Host) Getpgid(int) (int, error)              { return 0, unix.EPERM }
func (h *Host) Setpgid(int, int) error                { return unix.EPERM }
func (h *Host) Getsid(int) (int, error)               { return 0, unix.EPERM }
func (h *Host) Setsid() error                         { return unix.EPERM }
func (h *Host) Priority(int, int) (int, error)        { return 0, unix.EPERM }
func (h *Host) SetPriority(int, int, int) error       { return unix.EPERM }
func (h *Host) SetLimit(int, unix.Rlimit) error       { return unix.EPERM }
