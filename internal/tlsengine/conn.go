// Package tlsengine runs crypto/tls over memory and never waits for the peer,
// as Python's ssl module requires. The caller carries the bytes both ways.
package tlsengine

import (
	"crypto/tls"
	"errors"
	"io"
	"runtime"

	"github.com/gorgon-py/gorgon/internal/goroutine"
)

// The conditions that are not failures.
var (
	// ErrWantInput asks for Feed, and the same call again.
	ErrWantInput error = wantInput{}
	// ErrWantAnswer asks a server for Answer or Refuse, and the same call again.
	ErrWantAnswer = errors.New("the client's hello awaits an answer")
	// ErrClosed says that the peer has sent its close_notify.
	ErrClosed = errors.New("the TLS connection has been closed")
)

const maxPlaintext = 16 << 10

// A Conn is one end of a connection. It is not safe for concurrent use.
type Conn struct{ *connection }

// A connection is all that the handshake's goroutine may refer to, so that an
// abandoned Conn can be collected and end the goroutine.
//
// crypto/tls cannot resume a handshake after a short read, hence the goroutine.
// It runs only while Handshake waits for it.
type connection struct {
	wire
	tls      *tls.Conn
	settings *Settings
	peer     Peer

	paused  chan error    // why the handshake stopped
	resume  chan struct{} // closed to abandon it
	outcome error         // the latest from paused
	refusal *refusal

	plain, buffer       []byte
	sentClose, sawClose bool
}

// Peer is what the handshake has shown of the other end.
type Peer struct {
	// ServerName and Suites are from a client's hello.
	ServerName string
	Suites     []uint16
	// Chain is the verified chain of certificates, if they were checked.
	Chain Chain
	// Session can resume the connection, once a server has issued it.
	Session *Session
}

func newConn(s *Settings) *Conn {
	c := &connection{settings: s, outcome: ErrWantInput}
	c.starve = func() error { return c.pause(ErrWantInput) }
	return &Conn{c}
}

// Client returns a client of the named host.
func Client(s *Settings, host string) *Conn {
	c := newConn(s)
	c.tls = tls.Client(&c.wire, c.clientConfig(host))
	return c
}

// Server returns a server.
func Server(s *Settings) *Conn {
	c := newConn(s)
	c.tls = tls.Server(&c.wire, &tls.Config{GetConfigForClient: c.greet})
	return c
}

// Resume has a client offer a session in its hello.
func (c *Conn) Resume(session *Session) { c.peer.Session = session }

// Handshake goes as far as the input allows.
func (c *Conn) Handshake() error {
	switch {
	case c.resume == nil:
		resume := make(chan struct{})
		c.paused, c.resume = make(chan error, 1), resume
		goroutine.StopAfter(c, func() { close(resume) })
		go c.handshake()
	case c.outcome == ErrWantInput:
		c.resume <- struct{}{}
	default:
		return c.outcome
	}
	c.outcome = <-c.paused
	runtime.KeepAlive(c)
	return c.outcome
}

func (c *connection) handshake() {
	err := c.tls.Handshake()
	c.starve = func() error { return ErrWantInput }
	if c.refusal != nil {
		c.out, err = c.refusal.record(), c.refusal.err
	}
	c.paused <- explain(err)
}

// pause hands control back to Handshake's caller.
func (c *connection) pause(why error) error {
	c.paused <- why
	if _, resumed := <-c.resume; !resumed {
		c.starve = func() error { return io.ErrClosedPipe }
		return io.ErrClosedPipe
	}
	return nil
}

func (c *connection) greet(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	c.peer.ServerName, c.peer.Suites = hello.ServerName, hello.CipherSuites
	if err := c.pause(ErrWantAnswer); err != nil {
		return nil, err
	}
	if c.refusal != nil {
		return nil, c.refusal.err
	}
	return c.serverConfig(hello), nil
}

// Answer lets a server go on after the client's hello, with the certificates and protocols of s.
func (c *Conn) Answer(s *Settings) {
	if c.outcome == ErrWantAnswer {
		chosen := *c.settings
		chosen.Certificates, chosen.Protocols, chosen.Trust = s.Certificates, s.Protocols, s.Trust
		c.settings, c.outcome = &chosen, ErrWantInput
	}
}

// Refuse makes a server answer the client's hello with a fatal alert.
func (c *Conn) Refuse(alert byte) {
	if c.outcome == ErrWantAnswer {
		c.refusal, c.outcome = &refusal{alert, &Failure{Reason: "CALLBACK_FAILED"}}, ErrWantInput
	}
}

// A refusal replaces the alert that crypto/tls would choose.
type refusal struct {
	alert byte
	err   error
}

func (r *refusal) record() []byte {
	const alertRecord, fatal = 21, 2
	return []byte{alertRecord, 3, 3, 0, 2, fatal, r.alert}
}

// State describes the connection, if the handshake has succeeded.
func (c *Conn) State() (state tls.ConnectionState, ok bool) {
	if c.outcome != nil {
		return state, false
	}
	return c.tls.ConnectionState(), true
}

// Peer returns what is known of the other end.
func (c *Conn) Peer() Peer { return c.peer }

// Pending returns how much Read can return without input.
func (c *Conn) Pending() int { return len(c.plain) }

// Read returns from 1 to limit bytes, which are valid until the next call.
func (c *Conn) Read(limit int) ([]byte, error) {
	if err := c.decrypt(); err != nil {
		return nil, err
	}
	data := c.plain[:min(limit, len(c.plain))]
	c.plain = c.plain[len(data):]
	return data, nil
}

func (c *Conn) decrypt() error {
	if err := c.Handshake(); err != nil || len(c.plain) > 0 {
		return err
	}
	if c.buffer == nil {
		c.buffer = make([]byte, maxPlaintext)
	}
	n, err := c.tls.Read(c.buffer)
	if c.plain = c.buffer[:n]; n > 0 {
		return nil
	}
	if err == io.EOF {
		c.sawClose = true
		return ErrClosed
	}
	return explain(err)
}

// Write encrypts all of p.
func (c *Conn) Write(p []byte) error {
	if err := c.Handshake(); err != nil {
		return err
	}
	if c.sentClose {
		return &Failure{Reason: "PROTOCOL_IS_SHUTDOWN"}
	}
	_, err := c.tls.Write(p)
	return explain(err)
}

// Closing reports whether Shutdown has sent this end's close_notify.
func (c *Conn) Closing() bool { return c.sentClose }

// Shutdown sends a close_notify, and succeeds once the peer's has come.
func (c *Conn) Shutdown() error {
	if c.outcome != nil {
		return &Failure{Reason: "SHUTDOWN_WHILE_IN_INIT"}
	}
	c.sentClose = true
	if err := c.tls.CloseWrite(); err != nil || c.sawClose {
		return explain(err)
	}
	switch err := c.decrypt(); err {
	case nil:
		return &Failure{Reason: "APPLICATION_DATA_AFTER_CLOSE_NOTIFY"}
	case ErrClosed:
		return nil
	default:
		return err
	}
}
