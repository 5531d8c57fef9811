package ssl

import (
	"bytes"
	"io"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A bio is a MemoryBIO: a queue of bytes.
type bio struct {
	object.Header
	mutex  sync.Mutex
	data   bytes.Buffer
	closed bool
}

var bioType = object.NewType[bio]("_ssl.MemoryBIO", object.ObjectType, 0)

func init() {
	bioType.Define(object.Spec{
		Doc: "A buffer that carries encrypted bytes to or from an SSLObject.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F1("MemoryBIO($type, /)", func(t *object.Thread, cls *object.Type) (object.Value, error) {
					return object.New[bio](t, cls).Value(), nil
				})),
				bind.F2("read($self, size=-1, /)", bioRead).Doc("Remove and return up to size bytes, or all of them."),
				bind.F2("write($self, b, /)", bioWrite).Doc("Append bytes, and return how many."),
				bind.F1("write_eof($self, /)", bioWriteEOF).Doc("Mark the end of the data."),
				bind.ReadOnly("pending", func(b *bio) object.Value {
					size, _ := b.state()
					return object.Int(size)
				}),
				bind.ReadOnly("eof", func(b *bio) object.Value {
					size, closed := b.state()
					return object.Bool(size == 0 && closed)
				}),
			}
		},
	})
}

func (b *bio) state() (size int, closed bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.Len(), b.closed
}

func bioRead(_ *object.Thread, b *bio, size int) (object.Value, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if size < 0 {
		size = b.data.Len()
	}
	return object.NewBytes(b.data.Next(size)).Value(), nil
}

func bioWrite(t *object.Thread, b *bio, data []byte) (object.Value, error) {
	n, err := b.send(data)
	if err != nil {
		return object.Nil, plainError(t, "cannot write() after write_eof()")
	}
	return object.Int(n), nil
}

func bioWriteEOF(_ *object.Thread, b *bio) (object.Value, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.closed = true
	return object.None, nil
}

// send and receive fail as a non-blocking socket does.
func (b *bio) send(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return 0, unix.EPIPE
	}
	return b.data.Write(p)
}

func (b *bio) receive(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	n, err := b.data.Read(p)
	if err == io.EOF && !b.closed {
		err = unix.EAGAIN
	}
	return n, err
}
