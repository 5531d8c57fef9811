package collections

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.Lengths[dequeType] = unsafe.Offsetof(deque{}.published)
}
