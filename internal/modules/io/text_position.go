package io

import (
	"encoding/binary"
	"math/big"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A cookie is a position in a text stream. To return to it, seek the buffer to
// Start, give the decoder Flags, feed it Feed bytes and pass over Skip bytes of
// its text. As an int it is Start alone when the other fields are zero.
type cookie struct {
	Final             bool // whether the bytes must be fed as the last
	Skip, Feed, Flags int32
	Start             int64
}

func (c cookie) value() object.Value {
	if c == (cookie{Start: c.Start}) {
		return object.Int64(c.Start)
	}
	packed, _ := binary.Append(nil, binary.BigEndian, c)
	return object.Big(new(big.Int).SetBytes(packed))
}

func parseCookie(v object.Value) (c cookie, err error) {
	if start, ok := object.AsInt64(v); ok {
		return cookie{Start: start}, nil
	}
	packed := make([]byte, binary.Size(c))
	if object.BigOf(v).BitLen() > 8*len(packed) {
		return c, object.OverflowError.Errorf("int too big to convert")
	}
	_, err = binary.Decode(object.BigOf(v).FillBytes(packed), binary.BigEndian, &c)
	return c, err
}

func (c cookie) atStart() bool { return c.Start == 0 && c.Flags == 0 }

// prepare puts d in the state that it has at c.Start.
func (c cookie) prepare(t *object.Thread, d decoder) error {
	if c.atStart() {
		return d.reset(t)
	}
	return d.setState(t, decoderState{flags: int(c.Flags)})
}

func (s *textSetup) bufferPosition(t *object.Thread) (int, error) {
	position, err := object.CallMethod(t, s.buffer, nameTell)
	if err != nil {
		return 0, err
	}
	return object.Size(t, position, object.OverflowError)
}

// startMoving returns with the input's guard held, unless it fails.
func (w *textStream) startMoving(t *object.Thread) (*textSetup, error) {
	s, err := w.opened(t)
	if err != nil {
		return nil, err
	}
	if !s.seekable {
		return nil, unsupportedOperation.Errorf("underlying stream is not seekable")
	}
	return s, w.input.enter(t)
}

func textTell(t *object.Thread, w *textStream) (object.Value, error) {
	s, err := w.startMoving(t)
	if err != nil {
		return object.Nil, err
	}
	in := &w.input
	defer in.leave()
	if in.iterating.Load() != 0 {
		return object.Nil, object.OSError.Errorf("telling position disabled by 'next()' call")
	}
	if err := s.output.flush(t); err != nil {
		return object.Nil, err
	}
	if _, err := w.flushed(t); err != nil {
		return object.Nil, err
	}
	position, err := s.bufferPosition(t)
	if err != nil || s.decoder == nil || !in.hasSnapshot {
		return object.Int(position), err
	}
	c := cookie{Start: int64(position - len(in.snapshot.pending)), Flags: int32(in.snapshot.flags)}
	if in.used == 0 {
		return c.value(), nil
	}
	saved, err := s.decoder.state(t)
	if err != nil {
		return object.Nil, err
	}
	search := positionSearch{t: t, decoder: s.decoder, cookie: c, input: in.snapshot.pending, wanted: in.used}
	if err = search.leap(len(in.decoded)); err == nil {
		err = search.step()
	}
	if restoreErr := s.decoder.setState(t, saved); restoreErr != nil {
		err = object.WithContext(restoreErr, err)
	}
	return search.value(), err
}

// A positionSearch moves a cookie to the last point, before some amount of
// text, at which the decoder holds no input.
type positionSearch struct {
	t       *object.Thread
	decoder decoder
	cookie
	input  string // from Start on
	wanted int    // bytes of text from Start on
}

// feed decodes input, and moves the cookie there if it can. It returns how much text has come since the cookie.
func (p *positionSearch) feed(input string, produced int) (int, error) {
	text, err := p.decoder.decode(p.t, input, false)
	if err != nil {
		return 0, err
	}
	p.Feed += int32(len(input))
	produced += len(text)
	state, err := p.decoder.state(p.t)
	if err != nil || state.pending != "" || produced > p.wanted {
		return produced, err
	}
	p.input, p.wanted = p.input[p.Feed:], p.wanted-produced
	p.cookie = cookie{Start: p.Start + int64(p.Feed), Flags: int32(state.flags)}
	return 0, nil
}

// leap guesses the point from the size of all the input's text, and backs off until a guess works.
func (p *positionSearch) leap(total int) error {
	for guess, back := len(p.input)*p.wanted/total, 1; ; guess, back = guess-back, back*2 {
		p.Feed = 0
		if err := p.prepare(p.t, p.decoder); err != nil || guess <= 0 {
			return err
		}
		if _, err := p.feed(p.input[:guess], 0); err != nil || p.Feed == 0 {
			return err
		}
	}
}

// step goes on one byte at a time.
func (p *positionSearch) step() (err error) {
	produced := 0
	for produced < p.wanted && int(p.Feed) < len(p.input) {
		if produced, err = p.feed(p.input[p.Feed:p.Feed+1], produced); err != nil {
			return err
		}
	}
	if p.Skip = int32(p.wanted); produced >= p.wanted {
		return nil
	}
	p.Final = true
	text, err := p.decoder.decode(p.t, "", true)
	if err == nil && produced+len(text) < p.wanted {
		err = object.OSError.Errorf("can't reconstruct logical file position")
	}
	return err
}

func textSeek(t *object.Thread, w *textStream, target object.Value, whence int32) (object.Value, error) {
	s, err := w.startMoving(t)
	if err != nil {
		return object.Nil, err
	}
	defer w.input.leave()
	switch whence {
	case unix.SEEK_SET:
	case unix.SEEK_CUR:
		if err = requireZero(t, target, "cur"); err == nil {
			target, err = object.CallMethod(t, w.Value(), nameTell)
		}
	case unix.SEEK_END:
		if err = requireZero(t, target, "end"); err == nil {
			return w.seekEnd(t, s)
		}
	default:
		err = object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if err != nil {
		return object.Nil, err
	}
	return target, w.seekCookie(t, s, target)
}

func requireZero(t *object.Thread, offset object.Value, origin string) error {
	zero, err := object.Equal(t, offset, object.Int(0))
	if err == nil && !zero {
		return unsupportedOperation.Errorf("can't do nonzero %s-relative seeks", origin)
	}
	return err
}

// moveBuffer seeks the buffer, once nothing is held for the old position.
func (w *textStream) moveBuffer(t *object.Thread, s *textSetup, args ...object.Value) (object.Value, error) {
	if _, err := w.flushed(t); err != nil {
		return object.Nil, err
	}
	position, err := object.CallMethod(t, s.buffer, nameSeek, args...)
	if err == nil {
		w.input.forget()
	}
	return position, err
}

func (w *textStream) seekEnd(t *object.Thread, s *textSetup) (object.Value, error) {
	end, err := w.moveBuffer(t, s, object.Int(0), object.Int(unix.SEEK_END))
	if err == nil && s.decoder != nil {
		err = s.decoder.reset(t)
	}
	if err == nil {
		err = s.placeEncoder(t, end == object.Int(0))
	}
	return end, err
}

func (w *textStream) seekCookie(t *object.Thread, s *textSetup, target object.Value) error {
	if negative, err := object.CompareBool(t, target, object.Int(0), object.Lt); err != nil {
		return err
	} else if negative {
		return object.Raisef(t, object.ValueError, "negative seek position %v", target)
	}
	packed, err := object.Call(t, object.IntType.Value(), target)
	if err != nil {
		return err
	}
	c, err := parseCookie(packed)
	if err == nil {
		_, err = w.moveBuffer(t, s, object.Int64(c.Start))
	}
	if err == nil && s.decoder != nil {
		err = w.input.restore(t, s, c)
	}
	if err != nil {
		return err
	}
	return s.placeEncoder(t, c.atStart())
}

func (in *textInput) restore(t *object.Thread, s *textSetup, c cookie) error {
	if err := c.prepare(t, s.decoder); err != nil {
		return err
	}
	in.snapshot, in.hasSnapshot = decoderState{flags: int(c.Flags)}, true
	if c.Skip == 0 {
		return nil
	}
	chunk, err := s.readBytes(t, nameRead, object.Int(int(c.Feed)))
	if err != nil {
		return err
	}
	text, err := s.decoder.decode(t, chunk, c.Final)
	if err != nil {
		return err
	}
	skip := int(c.Skip)
	if skip < 0 || skip > len(text) || skip < len(text) && !utf8.RuneStart(text[skip]) {
		return object.OSError.Errorf("can't restore logical file position")
	}
	in.setDecoded(text)
	in.snapshot.pending, in.used = chunk, skip
	return nil
}
