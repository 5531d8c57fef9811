package io

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// bytesIO is a BytesIO.
type bytesIO struct {
	memoryStream
	data []byte
	// shared is set while data is the content of that immutable object.
	shared *object.Bytes
	// lent is set while results of getvalue may share data, which can still be appended to.
	lent bool
	// exported follows data once getbuffer has been called.
	exported *lentMemory
}

var bytesIOType = object.NewType[bytesIO]("_io.BytesIO", bufferedBaseType, object.Subclassable|object.WatchesItself)

func init() {
	bytesIOType.Define(object.Spec{
		Doc:   "Buffered I/O implementation using an in-memory bytes buffer.",
		Slots: object.Slots{Iter: object.Self, Next: bytesIONext},
		Members: func() []object.Member {
			return append(memoryMembers(),
				bind.Init(bind.F2("BytesIO($self, /, initial_bytes=b'')", bytesIOInit)),
				bind.F2("read($self, size=-1, /)", limited(bytesIORead)),
				bind.F2("read1($self, size=-1, /)", limited(bytesIORead)),
				bind.F2("readline($self, size=-1, /)", limited(bytesIOReadLine)),
				bind.F2("readlines($self, size=None, /)", bytesIOReadLines),
				bind.F2("readinto($self, buffer, /)", bytesIOReadInto),
				bind.F2("write($self, b, /)", bytesIOWrite),
				bind.F2("writelines($self, lines, /)", bytesIOWriteLines),
				bind.F3("seek($self, pos, whence=0, /)", bytesIOSeek),
				bind.F2("truncate($self, size=None, /)", bytesIOTruncate),
				bind.F1("getvalue($self, /)", bytesIOValue),
				bind.F1("getbuffer($self, /)", bytesIOBuffer),
				bind.F1("close($self, /)", bytesIOClose),
				bind.F1("__getstate__($self, /)", bytesIOState),
				bind.F2("__setstate__($self, state, /)", bytesIOSetState),
			)
		},
	})
}

func (b *bytesIO) setData(data []byte) {
	if b.data = data; b.exported != nil {
		published := data
		b.exported.data.Store(&published)
	}
}

func (b *bytesIO) unshare() {
	if b.shared != nil || b.lent {
		b.data, b.shared, b.lent = slices.Clone(b.data), nil, false
	}
}

func (b *bytesIO) unread() []byte { return b.data[min(b.position, len(b.data)):] }

func (b *bytesIO) take(n int) object.Value {
	data := b.unread()[:n]
	if b.position += n; b.shared != nil && n == b.shared.Len() {
		return b.shared.Value()
	}
	if b.shared != nil {
		return b.shared.Part(viewOf(data)).Value()
	}
	return object.NewBytes(data).Value()
}

func bytesIOInit(t *object.Thread, b *bytesIO, initial object.Value) (object.Value, error) {
	content, ok := object.AsBytes(initial)
	if initial.IsNone() {
		content = object.EmptyBytes
	} else if !ok || !initial.Is(object.BytesType) {
		data, err := object.BytesOf(t, initial)
		if err != nil {
			return object.Nil, err
		}
		content = object.NewBytes(data)
	}
	t.Acquire(&b.lock)
	defer t.Release(&b.lock)
	b.data, b.shared, b.exported, b.position = content.Bytes(), content, nil, 0
	b.closed.Store(0)
	return object.None, nil
}

func bytesIORead(t *object.Thread, b *bytesIO, size limit) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	return b.take(size.of(len(b.unread()))), nil
}

func bytesIOReadLine(t *object.Thread, b *bytesIO, size limit) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	window := b.unread()
	return b.take(lineLength(viewOf(window[:size.of(len(window))]))), nil
}

func bytesIONext(t *object.Thread, self object.Value) (object.Value, error) {
	line, err := bytesIOReadLine(t, object.Unchecked[bytesIO](self), -1)
	if err != nil || object.Unchecked[object.Bytes](line).Len() == 0 {
		return object.Nil, err
	}
	return line, nil
}

func bytesIOReadLines(t *object.Thread, b *bytesIO, hint limit) (object.Value, error) {
	lines := object.NewList(t)
	for total := 0; hint <= 0 || total < int(hint); {
		line, err := bytesIONext(t, b.Value())
		if line.IsNil() {
			return lines.Value(), err
		}
		lines.Append(t, line)
		total += object.Unchecked[object.Bytes](line).Len()
	}
	return lines.Value(), nil
}

