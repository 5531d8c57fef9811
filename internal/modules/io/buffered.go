package io

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// buffered is a BufferedReader, BufferedWriter or BufferedRandom.
type buffered struct {
	stream
	current  object.Ref[buffer] // nil before __init__ and after detach
	detached object.Word
}

// A buffer holds data that was read ahead or data yet to be written, never
// both. It is apart from its stream so that it can be flushed once that is dropped.
type buffer struct {
	raw                rawStream
	size               int
	readable, writable bool

	guard
	in              []byte // ends at raw's position
	used            int    // of in
	out             []byte // starts at raw's position
	inRoom, outRoom room
	listing
}

var (
	readerType = object.NewType[buffered]("_io.BufferedReader", bufferedBaseType, object.Subclassable)
	writerType = object.NewType[buffered]("_io.BufferedWriter", bufferedBaseType, object.Subclassable)
	randomType = object.NewType[buffered]("_io.BufferedRandom", bufferedBaseType, object.Subclassable)
)

func init() {
	defineBuffered(readerType, true, false)
	defineBuffered(writerType, false, true)
	defineBuffered(randomType, true, true)
}

func defineBuffered(typ *object.Type, readable, writable bool) {
	slots := object.Slots{Repr: func(t *object.Thread, self object.Value) (object.Value, error) { return describe(t, self, nameName) }}
	if readable {
		slots.Next = bufferedNext
	}
	typ.Define(object.Spec{Doc: "A buffer over a raw stream.", Slots: slots, Members: func() []object.Member {
		members := append(bufferedMembers(), bind.Init(bind.F3(typ.ShortName().String()+"($self, /, raw, buffer_size=131072)",
			func(t *object.Thread, b *buffered, raw object.Value, size int) (object.Value, error) {
				return orNone(b.init(t, raw, size, readable, writable))
			})))
		methods := []*object.Str{nameFileno, nameIsatty, nameSeekable}
		if readable {
			members, methods = append(members, readingMembers()...), append(methods, nameReadable)
		}
		if writable {
			members, methods = append(members, bind.F2("write($self, buffer, /)", bufferedWrite), bind.F1("flush($self, /)", bufferedFlush)), append(methods, nameWritable)
		} else {
			methods = append(methods, nameFlush)
		}
		return append(members, forwarded((*buffered).raw, methods, []*object.Str{nameClosed, nameName, nameMode})...)
	}})
}

func bufferedMembers() []object.Member {
	return []object.Member{
		bind.F1("close($self, /)", bufferedClose),
		bind.F1("detach($self, /)", bufferedDetach),
		bind.F3("seek($self, target, whence=0, /)", bufferedSeek),
		bind.F1("tell($self, /)", bufferedTell),
		bind.F2("truncate($self, pos=None, /)", bufferedTruncate),
		bind.F1("__sizeof__($self, /)", bufferedSizeOf),
		bind.F2("_dealloc_warn($self, source, /)", func(t *object.Thread, b *buffered, source object.Value) (object.Value, error) {
			if raw, err := b.raw(); err == nil {
				_, _ = object.CallMethod(t, raw, nameDeallocWarn, source) // only files have it
			}
			return object.None, nil
		}),
		bind.ReadOnly("raw", func(b *buffered) object.Value {
			raw, _ := b.raw()
			return raw
		}),
		finalizingAttr(), unpicklable(), reducer(),
	}
}

func (b *buffered) init(t *object.Thread, raw object.Value, size int, readable, writable bool) (err error) {
	b.current.Store(nil)
	b.detached.Store(0)
	if readable && writable {
		err = requireSeekable(t, raw)
	}
	if err == nil && readable {
		err = requireReadable(t, raw)
	}
	if err == nil && writable {
		err = requireWritable(t, raw)
	}
	if err != nil {
		return err
	}
	if size <= 0 {
		return object.ValueError.Errorf("buffer size must be strictly positive")
	}
	if err := object.CheckAlloc(size, 1); err != nil {
		return err
	}
	b.current.Store(&buffer{guard: newGuard(t), raw: newRawStream(raw), size: size, readable: readable, writable: writable})
	t.WatchLifetime(b.Value())
	return nil
}

func (b *buffered) buffer() (*buffer, error) {
	if c := b.current.Load(); c != nil {
		return c, nil
	}
	if b.detached.Load() != 0 {
		return nil, object.ValueError.Errorf("raw stream has been detached")
	}
	return nil, errUninitialized()
}

func errUninitialized() error {
	return object.ValueError.Errorf("I/O operation on uninitialized object")
}

func (b *buffered) raw() (object.Value, error) {
	c, err := b.buffer()
	if err != nil {
		return object.Nil, err
	}
	return c.raw.value, nil
}

// lock returns the buffer with its guard held.
func (b *buffered) lock(t *object.Thread) (*buffer, error) {
	c, err := b.buffer()
	if err != nil {
		return nil, err
	}
	if c.heldBy(t) {
		return nil, object.Raisef(t, object.RuntimeError, "reentrant call inside %v", b.Value())
	}
	return c, c.enter(t)
}

// idle returns the buffer if t may use it without its guard, or else nil.
func (b *buffered) idle(t *object.Thread) *buffer {
	if c := b.current.Load(); c != nil && unattended(t, &c.guard) {
		return c
	}
	return nil
}

