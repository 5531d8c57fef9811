package socket

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

type socket struct {
	object.Header
	fd                     atomic.Int64 // -1 unless open
	family, kind, protocol object.Word
	timeout                object.Word // a timeout; unless it is Forever, the descriptor is non-blocking
}

var socketType = object.NewType[socket]("_socket.socket", object.ObjectType, object.Subclassable)

func init() {
	socketType.Define(object.Spec{
		Doc:   "Open a socket of the given type.",
		Slots: object.Slots{Repr: socketRepr, Finalize: finalizeSocket},
		Members: func() []object.Member {
			return append(transferMembers(),
				bind.New(bind.F3("socket($type, /, *args, **kwargs)", func(t *object.Thread, cls *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
					return newSocket(t, cls).Value(), nil
				})),
				bind.Init(bind.F5("socket($self, /, family=-1, type=-1, proto=-1, fileno=None)", socketInit)),
				bind.ReadOnly("family", func(s *socket) object.Value { return object.Int(s.family.Load()) }),
				bind.ReadOnly("type", func(s *socket) object.Value { return object.Int(s.kind.Load()) }),
				bind.ReadOnly("proto", func(s *socket) object.Value { return object.Int(s.protocol.Load()) }),
				bind.ReadOnly("timeout", (*socket).timeoutValue),
				query("gettimeout", (*socket).timeoutValue),
				query("getblocking", func(s *socket) object.Value { return object.Bool(s.timeout.Load() != 0) }),
				query("fileno", func(s *socket) object.Value { return object.Int(s.descriptor()) }),
				bind.F1("detach($self, /)", func(t *object.Thread, s *socket) (object.Value, error) { return object.Int(s.swap(t, -1)), nil }),
				bind.F2("settimeout($self, timeout, /)", setTimeout),
				bind.F2("setblocking($self, flag, /)", setBlocking),
				bind.F1("close($self, /)", socketClose),
				bind.F2("bind($self, address, /)", socketBind),
				bind.F2("listen($self, backlog=128, /)", func(t *object.Thread, s *socket, backlog int32) (object.Value, error) {
					return oscall.None(t, func(h host.Host) error { return h.Listen(s.descriptor(), max(0, int(backlog))) })
				}),
				bind.F1("_accept($self, /)", accept),
				bind.F2("connect($self, address, /)", connect),
				bind.F2("connect_ex($self, address, /)", connectQuietly),
				bind.F2("shutdown($self, how, /)", func(t *object.Thread, s *socket, how int32) (object.Value, error) {
					return oscall.None(t, func(h host.Host) error { return h.Shutdown(s.descriptor(), int(how)) })
				}),
				bind.F1("getsockname($self, /)", addressGetter(host.Host.LocalAddress)),
				bind.F1("getpeername($self, /)", addressGetter(host.Host.PeerAddress)),
				bind.F4("getsockopt($self, level, option, buflen=0, /)", option),
				bind.F4("setsockopt($self, level, option, value, /)", setOption),
			)
		},
	})
}

func query(name string, get func(*socket) object.Value) bind.Def {
	return bind.F1(name+"($self, /)", func(_ *object.Thread, s *socket) (object.Value, error) { return get(s), nil })
}

func (s *socket) descriptor() int            { return int(s.fd.Load()) }
func (s *socket) timeoutValue() object.Value { return timeout(s.timeout.Load()).value() }

func newSocket(t *object.Thread, cls *object.Type) *socket {
	s := object.New[socket](t, cls)
	s.fd.Store(-1)
	s.timeout.Store(int(oscall.Forever))
	return s
}

// requests.get, for one, leaves each connection to a finalizer, and a server would run out long before this process did.
var openSockets = object.NewPerRuntime[lifetime.Tally]()

// swap gives s another descriptor, or -1, and returns the one that it had.
func (s *socket) swap(t *object.Thread, fd int) int {
	old := int(s.fd.Swap(int64(fd)))
	switch {
	case old < 0 && fd >= 0:
		openSockets.Get(t).Add(1)
	case old >= 0 && fd < 0:
		openSockets.Get(t).Add(-1)
	}
	return old
}

// adopt makes s the socket of a descriptor that was created with these arguments.
func (s *socket) adopt(t *object.Thread, fd, family, kind, protocol int) (object.Value, error) {
	s.swap(t, fd)
	s.family.Store(family)
	s.kind.Store(kind &^ (host.SocketNonBlocking | unix.O_CLOEXEC))
	s.protocol.Store(protocol)
	var limit timeout
	if kind&host.SocketNonBlocking == 0 {
		if err := limit.FromValue(t, defaultTimeout.Get(t).Load(), ""); err != nil || limit < 0 {
			return object.None, err
		}
	}
	return setTimeout(t, s, limit)
}

