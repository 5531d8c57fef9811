package object

import "unsafe"

// Stack is a thread's value stack, which holds frames' registers and the
// arguments of calls. It is a chain of chunks that never move. Every word above
// Top is Nil.
//
// Top is an integer so that moving it needs no write barrier; chunk keeps the
// memory alive.
type Stack struct {
	Top, Base, Limit uintptr
	chunk            *chunk
}

type chunk struct {
	words      []Value
	prev, next *chunk
	top        uintptr // where to resume when next is given up
}

const (
	firstChunkWords = 512
	maxChunkWords   = 16 << 10
)

// TopPointer returns Top as a pointer.
func (s *Stack) TopPointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&s.Top)) }

// Push reserves n words, all Nil. Pop must follow, in stack order.
func (s *Stack) Push(n int) []Value {
	// The spare word keeps Top inside its chunk and above an empty reservation.
	size := uintptr(n+1) * wordSize
	if s.Top+size >= s.Limit {
		s.grow(n + 2)
	}
	p := s.TopPointer()
	s.Top += size
	return valuesAt(p, n)
}

// Hold pushes v, so that a search for garbage sees it. Pop must follow.
func (s *Stack) Hold(v Value) []Value {
	held := s.Push(1)
	held[0] = v
	return held
}

// Pop clears and frees what Push returned.
func (s *Stack) Pop(words []Value) {
	for i := 0; i < len(words); i++ { // a call to clear costs more for so few
		words[i] = Value{}
	}
	s.Top = uintptr(unsafe.Pointer(unsafe.SliceData(words)))
	if s.Top == s.Base {
		s.Shrink()
	}
}

func (s *Stack) grow(n int) {
	size, c := firstChunkWords, (*chunk)(nil)
	if s.chunk != nil {
		s.chunk.top = s.Top
		size, c = min(2*len(s.chunk.words), maxChunkWords), s.chunk.next
	}
	if c == nil || len(c.words) < n {
		c = &chunk{words: make([]Value, max(size, n)), prev: s.chunk}
		if s.chunk != nil {
			s.chunk.next = c
		}
	}
	s.use(c)
	s.Top = s.Base
}

// Shrink returns to the previous chunk. Top must equal Base.
func (s *Stack) Shrink() {
	if prev := s.chunk.prev; prev != nil {
		s.chunk.next = nil
		if len(s.chunk.words) > maxChunkWords {
			prev.next = nil
		}
		s.use(prev)
		s.Top = prev.top
	}
}

func (s *Stack) use(c *chunk) {
	s.chunk = c
	s.Base = uintptr(unsafe.Pointer(&c.words[0]))
	s.Limit = s.Base + uintptr(len(c.words))*wordSize
}
