package io

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// textOutput is encoded text on its way to the buffer. It is apart from its
// stream so that it can be flushed once that is dropped.
type textOutput struct {
	buffer object.Value
	file   *file

	guard
	pending []byte
	failure error       // of a quiet flush that lost what was pending; the next flush raises it
	dirty   object.Word // whether there is any, for readers that don't hold the guard
	listing
}

// send passes data to the buffer in one call, so that threads cannot tear it.
func (o *textOutput) send(t *object.Thread, data []byte) (err error) {
	if isBuiltIn(o.buffer, writerType, nameWrite) || isBuiltIn(o.buffer, randomType, nameWrite) {
		_, err = bufferedWrite(t, object.Unchecked[buffered](o.buffer), data)
	} else {
		_, err = callPatiently(t, o.buffer, nameWrite, object.NewBytes(data).Value())
	}
	return err
}

// drain sends what is pending. The caller holds the guard.
func (o *textOutput) drain(t *object.Thread) error {
	data := o.pending
	if err := o.failure; err != nil {
		o.failure = nil
		return err
	} else if len(data) == 0 {
		return nil
	}
	// The buffer's write method may write to this stream again.
	o.pending = nil
	o.dirty.Store(0)
	err := o.send(t, data)
	if o.pending == nil && cap(data) <= 4*defaultChunkSize {
		o.pending = data[:0]
	}
	return err
}

// flush is drain for a caller that doesn't hold the guard.
func (o *textOutput) flush(t *object.Thread) error {
	if err := o.enter(t); err != nil {
		return err
	}
	defer o.leave()
	return o.drain(t)
}

// FlushQuietly implements oscall.Flusher.
func (o *textOutput) FlushQuietly(t *object.Thread) {
	if o.enter(t) != nil {
		return
	}
	defer o.leave()
	if o.failure = o.drain(t); o.failure == nil {
		o.unlist(t, o)
		if o.buffer.Type() != fileType {
			if c := object.Unchecked[buffered](o.buffer).current.Load(); c != nil {
				c.FlushQuietly(t)
			}
		}
	}
}

// FlushFinally implements oscall.Flusher. Its buffer reports what that holds.
func (o *textOutput) FlushFinally(t *object.Thread) {
	if o.enter(t) == nil {
		err := o.drain(t)
		o.leave()
		reportLoss(t, o.file, err)
	}
}

// retire ends the use of o, as its stream is closed or detached.
func (o *textOutput) retire(t *object.Thread) {
	if o.enter(t) == nil {
		defer o.leave()
		o.unlist(t, o)
		o.pending = nil
	}
}

// add takes encoded text, and sends it on if that is urgent or there is a chunk of it.
func (o *textOutput) add(t *object.Thread, data string, chunkSize int, urgent bool) error {
	if len(data) >= chunkSize {
		for len(o.pending) > 0 {
			if err := o.drain(t); err != nil {
				return err
			}
		}
		return o.send(t, bytesOf(data))
	}
	if o.pending = append(withRoom(o.pending, len(data)), data...); urgent || len(o.pending) >= chunkSize {
		return o.drain(t)
	}
	o.dirty.Store(1)
	o.list(t, o, o.file)
	return nil
}

// addPlain adds text that needs no conversion to some that is pending, and reports whether it did.
func (w *textStream) addPlain(t *object.Thread, text *object.Str) bool {
	s := w.openFile()
	if s == nil || !s.writable || s.lineBuffered || s.writeThrough || s.newline.ending != "\n" {
		return false
	}
	o := s.output
	// If some is pending, nothing has been read since the last write, which has reset any decoder.
	if !s.encoder.IsNil() || !s.plain.keeps(text) || !unattended(t, &o.guard) || !o.listed ||
		len(o.pending) == 0 || len(o.pending)+len(text.String()) >= w.chunkSize.Load() {
		return false
	}
	if len(text.String()) > cap(o.pending)-len(o.pending) {
		o.pending = withRoom(o.pending, len(text.String()))
	}
	o.pending = append(o.pending, text.String()...)
	return true
}

func textWrite(t *object.Thread, w *textStream, text *object.Str) (object.Value, error) {
	if w.addPlain(t, text) {
		return object.Int(text.Len()), nil
	}
	s, err := w.opened(t)
	if err != nil {
		return object.Nil, err
	}
	if !s.writable {
		return object.Nil, unsupportedOperation.Errorf("not writable")
	}
	if err := s.write(t, text, w.chunkSize.Load()); err != nil {
		return object.Nil, err
	}
	// What was read ahead from a seekable stream is stale now, unless another thread is reading.
	if s.decoder != nil && w.input.tryEnter(t) {
		defer w.input.leave()
		if w.input.hasSnapshot {
			w.input.forget()
		}
		err = s.decoder.reset(t)
	}
	return object.Int(text.Len()), err
}

func (s *textSetup) write(t *object.Thread, text *object.Str, chunkSize int) error {
	if err := s.output.enter(t); err != nil {
		return err
	}
	defer s.output.leave()
	data, err := s.encode(t, s.newline.forWriting(text))
	if err != nil {
		return err
	}
	endsLine := s.lineBuffered && strings.ContainsAny(text.String(), "\r\n")
	if err = s.output.add(t, data, chunkSize, endsLine || s.writeThrough); err == nil && endsLine {
		_, err = object.CallMethod(t, s.buffer, nameFlush)
	}
	return err
}

func textFlush(t *object.Thread, w *textStream) (object.Value, error) {
	s, err := w.opened(t)
	if err == nil {
		err = s.output.flush(t)
	}
	if err != nil {
		return object.Nil, err
	}
	w.input.iterating.Store(0)
	return object.CallMethod(t, s.buffer, nameFlush)
}