func socketInit(t *object.Thread, s *socket, family, kind, protocol int32, fileno object.Value) (object.Value, error) {
	if err := object.Hooks.Audit(t, "socket.__new__", s.Value(), object.Int(int(family)), object.Int(int(kind)), object.Int(int(protocol))); err != nil {
		return object.Nil, err
	}
	if !fileno.IsNone() {
		return s.wrap(t, fileno, int(family), int(kind), int(protocol))
	}
	if family == -1 {
		family = unix.AF_INET
	}
	if kind == -1 {
		kind = unix.SOCK_STREAM
	}
	protocol = max(protocol, 0)
	fd, err := oscall.Get(t, func(h host.Host) (int, error) { return h.Socket(int(family), int(kind), int(protocol)) })
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return s.adopt(t, fd, int(family), int(kind), int(protocol))
}

// wrap asks the descriptor for those of its properties that are given as -1.
func (s *socket) wrap(t *object.Thread, fileno object.Value, family, kind, protocol int) (object.Value, error) {
	fd, err := oscall.CInt(t, fileno)
	if err != nil {
		return object.Nil, err
	} else if fd < 0 {
		return object.Nil, object.ValueError.Errorf("negative file descriptor")
	}
	actualKind, err := intOption(t.Runtime.Host, fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if kind == -1 {
		kind = actualKind
	}
	if err == nil && family == -1 {
		var address unix.Sockaddr
		address, err = t.Runtime.Host.LocalAddress(fd)
		family = familyOf(address)
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return s.adopt(t, fd, family, kind, max(protocol, 0))
}

func socketPair(t *object.Thread, family, kind, protocol int32) (object.Value, error) {
	fds, err := oscall.Get(t, func(h host.Host) ([2]int, error) { return h.SocketPair(int(family), int(kind), int(protocol)) })
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	pair := object.MakeTuple(len(fds))
	for i, fd := range fds {
		s := newSocket(t, socketType)
		if _, failure := s.adopt(t, fd, int(family), int(kind), int(protocol)); failure != nil {
			err = failure
		}
		pair.Items()[i] = s.Value()
	}
	return pair.Value(), err
}

func socketRepr(t *object.Thread, self object.Value) (object.Value, error) {
	s := object.Unchecked[socket](self)
	return object.Sprintf(t, "<socket object, fd=%d, family=%d, type=%d, proto=%d>", s.descriptor(), s.family.Load(), s.kind.Load(), s.protocol.Load())
}

func closeDescriptor(t *object.Thread, fd int) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error {
		if err := h.Close(fd); err != unix.ECONNRESET {
			return err
		}
		return nil
	})
}

func socketClose(t *object.Thread, s *socket) (object.Value, error) {
	if fd := s.swap(t, -1); fd >= 0 {
		return closeDescriptor(t, fd)
	}
	return object.None, nil
}

func finalizeSocket(t *object.Thread, self object.Value) error {
	if s := object.Unchecked[socket](self); s.descriptor() >= 0 {
		oscall.WarnUnclosed(t, self, "")
		_, _ = socketClose(t, s) // nobody is left to tell
	}
	return nil
}

func setTimeout(t *object.Thread, s *socket, limit timeout) (object.Value, error) {
	s.timeout.Store(int(limit))
	return oscall.None(t, func(h host.Host) error {
		return host.SetFlag(h, s.descriptor(), unix.F_GETFL, unix.F_SETFL, unix.O_NONBLOCK, limit >= 0)
	})
}

func setBlocking(t *object.Thread, s *socket, blocking bool) (object.Value, error) {
	if blocking {
		return setTimeout(t, s, timeout(oscall.Forever))
	}
	return setTimeout(t, s, 0)
}

// An operation is one or more calls that share the socket's timeout.
type operation struct {
	t        *object.Thread
	fd       int
	limit    time.Duration
	deadline oscall.Deadline
}

func (s *socket) begin(t *object.Thread) operation {
	limit := time.Duration(s.timeout.Load())
	return operation{t, s.descriptor(), limit, oscall.NewDeadline(t, limit)}
}

// await waits for events as long as the timeout allows.
func (o operation) await(events int16) error {
	ready, err := oscall.Poll(o.t, []unix.PollFd{{Fd: int32(o.fd), Events: events}}, o.deadline.Left(o.t))
	if ready == 0 && err == nil {
		return object.TimeoutError.Errorf("timed out")
	}
	return err
}

