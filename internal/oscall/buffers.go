package oscall

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Writable is a parameter that takes a mutable bytes-like object.
type Writable []byte

// FromValue implements bind.Converter.
func (w *Writable) FromValue(t *object.Thread, v object.Value, what string) (err error) {
	*w, err = object.WritableBytesOf(t, v)
	if object.ErrorIs(err, object.TypeError) || object.ErrorIs(err, object.BufferError) {
		return bind.WrongType(what, "read-write bytes-like object", v)
	}
	return err
}

// Shrunk returns the first n bytes of buffer, which the caller gives up.
func Shrunk(buffer []byte, n int) object.Value {
	if n < 1024 || n < cap(buffer)/2 {
		return object.NewBytes(buffer[:n]).Value()
	}
	return object.AdoptBytes(buffer[:n]).Value()
}

// scratch holds buffers by the logarithm of their size, up to 256 KiB.
var scratch [19]sync.Pool

// ReadBytes returns what read, which must not keep p, puts into a buffer of
// some size, or None if its count is negative. Most reads fill little of what
// they ask for, and clearing all of it would cost more than the call.
func ReadBytes(size int, read func(p []byte) (int, error)) (object.Value, error) {
	class := bits.Len(uint(max(size, 64) - 1))
	if class >= len(scratch) {
		return ReadFresh(size, read)
	}
	buffer, ok := scratch[class].Get().(*[]byte)
	if !ok {
		buffer = new(make([]byte, 1<<class))
	}
	defer scratch[class].Put(buffer)
	n, err := read((*buffer)[:size])
	if err != nil || n < 0 {
		return object.None, err
	}
	return object.NewBytes((*buffer)[:min(n, size)]).Value(), nil
}

// ReadFresh is ReadBytes with a buffer that nothing else has used.
func ReadFresh(size int, read func(p []byte) (int, error)) (object.Value, error) {
	if err := object.CheckAlloc(size, 1); err != nil {
		return object.Nil, err
	}
	buffer := make([]byte, size)
	n, err := read(buffer)
	if err != nil || n < 0 {
		return object.None, err
	}
	return Shrunk(buffer, min(n, size)), nil
}

// A Vector is several buffers that one call reads or writes.
type Vector struct {
	parts [][]byte
	Size  int
}

// NewVector takes the memory of each item of an iterable.
func NewVector(t *object.Thread, buffers object.Value, memoryOf func(*object.Thread, object.Value) ([]byte, error)) (v Vector, err error) {
	items, err := object.Collect(t, buffers)
	for _, item := range items {
		part, err := memoryOf(t, item)
		if err != nil {
			return v, err
		}
		v.parts, v.Size = append(v.parts, part), v.Size+len(part)
	}
	if err == nil {
		err = object.CheckAlloc(v.Size, 1)
	}
	return v, err
}

// Gather returns the buffers' contents in one piece.
func (v Vector) Gather() []byte {
	if len(v.parts) == 1 {
		return v.parts[0]
	}
	return slices.Concat(v.parts...)
}

// Scatter fills the buffers in order.
func (v Vector) Scatter(data []byte) {
	for _, part := range v.parts {
		data = data[copy(part, data):]
	}
}
