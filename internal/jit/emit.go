package jit

import (
	"math"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// The making of SSA values. One that is already available is used again.

// expression identifies a value. A load's epoch says which stores it comes after.
type expression struct {
	a, b  *ssa.Value
	aux   int64
	epoch int32
	op    ssa.Op
	class ssa.Class
	cond  ssa.Cond
	width uint8
}

// available returns the value of e here, making it if need be.
func (b *builder) available(e expression, create func() *ssa.Value) *ssa.Value {
	if v := b.lookUp(e); v != nil {
		return v
	}
	v := create()
	b.note(e, v)
	return v
}

func (b *builder) note(e expression, v *ssa.Value) {
	newest := b.known.place(e)
	*newest = b.facts.New(fact{v, b.block, *newest})
}

// fact is a value that holds in the blocks that one dominates.
type fact struct {
	value *ssa.Value
	since *ssa.Block
	older *fact
}

func (b *builder) lookUp(e expression) *ssa.Value {
	for f, tries := b.known.get(e), 4; f != nil && tries > 0; f, tries = f.older, tries-1 {
		if f.since.Dominates(b.block) {
			return f.value
		}
	}
	return nil
}

func (b *builder) emit(op ssa.Op, class ssa.Class, args ...*ssa.Value) *ssa.Value {
	return b.block.Append(b.f.NewValue(op, class, args...))
}

func (b *builder) constant(class ssa.Class, bits uint64) *ssa.Value {
	known := b.constants.place(expression{class: class, aux: int64(bits)})
	if *known == nil {
		*known = b.f.NewValue(ssa.Const, class)
		(*known).Aux = int64(bits)
	}
	return *known
}

func (b *builder) number(n int) *ssa.Value       { return b.constant(ssa.Int, uint64(n)) }
func (b *builder) address(p uintptr) *ssa.Value  { return b.constant(ssa.Int, uint64(p)) }
func (b *builder) fraction(f float64) *ssa.Value { return b.constant(ssa.Float, math.Float64bits(f)) }

// embed returns a pointer as a constant, and keeps its target alive for as long as the code.
func embed[T any](b *builder, p *T) *ssa.Value {
	if b.constants.get(expression{class: ssa.Ref, aux: int64(uintptr(unsafe.Pointer(p)))}) == nil {
		b.native.Embedded = append(b.native.Embedded, p)
	}
	return b.constant(ssa.Ref, uint64(uintptr(unsafe.Pointer(p))))
}

func (b *builder) word(v object.Value) *ssa.Value {
	if v.IsObject() {
		return embed(b, (*object.Header)(v.Pointer()))
	}
	return b.constant(ssa.Ref, v.Word())
}

func isConst(v *ssa.Value, n int64) bool { return v.Op == ssa.Const && v.Aux == n }

// compute returns a pure operation on one or two values.
func (b *builder) compute(op ssa.Op, class ssa.Class, args ...*ssa.Value) *ssa.Value {
	return b.available(expression{op: op, class: class, a: args[0], b: args[len(args)-1]}, func() *ssa.Value { return b.emit(op, class, args...) })
}

func (b *builder) integer(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if x.Class == ssa.Int && (isConst(y, 0) && (op == ssa.Add || op == ssa.Sub) || isConst(y, 1) && op == ssa.Mul) {
		return x
	}
	if x.Op == ssa.Const && y.Op == ssa.Const {
		switch op {
		case ssa.Add:
			return b.number(int(x.Aux + y.Aux))
		case ssa.Sub:
			return b.number(int(x.Aux - y.Aux))
		case ssa.Mul:
			return b.number(int(x.Aux * y.Aux))
		case ssa.Shr:
			return b.number(int(uint64(x.Aux) >> y.Aux))
		}
	}
	return b.compute(op, ssa.Int, x, y)
}

func (b *builder) plus(x *ssa.Value, n int) *ssa.Value { return b.integer(ssa.Add, x, b.number(n)) }

// The tags.
const (
	objectTag = iota
	intTag
	floatTag
)

// place is a location in memory.
type place struct {
	base, index *ssa.Value // index, which may be nil, counts items of width bytes
	offset      int
	width       uint8
}

func field[N uintptr | int](base *ssa.Value, offset N) place { return place{base, nil, int(offset), 8} }

func (p place) sized(width uint8) place     { p.width = width; return p }
func (p place) item(index *ssa.Value) place { p.index = index; return p }

// access emits a load of p, or a store if there is a value.
func (b *builder) access(op ssa.Op, class ssa.Class, p place, stored ...*ssa.Value) *ssa.Value {
	args := append(append(make([]*ssa.Value, 0, 3), stored...), p.base)
	if p.index != nil && p.index.Op == ssa.Const && p.index.Aux == int64(int16(p.index.Aux)) {
		p.offset += int(p.index.Aux) * int(p.width)
	} else if p.index != nil {
		args = append(args, p.index)
	}
	v := b.emit(op, class, args...)
	v.Aux, v.Width, v.Scale = int64(p.offset), p.width, p.width
	return v
}

// load reads p now.
func (b *builder) load(class ssa.Class, p place) *ssa.Value { return b.access(ssa.Load, class, p) }

func (b *builder) loadAsOf(epoch int, class ssa.Class, p place) *ssa.Value {
	return b.available(expression{p.base, p.index, int64(p.offset), int32(epoch), ssa.Load, class, 0, p.width}, func() *ssa.Value { return b.load(class, p) })
}

// loadFixed reads what machine code never writes. Between two polls, once is enough.
func (b *builder) loadFixed(class ssa.Class, p place) *ssa.Value {
	return b.loadAsOf(b.pollEpoch, class, p)
}

// loadHeap reads what storeHeap may write.
func (b *builder) loadHeap(class ssa.Class, p place) *ssa.Value {
	return b.loadAsOf(b.heapEpoch, class, p)
}

// loadLayout reads a shape, or a container's storage or length.
func (b *builder) loadLayout(class ssa.Class, p place) *ssa.Value {
	return b.loadAsOf(b.layoutEpoch, class, p)
}

// store writes with no write barrier.
func (b *builder) store(p place, v *ssa.Value) {
	b.noteStore(p.base)
	b.access(ssa.Store, ssa.Void, p, v)
}

func (b *builder) storeSeen(p place, v *ssa.Value) {
	b.noteStore(p.base)
	b.access(ssa.StoreSeen, ssa.Void, p, v)
}

// storeFresh writes where nothing worth keeping is overwritten.
func (b *builder) storeFresh(p place, v *ssa.Value) {
	if v.Op == ssa.Const || b.immediate[v] {
		b.store(p, v)
	} else {
		b.storeSeen(p, v)
	}
}

func (b *builder) storeHeap(p place, v *ssa.Value) {
	b.storeSeen(p, v)
	b.heapEpoch = b.newEpoch()
}

func (b *builder) layoutChanged() {
	b.noteEffect()
	b.heapEpoch, b.layoutEpoch = b.newEpoch(), b.newEpoch()
}

func (b *builder) newEpoch() int {
	b.epochs++
	return b.epochs
}

func (b *builder) ofThread(offset uintptr) place { return field(b.threadValue, offset) }

// condition is a comparison of two values.
type condition struct {
	cond ssa.Cond
	x, y *ssa.Value
}

func equal(x, y *ssa.Value) condition { return condition{ssa.Eq, x, y} }
func below(x, y *ssa.Value) condition { return condition{ssa.Below, x, y} }
func (c condition) not() condition    { return condition{c.cond.Not(), c.x, c.y} }

func (b *builder) isZero(x *ssa.Value) condition { return equal(x, b.number(0)) }

// hasTag tests a value's word. As no value has both bits of the tag, one tells a number.
func (b *builder) hasTag(w *ssa.Value, tag int) condition {
	if tag == objectTag {
		return below(w, b.number(1<<62))
	}
	return condition{ssa.Bit, w, b.number(61 + tag)}
}

// fitsTag is hasTag for any word.
func (b *builder) fitsTag(w *ssa.Value, tag int) condition {
	return equal(b.integer(ssa.Shr, w, b.number(62)), b.number(tag))
}

func (c condition) key() expression { return expression{op: ssa.Guard, cond: c.cond, a: c.x, b: c.y} }

// holds reports whether c is known to be true here.
func (b *builder) holds(c condition) bool {
	if c.x.Op == ssa.Const && c.y.Op == ssa.Const && c.cond < ssa.FEq {
		x, y := c.x.Aux, c.y.Aux
		return [...]bool{x == y, x < y, x <= y, uint64(x) < uint64(y), x>>(y&63)&1 != 0}[c.cond/2] == (c.cond%2 == 0)
	}
	return b.lookUp(c.key()) != nil
}

func (b *builder) assume(c condition) {
	b.note(c.key(), c.x)
	if c.cond == ssa.Gt {
		c = condition{ssa.Lt, c.y, c.x}
	}
	if c.cond == ssa.Lt {
		b.note(roomForOne(ssa.AddChecked, c.x), c.x)
		b.note(roomForOne(ssa.SubChecked, c.y), c.y)
	}
}

// roomForOne is the fact that adding 1 to x, or subtracting it, cannot overflow.
func roomForOne(op ssa.Op, x *ssa.Value) expression { return expression{op: op, a: x} }

func (b *builder) comparing(op ssa.Op, class ssa.Class, c condition, more ...*ssa.Value) *ssa.Value {
	v := b.f.NewValue(op, class, append(append(make([]*ssa.Value, 0, 4), c.x, c.y), more...)...)
	v.Cond = c.cond
	return v
}

// guard leaves the current instruction to the interpreter unless c holds.
func (b *builder) guard(c condition) {
	if b.holds(c) {
		return
	} else if b.fallback != nil {
		b.leaveUnless(c, b.fallback)
	} else {
		b.guardFor(c, b.currentExit())
	}
	b.assume(c)
}

func (b *builder) guardFor(c condition, exit *ssa.Exit) {
	b.block.Append(b.comparing(ssa.Guard, ssa.Void, c)).Exit = exit
}

// present guards against Nil.
func (b *builder) present(v *ssa.Value) *ssa.Value {
	b.guard(b.isZero(v).not())
	return v
}

func (b *builder) choose(c condition, yes, no *ssa.Value) *ssa.Value {
	if b.holds(c) {
		return yes
	} else if b.holds(c.not()) {
		return no
	}
	return b.block.Append(b.comparing(ssa.Select, yes.Class, c, yes, no))
}

// startBlock goes on in a new block.
func (b *builder) startBlock() {
	next := b.f.NewBlock(b.block.Cold)
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), next)
	b.block = b.f.Place(next)
}

