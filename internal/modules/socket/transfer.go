package socket

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func transferMembers() []object.Member {
	return []object.Member{
		bind.F3("recv($self, bufsize, flags=0, /)", receiver("recv", false)),
		bind.F3("recvfrom($self, bufsize, flags=0, /)", receiver("recvfrom", true)),
		bind.F4("recv_into($self, /, buffer, nbytes=0, flags=0)", receiverInto("recv_into", false)),
		bind.F4("recvfrom_into($self, /, buffer, nbytes=0, flags=0)", receiverInto("recvfrom_into", true)),
		bind.F4("recvmsg($self, bufsize, ancbufsize=0, flags=0, /)", receiveMessage),
		bind.F4("recvmsg_into($self, buffers, ancbufsize=0, flags=0, /)", receiveMessageInto),
		bind.F3("send($self, data, flags=0, /)", func(t *object.Thread, s *socket, data []byte, flags int32) (object.Value, error) {
			n, err := s.begin(t).send(data, nil, nil, flags)
			return object.Int(n), err
		}),
		bind.F3("sendall($self, data, flags=0, /)", sendAll),
		bind.F4("sendto($self, data, flags, address=?, /)", sendTo),
		bind.F5("sendmsg($self, buffers, ancdata=(), flags=0, address=None, /)", sendMessage),
	}
}

func (o operation) receive(p, control []byte, flags int32) (r host.Received, err error) {
	hurry := 0
	if flags&unix.MSG_WAITALL == 0 {
		hurry = unix.MSG_DONTWAIT
	}
	_, err = o.do(unix.POLLIN, flags, func(h host.Host) (_ int, err error) {
		r, err = h.Receive(o.fd, p, control, int(flags)|hurry)
		return r.Size, err
	})
	return r, err
}

// send sends all of p on a blocking socket, yet waits only where a signal can end the wait.
func (o operation) send(p, control []byte, to unix.Sockaddr, flags int32) (done int, err error) {
	for ; ; control = nil {
		n, err := o.do(unix.POLLOUT, flags, func(h host.Host) (int, error) {
			return h.Send(o.fd, p[done:], control, to, int(flags)|unix.MSG_DONTWAIT)
		})
		if done += n; err != nil || done == len(p) || o.limit >= 0 || flags&unix.MSG_DONTWAIT != 0 {
			return done, err
		}
	}
}

func newBuffer(function string, size int) ([]byte, error) {
	if size < 0 {
		return nil, object.ValueError.Errorf("negative buffersize in %s", function)
	}
	if err := object.CheckAlloc(size, 1); err != nil {
		return nil, err
	}
	return make([]byte, size), nil
}

func receiver(function string, withSender bool) func(*object.Thread, *socket, int, int32) (object.Value, error) {
	return func(t *object.Thread, s *socket, size int, flags int32) (object.Value, error) {
		p, err := newBuffer(function, size)
		if err != nil || size == 0 && !withSender {
			return object.EmptyBytes.Value(), err
		}
		r, err := s.begin(t).receive(p, nil, flags)
		if err != nil {
			return object.Nil, err
		}
		return received(oscall.Shrunk(p, min(r.Size, size)), r, withSender), nil
	}
}

func receiverInto(function string, withSender bool) func(*object.Thread, *socket, oscall.Writable, int, int32) (object.Value, error) {
	return func(t *object.Thread, s *socket, p oscall.Writable, size int, flags int32) (object.Value, error) {
		switch {
		case size < 0:
			return object.Nil, object.ValueError.Errorf("negative buffersize in %s", function)
		case size > len(p):
			return object.Nil, object.ValueError.Errorf("buffer too small for requested bytes")
		case size > 0:
			p = p[:size]
		case len(p) == 0 && !withSender:
			return object.Int(0), nil
		}
		r, err := s.begin(t).receive(p, nil, flags)
		return received(object.Int(r.Size), r, withSender), err
	}
}

func received(result object.Value, r host.Received, withSender bool) object.Value {
	if withSender {
		return object.NewTuple(result, addressValue(r.From)).Value()
	}
	return result
}

