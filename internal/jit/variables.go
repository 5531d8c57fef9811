package jit

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// speculate returns the value in a place. If what it holds now is seldom
// replaced, the code assumes that it stays.
func (b *builder) speculate(p place, now object.Value) value {
	return b.speculateOn(b.loadHeap(ssa.Ref, p), now)
}

func (b *builder) speculateOn(w *ssa.Value, now object.Value) value {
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

func (b *builder) copyFree() {
	in, f := b.in(), b.top()
	fn := f.regs[min(f.Size, len(f.regs)-1)].value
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

// cellContent is the index of a cell's last word.
const cellContent = int(unsafe.Offsetof(anyCell.Content) / 8)

// virtualCell returns the current instruction's cell if it has not been allocated, or 0.
func (b *builder) virtualCell() int {
	if cell := b.get(b.in().B); cell.virtual != 0 && b.knownShape(cell).Type == object.CellType {
		return cell.virtual
	}
	return 0
}

func (b *builder) cell() *ssa.Value {
	v := b.get(b.in().B)
	if !v.bound {
		b.present(b.ref(v))
	}
	return b.exactly(v, object.CellType)
}

func (b *builder) getCell() {
	if id := b.virtualCell(); id != 0 && b.objects[id-1].words[cellContent].bound {
		b.produce(b.objects[id-1].words[cellContent])
		return
	}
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
	if id := b.virtualCell(); id != 0 {
		b.setWord(id, cellContent, b.get(b.in().A))
		b.next()
	} else if cell := b.cell(); b.owns(field(cell, unsafe.Offsetof(anyCell.Lock))) {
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
