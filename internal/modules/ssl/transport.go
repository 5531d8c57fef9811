package ssl

import (
	"io"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

var (
	nameFileno     = object.Intern("fileno")
	nameGetTimeout = object.Intern("gettimeout")
)

// blocked holds the poll events that would let an operation go on.
type blocked int16

func (blocked) Error() string   { return "the operation would block" }
func (b blocked) writing() bool { return b&unix.POLLOUT != 0 }

// An operation is one call that may move bytes. It holds the stream's mutex
// except while it waits, so one thread can read while another writes.
type operation struct {
	*stream
	t        *object.Thread
	name     string
	fd       int
	timeout  time.Duration // 0 for memory, and for a non-blocking socket
	deadline time.Time
}

func (s *stream) begin(t *object.Thread, name string) (*operation, error) {
	o := &operation{stream: s, t: t, name: name}
	if s.socket.IsNil() {
		return o, nil
	}
	socket, err := object.Call(t, s.socket)
	if err != nil {
		return nil, err
	}
	if socket.IsNone() {
		return nil, plainError(t, "Underlying socket connection gone")
	}
	fd, err := object.CallMethod(t, socket, nameFileno)
	if err == nil {
		o.fd, err = oscall.CInt(t, fd)
	}
	if err != nil {
		return nil, err
	}
	seconds, err := object.CallMethod(t, socket, nameGetTimeout)
	if o.timeout = oscall.Forever; err == nil && !seconds.IsNone() {
		o.timeout, err = oscall.Duration(t, seconds)
		o.deadline = time.Now().Add(o.timeout)
	}
	return o, err
}

func (o *operation) send(p []byte) (int, error) {
	if o.outgoing != nil {
		return o.outgoing.send(p)
	}
	return o.t.Runtime.Host.Send(o.fd, p, nil, nil, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
}

func (o *operation) receive(p []byte) (int, error) {
	if o.incoming != nil {
		return o.incoming.receive(p)
	}
	got, err := o.t.Runtime.Host.Receive(o.fd, p, nil, unix.MSG_DONTWAIT)
	if err == nil && got.Size == 0 {
		err = io.EOF
	}
	return got.Size, err
}

// run repeats step until it needs no more input.
// If flush is set, it also waits until all output is sent.
func (o *operation) run(flush bool, step func() error) error {
	for {
		o.mutex.Lock(&o.t.Thread)
		err := o.advance(flush, step)
		o.mutex.Unlock()
		if err == tlsengine.ErrWantAnswer {
			o.answerHello()
		} else if events, ok := err.(blocked); !ok || o.timeout == 0 {
			return err
		} else if err := o.wait(events); err != nil {
			return err
		}
	}
}

// advance goes as far as it can without waiting.
func (o *operation) advance(flush bool, step func() error) error {
	for {
		err := step()
		sendErr := o.conn.Flush(o.send)
		events := blocked(0)
		if sendErr == unix.EAGAIN {
			events = unix.POLLOUT
			sendErr = events
		}
		if err == nil && flush {
			return sendErr
		}
		// A failure to send waits its turn: the input may hold the peer's reason.
		if err != tlsengine.ErrWantInput {
			return err
		}
		if err = o.conn.Feed(o.receive); err == unix.EAGAIN {
			return events | unix.POLLIN
		} else if err == io.EOF && o.ignoreEOF {
			return tlsengine.ErrClosed
		} else if err != nil {
			return err
		}
	}
}

// handshake lets other threads run while keys are computed.
func (o *operation) handshake() error {
	if o.established {
		return nil
	}
	o.t.Block(sched.Wait{Kind: sched.ForWork})
	defer o.t.Unblock()
	if !o.begun {
		o.begun = true
		o.handshakes().begun.Add(1)
	}
	err := o.conn.Handshake()
	if o.established = err == nil; o.established {
		o.countCompletion()
	}
	return err
}

func (o *operation) wait(events blocked) error {
	timeout := o.timeout
	if timeout != oscall.Forever {
		timeout = max(time.Until(o.deadline), 0)
	}
	ready, err := oscall.Poll(o.t, []unix.PollFd{{Fd: int32(o.fd), Events: int16(events)}}, timeout)
	if err == nil && ready == 0 {
		return object.TimeoutError.Errorf("The %s operation timed out", o.name)
	}
	return err
}

// answerHello asks the context's sni_callback how to serve the client.
func (o *operation) answerHello() {
	alert, refused := o.callSNI()
	o.mutex.Lock(&o.t.Thread)
	defer o.mutex.Unlock()
	if refused {
		o.conn.Refuse(alert)
	} else {
		o.conn.Answer(o.context.Load().current.Load().engine())
	}
}

func (o *operation) callSNI() (alert byte, refused bool) {
	const handshakeFailure, internalError = 40, 80
	c := o.context.Load()
	callback := c.sniCallback.Load()
	if callback.IsNilOrNone() {
		return 0, false
	}
	result, err := o.ownerValue(o.t)
	if err == nil && result.IsNone() {
		return internalError, true
	}
	if err == nil {
		result, err = object.Call(o.t, callback, result, strOrNone(o.peer(o.t).ServerName), c.Value())
	}
	if err != nil {
		object.Hooks.Unraisable(o.t, err, "Exception ignored in ssl servername callback", callback)
		return handshakeFailure, true
	}
	if result.IsNone() {
		return 0, false
	}
	n, err := oscall.CInt(o.t, result)
	if err != nil {
		object.Hooks.Unraisable(o.t, err, "Exception ignored in the result of ssl servername callback", result)
		return internalError, true
	}
	return byte(n), true
}
