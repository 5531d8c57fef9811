package object

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
)

// Recycle frees a list that nothing refers to, and that has not grown since it was made.
func (l *List) Recycle() {
	s := l.store.Load()
	if unsafe.Pointer(s) == unsafe.Add(unsafe.Pointer(l), listWords*int(wordSize)) {
		blocks.Free(unsafe.Pointer(l), listWords+storeWords+s.capacity.load())
	} else if s != noItems {
		blocks.Free(unsafe.Pointer(s), storeWords+s.capacity.load())
	}
}
