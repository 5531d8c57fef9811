package io

import (
	"github.com/gorgon-py/gorgon/internal/object"
)

// rawStream is what a buffered stream reads from and writes to.
type rawStream struct {
	value object.Value
	file  *file // if value is exactly a FileIO
}

func newRawStream(v object.Value) rawStream {
	if v.Type() == fileType {
		return rawStream{v, object.Unchecked[file](v)}
	}
	return rawStream{value: v}
}

// lentMemory is memory that Python code may use for the length of one call.
type lentMemory struct{ data object.Ref[[]byte] }

func (m *lentMemory) Bytes() []byte {
	if data := m.data.Load(); data != nil {
		return *data
	}
	return nil
}

// transfer calls readinto or write with a view of p, and checks the count.
func (r rawStream) transfer(t *object.Thread, method *object.Str, p []byte) (int, error) {
	memory := &lentMemory{object.RefOf(&p)}
	defer memory.data.Store(nil)
	view := object.BufferHooks.View(t, object.NewBuffer(object.None, memory, method == nameWrite))
	result, err := callPatiently(t, r.value, method, view)
	if err != nil || result.IsNone() {
		return wouldBlock, err
	}
	n, err := object.Size(t, result, object.ValueError)
	if err != nil {
		return 0, object.Chain(object.OSError.Errorf("raw %s() failed", method), err)
	}
	if n < 0 || n > len(p) {
		return 0, object.OSError.Errorf("raw %s() returned invalid length %d (should have been between 0 and %d)", method, n, len(p))
	}
	return n, nil
}

func (r rawStream) read(t *object.Thread, p []byte) (int, error) {
	if isBuiltIn(r.value, fileType, nameReadInto) {
		return r.file.read(t, p)
	}
	return r.transfer(t, nameReadInto, p)
}

func (r rawStream) write(t *object.Thread, p []byte) (int, error) {
	if isBuiltIn(r.value, fileType, nameWrite) {
		return r.file.write(t, p)
	}
	return r.transfer(t, nameWrite, p)
}

// position calls seek or tell.
func (r rawStream) position(t *object.Thread, method *object.Str, args ...object.Value) (int, error) {
	result, err := object.CallMethod(t, r.value, method, args...)
	if err != nil {
		return 0, err
	}
	n, err := toOffset(t, result, object.ValueError)
	if n < 0 {
		return 0, object.OSError.Errorf("Raw stream returned invalid position %d", n)
	}
	return n, err
}

// size returns how much there is to read, if that is easily known, or else -1.
func (r rawStream) size(t *object.Thread) int {
	if r.file != nil && r.file.state().regular() {
		return r.file.state().size
	} else if b := object.Unchecked[bytesIO](r.value); r.value.Type() == bytesIOType {
		t.Acquire(&b.lock)
		defer t.Release(&b.lock)
		return len(b.unread())
	}
	return -1
}

func (r rawStream) closed(t *object.Thread) (bool, error) {
	if r.file != nil {
		return r.file.state().closed(), nil
	} else if isSurelyOpen(r.value) {
		return false, nil
	}
	return attrTrue(t, r.value, nameClosed)
}
