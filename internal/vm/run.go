package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// run interprets t's top frame, and the frames that it calls, until it returns,
// yields or raises to Go. Its value is then in t.result.
//
// The loop holds only fast paths that call nothing, so that f, r and in stay in
// machine registers; everything else falls out of the switch to a handler. It
// must stay under the size at which Go stops inlining into a function.
func run(t *thread) error {
	var (
		f  *Frame
		r  registers
		in *instr
	)
reload:
	f = t.frame
	r, in = f.regs, f.pc
next:
	in = in.next()
dispatch:
	switch in.opcode() {
	case opMove:
		r.set(in.a, r.get(in.b))
		goto next
	case opConst:
		r.set(in.a, in.constant())
		goto next
	case opCopyFree:
		if cells := f.fn.Closure; cells != nil && cells.Len() == int(in.n) {
			for i := range in.n {
				r.set(in.a+i, cells.Get(int(i)))
			}
			goto next
		}
	case opCheck:
		if r.word(in.b) != 0 {
			goto next
		}
	case opUnpackTwo:
		if pair, ok := object.ExactTuple(r.get(in.b)); ok && pair.Len() == 2 {
			r.set(in.a, pair.Get(0))
			r.set(in.c, pair.Get(1))
			goto next
		}

	case opJump:
		goto jump
	case opLoop:
		if !t.Requested() {
			goto jump
		}
	case opJumpTrue:
		if v := r.get(in.b); isPlainlyTrue(v) {
			goto jump
		} else if isPlainlyFalse(v) {
			goto next
		}
	case opJumpFalse:
		if v := r.get(in.b); isPlainlyTrue(v) {
			goto next
		} else if isPlainlyFalse(v) {
			goto jump
		}
	case opJumpNone:
		if r.get(in.b).IsNone() {
			goto jump
		}
		goto next
	case opJumpNotNone:
		if r.get(in.b).IsNone() {
			goto next
		}
		goto jump
	case opJumpIs:
		if r.word(in.b) == r.word(in.c) {
			goto jump
		}
		goto next
	case opJumpIsNot:
		if r.word(in.b) == r.word(in.c) {
			goto next
		}
		goto jump

	case opJumpLt:
		if x, y, ok := r.ints(in); ok {
			if x < y {
				goto jump
			}
			goto next
		}
	case opJumpLe:
		if x, y, ok := r.ints(in); ok {
			if x <= y {
				goto jump
			}
			goto next
		}
	case opJumpEq:
		if x, y, ok := r.ints(in); ok {
			if x == y {
				goto jump
			}
			goto next
		}
	case opJumpNe:
		if x, y, ok := r.ints(in); ok {
			if x != y {
				goto jump
			}
			goto next
		}
	case opJumpGt:
		if x, y, ok := r.ints(in); ok {
			if x > y {
				goto jump
			}
			goto next
		}
	case opJumpGe:
		if x, y, ok := r.ints(in); ok {
			if x >= y {
				goto jump
			}
			goto next
		}
	case opJumpLtK:
		if x := r.word(in.b); object.IsIntWord(x) {
			if x < in.limit() {
				goto jump
			}
			goto next
		}
	case opJumpEqK:
		if x := r.word(in.b); x == in.limit() {
			goto jump
		} else if object.IsIntWord(x) {
			goto next
		}
	case opJumpNeK:
		if x := r.word(in.b); x == in.limit() {
			goto next
		} else if object.IsIntWord(x) {
			goto jump
		}
	case opJumpGtK:
		if x := r.word(in.b); object.IsIntWord(x) {
			if x > in.limit() {
				goto jump
			}
			goto next
		}
	case opJumpFloat:
		if x, y := r.word(in.b), r.word(in.c); object.IsFloatWord(x & y) {
			if in.a&ops.FloatOutcome(object.WordFloat(x), object.WordFloat(y)) != 0 {
				goto jump
			}
			goto next
		}

	case opAddInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, x+y-object.IntBias) {
			goto next
		}
	case opAddIntK:
		if x := r.word(in.b); object.IsIntWord(x) && r.setInt(in, x+uint64(in.k)) {
			goto next
		}
	case opSubInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, x-y+object.IntBias) {
			goto next
		}
	case opMulInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, multiply(x, y)) {
			goto next
		}
	case opFloorDivInt:
		if x, y, ok := r.ints(in); ok && x >= object.IntBias && y > object.IntBias {
			r.setWord(in.a, (x-object.IntBias)/(y-object.IntBias)+object.IntBias)
			goto next
		}
	case opModInt:
		if x, y, ok := r.ints(in); ok && x >= object.IntBias && y > object.IntBias {
			r.setWord(in.a, (x-object.IntBias)%(y-object.IntBias)+object.IntBias)
			goto next
		}
	case opAndInt:
		if x, y, ok := r.ints(in); ok {
			r.setWord(in.a, (x-object.IntBias)&(y-object.IntBias)+object.IntBias)
			goto next
		}
	case opAddFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)+object.WordFloat(y)) {
			goto next
		}
	case opSubFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)-object.WordFloat(y)) {
			goto next
		}
	case opMulFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)*object.WordFloat(y)) {
			goto next
		}
	case opDivFloat:
		if x, y, ok := r.floats(in); ok && object.WordFloat(y) != 0 && r.setFloat(in, object.WordFloat(x)/object.WordFloat(y)) {
			goto next
		}

	case opGetListItem:
		// The word of anything but an immediate int is far out of range.
		if l, ok := object.ExactList(r.get(in.b)); ok && r.setFound(in, l.Peek(r.get(in.c).Small())) {
			goto next
		}
	case opGetTupleItem:
		if tuple, ok := object.ExactTuple(r.get(in.b)); ok && r.setFound(in, tuple.Get(r.get(in.c).Small())) {
			goto next
		}
	case opSetListItem:
		if l, ok := object.ExactList(r.get(in.b)); ok && t.Owns(&l.Lock) && l.LockedTrySet(r.get(in.c).Small(), r.get(in.a)) {
			goto next
		}
	case opAppend:
		if l, ok := object.ExactList(r.get(in.b)); ok && t.Owns(&l.Lock) && l.LockedAppendInRoom(r.get(in.c)) {
			goto next
		}

	case opGetName:
		if f.locals != f.fn.Globals.Value() {
			break
		}
		fallthrough
	case opGetGlobal:
		if c := in.global(); (c.InGlobals(f.fn) || c.InBuiltins(f.fn)) && r.setFound(in, c.Place.Load()) {
			goto next
		}
	case opGetCell:
		if cell, ok := object.AsCell(r.get(in.b)); ok && r.setFound(in, cell.Content.Load()) {
			goto next
		}
	case opSetCell:
		if cell, ok := object.AsCell(r.get(in.b)); ok && t.Owns(&cell.Lock) {
			cell.Content.Store(r.get(in.a))
			goto next
		}
	case opGetAttr:
		v := r.get(in.b)
		switch c := in.attrs().Find(v.Shape()); {
		case !c.Binding.Valid():
		case c.Kind == ops.AttrInline:
			if r.setFound(in, v.FieldAt(c.Offset).Load()) {
				goto next
			}
		case c.Kind == ops.AttrTupleItem:
			if r.setFound(in, (*object.Tuple)(v.Pointer()).Get(int(c.Offset))) {
				goto next
			}
		}
	case opGetMethod:
		v := r.get(in.b)
		if c := in.attrs().Find(v.Shape()); c.Kind == ops.AttrMethod && c.Binding.Valid() {
			r.set(in.c, v)
			r.set(in.a, c.Value)
			goto next
		}
	case opSetAttr:
		v := r.get(in.b)
		if c := in.attrs().Find(v.Shape()); c.Kind == ops.AttrInline && c.Binding.Valid() && t.Owns(object.AttrLock(v)) {
			c.StoreInline(v, r.get(in.a))
			goto next
		}

	case opCall:
		fn, ok := object.AsFunction(r.get(in.b))
		if !ok || in.k != 0 {
			break
		}
		u, first := lowered(fn.Code.Load()), r.firstArgument(in)
		if u == nil || u.simpleArgs != int(in.n)-first || !t.room(u) {
			break
		}
		callee := registers{t.TopPointer()}
		for i := first; i < int(in.n); i++ {
			callee.setWord(reg(i-first), r.word(in.operand(i)))
		}
		unseen(&f.pc, in)
		f, r, in = t.start(fn, u), callee, u.entry
		t.enter(f)
		goto next
	case opReturn:
		if f.exit != exitToCaller || uintptr(r.p) == t.Base {
			break
		}
		caller := f.back
		caller.regs.set(caller.pc.a, r.get(in.b))
		t.release(f)
		f, r, in = caller, caller.regs, caller.pc
		goto next

	case opForList:
		if it, seq := seqIterator(r.get(in.b), object.ListIteratorType); seq != nil && !t.Requested() {
			if i := it.Index.Load(); r.setFound(in, (*object.List)(seq).Peek(i)) {
				it.Index.Store(i + 1)
				goto jump
			}
		}
	case opForTuple:
		if it, seq := seqIterator(r.get(in.b), object.TupleIteratorType); seq != nil && !t.Requested() {
			if i := it.Index.Load(); r.setFound(in, (*object.Tuple)(seq).Get(i)) {
				it.Index.Store(i + 1)
				goto jump
			}
		}
	case opForRange:
		if v := r.get(in.b); v.Is(object.RangeIteratorType) && !t.Requested() {
			it := (*object.RangeIterator)(v.Pointer())
			if i := it.Index.Load(); i < it.Length && r.setInt(in, uint64(it.Start+i*it.Step)+object.IntBias) {
				it.Index.Store(i + 1)
				goto jump
			}
		}
	}

	unseen(&f.pc, in)
	if err := handlers[in.opcode()](t, f, in); err != nil {
		if _, done := err.(toGo); done {
			return nil
		}
		if err = t.unwind(err); err != nil {
			return err
		}
	}
	goto reload

