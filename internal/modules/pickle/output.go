package pickle

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/gorgon-py/gorgon/internal/object"
)

const (
	frameHeader = 9
	frameTarget = 64 << 10
	minFrame    = 4
)

// op appends in place, byte by byte, which needs neither a call nor a write barrier.
func (s *saver) op(opcodes ...byte) {
	for _, c := range opcodes { //nolint:staticcheck // see above
		s.out = append(s.out, c)
	}
}

// sized writes an opcode and an unsigned argument of the given size.
func (s *saver) sized(opcode byte, n, size int) {
	s.out = append(s.out, opcode, 0, 0, 0, 0, 0, 0, 0, 0)
	binary.LittleEndian.PutUint64(s.out[len(s.out)-8:], uint64(n))
	s.out = s.out[:len(s.out)-8+size]
}

// line writes an opcode and an argument that ends with a newline.
func (s *saver) line(opcode byte, argument string) {
	s.out = append(append(append(s.out, opcode), argument...), '\n')
}

// memoNumber writes one of three opcodes that take the number of a memo entry.
func (s *saver) memoNumber(number int, text, short, long byte) {
	switch {
	case s.protocol == 0:
		s.line(text, strconv.Itoa(number))
	case uint(number) <= math.MaxUint8:
		s.out = append(s.out, short, byte(number))
	default:
		s.sized(long, number, 4)
	}
}

func (s *saver) openFrame() {
	if s.frameStart = len(s.out); s.protocol >= 4 {
		s.sized(opFrame, 0, 8)
	}
}

func (s *saver) closeFrame() {
	if s.protocol < 4 {
		return
	}
	if size := len(s.out) - s.frameStart - frameHeader; size >= minFrame {
		binary.LittleEndian.PutUint64(s.out[s.frameStart+1:], uint64(size))
	} else {
		s.out = slices.Delete(s.out, s.frameStart, s.frameStart+frameHeader)
	}
}

// endFrame starts a new frame, between opcodes.
func (s *saver) endFrame() error {
	s.closeFrame()
	err := s.flush()
	s.openFrame()
	return err
}

// flush passes the output to the file, if there is one.
func (s *saver) flush() error {
	if s.write.IsNil() {
		return object.CheckAlloc(len(s.out), 1)
	}
	_, err := object.Call(s.t, s.write, object.NewBytes(s.out).Value())
	s.out = s.out[:0]
	return err
}

// payload writes an opcode, the length of data in the given size, and data.
// Large data stands outside frames, and goes to a file as owner if that is not Nil.
func (s *saver) payload(opcode byte, size int, data string, owner object.Value) (err error) {
	if len(data) < frameTarget {
		s.sized(opcode, len(data), size)
		s.out = append(s.out, data...)
		return nil
	}
	s.closeFrame()
	defer s.openFrame()
	if s.sized(opcode, len(data), size); s.write.IsNil() {
		s.out = append(s.out, data...)
		return s.flush()
	}
	if owner.IsNil() {
		owner = object.NewBytesFromString(data).Value()
	}
	if err = s.flush(); err == nil {
		_, err = object.Call(s.t, s.write, owner)
	}
	return err
}
