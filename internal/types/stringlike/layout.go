package stringlike

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.Iterators.ASCII, ops.Iterators.Bytes = asciiIteratorType, bytesIteratorType
	ops.Locks[object.ByteArrayType] = unsafe.Offsetof(object.ByteArray{}.Lock)
}