func bytesIOReadInto(t *object.Thread, b *bytesIO, p oscall.Writable) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	n := copy(p, b.unread())
	b.position += n
	return object.Int(n), nil
}

func bytesIOWrite(t *object.Thread, b *bytesIO, p []byte) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	if len(p) == 0 {
		return object.Int(0), nil
	} else if b.position == len(b.data) && len(p) <= cap(b.data)-len(b.data) && b.shared == nil && b.exported == nil {
		b.data, b.position = append(b.data, p...), b.position+len(p)
		return object.SmallInt(len(p)), nil
	}
	if err := b.checkGrowth(len(p)); err != nil {
		return object.Nil, err
	}
	if b.shared != nil || b.position < len(b.data) {
		b.unshare()
	}
	if gap := b.position - len(b.data); gap > 0 {
		b.data = append(b.data, make([]byte, gap)...)
	}
	overwritten := copy(b.data[b.position:], p)
	b.setData(append(withRoom(b.data, len(p)-overwritten), p[overwritten:]...))
	b.position += len(p)
	return object.Int(len(p)), nil
}

func bytesIOWriteLines(t *object.Thread, b *bytesIO, lines object.Value) (object.Value, error) {
	if b.closed.Load() != 0 {
		return object.Nil, errClosed()
	}
	return orNone(object.Each(t, lines, func(line object.Value) error {
		p, err := object.BytesOf(t, line)
		if err == nil {
			_, err = bytesIOWrite(t, b, p)
		}
		return err
	}))
}

func bytesIOSeek(t *object.Thread, b *bytesIO, offset int, whence int32) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	origin := 0
	switch whence {
	case unix.SEEK_SET:
		if offset < 0 {
			return object.Nil, object.ValueError.Errorf("negative seek value %d", offset)
		}
	case unix.SEEK_CUR:
		origin = b.position
	case unix.SEEK_END:
		origin = len(b.data)
	default:
		return object.Nil, object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if offset > 0 && origin+offset < 0 {
		return object.Nil, object.OverflowError.Errorf("new position too large")
	}
	b.position = max(0, origin+offset)
	return object.Int(b.position), nil
}

func bytesIOTruncate(t *object.Thread, b *bytesIO, given object.Value) (object.Value, error) {
	size, err := b.lockForTruncate(t, given, "negative")
	if err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	if size < len(b.data) {
		b.data = b.data[:size]
		b.unshare()
		b.setData(b.data)
	}
	return object.Int(size), nil
}

func bytesIOValue(t *object.Thread, b *bytesIO) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&b.lock)
	if b.shared != nil {
		return b.shared.Value(), nil
	} else if b.exported != nil || len(b.data) < max(1024, cap(b.data)/4) {
		return object.NewBytes(b.data).Value(), nil
	}
	b.lent = true
	return object.AdoptBytes(b.data).Value(), nil
}

func bytesIOBuffer(t *object.Thread, b *bytesIO) (object.Value, error) {
	if err := b.lockOpen(t); err != nil {
		return object.Nil, err
	}
	if b.unshare(); b.exported == nil {
		b.exported = new(lentMemory)
		b.setData(b.data)
	}
	export := object.NewBuffer(b.Value(), b.exported, false)
	t.Release(&b.lock)
	return object.BufferHooks.View(t, export), nil
}

func bytesIOClose(t *object.Thread, b *bytesIO) (object.Value, error) {
	t.Acquire(&b.lock)
	defer t.Release(&b.lock)
	b.closed.Store(1)
	b.data, b.shared, b.exported = nil, nil, nil
	return object.None, nil
}

func bytesIOState(t *object.Thread, b *bytesIO) (object.Value, error) {
	content, err := bytesIOValue(t, b)
	if err != nil {
		return object.Nil, err
	}
	return b.state(t, content)
}

func bytesIOSetState(t *object.Thread, b *bytesIO, state object.Value) (object.Value, error) {
	return b.setState(t, state, 1, func(items []object.Value) error {
		if items[0].IsNone() {
			return object.TypeError.Errorf("a bytes-like object is required, not 'NoneType'")
		}
		_, err := bytesIOInit(t, b, items[0])
		return err
	})
}