jump:
	in = in.target()
	goto dispatch
}

// toGo is what a handler returns when the frame that Go entered is done, or has yielded.
type toGo struct{}

func (toGo) Error() string { return "the frame has left" }

// No word has the tag 11, so two words have a tag just if their conjunction has.

func (r registers) ints(in *instr) (x, y uint64, ok bool) {
	x, y = r.word(in.b), r.word(in.c)
	return x, y, object.IsIntWord(x & y)
}

func (r registers) floats(in *instr) (x, y uint64, ok bool) {
	x, y = r.word(in.b), r.word(in.c)
	return x, y, object.IsFloatWord(x & y)
}

// setInt, setFloat and setFound store the instruction's result if it is one, and report whether it was.
func (r registers) setInt(in *instr, w uint64) bool {
	if !object.IsIntWord(w) {
		return false
	}
	r.setWord(in.a, w)
	return true
}

func (r registers) setFloat(in *instr, f float64) bool {
	w := object.FloatWord(f)
	if !object.IsFloatWord(w) {
		return false
	}
	r.setWord(in.a, w)
	return true
}

func (r registers) setFound(in *instr, v object.Value) bool {
	if v.IsNil() {
		return false
	}
	r.set(in.a, v)
	return true
}

// multiply returns the word of the product of two ints' words, or 0 if it may overflow.
func multiply(x, y uint64) uint64 {
	a, b := int64(x-object.IntBias), int64(y-object.IntBias)
	if a != int64(int32(a)) || b != int64(int32(b)) {
		return 0
	}
	return uint64(a*b) + object.IntBias
}