func receiveMessage(t *object.Thread, s *socket, size, controlSize int, flags int32) (object.Value, error) {
	p, err := newBuffer("recvmsg()", size)
	if err != nil {
		return object.Nil, err
	}
	return s.receiveMessage(t, p, controlSize, flags, func(n int) object.Value { return oscall.Shrunk(p, min(n, size)) })
}

func receiveMessageInto(t *object.Thread, s *socket, buffers object.Value, controlSize int, flags int32) (object.Value, error) {
	parts, err := oscall.NewVector(t, buffers, object.WritableBytesOf)
	if object.ErrorIs(err, object.BufferError) {
		return object.Nil, object.TypeError.Errorf("recvmsg_into() argument 1 must be an iterable of single-segment read-write buffers")
	} else if err != nil {
		return object.Nil, err
	}
	p := make([]byte, parts.Size)
	return s.receiveMessage(t, p, controlSize, flags, func(n int) object.Value {
		parts.Scatter(p[:min(n, len(p))])
		return object.Int(n)
	})
}

// receiveMessage has result make the first item of its tuple from the message's size.
func (s *socket) receiveMessage(t *object.Thread, p []byte, controlSize int, flags int32, result func(int) object.Value) (object.Value, error) {
	if controlSize > math.MaxInt32 {
		return object.Nil, object.ValueError.Errorf("invalid ancillary data buffer length")
	}
	control, err := newBuffer("recvmsg()", controlSize)
	if err != nil {
		return object.Nil, err
	}
	r, err := s.begin(t).receive(p, control, flags)
	if err != nil {
		return object.Nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:r.ControlSize])
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	items := object.NewList(t)
	for _, m := range messages {
		items.Append(t, object.NewTuple(object.Int(int(m.Header.Level)), object.Int(int(m.Header.Type)), object.NewBytes(m.Data).Value()).Value())
	}
	return object.NewTuple(result(r.Size), items.Value(), object.Int(r.Flags), addressValue(r.From)).Value(), nil
}

func sendAll(t *object.Thread, s *socket, data []byte, flags int32) (object.Value, error) {
	for o := s.begin(t); ; {
		n, err := o.send(data, nil, nil, flags)
		if err != nil || n == len(data) {
			return object.None, err
		}
		data = data[n:]
	}
}

// sendTo takes the address second if there are no flags.
func sendTo(t *object.Thread, s *socket, data []byte, flagsGiven, address object.Value) (object.Value, error) {
	if address.IsNil() {
		flagsGiven, address = object.Int(0), flagsGiven
	}
	flags, err := oscall.CInt(t, flagsGiven)
	if err != nil {
		return object.Nil, err
	}
	to, err := s.destination(t, "sendto", address)
	if err != nil {
		return object.Nil, err
	}
	n, err := s.begin(t).send(data, nil, to, int32(flags))
	return object.Int(n), err
}

func sendMessage(t *object.Thread, s *socket, buffers, ancillary object.Value, flags int32, address object.Value) (object.Value, error) {
	var control []byte
	var to unix.Sockaddr
	parts, err := oscall.NewVector(t, buffers, object.BytesOf)
	if err == nil {
		err = object.Each(t, ancillary, func(item object.Value) (err error) {
			control, err = appendControlMessage(t, control, item)
			return err
		})
	}
	if err == nil && !address.IsNone() {
		to, err = s.destination(t, "sendmsg", address)
	}
	if err != nil {
		return object.Nil, err
	}
	n, err := s.begin(t).send(parts.Gather(), control, to, flags)
	return object.Int(n), err
}

func appendControlMessage(t *object.Thread, control []byte, item object.Value) ([]byte, error) {
	fields, err := object.Collect(t, item)
	if err != nil || len(fields) != 3 {
		return nil, object.TypeError.Errorf("[sendmsg ancillary data items]() argument must be 3-item sequence")
	}
	var header unix.Cmsghdr
	for i, field := range []*int32{&header.Level, &header.Type} {
		n, err := oscall.CInt(t, fields[i])
		if *field = int32(n); err != nil {
			return nil, err
		}
	}
	data, err := object.BytesOf(t, fields[2])
	header.SetLen(unix.CmsgLen(len(data)))
	message := make([]byte, unix.CmsgSpace(len(data)))
	copy(message, host.Bytes(&header))
	copy(message[unix.CmsgLen(0):], data)
	return append(control, message...), err
}
