package io

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// wouldBlock is the count from a read or write of a non-blocking stream that is not ready.
const wouldBlock = -1

// file is a FileIO.
type file struct {
	stream
	opened object.Ref[openFile] // nil before __init__
}

// openFile is the result of one __init__. Only its first three fields change.
type openFile struct {
	fd       atomic.Int64 // -1 once closed
	seekable object.Field // Nil until known
	room     atomic.Int64 // bytes that can be written without waiting
	fileMode
	ownsFD    bool
	kind      uint32 // unix.S_IF*
	id        oscall.FileID
	size      int // when it was opened
	blockSize int
}

var neverOpened = func() *openFile {
	o := &openFile{ownsFD: true}
	o.fd.Store(-1)
	return o
}()

var fileType = object.NewType[file]("_io.FileIO", rawBaseType, object.Subclassable)

func init() {
	fileType.Define(object.Spec{Doc: "Open a file.", Slots: object.Slots{Repr: fileRepr}, Members: func() []object.Member {
		return []object.Member{
			bind.Init(bind.F5("FileIO($self, /, file, mode='r', closefd=True, opener=None)", fileInit)),
			bind.F2("read($self, size=-1, /)", limited(fileRead)),
			bind.F1("readall($self, /)", fileReadAll),
			bind.F2("readinto($self, buffer, /)", func(t *object.Thread, f *file, p oscall.Writable) (object.Value, error) {
				return countOrNone(f.read(t, p))
			}),
			bind.F2("write($self, b, /)", func(t *object.Thread, f *file, p []byte) (object.Value, error) { return countOrNone(f.write(t, p)) }),
			bind.F3("seek($self, pos, whence=0, /)", fileSeek),
			bind.F1("tell($self, /)", func(t *object.Thread, f *file) (object.Value, error) { return fileSeek(t, f, 0, unix.SEEK_CUR) }),
			bind.F2("truncate($self, size=None, /)", fileTruncate),
			bind.F1("close($self, /)", fileClose),
			bind.F1("seekable($self, /)", fileSeekable),
			fileQuery("readable", func(_ *object.Thread, o *openFile) object.Value { return object.Bool(o.readable) }),
			fileQuery("writable", func(_ *object.Thread, o *openFile) object.Value { return object.Bool(o.writable) }),
			fileQuery("fileno", func(_ *object.Thread, o *openFile) object.Value { return object.Int64(o.fd.Load()) }),
			fileQuery("isatty", func(t *object.Thread, o *openFile) object.Value { return object.Bool(o.isTerminal(t)) }),
			bind.F2("_dealloc_warn($self, source, /)", func(t *object.Thread, f *file, source object.Value) (object.Value, error) {
				f.warnUnclosed(t, source)
				return object.None, nil
			}),
			fileAttr("closed", func(o *openFile) object.Value { return object.Bool(o.closed()) }).Doc("True if the file is closed"),
			fileAttr("closefd", func(o *openFile) object.Value { return object.Bool(o.ownsFD) }),
			fileAttr("mode", func(o *openFile) object.Value { return object.Intern(o.String()).Value() }),
			fileAttr("_blksize", func(o *openFile) object.Value { return object.Int(o.blockSize) }),
			finalizingAttr(), unpicklable(), reducer(),
		}
	}})
}

func fileQuery(name string, get func(*object.Thread, *openFile) object.Value) bind.Def {
	return bind.F1(name+"($self, /)", func(t *object.Thread, f *file) (object.Value, error) {
		if o := f.state(); !o.closed() {
			return get(t, o), nil
		}
		return object.Nil, errFileClosed()
	})
}

func fileAttr(name string, get func(*openFile) object.Value) bind.Attr {
	return bind.Getter(name, func(_ *object.Thread, f *file) (object.Value, error) { return get(f.state()), nil })
}

func errFileClosed() error { return object.ValueError.Errorf("I/O operation on closed file") }

func countOrNone(n int, err error) (object.Value, error) {
	if n == wouldBlock {
		return object.None, err
	}
	return object.Int(n), err
}

func (f *file) state() *openFile {
	if o := f.opened.Load(); o != nil {
		return o
	}
	return neverOpened
}

func (o *openFile) closed() bool  { return o.fd.Load() < 0 }
func (o *openFile) regular() bool { return o.kind == unix.S_IFREG }

func (o *openFile) isTerminal(t *object.Thread) bool {
	return host.IsTerminal(t.Runtime.Host, int(o.fd.Load()))
}

// descriptor returns the descriptor, for a purpose that the mode may not allow.
func (o *openFile) descriptor(allowed bool, purpose string) (int, error) {
	fd := o.fd.Load()
	if fd < 0 {
		return 0, errFileClosed()
	}
	if !allowed {
		return 0, unsupportedOperation.Errorf("File not open for %s", purpose)
	}
	return int(fd), nil
}

func transferred(t *object.Thread, n int, err error) (int, error) {
	switch err {
	case nil:
		return n, nil
	case unix.EAGAIN:
		return wouldBlock, nil
	}
	return max(n, 0), object.OSErrorFrom(t, err)
}

func (f *file) read(t *object.Thread, p []byte) (n int, err error) {
	o := f.state()
	fd, err := o.descriptor(o.readable, "reading")
	if err != nil {
		return 0, err
	}
	if o.regular() {
		n, err = oscall.Get(t, func(h host.Host) (int, error) { return h.Read(fd, p) })
	} else {
		n, err = oscall.Read(t, fd, p)
	}
	return transferred(t, n, err)
}

