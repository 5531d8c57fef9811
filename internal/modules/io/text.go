package io

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

const defaultChunkSize = 8 << 10

// textStream is a TextIOWrapper. Reading and writing have separate locks, so
// that a thread can write to a socket while another waits to read from it.
type textStream struct {
	stream
	setup     object.Ref[textSetup] // nil before __init__
	chunkSize object.Word
	input     textInput
}

// textSetup is immutable: reconfigure and detach replace it.
type textSetup struct {
	buffer object.Value // Nil once detached
	file   *file        // set if only built-in classes lie between
	output *textOutput

	encoding, errors           string
	newline                    newlineMode
	lineBuffered, writeThrough bool

	textCodec
	writable, seekable, hasRead1 bool
}

var textType = object.NewType[textStream]("_io.TextIOWrapper", textBaseType, object.Subclassable)

func init() {
	textType.Define(object.Spec{
		Doc:   "Character and line based layer over a BufferedIOBase object, buffer.",
		Slots: object.Slots{Repr: textRepr, Next: textNext},
		Members: func() []object.Member {
			return append(forwarded((*textStream).buffer,
				[]*object.Str{nameFileno, nameIsatty, nameReadable, nameWritable, nameSeekable}, []*object.Str{nameName, nameClosed}),
				constructor(func(t *object.Thread, cls *object.Type) object.Value { return newTextStream(t, cls).Value() }),
				bind.Init(bind.F7("TextIOWrapper($self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)", textInit)),
				bind.F6("reconfigure($self, /, *, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)", textReconfigure),
				bind.F2("write($self, text, /)", textWrite),
				bind.F2("read($self, size=-1, /)", limited(textRead)),
				bind.F2("readline($self, size=-1, /)", textReadLine),
				bind.F1("flush($self, /)", textFlush),
				bind.F1("close($self, /)", textClose),
				bind.F1("detach($self, /)", textDetach),
				bind.F3("seek($self, cookie, whence=0, /)", textSeek),
				bind.F1("tell($self, /)", textTell),
				bind.F2("truncate($self, pos=None, /)", textTruncate),
				textAttr("buffer", func(s *textSetup) object.Value { return s.buffer }),
				textAttr("encoding", func(s *textSetup) object.Value { return object.NewStr(s.encoding).Value() }),
				textAttr("errors", func(s *textSetup) object.Value { return object.NewStr(s.errors).Value() }),
				textAttr("line_buffering", func(s *textSetup) object.Value { return object.Bool(s.lineBuffered) }),
				textAttr("write_through", func(s *textSetup) object.Value { return object.Bool(s.writeThrough) }),
				textAttr("newlines", (*textSetup).newlines),
				bind.GetSet("_CHUNK_SIZE", getChunkSize, setChunkSize),
				finalizingAttr(), unpicklable(), reducer(),
			)
		},
	})
}

func newTextStream(t *object.Thread, cls *object.Type) *textStream {
	w := object.New[textStream](t, cls)
	w.input.guard = newGuard(t)
	return w
}

func textAttr(name string, get func(*textSetup) object.Value) bind.Attr {
	return bind.ReadOnly(name, func(w *textStream) object.Value {
		if s := w.setup.Load(); s != nil {
			return get(s)
		}
		return object.None
	})
}

func (s *textSetup) newlines() object.Value {
	if d, ok := s.decoder.(*filteredDecoder); ok {
		return d.newlines()
	}
	return object.None
}

func textRepr(t *object.Thread, self object.Value) (object.Value, error) {
	if object.Unchecked[textStream](self).setup.Load() == nil {
		return object.Nil, errUninitialized()
	}
	return describe(t, self, nameName, nameMode, object.Intern("encoding"))
}

func getChunkSize(_ *object.Thread, w *textStream) (object.Value, error) {
	_, err := w.attached()
	return object.Int(w.chunkSize.Load()), err
}

func setChunkSize(t *object.Thread, w *textStream, v object.Value) error {
	if _, err := w.attached(); err != nil {
		return err
	} else if v.IsNil() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	size, err := object.Size(t, v, object.ValueError)
	if err != nil {
		return err
	} else if size <= 0 {
		return object.ValueError.Errorf("a strictly positive integer is required")
	}
	w.chunkSize.Store(size)
	return nil
}

func textInit(t *object.Thread, w *textStream, buffer object.Value, encoding, errors, newline option, lineBuffered, writeThrough bool) (_ object.Value, err error) {
	w.setup.Store(nil)
	s := &textSetup{buffer: buffer, file: fileBelow(buffer), errors: errors.or("strict"), lineBuffered: lineBuffered, writeThrough: writeThrough}
	s.output = &textOutput{guard: newGuard(t), buffer: buffer, file: s.file}
	if s.encoding = encoding.text; !encoding.given {
		s.encoding, err = defaultEncoding(t, 1)
	}
	if err == nil && errors.given && t.Runtime.Config.DevMode {
		_, err = callCodecs(t, "lookup_error", s.errors)
	}
	if err == nil {
		err = s.setNewline(newline)
	}
	if err == nil {
		err = s.inspectBuffer(t)
	}
	if err == nil {
		err = s.makeCodec(t)
	}
	if err == nil {
		err = w.input.enter(t)
	}
	if err != nil {
		return object.Nil, err
	}
	defer w.input.leave()
	w.input.forget()
	w.chunkSize.Store(defaultChunkSize)
	w.setup.Store(s)
	t.WatchLifetime(w.Value())
	return object.None, nil
}

