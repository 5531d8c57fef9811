package io

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// textInput is the text that has been decoded ahead.
type textInput struct {
	guard
	decoded string
	used    int // bytes of decoded
	ascii   bool
	chunk   []byte // is read into again and again while iterating, and may hold decoded
	// snapshot lets tell decode the same text again: a decoder in that state,
	// given its pending input, yields decoded.
	snapshot    decoderState
	hasSnapshot bool

	started   object.Word // 1 from a read until the next seek or write
	iterating object.Word // 1 while next has turned snapshots off
}

func (in *textInput) unread() string { return in.decoded[in.used:] }

func (in *textInput) forget() {
	in.decoded, in.used, in.snapshot, in.hasSnapshot = "", 0, decoderState{}, false
	in.started.Store(0)
}

func (in *textInput) setDecoded(text string) {
	in.decoded, in.used, in.ascii = text, 0, wtf8.IsASCII(text)
	in.started.Store(1)
}

// take consumes up to size bytes and as many characters as allowed, and counts the characters.
func (in *textInput) take(size int, allowed limit) (text string, length int) {
	text = in.unread()[:size]
	if in.ascii {
		length = allowed.of(size)
		text = text[:length]
	} else {
		if allowed >= 0 {
			text = text[:wtf8.Offset(text, int(allowed))]
		}
		length = wtf8.Count(text)
	}
	in.used += len(text)
	return text, length
}

// startReading returns with the input's guard held, unless it fails.
func (w *textStream) startReading(t *object.Thread) (*textSetup, error) {
	s, err := w.opened(t)
	if err != nil {
		return nil, err
	}
	if s.decoder == nil {
		return nil, unsupportedOperation.Errorf("not readable")
	}
	if s.output.dirty.Load() != 0 {
		if err := s.output.flush(t); err != nil {
			return nil, err
		}
	}
	return s, w.input.enter(t)
}

// readBytes calls one of the buffer's reading methods.
func (s *textSetup) readBytes(t *object.Thread, method *object.Str, args ...object.Value) (string, error) {
	result, err := callPatiently(t, s.buffer, method, args...)
	if err != nil {
		return "", err
	}
	if b, ok := object.AsBytes(result); ok {
		return b.String(), nil
	}
	if result.IsNone() && len(args) == 0 {
		return "", object.BlockingIOError.Errorf("Read returned None.")
	}
	if !object.HasBuffer(result) {
		return "", object.TypeError.Errorf("underlying %s() should have returned a bytes-like object, not '%s'", method, result.TypeName())
	}
	data, err := object.BytesOf(t, result)
	return string(data), err
}

// readsLargeFile reports whether there are many chunks, which no Python code sees on their way to the decoded text.
func (s *textSetup) readsLargeFile() bool {
	return s.file != nil && s.file.state().regular() && s.file.state().size > 2*defaultChunkSize && s.plain.name != "" &&
		isBuiltIn(s.buffer, readerType, nameRead1) && isBuiltIn(s.file.Value(), fileType, nameReadInto)
}

// readInPlace is read1, but its result lasts only until the next call.
func (in *textInput) readInPlace(t *object.Thread, b *buffered, size int) (string, error) {
	c, err := b.lockOpen(t, "read of")
	if err != nil {
		return "", err
	}
	defer c.leave()
	if in.decoded, in.used = "", 0; len(c.unread()) > 0 {
		return string(c.take(size)), nil
	}
	if in.chunk == nil {
		in.chunk = make([]byte, defaultChunkSize)
	}
	n, err := c.readDirect(t, in.chunk[:size])
	return viewOf(in.chunk[:max(n, 0)]), err
}

// readChunk replaces the decoded text, which is used up, and reports false at the end of the stream.
func (w *textStream) readChunk(t *object.Thread, s *textSetup, sizeHint int) (more bool, err error) {
	in, method := &w.input, nameRead
	if s.hasRead1 {
		method = nameRead1
	}
	var before decoderState
	telling := s.seekable && in.iterating.Load() == 0
	if telling {
		if before, err = s.decoder.state(t); err != nil {
			return false, err
		}
	}
	var chunk string
	if size := max(w.chunkSize.Load(), sizeHint); !telling && sizeHint == 0 && size <= defaultChunkSize && s.readsLargeFile() {
		chunk, err = in.readInPlace(t, object.Unchecked[buffered](s.buffer), size)
	} else {
		chunk, err = s.readBytes(t, method, object.Int(size))
	}
	if err != nil {
		return false, err
	}
	text, err := s.decoder.decode(t, chunk, chunk == "")
	if err != nil {
		return false, err
	}
	if in.setDecoded(text); telling {
		in.snapshot, in.hasSnapshot = decoderState{before.pending + chunk, before.flags}, true
	}
	return chunk != "" || text != "", nil
}

const largestChunk = 16 << 20

