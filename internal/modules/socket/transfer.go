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
	_, err = o.do(unix.POLLIN, flags, func(h host.Host) (_ int, err error) {
		r, err = h.Receive(o.fd, p, control, int(flags)|unix.MSG_DONTWAIT)
		return r.Size, err
	})
	for more := r; err == nil && more.Size > 0 && r.Size < len(p) && o.waitsForAll(flags); r.Size += more.Size {
		more, err = o.receive(p[r.Size:], nil, flags&^unix.MSG_WAITALL)
	}
	return r, err
}

// waitsForAll reports whether MSG_WAITALL applies. The kernel's own wait could not be interrupted.
func (o operation) waitsForAll(flags int32) bool {
	if flags&(unix.MSG_WAITALL|unix.MSG_PEEK) != unix.MSG_WAITALL || o.limit >= 0 || !o.mayWait(flags) {
		return false
	}
	kind, _ := intOption(o.t.Runtime.Host, o.fd, unix.SOL_SOCKET, unix.SO_TYPE)
	return kind == unix.SOCK_STREAM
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

func errNegativeSize(function string) error {
	return object.ValueError.Errorf("negative buffersize in %s", function)
}

func (o operation) receiveBytes(function string, size int, control []byte, flags int32) (data object.Value, r host.Received, err error) {
	if size < 0 {
		return object.Nil, r, errNegativeSize(function)
	}
	data, err = oscall.ReadBytes(size, func(p []byte) (_ int, err error) {
		r, err = o.receive(p, control, flags)
		return r.Size, err
	})
	return data, r, err
}

func receiver(function string, withSender bool) func(*object.Thread, *socket, int, int32) (object.Value, error) {
	return func(t *object.Thread, s *socket, size int, flags int32) (object.Value, error) {
		if size == 0 && !withSender {
			return object.EmptyBytes.Value(), nil
		}
		data, r, err := s.begin(t).receiveBytes(function, size, nil, flags)
		return received(data, r, withSender), err
	}
}

func receiverInto(function string, withSender bool) func(*object.Thread, *socket, oscall.Writable, int, int32) (object.Value, error) {
	return func(t *object.Thread, s *socket, p oscall.Writable, size int, flags int32) (object.Value, error) {
		switch {
		case size < 0:
			return object.Nil, errNegativeSize(function)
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

// controlBuffer is a parameter that takes the size of a buffer for ancillary data.
type controlBuffer []byte

func (b *controlBuffer) FromValue(t *object.Thread, v object.Value, _ string) error {
	size, err := object.Size(t, v, object.OverflowError)
	if size < 0 || size > math.MaxInt32 {
		return object.ValueError.Errorf("invalid ancillary data buffer length")
	}
	*b = make([]byte, size)
	return err
}

func receiveMessage(t *object.Thread, s *socket, size int, control controlBuffer, flags int32) (object.Value, error) {
	data, r, err := s.begin(t).receiveBytes("recvmsg()", size, control, flags)
	if err != nil {
		return object.Nil, err
	}
	return message(t, data, r, control)
}

func receiveMessageInto(t *object.Thread, s *socket, buffers object.Value, control controlBuffer, flags int32) (object.Value, error) {
	parts, err := oscall.NewVector(t, buffers, object.WritableBytesOf)
	if object.ErrorIs(err, object.BufferError) {
		return object.Nil, object.TypeError.Errorf("recvmsg_into() argument 1 must be an iterable of single-segment read-write buffers")
	} else if err != nil {
		return object.Nil, err
	}
	p := make([]byte, parts.Size)
	r, err := s.begin(t).receive(p, control, flags)
	if err != nil {
		return object.Nil, err
	}
	parts.Scatter(p[:min(r.Size, len(p))])
	return message(t, object.Int(r.Size), r, control)
}

// message returns the tuple of recvmsg.
func message(t *object.Thread, data object.Value, r host.Received, control []byte) (object.Value, error) {
	messages, err := unix.ParseSocketControlMessage(control[:r.ControlSize])
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	items := object.NewList(t)
	for _, m := range messages {
		items.Append(t, object.NewTuple(object.Int(int(m.Header.Level)), object.Int(int(m.Header.Type)), object.NewBytes(m.Data).Value()).Value())
	}
	return object.NewTuple(data, items.Value(), object.Int(r.Flags), addressValue(r.From)).Value(), nil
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
