package jit

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// speculate returns the value in a place. If what it holds now is seldom
// replaced, the code assumes that it stays.
func (b *builder) speculate(p place, now object.Value) value {
	w := b.loadHeap(ssa.Ref, p)
	if !now.IsNil() && b.in().Failures == 0 {
		if typ := now.Type(); typ == object.FunctionType || typ == object.BuiltinType || typ == object.ModuleType || typ.IsSubtype(object.TypeType) || b.isNamedConstant(now) || isClassTuple(now) {
			b.guard(equal(w, b.word(now)))
			return constantValue(now)
		}
	}
	return valueOf(b.present(w))
}

func isClassTuple(v object.Value) bool {
	tuple, ok := object.ExactTuple(v)
	return ok && tuple.Len() > 0 && !slices.ContainsFunc(tuple.Items(), func(item object.Value) bool { return !item.IsA(object.TypeType) })
}

// isNamedConstant reports whether the current instruction reads v under a name in capitals. Only
// values that hold nothing count, since the code keeps them alive.
func (b *builder) isNamedConstant(v object.Value) bool {
	const longestStr = 100
	name := b.in().Name
	if s, ok := object.ExactStr(v); name == nil || v.IsObject() && !v.IsNone() && !v.Is(object.BoolType) && !v.Is(object.FloatType) && (!ok || s.Len() > longestStr) {
		return false
	}
	return isInCapitals(name)
}

func isInCapitals(name *object.Str) bool { return name.String() == strings.ToUpper(name.String()) }

func (b *builder) hasTable(d *object.Dict, table *object.DictTable) {
	b.guard(equal(b.loadLayout(ssa.Ref, field(embed(b, d), object.DictTableOffset)), embed(b, table)))
}

// global returns where the current instruction's name is kept, or nil.
func (b *builder) global() *ops.GlobalCache {
	in, fn := b.in(), b.top().fn
	c := ops.PlanGlobal(fn, in.Name)
	if c == ops.NoGlobal {
		return nil
	}
	if b.relyOn(&b.sameGlobals); in.Op == vm.OpGetName || in.Op == vm.OpSetName {
		b.guard(equal(b.loadFixed(ssa.Ref, field(b.runningFrame(), vm.FrameLocals)), embed(b, fn.Globals)))
	}
	if b.hasTable(fn.Globals, c.Table); c.Builtins != nil {
		b.relyOn(&b.sameBuiltins)
		b.guard(equal(b.loadLayout(ssa.Int, field(embed(b, c.Table), object.TableUsedOffset)), b.number(c.Used)))
		b.hasTable(c.Builtins, c.BuiltinsTable)
	}
	return c
}

func (b *builder) getGlobal() {
	if in := b.in(); in.Op == vm.OpGetGlobal && in.Global == ops.NoGlobal && b.top().fn.Globals.Value().Is(object.DictType) {
		b.unreached()
	} else if c := b.global(); c != nil {
		b.produce(b.speculate(field(embed(b, c.Place), 0), c.Place.Load()))
	} else if in.Op == vm.OpGetName && in.Failures == 0 {
		b.bail(vm.Guard) // the name may be bound by the time that this runs
	} else {
		b.generic()
	}
}

func (b *builder) setGlobal() {
	globals := b.top().fn.Globals
	c := b.global()
	if c == nil || c.Builtins != nil {
		b.generic()
		return
	}
	p := field(embed(b, c.Place), 0)
	if b.owns(field(embed(b, globals), unsafe.Offsetof(globals.Lock))) {
		b.present(b.loadHeap(ssa.Ref, p))
		b.storeHeap(p, b.ref(b.get(b.in().A)))
		b.next()
	}
}

func (b *builder) copyFree() {
	in, f := b.in(), b.top()
	fn := f.regs[len(f.regs)-1].value
	if !b.inlined() {
		fn = valueOf(b.load(ssa.Ref, field(b.runningFrame(), vm.FrameFunction)))
	}
	cells := b.cells(callee{f.fn, fn}, in.N)
	if len(cells) != in.N {
		panic(needsFrame{})
	}
	for i, cell := range cells {
		b.set(in.A+vm.Reg(i), cell)
	}
	b.next()
}

var anyCell object.Cell

func (b *builder) cell() *ssa.Value {
	v := b.get(b.in().B)
	if !v.bound {
		b.present(b.ref(v))
	}
	return b.exactly(v, object.CellType)
}

func (b *builder) getCell() {
	var now object.Value
	// Another closure of the same code may have other cells, which the guard then finds out.
	if f, in := b.top(), b.in(); f.fn.Closure != nil && !f.hasManyClosures {
		firstFree := len(f.Code.LocalsPlusNames) - f.fn.Closure.Len()
		if cell, ok := object.AsCell(f.fn.Closure.Get(int(in.B) - firstFree).OrNone()); ok {
			now = cell.Content.Load()
		}
	}
	b.produce(b.speculate(field(b.cell(), unsafe.Offsetof(anyCell.Content)), now))
}

func (b *builder) setCell() {
	cell := b.cell()
	if b.owns(field(cell, unsafe.Offsetof(anyCell.Lock))) {
		b.storeHeap(field(cell, unsafe.Offsetof(anyCell.Content)), b.ref(b.get(b.in().A)))
		b.next()
	}
}

// deleteLocal leaves to the handler whatever may have a finalizer.
func (b *builder) deleteLocal() {
	if v := b.get(b.in().B); v.class != ssa.Ref || v.constant.IsNone() || v.typ == object.StrType {
		b.set(b.in().B, dead.value)
		b.next()
	} else {
		b.generic()
	}
}
