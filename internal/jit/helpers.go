package jit

import (
	"math"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// A helper is a Go function of the thread and up to four words. It runs no Python
// code and never waits, so machine code's frames need not be up to date, or exist.
// Those that can decline return Nil.

// function returns the Go function value fn as a constant.
func (b *builder) function(fn any) *ssa.Value {
	return embed(b, (*[2]*struct{})(unsafe.Pointer(&fn))[1])
}

func (b *builder) help(helper any, args ...*ssa.Value) *ssa.Value {
	return b.emit(ssa.Helper, ssa.Ref, append([]*ssa.Value{b.function(helper)}, args...)...)
}

// absent is what lookUp returns for a missing key. No Python code can hold it.
var absent = object.Alloc(nil, object.ObjectType)

// takeTurn does nothing. Go's scheduler takes its turn in the prologue, which only a function that calls has.
func takeTurn(t *object.Thread) object.Value { return boxInt(t, 0) }

//go:noinline
func boxInt(_ *object.Thread, n int) object.Value { return object.Int(n) }

func boxFloat(_ *object.Thread, bits uint64) object.Value {
	return object.Float(math.Float64frombits(bits))
}

func appendToOwned(t *object.Thread, list *object.List, item object.Value) object.Value {
	list.Append(t, item)
	return item
}

func lookUp(t *object.Thread, d *object.Dict, key object.Value) object.Value {
	v, sure := d.GetSimple(t, key)
	if sure && v.IsNil() {
		return absent
	}
	return v
}

func storeInOwned(t *object.Thread, d *object.Dict, key, v object.Value) object.Value {
	if d.SetSimple(t, key, v) {
		return object.None
	}
	return object.Nil
}

func equalStrs(_ *object.Thread, x, y *object.Str) object.Value {
	return object.Bool(x.String() == y.String())
}

func concatenate(_ *object.Thread, x, y *object.Str) object.Value {
	if len(x.String())+len(y.String()) >= object.MaxAlloc/2 {
		return object.Nil
	}
	return x.Concat(y).Value()
}
