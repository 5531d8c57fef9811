package imp

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The run that compiles a module also notes which of its functions were called, as the same few
// tend to be in every program. The note has a byte for each code object in a called one, depth first.

func usageName(filename string) string { return filename + " used" }

// NoteUsage writes the notes on the modules that have been compiled since the last call.
func NoteUsage(t *object.Thread) {
	s := libraries.Get(t).scout
	if s == nil {
		return
	}
	s.mu.Lock()
	compiled := s.compiled
	s.compiled = nil
	s.mu.Unlock()
	for _, code := range compiled {
		var note []byte
		eachCalled(code, func(inner *object.Code) bool {
			if note = append(note, 0); inner.Lowered.Load() == nil {
				return false
			}
			note[len(note)-1] = 1
			return true
		})
		s.pack.put(usageName(code.Filename), note)
	}
}

// eachCalled offers isCalled the code objects in code, and those in each that it accepts.
func eachCalled(code *object.Code, isCalled func(*object.Code) bool) {
	for _, constant := range code.Complete().Constants.Items() {
		if inner, ok := object.AsCode(constant); ok && isCalled(inner) {
			eachCalled(inner, isCalled)
		}
	}
}

func (s *scout) awaitUsage(compiled *object.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.compiled = append(s.compiled, compiled)
}

// lowerUsed lowers the functions of a module that its note lists.
func (s *scout) lowerUsed(code *object.Code) {
	note := s.pack.get(usageName(code.Filename))
	eachCalled(code, func(inner *object.Code) (called bool) {
		if len(note) > 0 {
			called, note = note[0] != 0, note[1:]
		}
		if called {
			vm.LowerAhead(s.thread, inner)
		}
		return called
	})
}
