package ssl

import (
	"crypto/tls"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

// maxWrite bounds what one write to a socket encrypts ahead of sending.
const maxWrite = 256 << 10

// A stream is an _SSLSocket: a connection over a socket or a pair of MemoryBIOs.
type stream struct {
	object.Header
	context            object.Ref[context]
	socket, owner      object.Value // weak references, or Nil
	incoming, outgoing *bio
	server, ignoreEOF  bool
	host               string
	settings           *tlsengine.Settings

	mutex              sched.Mutex
	conn               *tlsengine.Conn
	begun, established bool
	// unsent counts the bytes of a write that failed after they were encrypted.
	// The caller repeats that write, and it must not encrypt them again.
	unsent int
}

var streamType = object.NewType[stream]("_ssl._SSLSocket", object.ObjectType, 0)

func init() {
	streamType.Define(object.Spec{Slots: object.Slots{Traverse: traverseStream}, Members: func() []object.Member {
		return append(streamFacts(),
			bind.F1("do_handshake($self, /)", doHandshake),
			bind.F3("read($self, size, buffer=?, /)", read).Doc("Return up to size bytes, or put them in buffer and return how many."),
			bind.F2("write($self, b, /)", write).Doc("Write bytes, and return how many."),
			bind.F1("shutdown($self, /)", shutdown).Doc("End TLS, and return the socket under it."),
			refusing("verify_client_post_handshake", "post-handshake authentication"),
			bind.GetSet("context", func(_ *object.Thread, s *stream) (object.Value, error) { return s.context.Load().Value(), nil }, setContext),
			bind.GetSet("session", getSession, setSession),
			bind.Getter("owner", func(t *object.Thread, s *stream) (object.Value, error) { return s.ownerValue(t) }),
			bind.ReadOnly("server_side", func(s *stream) object.Value { return object.Bool(s.server) }),
			bind.ReadOnly("server_hostname", func(s *stream) object.Value { return strOrNone(s.host) }),
		)
	}})
}

// traverseStream stays out of the engine, which a handshake changes while other threads are stopped.
func traverseStream(v object.Value, visit func(object.Value)) {
	s := object.Unchecked[stream](v)
	visit(s.context.Load().Value())
	if !s.owner.IsNil() {
		visit(s.owner)
	}
	if !s.socket.IsNil() {
		visit(s.socket)
		return
	}
	visit(s.incoming.Value())
	visit(s.outgoing.Value())
}

// weakly refers to the objects that hold the stream, so that they form no cycle with it.
func weakly(t *object.Thread, v object.Value) (object.Value, error) {
	ref, err := object.ImportFrom(t, "_weakref", "ref")
	if err != nil || v.IsNone() {
		return object.Nil, err
	}
	return object.Call(t, ref, v)
}

func (s *stream) ownerValue(t *object.Thread) (object.Value, error) {
	if s.owner.IsNil() {
		return object.None, nil
	}
	return object.Call(t, s.owner)
}

func wrapSocket(t *object.Thread, c *context, socket object.Value, server bool, host, owner, session object.Value) (object.Value, error) {
	if socket.Type().StaticBase().Name() != "_socket.socket" {
		return object.Nil, bind.WrongType("_wrap_socket() argument 'sock'", "_socket.socket", socket)
	}
	ref, err := weakly(t, socket)
	if err != nil {
		return object.Nil, err
	}
	return c.open(t, &stream{socket: ref, server: server}, host, owner, session)
}

func wrapBIO(t *object.Thread, c *context, incoming, outgoing *bio, server bool, host, owner, session object.Value) (object.Value, error) {
	return c.open(t, &stream{incoming: incoming, outgoing: outgoing, server: server}, host, owner, session)
}

func (c *context) open(t *object.Thread, s *stream, host, owner, session object.Value) (_ object.Value, err error) {
	switch {
	case s.server && c.protocol == protocolClient:
		return object.Nil, plainError(t, "Cannot create a server socket with a PROTOCOL_TLS_CLIENT context")
	case !s.server && c.protocol == protocolServer:
		return object.Nil, plainError(t, "Cannot create a client socket with a PROTOCOL_TLS_SERVER context")
	}
	if s.host, err = hostName(host); err != nil {
		return object.Nil, err
	}
	if s.owner, err = weakly(t, owner); err != nil {
		return object.Nil, err
	}
	config := c.current.Load()
	s.Header, s.settings, s.ignoreEOF = streamType.ObjectHeader(), config.engine(), config.options&opIgnoreEOF != 0
	s.context.Store(c)
	if s.server {
		s.conn = tlsengine.Server(s.settings)
	} else {
		// ssl.py demands a name for a socket, but lets an SSLObject go without.
		s.settings.Host = s.settings.Host && s.host != ""
		s.conn = tlsengine.Client(s.settings, s.host)
	}
	if !session.IsNone() {
		err = setSession(t, s, session)
	}
	return s.Value(), err
}

func hostName(v object.Value) (string, error) {
	s, ok := object.AsStr(v)
	switch {
	case v.IsNone():
		return "", nil
	case !ok:
		return "", bind.WrongType("server_hostname", "str or None", v)
	case strings.Contains(s.String(), "\x00"):
		return "", object.TypeError.Errorf("argument must be encoded string without null bytes, not str")
	case s.Len() == 0 || s.At(0) == '.':
		return "", object.ValueError.Errorf("server_hostname cannot be an empty string or start with a leading dot.")
	}
	return s.String(), nil
}

func setContext(_ *object.Thread, s *stream, v object.Value) error {
	c, ok := object.Cast[context](v.OrNone(), contextType)
	if !ok {
		return object.TypeError.Errorf("The value must be a SSLContext")
	}
	s.context.Store(c)
	return nil
}

func (s *stream) state(t *object.Thread) (tls.ConnectionState, bool) {
	s.mutex.Lock(&t.Thread)
	defer s.mutex.Unlock()
	return s.conn.State()
}

func (s *stream) peer(t *object.Thread) tlsengine.Peer {
	s.mutex.Lock(&t.Thread)
	defer s.mutex.Unlock()
	return s.conn.Peer()
}

func doHandshake(t *object.Thread, s *stream) (object.Value, error) {
	o, err := s.begin(t, "handshake")
	if err == nil {
		err = o.run(true, o.handshake)
	}
	return object.None, raise(t, err)
}

func read(t *object.Thread, s *stream, size int, buffer object.Value) (_ object.Value, err error) {
	var into []byte
	result := object.EmptyBytes.Value()
	if !buffer.IsNil() {
		if into, err = object.WritableBytesOf(t, buffer); err != nil {
			return object.Nil, err
		}
		if result = object.Int(0); size <= 0 || size > len(into) {
			size = len(into)
		}
	}
	if size < 0 {
		return object.Nil, object.ValueError.Errorf("size should not be negative")
	}
	o, err := s.begin(t, "read")
	if err != nil || size == 0 {
		return result, err
	}
	closing := false
	err = o.run(false, func() error {
		closing = s.conn.Closing()
		if err := o.handshake(); err != nil {
			return err
		}
		data, err := s.conn.Read(size)
		if err == nil && into != nil {
			result = object.Int(copy(into, data))
		} else if err == nil {
			result = object.NewBytes(data).Value()
		}
		return err
	})
	if err == tlsengine.ErrClosed && !closing {
		return result, nil
	}
	return result, raise(t, err)
}

func write(t *object.Thread, s *stream, data []byte) (object.Value, error) {
	o, err := s.begin(t, "write")
	if err != nil {
		return object.Nil, err
	}
	if s.outgoing == nil {
		data = data[:min(len(data), maxWrite)]
	}
	accepted := -1
	err = o.run(true, func() (err error) {
		switch err = o.handshake(); {
		case err != nil || accepted >= 0:
		case s.unsent > len(data):
			err = &tlsengine.Failure{Reason: "BAD_LENGTH"}
		case s.unsent > 0:
			accepted, s.unsent = s.unsent, 0
		default:
			if err = s.conn.Write(data); err == nil {
				accepted = len(data)
			}
		}
		return err
	})
	if err != nil && accepted > 0 {
		s.mutex.Lock(&t.Thread)
		s.unsent = accepted
		s.mutex.Unlock()
	}
	return object.Int(accepted), raise(t, err)
}

func shutdown(t *object.Thread, s *stream) (object.Value, error) {
	o, err := s.begin(t, "read")
	if err == nil {
		err = o.run(true, func() error { return s.conn.Shutdown() })
	}
	if err != nil || s.socket.IsNil() {
		return object.None, raise(t, err)
	}
	return object.Call(t, s.socket)
}
