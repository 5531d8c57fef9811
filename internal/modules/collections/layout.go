package collections

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.Lengths[dequeType], ops.Locks[dequeType] = unsafe.Offsetof(deque{}.published), unsafe.Offsetof(deque{}.lock)
}
