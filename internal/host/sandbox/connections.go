package sandbox

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// lingerTime is how long a closed socket has to send what it still holds.
const lingerTime = time.Second

// Connect never waits. The socket becomes writable once the dialer has answered,
// because its buffer is stuffed until then.
func (h *Host) Connect(fd int, address unix.Sockaddr) error {
	return h.withSocket(fd, func(f *file, s *socket) error {
		text, err := h.textOf(address)
		switch {
		case h.grants.Dial == nil:
			return unix.EACCES
		case err != nil:
			return err
		case s.state == connecting:
			return unix.EALREADY
		case s.state == connected:
			return unix.EISCONN
		case s.state != unused:
			return unix.EINVAL
		}
		s.state = connecting
		stuffed := stuff(f.fd)
		h.pumps.Go(func() { h.dial(s, text, address, stuffed) })
		return unix.EINPROGRESS
	})
}

func stuff(fd int) (stuffed int64) {
	for filler := make([]byte, 32<<10); ; {
		n, err := system.Write(fd, filler)
		if err != nil && err != unix.EINTR {
			return stuffed
		}
		stuffed += int64(max(n, 0))
	}
}

func (h *Host) dial(s *socket, text string, peer unix.Sockaddr, stuffed int64) {
	conn, err := h.grants.Dial(s.ctx, "tcp", text)
	s.mu.Lock()
	if s.state = connected; err != nil {
		s.state, s.failure = failed, networkErrno(err)
	} else {
		s.local, s.peer = sockaddrOf(s.family, conn.LocalAddr()), peer
	}
	s.mu.Unlock()
	_, _ = io.CopyN(io.Discard, s.far, stuffed) // it was all written before
	if err != nil {
		_ = s.far.Close()
		return
	}
	h.relay(s, conn)
}

// networkErrno takes an error that is not the network's for a refusal of the embedder's.
func networkErrno(err error) unix.Errno {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return unix.EHOSTUNREACH
	} else if os.IsTimeout(err) {
		return unix.ETIMEDOUT
	}
	return errnoOf(err, unix.EACCES).(unix.Errno)
}

// relay carries data both ways, and closes conn once the program has closed its socket.
func (h *Host) relay(s *socket, conn net.Conn) {
	hangUp := func() { _, _ = conn.Close(), s.far.Close() } // nobody is left to tell
	defer hangUp()
	defer context.AfterFunc(h.ctx, hangUp)()
	defer context.AfterFunc(s.ctx, func() { _ = conn.SetWriteDeadline(time.Now().Add(lingerTime)) })()
	h.pumps.Go(func() {
		_, _ = io.Copy(s.far, conn) // the program sees any failure as the end
		shutDown(s.far, unix.SHUT_WR)
	})
	if _, err := io.Copy(conn, s.far); err != nil {
		shutDown(s.far, unix.SHUT_RD)
	} else if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite() // the peer may be gone
	}
	<-s.ctx.Done()
}

func shutDown(end *os.File, how int) {
	if raw, err := end.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = system.Shutdown(int(fd), how) }) // it may be closed already
	}
}

// Bind opens the listener, so that the program can ask which port it got.
func (h *Host) Bind(fd int, address unix.Sockaddr) error {
	return h.withSocket(fd, func(_ *file, s *socket) error {
		text, err := h.textOf(address)
		switch {
		case h.grants.Listen == nil:
			return unix.EACCES
		case err != nil:
			return err
		case s.state != unused:
			return unix.EINVAL
		}
		listener, err := h.grants.Listen(s.ctx, "tcp", text)
		if err != nil {
			return networkErrno(err)
		}
		s.state, s.listener, s.local = bound, listener, sockaddrOf(s.family, listener.Addr())
		return nil
	})
}

func (h *Host) Listen(fd, _ int) error {
	return h.withSocket(fd, func(_ *file, s *socket) error {
		if s.state == bound {
			s.state, s.arrivals = listening, make(chan net.Conn)
			h.pumps.Go(s.announceArrivals)
		} else if s.state != listening {
			return unix.EINVAL
		}
		return nil
	})
}

// announceArrivals makes the socket readable by one byte for each connection, and hands that to Accept.
func (s *socket) announceArrivals() {
	defer shutDown(s.far, unix.SHUT_WR)
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		_, _ = s.far.Write([]byte{0}) // it fails only once ctx has ended
		select {
		case s.arrivals <- conn:
		case <-s.ctx.Done():
			_ = conn.Close()
			return
		}
	}
}

func (h *Host) Accept(fd int) (accepted int, peer unix.Sockaddr, err error) {
	accepted, err = getSocket(h, fd, func(f *file) (int, error) {
		if f.socket == nil || f.socket.option(unix.SO_ACCEPTCONN) == 0 {
			return -1, unix.EINVAL
		}
		if n, err := system.Read(f.fd, make([]byte, 1)); err != nil {
			return -1, err
		} else if n == 0 {
			return -1, unix.ECONNABORTED
		}
		conn := <-f.socket.arrivals
		peer = sockaddrOf(f.socket.family, conn.RemoteAddr())
		return h.adopt(f.socket.family, conn, peer)
	})
	return accepted, peer, err
}

func (h *Host) adopt(family int, conn net.Conn, peer unix.Sockaddr) (int, error) {
	f, err := h.newSocket(family, true)
	if err != nil {
		_ = conn.Close()
		return -1, err
	}
	s := f.socket
	s.state, s.local, s.peer = connected, sockaddrOf(family, conn.LocalAddr()), peer
	h.pumps.Go(func() { h.relay(s, conn) })
	return h.add(f)
}
