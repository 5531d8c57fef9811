package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// Making cells and functions, as each lambda and generator expression does.

func (b *builder) makeCell() {
	b.produce(b.create(object.CellType.RootShape(), 0, cellContent+1, newLock, b.get(b.in().List[0])))
}

func (b *builder) newCell(content *ssa.Value) *ssa.Value {
	cell := b.allocate(int(unsafe.Sizeof(anyCell) / 8))
	b.store(field(cell, 0), embed(b, object.CellType.RootShape()))
	b.store(field(cell, unsafe.Offsetof(anyCell.Lock)), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
	b.storeFresh(field(cell, unsafe.Offsetof(anyCell.Content)), content)
	return cell
}

var nameName = object.Intern("__name__")

// fixedGlobal guards that a global of the top frame's function keeps its value, and returns that, or Nil.
func (b *builder) fixedGlobal(name *object.Str) object.Value {
	fn := b.top().fn
	c := ops.PlanGlobal(fn, name)
	if c == ops.NoGlobal || c.Builtins != nil {
		return object.Nil
	}
	now := c.Place.Load()
	b.guard(equal(b.loadGlobal(c, name), b.word(now)))
	return now
}

func (b *builder) makeFunction() {
	code := b.get(b.in().List[0])
	module, builtins := b.fixedGlobal(nameName), b.fixedGlobal(ops.NameBuiltins)
	if m, ok := object.AsModule(builtins.OrNone()); ok {
		builtins = object.ExistingDict(m.Value()).Value()
	}
	if !code.constant.OrNone().Is(object.CodeType) || module.IsNil() || builtins.IsNil() {
		b.generic()
		return
	}
	fn := b.create(object.FunctionType.RootShape(), object.PrefixWords, int(unsafe.Sizeof(anyFunction)/8))
	b.setWord(fn.virtual, int(unsafe.Offsetof(anyFunction.Code)/8), code)
	b.setWord(fn.virtual, int(unsafe.Offsetof(anyFunction.Globals)/8), constantValue(b.top().fn.Globals.Value()))
	b.setWord(fn.virtual, int(unsafe.Offsetof(anyFunction.Builtins)/8), constantValue(builtins))
	b.setWord(fn.virtual, int(unsafe.Offsetof(anyFunction.Module)/8), constantValue(module))
	b.produce(fn)
}

func (b *builder) setFunctionAttribute() {
	in := b.in()
	v, fn := b.get(in.List[0]), b.get(in.List[1])
	offset, ok := map[int]uintptr{
		bytecode.FuncClosure: unsafe.Offsetof(anyFunction.Closure), bytecode.FuncDefaults: unsafe.Offsetof(anyFunction.Defaults),
	}[in.K]
	if !ok || fn.virtual == 0 || b.knownShape(fn).Type != object.FunctionType || b.knownShape(v) != object.TupleType.RootShape() {
		b.generic()
		return
	}
	b.setWord(fn.virtual, int(offset/8), v)
	b.produce(fn)
}
