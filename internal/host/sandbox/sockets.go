package sandbox

import (
	"context"
	"net"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// A socket is a TCP socket as the program sees it. Its real descriptor is one
// end of a local pair, so that it can be waited for like any other. Goroutines
// connect the far end to whatever the embedder's dialer or listener returns.
type socket struct {
	family int
	far    *os.File
	// ctx ends when the program has closed the socket.
	ctx    context.Context
	cancel context.CancelFunc

	mu          sync.Mutex
	state       socketState
	local, peer unix.Sockaddr
	failure     unix.Errno // for SO_ERROR
	listener    net.Listener
	arrivals    chan net.Conn
}

type socketState int

const (
	unused socketState = iota
	bound
	listening
	connecting
	connected
	failed
)

func (h *Host) newSocket(family int, blocking bool) (*file, error) {
	fds, err := system.SocketPair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fds[1], true) // it has just been opened
	s := &socket{family: family, far: os.NewFile(uintptr(fds[1]), "socket"), local: sockaddrOf(family, nil)}
	s.ctx, s.cancel = context.WithCancel(h.ctx)
	f := waitingFile(fds[0], blocking)
	f.socket = s
	return f, nil
}

// abandon follows the program's last close. A connection's goroutines send what is left, and close it themselves.
func (s *socket) abandon() {
	s.cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil {
		_ = s.listener.Close() // nobody is left to tell
	}
	if s.state != connected && s.state != connecting {
		_ = s.far.Close()
	}
}

func (h *Host) Socket(family, kind, protocol int) (int, error) {
	isTCP := kind&^(host.SocketNonBlocking|unix.O_CLOEXEC) == unix.SOCK_STREAM && (protocol == 0 || protocol == unix.IPPROTO_TCP)
	if !h.online() || !isTCP || family != unix.AF_INET && family != unix.AF_INET6 {
		return -1, unix.EACCES
	}
	f, err := h.newSocket(family, kind&host.SocketNonBlocking == 0)
	if err != nil {
		return -1, err
	}
	return h.add(f)
}

// SocketPair needs no grant, since both ends stay inside.
func (h *Host) SocketPair(family, kind, protocol int) ([2]int, error) {
	if family != unix.AF_UNIX {
		return [2]int{}, unix.EOPNOTSUPP
	}
	fds, err := system.SocketPair(family, kind, protocol)
	if err != nil {
		return fds, err
	}
	blocking := kind&host.SocketNonBlocking == 0
	return h.addPair(waitingFile(fds[0], blocking), waitingFile(fds[1], blocking), false)
}

// withSocket calls use with a TCP socket, locked. The end of a pair cannot be given an address.
func (h *Host) withSocket(fd int, use func(*file, *socket) error) error {
	return h.do(fd, func(f *file) error {
		if f.socket == nil {
			return unix.EACCES
		}
		f.socket.mu.Lock()
		defer f.socket.mu.Unlock()
		return use(f, f.socket)
	})
}

// getSocket is get for either kind of socket.
func getSocket[T any](h *Host, fd int, use func(*file) (T, error)) (T, error) {
	return get(h, fd, func(f *file) (none T, _ error) {
		if !f.waits {
			return none, unix.ENOTSOCK
		}
		return use(f)
	})
}

func (h *Host) LocalAddress(fd int) (unix.Sockaddr, error) {
	return h.address(fd, system.LocalAddress, func(s *socket) unix.Sockaddr { return s.local })
}

func (h *Host) PeerAddress(fd int) (unix.Sockaddr, error) {
	return h.address(fd, system.PeerAddress, func(s *socket) unix.Sockaddr { return s.peer })
}

func (h *Host) address(fd int, ofPair func(int) (unix.Sockaddr, error), ofSocket func(*socket) unix.Sockaddr) (unix.Sockaddr, error) {
	return getSocket(h, fd, func(f *file) (unix.Sockaddr, error) {
		if f.socket == nil {
			return ofPair(f.fd)
		}
		f.socket.mu.Lock()
		defer f.socket.mu.Unlock()
		if address := ofSocket(f.socket); address != nil {
			return address, nil
		}
		return nil, unix.ENOTCONN
	})
}

// checkConnected fails for a TCP socket that cannot carry data yet.
func (f *file) checkConnected() error {
	if f.socket == nil {
		return nil
	}
	f.socket.mu.Lock()
	defer f.socket.mu.Unlock()
	switch f.socket.state {
	case connected:
		return nil
	case connecting:
		return unix.EAGAIN
	}
	return unix.ENOTCONN
}

func (h *Host) Shutdown(fd, how int) error {
	_, err := getSocket(h, fd, func(f *file) (int, error) {
		if f.checkConnected() != nil {
			return 0, unix.ENOTCONN
		}
		return 0, system.Shutdown(f.fd, how)
	})
	return err
}

// Send refuses addresses, which a pair could reach the file system by, and control messages, which name real descriptors.
func (h *Host) Send(fd int, p, control []byte, to unix.Sockaddr, flags int) (int, error) {
	if len(control) > 0 || to != nil {
		return 0, unix.EACCES
	}
	return getSocket(h, fd, func(f *file) (n int, err error) {
		if err = f.checkConnected(); err == nil {
			n, err = system.Send(f.fd, p, nil, nil, flags|unix.MSG_NOSIGNAL)
		}
		return n, err
	})
}

func (h *Host) Receive(fd int, p, _ []byte, flags int) (host.Received, error) {
	return getSocket(h, fd, func(f *file) (r host.Received, err error) {
		if err = f.checkConnected(); err == nil {
			r, err = system.Receive(f.fd, p, nil, flags)
		}
		r.From = nil
		return r, err
	})
}

func (h *Host) SocketOption(fd, level, option int, value []byte) (int, error) {
	return getSocket(h, fd, func(f *file) (int, error) {
		var answer int32
		switch s := f.socket; {
		case level != unix.SOL_SOCKET:
		case option == unix.SO_TYPE || option == unix.SO_SNDBUF || option == unix.SO_RCVBUF:
			return system.SocketOption(f.fd, level, option, value)
		case s != nil:
			answer = s.option(option)
		}
		return copy(value, host.Bytes(&answer)), nil
	})
}

func (s *socket) option(option int) (answer int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if option == unix.SO_ERROR {
		answer, s.failure = int32(s.failure), 0
	} else if option == unix.SO_ACCEPTCONN && s.state == listening {
		answer = 1
	}
	return answer
}

// SetSocketOption has no effect: the real connection's options are the embedder's to choose.
func (h *Host) SetSocketOption(fd, _, _ int, _ []byte) error {
	_, err := getSocket(h, fd, func(*file) (int, error) { return 0, nil })
	return err
}
