package sandbox

import (
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// maxDescriptors keeps one runtime from using up the process's descriptors.
const maxDescriptors = 1024

// A file is what descriptors refer to. Its real descriptor stays open while any
// call uses it, so that its number cannot come to mean a file of the process.
type file struct {
	users atomic.Int32
	// fd is a descriptor of system, or -1 for a stream.
	fd     int
	system host.Host
	// readOnly forbids changes, whatever the real descriptor allows.
	readOnly bool
	// path is set for a file that was opened by name.
	path string
	// waits marks a pipe, socket or the like. Its real descriptor never blocks,
	// as nothing could end that wait; blocking says how it is to behave.
	waits    bool
	blocking atomic.Bool

	stream *stream
	socket *socket
	// feed, if set, starts what fills the file. It is safe to call often.
	feed func()
}

// demand comes before a read of f, or a wait to read it.
func (f *file) demand() {
	if f.feed != nil {
		f.feed()
	}
}

type descriptor struct {
	*file
	inheritable bool
}

func waitingFile(fd int, blocking bool) *file {
	_ = unix.SetNonblock(fd, true) // it has just been opened
	f := &file{fd: fd, system: system, waits: true}
	f.blocking.Store(blocking)
	return f
}

func (f *file) release() error {
	if f.users.Add(-1) > 0 || f.fd < 0 {
		return nil
	}
	if f.socket != nil {
		f.socket.abandon()
	}
	return f.system.Close(f.fd)
}

// install gives f the lowest free number from lowest on. If there is none, f loses a user.
func (h *Host) install(f *file, lowest int, inheritable bool) (int, error) {
	f.users.Add(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	for fd := lowest; fd < maxDescriptors; fd++ {
		if fd >= len(h.table) || h.table[fd].file == nil {
			h.place(fd, descriptor{f, inheritable})
			return fd, nil
		}
	}
	_ = f.release() // nothing was written
	return -1, unix.EMFILE
}

func (h *Host) add(f *file) (int, error) { return h.install(f, 0, false) }

func (h *Host) addPair(a, b *file, inheritable bool) (fds [2]int, err error) {
	if fds[0], err = h.install(a, 0, inheritable); err != nil {
		_ = b.release() // nothing was written
	} else if fds[1], err = h.install(b, 0, inheritable); err != nil {
		_ = h.Close(fds[0])
	}
	return fds, err
}

// place returns the file that d displaces, or nil. The caller holds h.mu.
func (h *Host) place(fd int, d descriptor) *file {
	if missing := fd + 1 - len(h.table); missing > 0 {
		h.table = append(h.table, make([]descriptor, missing)...)
	}
	old := h.table[fd].file
	h.table[fd] = d
	return old
}

// entry returns the place of an open descriptor, or nil. The caller holds h.mu.
func (h *Host) entry(fd int) *descriptor {
	if fd < 0 || fd >= len(h.table) || h.table[fd].file == nil {
		return nil
	}
	return &h.table[fd]
}

// borrow returns the file of a descriptor, or nil. Its release must follow.
func (h *Host) borrow(fd int) *file {
	h.mu.Lock()
	defer h.mu.Unlock()
	d := h.entry(fd)
	if d == nil {
		return nil
	}
	d.users.Add(1)
	return d.file
}

// get calls use with the file of a descriptor.
func get[T any](h *Host, fd int, use func(*file) (T, error)) (result T, err error) {
	f := h.borrow(fd)
	if f == nil {
		return result, unix.EBADF
	}
	defer func() { _ = f.release() }() // whoever closed it has had their answer
	return use(f)
}

func (h *Host) do(fd int, use func(*file) error) error {
	_, err := get(h, fd, func(f *file) (struct{}, error) { return struct{}{}, use(f) })
	return err
}

func (h *Host) Close(fd int) error {
	h.mu.Lock()
	if h.entry(fd) == nil {
		h.mu.Unlock()
		return unix.EBADF
	}
	f := h.place(fd, descriptor{})
	h.mu.Unlock()
	return f.release()
}

func (h *Host) OpenDescriptors() (fds []int, _ error) {
	for fd, d := range h.descriptors() {
		if d.file != nil {
			fds = append(fds, fd)
		}
	}
	return fds, nil
}

func (h *Host) descriptors() []descriptor {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.table)
}

func (h *Host) Dup(fd int) (int, error) { return get(h, fd, h.add) }

func (h *Host) Dup2(fd, target int, inheritable bool) error {
	if target < 0 || target >= maxDescriptors {
		return unix.EBADF
	}
	return h.do(fd, func(f *file) error {
		f.users.Add(1)
		h.mu.Lock()
		old := h.place(target, descriptor{f, inheritable})
		h.mu.Unlock()
		if old != nil {
			_ = old.release() // dup2 reports no error of closing
		}
		return nil
	})
}

// closeOnExec does F_GETFD and F_SETFD.
func (h *Host) closeOnExec(fd, command, flags int) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch d := h.entry(fd); {
	case d == nil:
		return -1, unix.EBADF
	case command == unix.F_SETFD:
		d.inheritable = flags&unix.FD_CLOEXEC == 0
	case !d.inheritable:
		return unix.FD_CLOEXEC, nil
	}
	return 0, nil
}
