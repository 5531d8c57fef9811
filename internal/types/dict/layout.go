package dict

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	var it iterator
	d := &ops.Iterators.Dict
	d.Types, d.Dict, d.Position = iteratorTypes, unsafe.Offsetof(it.dict), unsafe.Offsetof(it.pos)
	d.Remaining, d.Length = unsafe.Offsetof(it.remaining), unsafe.Offsetof(it.length)
}