// lockOpen is lock for an operation, such as "read of", that needs an open stream.
func (b *buffered) lockOpen(t *object.Thread, operation string) (*buffer, error) {
	c, err := b.lock(t)
	if err != nil {
		return nil, err
	}
	closed, err := c.raw.closed(t)
	if closed && len(c.unread()) == 0 {
		err = object.ValueError.Errorf("%s closed file", operation)
	}
	if err != nil {
		c.leave()
	}
	return c, err
}

func bufferedSizeOf(t *object.Thread, b *buffered) (object.Value, error) {
	size := int(b.Type().GoType().Size())
	if c := b.current.Load(); c != nil {
		if closed, err := c.raw.closed(t); err == nil && !closed {
			size += c.size
		}
	}
	return object.Int(size), nil
}

func bufferedClose(t *object.Thread, b *buffered) (object.Value, error) {
	c, err := b.lock(t)
	if err != nil {
		return object.Nil, err
	}
	closed, err := c.raw.closed(t)
	c.leave()
	if closed || err != nil {
		return orNone(err)
	}
	return orNone(b.closeLayer(t, c.raw.value, func() error {
		if err := c.enter(t); err != nil {
			return err
		}
		defer c.leave()
		// Another thread may have written since the flush.
		if c.raw.file != nil && len(c.out) > 0 {
			c.flushQuietly(t)
		}
		c.unlist(t, c)
		c.in, c.used, c.out = nil, 0, nil
		c.inRoom.release()
		c.outRoom.release()
		_, err := object.CallMethod(t, c.raw.value, nameClose)
		return err
	}))
}

func bufferedDetach(t *object.Thread, b *buffered) (object.Value, error) {
	c, err := b.buffer()
	if err == nil {
		_, err = object.CallMethod(t, b.Value(), nameFlush)
	}
	if err != nil {
		return object.Nil, err
	}
	c.FlushQuietly(t)
	b.detached.Store(1)
	b.current.Store(nil)
	return c.raw.value, nil
}

// settle empties the buffer, so that raw's position is the stream's.
func (c *buffer) settle(t *object.Thread) error {
	if err := c.flush(t); err != nil {
		return err
	}
	return c.rewind(t)
}

// rewind gives up what was read ahead.
func (c *buffer) rewind(t *object.Thread) (err error) {
	if ahead := len(c.unread()); ahead > 0 {
		_, err = c.raw.position(t, nameSeek, object.Int(-ahead), object.Int(unix.SEEK_CUR))
	}
	c.dropInput()
	return err
}

func bufferedTell(t *object.Thread, b *buffered) (object.Value, error) {
	c, err := b.buffer()
	if err == nil {
		err = c.enter(t)
	}
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	position, err := c.raw.position(t, nameTell)
	return object.Int(max(0, position-len(c.unread())+len(c.out))), err
}

func bufferedSeek(t *object.Thread, b *buffered, target object.Value, whence int32) (object.Value, error) {
	if whence < 0 || whence > unix.SEEK_END && whence != unix.SEEK_DATA && whence != unix.SEEK_HOLE {
		return object.Nil, object.ValueError.Errorf("whence value %d unsupported", whence)
	}
	offset, err := toOffset(t, target, object.ValueError)
	if err != nil {
		return object.Nil, err
	}
	c, err := b.lockOpen(t, "seek of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	if err := requireSeekable(t, c.raw.value); err != nil {
		return object.Nil, err
	}
	position, err := c.seek(t, offset, int(whence))
	return object.Int(position), err
}

func (c *buffer) seek(t *object.Thread, offset, whence int) (int, error) {
	if ahead := len(c.unread()); ahead > 0 && whence <= unix.SEEK_CUR {
		end, err := c.raw.position(t, nameTell)
		if err != nil {
			return 0, err
		}
		step := offset
		if whence == unix.SEEK_SET {
			step -= end - ahead
		} else {
			offset -= ahead
		}
		if -c.used <= step && step <= ahead {
			c.used += step
			return max(0, end-ahead+step), nil
		}
	}
	if err := c.flush(t); err != nil {
		return 0, err
	}
	position, err := c.raw.position(t, nameSeek, object.Int(offset), object.Int(whence))
	if err == nil {
		c.dropInput()
	}
	return position, err
}

func bufferedTruncate(t *object.Thread, b *buffered, size object.Value) (object.Value, error) {
	c, err := b.lockOpen(t, "truncate of")
	if err != nil {
		return object.Nil, err
	}
	defer c.leave()
	if !c.writable {
		return object.Nil, unsupportedOperation.Errorf("truncate")
	}
	if err := c.settle(t); err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, c.raw.value, nameTruncate, size)
}

// A listing says whether a buffer is among the runtime's unflushed ones.
type listing struct {
	listed bool
	id     oscall.FileID
}

// list notes that holder has data for f, which may be nil for a stream that is no file.
func (l *listing) list(t *object.Thread, holder oscall.Flusher, f *file) {
	if !l.listed && f != nil {
		*l = listing{true, f.state().id}
		oscall.NoteUnflushed(t, l.id, holder)
	}
}

func (l *listing) unlist(t *object.Thread, holder oscall.Flusher) {
	if l.listed {
		l.listed = false
		oscall.ForgetUnflushed(t, l.id, holder)
	}
}