// split ends the block with a branch on c. The two blocks are not placed yet.
func (b *builder) split(c condition) (yes, no *ssa.Block) {
	yes, no = b.f.NewBlock(b.block.Cold), b.f.NewBlock(b.block.Cold)
	b.block.End(b.comparing(ssa.Branch, ssa.Void, c), yes, no)
	return yes, no
}

// leaveUnless goes on if c holds, and otherwise goes to a block that is not placed yet.
func (b *builder) leaveUnless(c condition, other *ssa.Block) {
	if !b.holds(c) {
		on := b.f.NewBlock(b.block.Cold)
		b.block.End(b.comparing(ssa.Branch, ssa.Void, c), on, other)
		b.block = b.f.Place(on)
	}
}

// usually returns the value of usual if c holds, or else that of rare. They
// must not touch the state of the frames.
func (b *builder) usually(c condition, usual, rare func() *ssa.Value) *ssa.Value {
	return b.either(c, true, usual, rare)
}

func (b *builder) either(c condition, rarelyFalse bool, ifTrue, ifFalse func() *ssa.Value) *ssa.Value {
	if b.holds(c) {
		return ifTrue()
	}
	join := b.f.NewBlock(b.block.Cold)
	yes, no := b.split(c)
	no.Cold = no.Cold || rarelyFalse
	var class ssa.Class
	for i, arm := range []func() *ssa.Value{ifTrue, ifFalse} {
		b.block = b.f.Place([]*ssa.Block{yes, no}[i])
		v := arm()
		if i == 0 {
			class = v.Class
		}
		b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, v), join)
	}
	b.block = b.f.Place(join)
	return b.f.AddParam(join, class)
}

func given(v *ssa.Value) func() *ssa.Value { return func() *ssa.Value { return v } }
