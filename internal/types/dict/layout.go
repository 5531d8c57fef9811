package dict

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	var it iterator
	d := &ops.Iterators.Dict
	d.Types, d.Dict, d.Position = iteratorTypes, unsafe.Offsetof(it.dict), unsafe.Offsetof(it.pos)
	d.Remaining, d.Length = unsafe.Offsetof(it.remaining), unsafe.Offsetof(it.length)
	d.New = func(_ *object.Thread, d *object.Dict, part object.DictPart) object.Value { return newIterator(d, part) }
}
