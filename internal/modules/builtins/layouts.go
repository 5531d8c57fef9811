package builtins

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	e, count := &ops.Iterators.Enumerate, unsafe.Offsetof(enumerator{}.count)
	e.Type, e.Source = enumerateType, unsafe.Offsetof(enumerator{}.source)
	e.Lock, e.Count = count+collection.CounterLockOffset, count+collection.CounterNextOffset
	z := &ops.Iterators.Zip
	z.Type, z.Sources, z.Strict = zipType, unsafe.Offsetof(lockstep{}.sources), unsafe.Offsetof(lockstep{}.strict)
}
