// Package stringlike is the Python face of str, bytes and bytearray. The
// methods that they have in common are written once, over a subject.
package stringlike

import (
	"math"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// A subject is the receiver of a method, ready to be read.
type subject struct {
	s    string
	self object.Value
	kind text.Kind
	// mutable marks a bytearray, which is locked until close.
	mutable bool
}

// open prepares self for reading. Until close, no Python code may run, so
// methods convert their arguments first.
func open(t *object.Thread, self object.Value) subject {
	if s, ok := object.AsStr(self); ok {
		return subject{s: s.String(), self: self, kind: kindOf(s)}
	}
	if b, ok := object.AsBytes(self); ok {
		return subject{s: b.String(), self: self, kind: text.Bytes}
	}
	a := object.Unchecked[object.ByteArray](self)
	t.AcquireToRead(&a.Lock)
	return subject{text.View(a.Bytes()), self, text.Bytes, true}
}

func (s *subject) close(t *object.Thread) {
	if s.mutable {
		t.ReleaseRead(&object.Unchecked[object.ByteArray](s.self).Lock)
	}
}

func kindOf(s *object.Str) text.Kind {
	if s.IsASCII() {
		return text.ASCIIStr
	}
	return text.Str
}

// str returns the receiver, which must be a str.
func (s *subject) str() *object.Str { return object.Unchecked[object.Str](s.self) }

// length returns the number of characters.
func (s *subject) length() int {
	if s.kind == text.Str {
		return s.str().Len()
	}
	return len(s.s)
}

// offset returns where the character with index i starts.
func (s *subject) offset(i int) int {
	if s.kind == text.Str {
		return s.str().Offset(i)
	}
	return i
}

// indexAt returns the index of the character that starts at offset.
func (s *subject) indexAt(offset int) int {
	if s.kind == text.Str {
		return s.str().IndexAt(offset)
	}
	return offset
}

// count returns the number of characters in an operand, which unlike the receiver may not be ASCII.
func (s *subject) count(operand string) int {
	if s.kind == text.Bytes {
		return len(operand)
	}
	return text.Str.Len(operand)
}

// alloc returns a result of the receiver's built-in type, and its memory to fill.
func (s *subject) alloc(t *object.Thread, size, length int) (object.Value, []byte) {
	switch {
	case s.kind != text.Bytes:
		str, room := object.MakeStr(size, length)
		return str.Value(), room
	case s.mutable:
		a, room := object.MakeByteArray(t, size)
		return a.Value(), room
	}
	b, room := object.MakeBytes(size)
	return b.Value(), room
}

// derived returns a result with the given content, which is ASCII if the receiver's is.
func (s *subject) derived(t *object.Thread, content string) object.Value {
	switch s.kind {
	case text.ASCIIStr:
		return object.NewStrLen(content, len(content)).Value()
	case text.Str:
		return object.NewStr(content).Value()
	}
	result, room := s.alloc(t, len(content), len(content))
	copy(room, content)
	return result
}

// part returns a substring as a result: the receiver itself, if nobody can tell.
func (s *subject) part(t *object.Thread, substring string) object.Value {
	switch {
	case len(substring) == len(s.s) && (s.self.Is(object.StrType) || s.self.Is(object.BytesType)):
		return s.self
	case s.kind == text.ASCIIStr && len(substring) <= shortResult:
		return object.NewStrLen(substring, len(substring)).Value()
	case s.kind != text.Bytes:
		return s.str().Part(substring).Value()
	case s.mutable:
		return s.derived(t, substring)
	}
	return asBytes(s.self).Part(substring).Value()
}

// operand returns the content of an argument to a method of self. what names it in the error for a str.
func operand(t *object.Thread, self, v object.Value, what string) (string, error) {
	if !object.IsStr(self) {
		return bytesOperand(t, v)
	}
	if s, ok := object.AsStr(v); ok {
		return s.String(), nil
	}
	if what == "" {
		return "", object.TypeError.Errorf("must be str, not %s", v.TypeName())
	}
	return "", bind.WrongType(what, "str", v)
}

// bytesOperand returns the memory of a bytes-like object, which another thread may be changing.
func bytesOperand(t *object.Thread, v object.Value) (string, error) {
	data, err := object.BytesOf(t, v)
	return text.View(data), err
}

// readOnly returns the memory of s, which must not be written to.
func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// checkSize vets a result of text.Size. An overflow raises OverflowError if there is a message for it.
func checkSize(size int, overflow string) error {
	if size == math.MaxInt && overflow != "" {
		return object.OverflowError.Errorf("%s", overflow)
	}
	return object.CheckAlloc(size, 1)
}

// sharedMembers lists the methods of all three types. fill is the literal for a space.
func sharedMembers(fill string) []object.Member {
	return slices.Concat(searchMembers(), splitMembers(), editMembers(fill), caseMembers())
}
