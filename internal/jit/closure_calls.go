package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A callee is a Python function to call. A closure that is made again and again is known only by its code.
type callee struct {
	// Function is the function itself, or else a model with its code, globals and built-ins.
	*object.Function
	value value
}

func knownCallee(fn *object.Function) callee { return callee{fn, constantValue(fn.Value())} }

// part returns a field of a function, which must not have been changed since it was last guarded.
func (b *builder) part(fn value, offset uintptr) value {
	if fn.virtual != 0 && b.lookUp(materialized(fn.virtual)) == nil {
		return b.objects[fn.virtual-1].words[offset/8]
	}
	v := anything
	v.ssa = b.loadFixed(ssa.Ref, field(b.ref(fn), offset))
	return v
}

// isNewFunction reports whether fn has just been made, and from one code object. Paths that meet may have used several.
func (b *builder) isNewFunction(fn value) bool {
	return fn.virtual != 0 && b.knownShape(fn).Type == object.FunctionType &&
		!slices.ContainsFunc([]uintptr{
			unsafe.Offsetof(anyFunction.Code), unsafe.Offsetof(anyFunction.Globals), unsafe.Offsetof(anyFunction.Builtins),
		}, func(offset uintptr) bool { return !b.objects[fn.virtual-1].words[offset/8].known })
}

// newCallee returns such a function.
func (b *builder) newCallee(fn value) callee {
	code, _ := object.AsCode(b.part(fn, unsafe.Offsetof(anyFunction.Code)).constant)
	globals := object.Unchecked[object.Dict](b.part(fn, unsafe.Offsetof(anyFunction.Globals)).constant)
	return callee{vm.NewModel(code, globals, b.part(fn, unsafe.Offsetof(anyFunction.Builtins)).constant), fn}
}

// cells returns the n cells of a function's closure, or nil if it is known to have another number.
func (b *builder) cells(fn callee, n int) []value {
	closure := constantValue(object.EmptyTuple.Value())
	if !fn.value.known && n > 0 {
		closure = b.part(fn.value, unsafe.Offsetof(anyFunction.Closure))
	} else if fn.Closure != nil {
		closure = constantValue(fn.Closure.Value())
	}
	if cells, known := b.tupleItems(closure); known && len(cells) == n {
		return cells
	} else if known || closure.known {
		return nil
	}
	cells, tuple := make([]value, n), b.present(b.ref(closure))
	b.guard(equal(b.tupleLength(tuple), b.number(n)))
	for i := range cells {
		cells[i] = valueOf(b.tupleItem(tuple, b.number(i)))
	}
	return cells
}