func (f *file) write(t *object.Thread, p []byte) (n int, err error) {
	o := f.state()
	fd, err := o.descriptor(o.writable, "writing")
	if err != nil {
		return 0, err
	}
	if o.hasRoom(t, len(p)) {
		n, err = oscall.Get(t, func(h host.Host) (int, error) { return h.Write(fd, p) })
	} else {
		n, err = oscall.Write(t, fd, p)
	}
	return transferred(t, n, err)
}

// hasRoom reports whether a write of n bytes is known not to block.
func (o *openFile) hasRoom(t *object.Thread, n int) bool {
	switch {
	case o.regular() || o.room.Add(-int64(n)) >= 0:
		return true
	case n > host.PipeBuffer:
		return false
	}
	// A stream that is ready at all takes this much, so short writes share one poll.
	ready, _ := t.Runtime.Host.Poll([]unix.PollFd{{Fd: int32(o.fd.Load()), Events: unix.POLLOUT}}, 0)
	if ready > 0 {
		o.room.Store(int64(host.PipeBuffer - n))
	}
	return ready > 0
}

func fileRead(t *object.Thread, f *file, size limit) (object.Value, error) {
	if size < 0 {
		return fileReadAll(t, f)
	}
	return oscall.ReadBytes(int(size), func(p []byte) (int, error) { return f.read(t, p) })
}

// expectedRest guesses how much is left to read.
func (o *openFile) expectedRest(t *object.Thread) int {
	if !o.regular() || o.size == 0 {
		return 8 << 10
	}
	if o.size > 64<<10 {
		if position, err := t.Runtime.Host.Lseek(int(o.fd.Load()), 0, unix.SEEK_CUR); err == nil {
			return max(0, o.size-int(position))
		}
	}
	return o.size
}

func fileReadAll(t *object.Thread, f *file) (object.Value, error) {
	var data []byte
	// One byte more than expected leaves room for the read that finds the end.
	for more := f.state().expectedRest(t) + 1; ; more = max(len(data)/2, 8<<10) {
		if len(data) == cap(data) {
			if err := object.CheckAlloc(len(data)+more, 1); err != nil {
				return object.Nil, err
			}
			data = append(make([]byte, 0, len(data)+more), data...)
		}
		n, err := f.read(t, data[len(data):cap(data)])
		if err != nil || n == wouldBlock && len(data) == 0 {
			return object.None, err
		}
		if n <= 0 {
			return oscall.Shrunk(data, len(data)), nil
		}
		data = data[:len(data)+n]
	}
}

func fileSeek(t *object.Thread, f *file, offset int, whence int32) (object.Value, error) {
	fd, err := f.state().descriptor(true, "")
	if err != nil {
		return object.Nil, err
	}
	position, err := t.Runtime.Host.Lseek(fd, int64(offset), int(whence))
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.Int64(position), nil
}

func fileSeekable(t *object.Thread, f *file) (object.Value, error) {
	o := f.state()
	fd, err := o.descriptor(true, "")
	if err == nil && o.seekable.Load().IsNil() {
		_, failure := t.Runtime.Host.Lseek(fd, 0, unix.SEEK_CUR)
		o.seekable.Store(object.Bool(failure == nil))
	}
	return o.seekable.Load(), err
}

func fileTruncate(t *object.Thread, f *file, size object.Value) (object.Value, error) {
	o := f.state()
	fd, err := o.descriptor(o.writable, "writing")
	if err == nil && size.IsNone() {
		size, err = fileSeek(t, f, 0, unix.SEEK_CUR)
	}
	if err != nil {
		return object.Nil, err
	}
	n, err := object.Size(t, size, object.OverflowError)
	if err == nil {
		_, err = oscall.None(t, func(h host.Host) error { return h.Ftruncate(fd, int64(n)) })
	}
	return size, err
}

func (f *file) warnUnclosed(t *object.Thread, source object.Value) {
	if o := f.state(); o.ownsFD && !o.closed() {
		oscall.WarnUnclosed(t, source, "file ")
	}
}

func fileClose(t *object.Thread, f *file) (object.Value, error) {
	flushErr := f.close(t)
	if f.finalizing.Load() != 0 {
		f.warnUnclosed(t, f.Value())
	}
	if err := f.state().release(t); err != nil {
		return object.Nil, object.WithContext(err, flushErr)
	}
	f.unwatch(t)
	return orNone(flushErr)
}

func (o *openFile) release(t *object.Thread) error {
	fd := o.fd.Swap(-1)
	if fd < 0 || !o.ownsFD {
		return nil
	}
	_, err := oscall.None(t, func(h host.Host) error { return h.Close(int(fd)) })
	return err
}

func fileRepr(t *object.Thread, self object.Value) (object.Value, error) {
	o := object.Unchecked[file](self).state()
	if o.closed() {
		return object.Sprintf(t, "<%s [closed]>", self.TypeName())
	}
	label := "name"
	name, err := object.LookupAttr(t, self, nameName)
	if err != nil {
		return object.Nil, err
	} else if name.IsNil() {
		label, name = "fd", object.Int64(o.fd.Load())
	}
	if !t.EnterRepr(self) {
		return object.Nil, errReentrantRepr(self)
	}
	defer t.LeaveRepr()
	return object.Sprintf(t, "<%s %s=%v mode='%s' closefd=%v>", self.TypeName(), label, name, o.String(), object.Bool(o.ownsFD))
}