func fileBelow(buffer object.Value) *file {
	if typ := buffer.Type(); typ == readerType || typ == writerType || typ == randomType {
		if c := object.Unchecked[buffered](buffer).current.Load(); c != nil {
			return c.raw.file
		}
	}
	return newRawStream(buffer).file
}

func (s *textSetup) setNewline(newline option) error {
	mode, ok := parseNewline(newline)
	if !ok {
		return object.ValueError.Errorf("illegal newline value: %s", newline.text)
	}
	s.newline = mode
	return nil
}

func (s *textSetup) inspectBuffer(t *object.Thread) error {
	read1, err := object.LookupAttr(t, s.buffer, nameRead1)
	if s.hasRead1 = !read1.IsNil(); err == nil {
		s.seekable, err = callTrue(t, s.buffer, nameSeekable)
	}
	return err
}

func (s *textSetup) makeCodec(t *object.Thread) error {
	if s.encoding == "locale" {
		s.encoding = oscall.LocaleEncoding
	}
	readable, err := callTrue(t, s.buffer, nameReadable)
	if err == nil {
		s.writable, err = callTrue(t, s.buffer, nameWritable)
	}
	if err == nil {
		s.textCodec, err = newTextCodec(t, s.encoding, s.errors, readable, s.writable)
	}
	if err != nil {
		return err
	}
	if readable && s.newline.universal {
		s.decoder = &filteredDecoder{s.decoder, newlineFilter{translate: s.newline.translate}}
	}
	if !s.seekable || s.encoder.IsNil() {
		return nil
	}
	position, err := s.bufferPosition(t)
	if err == nil && position != 0 {
		err = s.placeEncoder(t, false)
	}
	return err
}

func (w *textStream) attached() (*textSetup, error) {
	s := w.setup.Load()
	if s == nil {
		return nil, errUninitialized()
	}
	if s.buffer.IsNil() {
		return nil, object.ValueError.Errorf("underlying buffer has been detached")
	}
	return s, nil
}

func (w *textStream) buffer() (object.Value, error) {
	s, err := w.attached()
	if err != nil {
		return object.Nil, err
	}
	return s.buffer, nil
}

// opened is attached, for a stream that must not be closed.
func (w *textStream) opened(t *object.Thread) (*textSetup, error) {
	s, err := w.attached()
	switch {
	case err != nil:
	case s.file == nil || w.Type() != textType:
		err = requireOpen(t, w.Value())
	case s.file.state().closed():
		err = errClosed()
	}
	return s, err
}

func textReconfigure(t *object.Thread, w *textStream, encoding, errors option, newline, lineBuffered, writeThrough object.Value) (object.Value, error) {
	old, err := w.attached()
	if err != nil {
		return object.Nil, err
	}
	s, recode := *old, encoding.given || errors.given || !newline.IsNil()
	if recode && w.input.started.Load() != 0 {
		return object.Nil, unsupportedOperation.Errorf("It is not possible to set the encoding or newline of stream after the first read")
	}
	if !newline.IsNil() {
		var given option
		if err = given.FromValue(t, newline, "reconfigure() argument 'newline'"); err == nil {
			err = s.setNewline(given)
		}
	}
	if err == nil {
		err = setFlag(t, &s.lineBuffered, lineBuffered)
	}
	if err == nil {
		err = setFlag(t, &s.writeThrough, writeThrough)
	}
	if err == nil {
		_, err = object.CallMethod(t, w.Value(), nameFlush)
	}
	if encoding.given {
		s.encoding, s.errors = encoding.text, "strict"
	}
	if s.errors = errors.or(s.errors); err == nil && recode {
		err = s.makeCodec(t)
	}
	if err == nil {
		w.setup.CompareAndSwap(old, &s)
	}
	return orNone(err)
}

func setFlag(t *object.Thread, flag *bool, v object.Value) error {
	if v.IsNone() {
		return nil
	}
	n, err := object.Size(t, v, object.OverflowError)
	*flag = n != 0
	return err
}

func textClose(t *object.Thread, w *textStream) (object.Value, error) {
	s, err := w.attached()
	if err != nil {
		return object.Nil, err
	}
	defer s.output.retire(t)
	if closed, err := attrTrue(t, s.buffer, nameClosed); closed || err != nil {
		return orNone(err)
	}
	if _, err := w.attached(); err != nil {
		return object.None, nil // asking has detached it
	}
	return orNone(w.closeLayer(t, s.buffer, func() error {
		_, err := object.CallMethod(t, s.buffer, nameClose)
		return err
	}))
}

func textDetach(t *object.Thread, w *textStream) (object.Value, error) {
	s, err := w.flushed(t)
	if err != nil {
		return object.Nil, err
	}
	s.output.retire(t)
	detached := *s
	detached.buffer, detached.file, detached.output = object.Nil, nil, nil
	w.setup.Store(&detached)
	return s.buffer, nil
}

// flushed is attached, after a call of the flush method.
func (w *textStream) flushed(t *object.Thread) (*textSetup, error) {
	if _, err := w.attached(); err != nil {
		return nil, err
	}
	if _, err := object.CallMethod(t, w.Value(), nameFlush); err != nil {
		return nil, err
	}
	return w.attached()
}

func textTruncate(t *object.Thread, w *textStream, size object.Value) (object.Value, error) {
	s, err := w.flushed(t)
	if err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, s.buffer, nameTruncate, size)
}