// mayWait reports whether a call that found the socket not ready should wait for it.
func (o operation) mayWait(flags int32) bool {
	if o.limit >= 0 {
		return o.limit > 0
	}
	status, err := o.t.Runtime.Host.Fcntl(o.fd, unix.F_GETFL, 0)
	return err == nil && status&unix.O_NONBLOCK == 0 && flags&(unix.MSG_DONTWAIT|unix.MSG_OOB) == 0
}

// do repeats a call that does not block until it has had its events, or raises OSError.
func (o operation) do(events int16, flags int32, call func(host.Host) (int, error)) (int, error) {
	for {
		n, err := oscall.Get(o.t, call)
		if err == nil {
			return n, nil
		} else if err == unix.EAGAIN && o.mayWait(flags) {
			err = o.await(events)
		}
		if err != nil {
			return 0, object.OSErrorFrom(o.t, err)
		}
	}
}

func socketBind(t *object.Thread, s *socket, given object.Value) (object.Value, error) {
	address, err := s.destination(t, "bind", given)
	if err != nil {
		return object.Nil, err
	}
	return oscall.None(t, func(h host.Host) error { return h.Bind(s.descriptor(), address) })
}

func accept(t *object.Thread, s *socket) (object.Value, error) {
	o := s.begin(t)
	// No flag keeps accept from blocking.
	if o.limit < 0 {
		if listening, _ := intOption(t.Runtime.Host, o.fd, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listening != 0 {
			if err := oscall.AwaitReady(t, o.fd, unix.POLLIN); err != nil {
				return object.Nil, object.OSErrorFrom(t, err)
			}
		}
	}
	var peer unix.Sockaddr
	fd, err := o.do(unix.POLLIN, 0, func(h host.Host) (fd int, err error) {
		fd, peer, err = h.Accept(o.fd)
		return fd, err
	})
	return object.NewTuple(object.Int(fd), addressValue(peer)).Value(), err
}

// connect returns the host's error as it is.
func (s *socket) connect(t *object.Thread, address unix.Sockaddr) error {
	if err := openSockets.Get(t).MakeRoom(t); err != nil {
		return err
	}
	o := s.begin(t)
	err := oscall.Do(t, func(h host.Host) error { return h.Connect(o.fd, address) })
	if err != unix.EINPROGRESS || !o.mayWait(0) {
		return err
	}
	if err := o.await(unix.POLLOUT); err != nil {
		return err
	}
	outcome, err := intOption(t.Runtime.Host, o.fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if outcome != 0 {
		return unix.Errno(outcome)
	}
	return err
}

func connect(t *object.Thread, s *socket, given object.Value) (object.Value, error) {
	address, err := s.destination(t, "connect", given)
	if err == nil {
		err = s.connect(t, address)
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.None, nil
}

func connectQuietly(t *object.Thread, s *socket, given object.Value) (object.Value, error) {
	address, err := s.destination(t, "connect", given)
	if err != nil {
		return object.Nil, err
	}
	if err = s.connect(t, address); object.ErrorIs(err, object.TimeoutError) {
		err = unix.EAGAIN
	}
	if errno, ok := err.(unix.Errno); ok {
		return object.Int(int(errno)), nil
	}
	return object.Int(0), err
}

func addressGetter(get func(host.Host, int) (unix.Sockaddr, error)) func(*object.Thread, *socket) (object.Value, error) {
	return func(t *object.Thread, s *socket) (object.Value, error) {
		address, err := get(t.Runtime.Host, s.descriptor())
		if err != nil {
			return object.Nil, object.OSErrorFrom(t, err)
		}
		return addressValue(address), nil
	}
}

func intOption(h host.Host, fd, level, name int) (int, error) {
	var value int32
	_, err := h.SocketOption(fd, level, name, host.Bytes(&value))
	return int(value), err
}

func option(t *object.Thread, s *socket, level, name, size int32) (object.Value, error) {
	if size == 0 {
		return oscall.Int(t, func(h host.Host) (int, error) { return intOption(h, s.descriptor(), int(level), int(name)) })
	} else if size < 0 || size > 1024 {
		return object.Nil, object.OSError.Errorf("getsockopt buflen out of range")
	}
	value := make([]byte, size)
	n, err := t.Runtime.Host.SocketOption(s.descriptor(), int(level), int(name), value)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.NewBytes(value[:min(n, len(value))]).Value(), nil
}

func setOption(t *object.Thread, s *socket, level, name int32, given object.Value) (_ object.Value, err error) {
	var value []byte
	if object.HasIndex(given) {
		var n int
		n, err = oscall.CInt(t, given)
		value = host.Bytes(new(int32(n)))
	} else {
		value, err = object.BytesOf(t, given)
	}
	if err != nil {
		return object.Nil, err
	}
	return oscall.None(t, func(h host.Host) error { return h.SetSocketOption(s.descriptor(), int(level), int(name), value) })
}
