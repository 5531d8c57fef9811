// Package codec converts between text, encoded as package wtf8 describes, and
// bytes. Both are held in Go strings, and a result may share memory with its input.
//
// A codec reports what it cannot convert to a Handler, which repairs it or fails.
package codec

import (
	"fmt"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A Direction is the kind of conversion that met a Fault.
type Direction uint8

// The directions, one for each subclass of UnicodeError.
const (
	Encoding Direction = iota
	Decoding
	Translating
)

// A Fault is a part of the input that a codec cannot convert.
type Fault struct {
	Direction  Direction
	Codec      string
	Reason     string
	Input      string
	Start, End int    // in characters, or in bytes when decoding
	Rest       string // the input from Start on
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s codec: position %d: %s", f.Codec, f.Start, f.Reason)
}

// bad returns the part of the input between Start and End.
func (f *Fault) bad() string {
	if f.Direction == Decoding {
		return f.Rest[:f.length()]
	}
	return f.Rest[:wtf8.Offset(f.Rest, f.length())]
}

// length is zero if Python code has made the positions cross.
func (f *Fault) length() int { return max(f.End-f.Start, 0) }

// A Repair says how a codec goes on after a Fault.
type Repair struct {
	Replacement string
	IsBytes     bool // Replacement is output for an encoder, rather than text
	Resume      int  // the position to go on from, which must lie within the input
}

// A Handler repairs a fault, or returns the error that ends the conversion.
// When decoding, it may replace the fault's Input.
type Handler func(*Fault) (Repair, error)

// An encoder converts text one character at a time.
type encoder struct {
	name, reason string
	// put appends the encoding of r to out, or reports that it has none.
	put func(out []byte, r rune) (_ []byte, ok bool, err error)
	// unit is the size in bytes of a code unit.
	unit int
	// maxReplacement is the highest character that a handler may supply.
	maxReplacement rune
	// run is optional. It does what put would for the characters that start s, and returns their size.
	run func(out []byte, s string) (_ []byte, size int)
}

// A cursor is a position in text, as a character index and as a byte offset.
type cursor struct{ index, offset int }

func (c *cursor) seek(s string, index int) {
	if index < c.index {
		*c = cursor{}
	}
	c.index, c.offset = index, c.offset+wtf8.Offset(s[c.offset:], index-c.index)
}

func (e *encoder) encode(out []byte, s string, handler Handler) (string, error) {
	var fault *Fault
	for at := (cursor{}); at.offset < len(s); {
		if e.run != nil {
			var size int
			if out, size = e.run(out, s[at.offset:]); at.offset+size == len(s) {
				break
			}
			at = cursor{at.index + wtf8.Count(s[at.offset:][:size]), at.offset + size}
		}
		r, size := wtf8.Decode(s[at.offset:])
		extended, ok, err := e.put(out, r)
		if err != nil {
			return "", err
		}
		if ok {
			out, at = extended, cursor{at.index + 1, at.offset + size}
			continue
		} else if fault == nil {
			fault = &Fault{Direction: Encoding, Codec: e.name, Reason: e.reason, Input: s}
		}
		if out, err = e.recover(out, fault, &at, handler); err != nil {
			return "", err
		}
	}
	return text.View(out), nil
}

// recover reports the characters without an encoding at the cursor, and moves it as the handler says.
func (e *encoder) recover(out []byte, fault *Fault, at *cursor, handler Handler) ([]byte, error) {
	s := fault.Input
	fault.Start, fault.End, fault.Rest = at.index, at.index+1, s[at.offset:]
	if e.unit == 1 {
		length, err := e.unencodableRun(out, fault.Rest)
		if err != nil {
			return nil, err
		}
		fault.End = fault.Start + max(length, 1)
	}
	repair, err := handler(fault)
	if err != nil {
		return nil, err
	}
	at.seek(s, repair.Resume)
	return e.appendRepair(out, repair, fault)
}

func (e *encoder) unencodableRun(scratch []byte, s string) (length int, _ error) {
	for _, r := range wtf8.Runes(s) {
		if _, ok, err := e.put(scratch, r); ok || err != nil {
			return length, err
		}
		length++
	}
	return length, nil
}

func (e *encoder) appendRepair(out []byte, repair Repair, fault *Fault) (_ []byte, err error) {
	if repair.IsBytes {
		if len(repair.Replacement)%e.unit != 0 {
			return nil, fault
		}
		return append(out, repair.Replacement...), nil
	}
	for _, r := range wtf8.Runes(repair.Replacement) {
		var ok bool
		if out, ok, err = e.put(out, r); err != nil {
			return nil, err
		}
		if !ok || r > e.maxReplacement {
			return nil, fault
		}
	}
	return out, nil
}

// A decoder holds the state of a conversion to text.
type decoder struct {
	name    string
	in      string
	pos     int
	out     []byte
	handler Handler
	// final says that no input follows, so that an incomplete sequence is a fault.
	final bool
	// stalled says that the rest of the input waits for more.
	stalled bool
	err     error
}

func newDecoder(name, in string, final bool, handler Handler) decoder {
	return decoder{name: name, in: in, out: make([]byte, 0, len(in)+len(in)/4), handler: handler, final: final}
}

func (d *decoder) more() bool   { return d.pos < len(d.in) && !d.stalled && d.err == nil }
func (d *decoder) rest() string { return d.in[d.pos:] }

// emit writes r as the meaning of the next size bytes.
func (d *decoder) emit(r rune, size int) {
	d.out = wtf8.Append(d.out, r)
	d.pos += size
}

// copy writes the next size bytes unchanged.
func (d *decoder) copy(size int) {
	d.out = append(d.out, d.in[d.pos:d.pos+size]...)
	d.pos += size
}

// fail reports the next size bytes to the handler.
func (d *decoder) fail(size int, reason string) {
	fault := &Fault{Decoding, d.name, reason, d.in, d.pos, d.pos + size, d.rest()}
	var repair Repair
	if repair, d.err = d.handler(fault); d.err == nil {
		d.in, d.pos, d.out = fault.Input, repair.Resume, append(d.out, repair.Replacement...)
	}
}

// incomplete deals with input that ends inside a sequence.
func (d *decoder) incomplete(reason string) {
	if d.stalled = !d.final; d.final {
		d.fail(len(d.rest()), reason)
	}
}

func (d *decoder) result() (s string, consumed int, err error) {
	return text.View(d.out), d.pos, d.err
}

const maxASCII = utf8.RuneSelf - 1
