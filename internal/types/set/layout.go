package set

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	var it iterator
	s := &ops.Iterators.Set
	s.Type, s.Set, s.Cursor = iteratorType, unsafe.Offsetof(it.set), unsafe.Offsetof(it.cursor)
	s.Remaining, s.Length = unsafe.Offsetof(it.remaining), unsafe.Offsetof(it.length)
}
