package io

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
)

func errWouldBlock(t *object.Thread, written int) error {
	return object.Raise(t, object.BlockingIOError.Value(), object.Int(int(unix.EAGAIN)),
		object.NewStr("write could not complete without blocking").Value(), object.Int(written))
}

// drain writes to raw until fewer than keep bytes of p are left, and returns those.
func (c *buffer) drain(t *object.Thread, p []byte, keep int) (rest []byte, blocked bool, err error) {
	for len(p) >= keep {
		c.outRoom.exposed = c.outRoom.exposed || !isBuiltIn(c.raw.value, fileType, nameWrite)
		n, err := c.raw.write(t, p)
		if err != nil || n == wouldBlock {
			return p[max(n, 0):], err == nil, err
		}
		// A signal can be what cut a write short.
		if p = p[n:]; len(p) > 0 {
			if err := t.Poll(); err != nil {
				return p, false, err
			}
		}
	}
	return p, false, nil
}

func (c *buffer) flush(t *object.Thread) error {
	if len(c.out) == 0 {
		return nil
	}
	rest, blocked, err := c.drain(t, c.out, 1)
	c.out = append(c.out[:0], rest...)
	if blocked {
		return errWouldBlock(t, 0)
	}
	return err
}

// FlushQuietly implements oscall.Flusher.
func (c *buffer) FlushQuietly(t *object.Thread) {
	if !c.heldBy(t) && c.enter(t) == nil {
		defer c.leave()
		c.flushQuietly(t)
	}
}

// FlushFinally implements oscall.Flusher.
func (c *buffer) FlushFinally(t *object.Thread) {
	if !c.heldBy(t) && c.enter(t) == nil {
		err := c.flush(t)
		c.leave()
		reportLoss(t, c.raw.file, err)
	}
}

func (c *buffer) flushQuietly(t *object.Thread) {
	if c.flush(t) == nil {
		c.unlist(t, c)
	}
}

// hold keeps as much of p as there is room for, and returns how much that is.
func (c *buffer) hold(t *object.Thread, p []byte) int {
	n := min(len(p), c.size-len(c.out))
	if n > cap(c.out)-len(c.out) {
		c.out = c.outRoom.grow(c.out, min(max(2*cap(c.out), len(c.out)+n), c.size))
	}
	c.out = append(c.out, p[:n]...)
	c.list(t, c, c.raw.file)
	return n
}

func (c *buffer) write(t *object.Thread, p []byte) error {
	if len(c.in) > 0 {
		if err := c.rewind(t); err != nil {
			return err
		}
	}
	rest := p
	if len(p) >= c.size || len(c.out)+len(p) > c.size {
		err := c.flush(t)
		if err == nil {
			rest, _, err = c.drain(t, p, c.size)
		} else if object.ErrorIs(err, object.BlockingIOError) {
			err = nil
		}
		if err != nil {
			return err
		}
	}
	if left := len(rest) - c.hold(t, rest); left > 0 {
		return errWouldBlock(t, len(p)-left)
	}
	return nil
}

func bufferedWrite(t *object.Thread, b *buffered, p []byte) (object.Value, error) {
	if c := b.idle(t); c != nil && c.listed && c.raw.file != nil && len(c.out) > 0 && len(p) <= min(cap(c.out), c.size)-len(c.out) && !c.raw.file.state().closed() {
		c.out = append(c.out, p...)
		return object.SmallInt(len(p)), nil
	}
	c, err := b.lockOpen(t, "write to")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	return object.Int(len(p)), c.write(t, p)
}

func bufferedFlush(t *object.Thread, b *buffered) (object.Value, error) {
	c, err := b.lockOpen(t, "flush of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	return orNone(c.settle(t))
}
