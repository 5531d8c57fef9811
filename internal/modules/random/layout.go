package random

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() { ops.Locks[generatorType] = unsafe.Offsetof(generator{}.lock) }