func textRead(t *object.Thread, w *textStream, size limit) (object.Value, error) {
	s, err := w.startReading(t)
	if err != nil {
		return object.Nil, err
	}
	in := &w.input
	defer in.leave()
	if size < 0 {
		return in.readAll(t, s)
	}
	text, length := in.take(len(in.unread()), size)
	if length == int(size) {
		return object.NewStrLen(text, length).Value(), nil
	}
	if length == 0 { // one chunk often holds it all
		more, err := w.readChunk(t, s, min(int(size), largestChunk))
		if err != nil {
			return object.Nil, err
		}
		if text, length = in.take(len(in.unread()), size); length == int(size) || !more {
			return object.ShareStr(text, length, len(in.decoded)).Value(), nil
		}
	}
	result := []byte(text)
	for more := true; more && length < int(size); {
		if more, err = w.readChunk(t, s, min(int(size)-length, largestChunk)); err != nil {
			return object.Nil, err
		}
		text, count := in.take(len(in.unread()), size-limit(length))
		result, length = append(result, text...), length+count
	}
	return object.ShareStr(viewOf(result), length, cap(result)).Value(), nil
}

func (in *textInput) readAll(t *object.Thread, s *textSetup) (object.Value, error) {
	data, err := s.readBytes(t, nameRead)
	if err != nil {
		return object.Nil, err
	}
	rest, err := s.decoder.decode(t, data, true)
	if err != nil {
		return object.Nil, err
	}
	if in.unread() != "" {
		rest = strings.Clone(in.unread()) + rest
	}
	text := object.ShareStr(rest, wtf8.Count(rest), max(len(rest), len(data)))
	if in.used = len(in.decoded); in.hasSnapshot {
		in.forget()
	}
	return text.Value(), nil
}

func textReadLine(t *object.Thread, w *textStream, size int) (object.Value, error) {
	s, err := w.startReading(t)
	if err != nil {
		return object.Nil, err
	}
	in := &w.input
	defer in.leave()
	var line []byte
	for length, allowed := 0, limit(size); ; {
		end := s.newline.lineEnd(in.unread())
		if s.newline.ending == "\r\n" && strings.HasSuffix(viewOf(line), "\r") && strings.HasPrefix(in.unread(), "\n") {
			end = 1
		}
		if end > 0 && line == nil {
			return object.NewStrLen(in.take(end, allowed)).Value(), nil
		}
		finished := end > 0
		if !finished {
			end = len(in.unread())
		}
		text, count := in.take(end, allowed)
		line, length, allowed = append(line, text...), length+count, allowed-limit(count)
		if !finished && length != size {
			if finished, err = w.readOrFinish(t, s, len(line)); err != nil {
				return object.Nil, err
			}
		}
		if finished || length == size {
			return object.NewStrLen(viewOf(line), length).Value(), nil
		}
	}
}

// readOrFinish decodes more of a line that has some size already, unless the stream has ended.
func (w *textStream) readOrFinish(t *object.Thread, s *textSetup, size int) (finished bool, err error) {
	if err := object.CheckAlloc(size, 1); err != nil {
		return false, err
	}
	more, err := w.readChunk(t, s, 0)
	if err == nil && !more {
		w.input.forget()
	}
	return !more, err
}

// unattended reports whether t may use what g guards without entering, until it next polls or calls out.
func unattended(t *object.Thread, g *guard) bool { return t.Owns(&g.lock) && g.owner.Load() == nil }

// openFile returns the set-up of a plain stream on an open file, or else nil.
func (w *textStream) openFile() *textSetup {
	if s, _ := w.attached(); s != nil && s.file != nil && w.Type() == textType && !s.file.state().closed() {
		return s
	}
	return nil
}

// decodedLine takes the next line if all of it has been decoded, and nothing stands in the way.
func (w *textStream) decodedLine(t *object.Thread) *object.Str {
	s, in := w.openFile(), &w.input
	if s == nil || s.decoder == nil || s.output.dirty.Load() != 0 || !unattended(t, &in.guard) {
		return nil
	}
	if end := s.newline.lineEnd(in.unread()); end > 0 {
		return object.NewStrLen(in.take(end, -1))
	}
	return nil
}

func textNext(t *object.Thread, self object.Value) (line object.Value, err error) {
	w := object.Unchecked[textStream](self)
	w.input.iterating.Store(1)
	if decoded := w.decodedLine(t); decoded != nil {
		return decoded.Value(), nil
	}
	if self.Type() == textType {
		line, err = textReadLine(t, w, -1)
	} else if _, err = w.attached(); err == nil {
		line, err = object.CallMethod(t, self, nameReadLine)
	}
	if line, err = lineOrEnd(line, err); err == nil && line.IsNil() {
		w.input.iterating.Store(0)
	}
	return line, err
}

// lineOrEnd turns the result of readline into that of next.
func lineOrEnd(line object.Value, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	text, ok := object.AsStr(line)
	if !ok {
		return object.Nil, object.OSError.Errorf("readline() should have returned a str object, not '%s'", line.TypeName())
	}
	if text.Len() == 0 {
		return object.Nil, nil
	}
	return line, nil
}