func isPlainlyTrue(v object.Value) bool {
	return v == object.True || v.IsSmall() && v.Word() != object.IntBias
}

func isPlainlyFalse(v object.Value) bool {
	return v == object.False || v.IsNone() || v.Word() == object.IntBias
}

// seqIterator returns v and its sequence if it is an iterator of the type that has not ended.
func seqIterator(v object.Value, typ *object.Type) (*object.SeqIterator, unsafe.Pointer) {
	if !v.Is(typ) {
		return nil, nil
	}
	it := (*object.SeqIterator)(v.Pointer())
	return it, it.Seq.Load().Pointer()
}

// firstArgument returns 1 if a call's list starts with the Nil that stands for no receiver.
func (r registers) firstArgument(in *instr) int {
	if in.c != 0 && r.word(in.operand(0)) == 0 {
		return 1
	}
	return 0
}

// start takes a frame for fn, whose arguments are above the stack's top. There
// must be room, and the caller's registers or a cache must keep fn alive.
func (t *thread) start(fn *object.Function, u *unit) *Frame {
	f := t.frames[t.depth]
	unseen(&f.fn, fn)
	unseen(&f.unit, u)
	*(*uintptr)(unsafe.Pointer(&f.regs)) = t.Top
	t.Top += u.frameBytes
	return f
}
