package io

import (
	"bytes"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func readingMembers() []object.Member {
	return []object.Member{
		bind.F2("read($self, size=-1, /)", limited(bufferedRead)),
		bind.F2("read1($self, size=-1, /)", bufferedRead1),
		bind.F2("peek($self, size=0, /)", bufferedPeek),
		bind.F2("readline($self, size=-1, /)", limited(bufferedReadLine)),
		bind.F2("readinto($self, buffer, /)", bufferedReadInto(false)),
		bind.F2("readinto1($self, buffer, /)", bufferedReadInto(true)),
	}
}

func (c *buffer) unread() []byte { return c.in[c.used:] }
func (c *buffer) dropInput()     { c.in, c.used = c.in[:0], 0 }

// take consumes up to n bytes that were read ahead.
func (c *buffer) take(n int) []byte {
	data := c.in[c.used:][:min(n, len(c.in)-c.used)]
	c.used += len(data)
	return data
}

// readDirect reads from raw into p, when nothing is read ahead.
func (c *buffer) readDirect(t *object.Thread, p []byte) (int, error) {
	if err := c.flush(t); err != nil {
		return 0, err
	}
	c.dropInput()
	if !c.inRoom.exposed && !isBuiltIn(c.raw.value, fileType, nameReadInto) {
		c.inRoom.exposed = true
		clear(c.in[:cap(c.in)]) // of what another stream has left
	}
	return c.raw.read(t, p)
}

// fill reads ahead, when nothing is.
func (c *buffer) fill(t *object.Thread) (int, error) {
	if len(c.in) == cap(c.in) && cap(c.in) < c.size {
		room := c.size
		// A small source needs no more than its size, unless it grows.
		if size := c.raw.size(t); size >= 0 && c.in == nil {
			room = min(room, max(size+1, 512))
		}
		c.in, c.used = c.inRoom.take(room), 0
	}
	n, err := c.readDirect(t, c.in[:cap(c.in)])
	if err == nil && n > 0 {
		c.in = c.in[:n]
	}
	return n, err
}

// readInto fills p until the stream ends or would block, or with once, until it has read from raw.
func (c *buffer) readInto(t *object.Thread, p []byte, once bool) (int, error) {
	done := copy(p, c.take(len(p)))
	for done < len(p) {
		rest := p[done:]
		var n int
		var err error
		switch {
		case once && len(rest) > c.size:
			n, err = c.readDirect(t, rest)
		case once && done > 0:
			return done, nil
		case len(rest) >= c.size:
			n, err = c.readDirect(t, rest[:len(rest)-len(rest)%c.size])
		default:
			if n, err = c.fill(t); n > 0 {
				n = copy(rest, c.take(len(rest)))
			}
		}
		if err != nil || n == wouldBlock && done == 0 {
			return wouldBlock, err
		}
		if done += max(n, 0); n <= 0 || once {
			break
		}
	}
	return done, nil
}

func bufferedReadInto(once bool) func(*object.Thread, *buffered, oscall.Writable) (object.Value, error) {
	return func(t *object.Thread, b *buffered, p oscall.Writable) (object.Value, error) {
		c, err := b.lockOpen(t, "readinto of")
		if err != nil {
			return object.Nil, err
		}
		defer c.leave()
		return countOrNone(c.readInto(t, p, once))
	}
}

func bufferedRead(t *object.Thread, b *buffered, size limit) (object.Value, error) {
	if size < -1 {
		return object.Nil, object.ValueError.Errorf("read length must be non-negative or -1")
	} else if c := b.idle(t); c != nil && size > 0 && int(size) <= len(c.unread()) {
		return object.NewBytes(c.take(int(size))).Value(), nil
	}
	c, err := b.lockOpen(t, "read of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	if size == -1 {
		return c.readAll(t)
	}
	if int(size) <= len(c.unread()) {
		return object.NewBytes(c.take(int(size))).Value(), nil
	}
	return c.readBytes(int(size), func(p []byte) (int, error) { return c.readInto(t, p, false) })
}

// readBytes keeps shared buffers away from Python code.
func (c *buffer) readBytes(size int, read func([]byte) (int, error)) (object.Value, error) {
	if isBuiltIn(c.raw.value, fileType, nameReadInto) {
		return oscall.ReadBytes(size, read)
	}
	return oscall.ReadFresh(size, read)
}

func (c *buffer) readAll(t *object.Thread) (object.Value, error) {
	ahead := slices.Clone(c.unread())
	c.dropInput()
	if err := c.flush(t); err != nil {
		return object.Nil, err
	}
	readAll, err := object.LookupAttr(t, c.raw.value, nameReadAll)
	if err != nil {
		return object.Nil, err
	} else if readAll.IsNil() {
		return readToEnd(t, c.raw.value, ahead)
	}
	result, err := object.Call(t, readAll)
	if err != nil {
		return object.Nil, err
	}
	rest, ok := object.AsBytes(result)
	switch {
	case !ok && !result.IsNone():
		return object.Nil, object.TypeError.Errorf("readall() should return bytes")
	case len(ahead) == 0:
		return result, nil
	case ok:
		ahead = append(ahead, rest.String()...)
	}
	return oscall.Shrunk(ahead, len(ahead)), nil
}

func bufferedRead1(t *object.Thread, b *buffered, size int) (object.Value, error) {
	c, err := b.lockOpen(t, "read of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	if size < 0 {
		size = c.size
	}
	if size == 0 || len(c.unread()) > 0 {
		return object.NewBytes(c.take(size)).Value(), nil
	}
	return c.readBytes(size, func(p []byte) (int, error) {
		n, err := c.readDirect(t, p)
		return max(n, 0), err
	})
}

func bufferedPeek(t *object.Thread, b *buffered, _ int) (object.Value, error) {
	c, err := b.lockOpen(t, "peek of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	if len(c.unread()) == 0 {
		_, err = c.fill(t)
	}
	return object.NewBytes(c.unread()).Value(), err
}

func bufferedReadLine(t *object.Thread, b *buffered, size limit) (object.Value, error) {
	if c := b.idle(t); c != nil && size < 0 {
		if end := bytes.IndexByte(c.unread(), '\n'); end >= 0 {
			return object.NewBytes(c.take(end + 1)).Value(), nil
		}
	}
	c, err := b.lockOpen(t, "readline of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	var line []byte
	for {
		window := c.unread()
		window = window[:size.of(len(line)+len(window))-len(line)]
		end := bytes.IndexByte(window, '\n') + 1
		if end > 0 && line == nil {
			return object.NewBytes(c.take(end)).Value(), nil
		} else if end > 0 {
			window = window[:end]
		}
		if line = append(line, c.take(len(window))...); end > 0 || len(line) == int(size) {
			return oscall.Shrunk(line, len(line)), nil
		}
		if err := object.CheckAlloc(len(line), 1); err != nil {
			return object.Nil, err
		}
		if n, err := c.fill(t); err != nil || n <= 0 {
			return oscall.Shrunk(line, len(line)), err
		}
	}
}

func bufferedNext(t *object.Thread, self object.Value) (line object.Value, err error) {
	if self.Type().Has(object.Heap) {
		line, err = object.CallMethod(t, self, nameReadLine)
	} else {
		line, err = bufferedReadLine(t, object.Unchecked[buffered](self), -1)
	}
	if err != nil {
		return object.Nil, err
	}
	b, ok := object.AsBytes(line)
	if !ok {
		return object.Nil, object.OSError.Errorf("readline() should have returned a bytes object, not '%s'", line.TypeName())
	}
	if b.Len() == 0 {
		return object.Nil, nil
	}
	return line, nil
}
