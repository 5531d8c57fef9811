package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// run interprets t's top frame, and the frames that it calls, until it returns,
// yields or raises to Go. Its value is then in t.result. It starts by raising err, if any.
//
// The loop holds only fast paths that call nothing, so that f, r and in stay in
// machine registers; everything else falls out of the switch to a handler. It
// must stay under the size at which Go stops inlining into a function.
func run(t *thread, err error) error {
	var (
		f  *Frame
		r  registers
		in *instr
	)
	if err != nil {
		goto failed
	}
reload:
	if f = t.frame; f.resume|uintptr(t.observing.Load())|uintptr(t.fuel>>63) != 0 || f.seeksLoop {
		if err = t.divert(); err != nil {
			goto failed
		}
		f = t.frame
	}
	r, in = f.regs, f.pc
next:
	in = in.next()
dispatch:
	switch in.opcode() {
	case OpMove:
		r.set(in.a, r.get(in.b))
		goto next
	case OpConst:
		r.set(in.a, in.constant())
		goto next
	case OpCopyFree:
		if cells := f.fn.Closure; cells != nil && cells.Len() == int(in.n) {
			for i := range in.n {
				r.set(in.a+i, cells.Get(int(i)))
			}
			goto next
		}
	case OpCheck:
		if r.word(in.b) != 0 {
			goto next
		}
	case OpUnpackTwo:
		if pair, ok := object.ExactTuple(r.get(in.b)); ok && pair.Len() == 2 {
			r.set(in.a, pair.Get(0))
			r.set(in.c, pair.Get(1))
			goto next
		}

	case OpJump:
		goto jump
	case OpLoop:
		if !t.Requested() {
			goto jump
		}
	case OpJumpTrue:
		if v := r.get(in.b); isPlainlyTrue(v) {
			goto jump
		} else if isPlainlyFalse(v) {
			goto next
		}
	case OpJumpFalse:
		if v := r.get(in.b); isPlainlyTrue(v) {
			goto next
		} else if isPlainlyFalse(v) {
			goto jump
		}
	case OpJumpNone:
		if r.get(in.b).IsNone() {
			goto jump
		}
		goto next
	case OpJumpNotNone:
		if r.get(in.b).IsNone() {
			goto next
		}
		goto jump
	case OpJumpIs:
		if r.word(in.b) == r.word(in.c) {
			goto jump
		}
		goto next
	case OpJumpIsNot:
		if r.word(in.b) == r.word(in.c) {
			goto next
		}
		goto jump
	case OpJumpBound:
		if r.word(in.b) != 0 && t.observing.Load() == 0 { // a frame must be adopted once its search has ended
			goto jump
		}

	case OpJumpLt:
		if x, y, ok := r.ints(in); ok {
			if x < y {
				goto jump
			}
			goto next
		}
	case OpJumpLe:
		if x, y, ok := r.ints(in); ok {
			if x <= y {
				goto jump
			}
			goto next
		}
	case OpJumpEq:
		if x, y, ok := r.ints(in); ok {
			if x == y {
				goto jump
			}
			goto next
		}
	case OpJumpNe:
		if x, y, ok := r.ints(in); ok {
			if x != y {
				goto jump
			}
			goto next
		}
	case OpJumpGt:
		if x, y, ok := r.ints(in); ok {
			if x > y {
				goto jump
			}
			goto next
		}
	case OpJumpGe:
		if x, y, ok := r.ints(in); ok {
			if x >= y {
				goto jump
			}
			goto next
		}
	case OpJumpLtK:
		if x := r.word(in.b); object.IsIntWord(x) {
			if x < in.limit() {
				goto jump
			}
			goto next
		}
	case OpJumpEqK:
		if x := r.word(in.b); x == in.limit() {
			goto jump
		} else if object.IsIntWord(x) {
			goto next
		}
	case OpJumpNeK:
		if x := r.word(in.b); x == in.limit() {
			goto next
		} else if object.IsIntWord(x) {
			goto jump
		}
	case OpJumpGtK:
		if x := r.word(in.b); object.IsIntWord(x) {
			if x > in.limit() {
				goto jump
			}
			goto next
		}
	case OpJumpFloat:
		if x, y := r.word(in.b), r.word(in.c); object.IsFloatWord(x & y) {
			if in.a&ops.FloatOutcome(object.WordFloat(x), object.WordFloat(y)) != 0 {
				goto jump
			}
			goto next
		}
	case OpJumpMixed:
		if x, y := r.get(in.b), r.right(in); ops.ComparesAsFloat(x) && ops.ComparesAsFloat(y) {
			if in.a&ops.FloatOutcome(ops.AsFloat(x), ops.AsFloat(y)) != 0 {
				goto jump
			}
			goto next
		}

	case OpAddInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, x+y-object.IntBias) {
			goto next
		}
	case OpAddIntK:
		if x := r.word(in.b); object.IsIntWord(x) && r.setInt(in, x+uint64(in.k)) {
			goto next
		}
	case OpSubInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, x-y+object.IntBias) {
			goto next
		}
	case OpMulInt:
		if x, y, ok := r.ints(in); ok && r.setInt(in, multiply(x, y)) {
			goto next
		}
	case OpFloorDivInt:
		if x, y, ok := r.ints(in); ok && x >= object.IntBias && y > object.IntBias {
			r.setWord(in.a, (x-object.IntBias)/(y-object.IntBias)+object.IntBias)
			goto next
		}
	case OpModInt:
		if x, y, ok := r.ints(in); ok && x >= object.IntBias && y > object.IntBias {
			r.setWord(in.a, (x-object.IntBias)%(y-object.IntBias)+object.IntBias)
			goto next
		}
	case OpAndInt:
		if x, y, ok := r.ints(in); ok {
			r.setWord(in.a, (x-object.IntBias)&(y-object.IntBias)+object.IntBias)
			goto next
		}
	case OpOrInt:
		if x, y, ok := r.ints(in); ok {
			r.setWord(in.a, ((x-object.IntBias)|(y-object.IntBias))+object.IntBias)
			goto next
		}
	case OpXorInt:
		if x, y, ok := r.ints(in); ok {
			r.setWord(in.a, ((x-object.IntBias)^(y-object.IntBias))+object.IntBias)
			goto next
		}
	case OpLshiftInt:
		if x, y, ok := r.ints(in); ok && y-object.IntBias < 31 && r.setInt(in, multiply(x, 1<<(y&31)+object.IntBias)) {
			goto next
		}
	case OpRshiftInt:
		if x, y, ok := r.ints(in); ok && y-object.IntBias < 64 {
			r.setWord(in.a, uint64(int64(x-object.IntBias)>>(y&63))+object.IntBias)
			goto next
		}
	case OpMixed:
		if x, y := r.get(in.b), r.right(in); !x.IsObject() && !y.IsObject() && !object.IsIntWord(x.Word()&y.Word()) {
			if r.setFloat(in, floatArithmetic(in.n, ops.AsFloat(x), ops.AsFloat(y))) {
				goto next
			}
		}
	case OpAddFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)+object.WordFloat(y)) {
			goto next
		}
	case OpSubFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)-object.WordFloat(y)) {
			goto next
		}
	case OpMulFloat:
		if x, y, ok := r.floats(in); ok && r.setFloat(in, object.WordFloat(x)*object.WordFloat(y)) {
			goto next
		}
	case OpDivFloat:
		if x, y, ok := r.floats(in); ok && object.WordFloat(y) != 0 && r.setFloat(in, object.WordFloat(x)/object.WordFloat(y)) {
			goto next
		}

	case OpGetListItem:
		// The word of anything but an immediate int is far out of range.
		if l, ok := object.ExactList(r.get(in.b)); ok && r.setFound(in, l.Peek(r.get(in.c).Small())) {
			goto next
		}
	case OpGetLastItem:
		if l, ok := object.ExactList(r.get(in.b)); ok && r.get(in.c).Small() < 0 && r.setFound(in, l.Peek(r.get(in.c).Small()+l.Len())) {
			goto next
		}
	case OpGetTupleItem:
		if tuple, ok := object.ExactTuple(r.get(in.b)); ok && r.setFound(in, tuple.Get(r.get(in.c).Small())) {
			goto next
		}
	case OpSetListItem:
		if l, ok := object.ExactList(r.get(in.b)); ok && t.Owns(&l.Lock) && l.LockedTrySet(r.get(in.c).Small(), r.get(in.a)) {
			goto next
		}
	case OpAppend:
		if l, ok := object.ExactList(r.get(in.b)); ok && t.Owns(&l.Lock) && l.LockedAppendInRoom(r.get(in.c)) {
			goto next
		}

	case OpGetName:
		if f.locals != f.fn.Globals.Value() {
			break
		}
		fallthrough
	case OpGetGlobal:
		// This is InGlobals or InBuiltins, written out: Go would compute each of their truths and then test it.
		c := in.global()
		if f.fn.Globals.Table() != c.Table {
			break
		} else if c.Builtins != nil && (c.Table.Used() != c.Used || f.fn.Builtins != c.Builtins.Value() || c.Builtins.Table() != c.BuiltinsTable) {
			break
		} else if v := c.Place.Load(); !v.IsNil() {
			r.set(in.a, v)
			goto next
		}
	case OpGetCell:
		if cell, ok := object.AsCell(r.get(in.b).OrNone()); ok && r.setFound(in, cell.Content.Load()) {
			goto next
		}
	case OpSetCell:
		if cell, ok := object.AsCell(r.get(in.b).OrNone()); ok && t.Owns(&cell.Lock) {
			cell.Content.Store(r.get(in.a))
			goto next
		}
	case OpGetAttr:
		v, x := r.get(in.b), object.Nil
		switch c := in.attrs().Find(v.Shape()); {
		case !c.Binding.Valid():
		case c.Kind == ops.AttrInline:
			x = v.FieldAt(c.Offset).Load()
		case c.Kind == ops.AttrMethod && in.n != 0:
			r.set(in.c, v)
			r.set(in.a, c.Value)
			goto next
		case c.Kind == ops.AttrTupleItem:
			x = (*object.Tuple)(v.Pointer()).Get(int(c.Offset))
		case c.Kind == ops.AttrInClass:
			x = c.Binding.Value()
		case c.Kind == ops.AttrOfClass:
			if c.Value == v && c.Binding.Plain() && c.Also.Valid() {
				x = c.Binding.Value()
			}
		case c.Kind == ops.AttrInDict:
			if d := object.DictField(v).Load(); d != nil {
				x = c.Hinted(d)
			}
		}
		if r.setFound(in, x) {
			if in.n != 0 {
				r.setWord(in.c, 0)
			}
			goto next
		}
	case OpSetAttr:
		v := r.get(in.b)
		if c := in.attrs().Find(v.Shape()); c.Kind == ops.AttrInline && c.Binding.Valid() && t.Owns(object.AttrLock(v)) {
			c.StoreInline(v, r.get(in.a))
			goto next
		}

	case OpCall:
		fn, ok := object.AsFunction(r.get(in.b))
		if !ok || in.k != 0 || t.fuel < t.rareFuel {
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
		t.fuel--
		goto switched
	case OpReturn:
		v, caller := r.get(in.b), f.back
		if uintptr(r.p) == t.Base {
			break
		} else if f.exit == exitToCaller {
			caller.regs.set(caller.pc.a, v)
		} else if f.exit == exitToGo {
			t.result, f.exit = v, exitToCaller
			t.release(f)
			f.unlink()
			return nil
		} else if v = f.plainResult(v); !v.IsNil() {
			caller.regs.set(caller.pc.a, v)
			f.exit, *(*uintptr)(unsafe.Pointer(&f.kept)) = exitToCaller, 0
		} else {
			break
		}
		t.release(f)
		f.unlink()
		f, r, in = caller, caller.regs, caller.pc
		goto switched
	case OpYield:
		if f.exit != exitForIter && f.exit != exitResumed || in.n&yieldInTry != 0 && !f.generator().watched {
			break
		}
		unseen(&f.pc, in)
		if f.exit == exitResumed {
			t.result, t.yielded = r.get(in.b), true
			t.suspend(f.generator())
			return nil
		}
		caller := f.back
		caller.regs.set(caller.pc.a, r.get(in.b))
		t.suspend(f.generator())
		f, r, in = caller, caller.regs, caller.pc.target().prev()
		t.fuel--
		goto switched

	case OpLeaveLoop:
		if r.word(in.b) != r.word(in.c) {
			goto next
		}
	case OpGetIter:
		if v := r.get(in.b); v.Is(object.ListType) || v.Is(object.TupleType) {
			r.set(in.a, v)
			r.setWord(in.c, object.IntBias)
			goto next
		}
	case OpForList:
		if l, ok := object.ExactList(r.get(in.b)); ok && !t.Requested() {
			if i := r.get(in.c).Small(); r.setFound(in, l.Peek(i)) {
				r.setWord(in.c, r.word(in.c)+1)
				goto jump
			} else if i >= l.Len() {
				goto next
			}
		}
	case OpForTuple:
		if tuple, ok := object.ExactTuple(r.get(in.b)); ok && !t.Requested() {
			if r.setFound(in, tuple.Get(r.get(in.c).Small())) {
				r.setWord(in.c, r.word(in.c)+1)
				goto jump
			}
			goto next
		}
	case OpForCount:
		if i, stop := r.word(in.c), r.word(in.b); object.IsIntWord(stop) && !t.Requested() {
			if i >= stop {
				goto next
			}
			r.setWord(in.a, i)
			r.setWord(in.c, i+1)
			goto jump
		}
	case OpForRange:
		if v := r.get(in.b); v.Is(object.RangeType) && !t.Requested() {
			if span, i := (*object.Range)(v.Pointer()), r.word(in.c); i >= span.Length.Word() {
				goto next
			} else if r.setInt(in, span.Start.Word()+(i-object.IntBias)*uint64(span.Step.Small())) {
				r.setWord(in.c, i+1)
				goto jump
			}
		}
	case OpForListIterator:
		if it, seq := seqIterator(r.get(in.b), object.ListIteratorType); seq != nil && !t.Requested() {
			if i := it.Index.Load(); r.setFound(in, (*object.List)(seq).Peek(i)) {
				it.Index.Store(i + 1)
				goto jump
			}
		}
	case OpForGenerator:
		if v := r.get(in.b); v.Is(GeneratorType) && t.mayResume((*Generator)(v.Pointer())) && !t.Requested() {
			unseen(&f.pc, in)
			f = t.resumeOwned((*Generator)(v.Pointer()), exitForIter)
			t.enter(f)
			r, in = f.regs, f.pc
			r.setWord(in.a, object.None.Word())
			goto switched
		}
	}

	unseen(&f.pc, in)
	if t.fuel < t.recordingFuel {
		t.sample(t.frame)
	}
	f = t.frame
	if err = handlers[f.pc.opcode()](t, f, f.pc); err == nil {
		goto reload
	}
failed:
	if _, done := err.(toGo); done {
		return nil
	} else if err = t.unwind(err); err != nil {
		return err
	}
	goto reload

jump:
	in = in.target()
	if t.fuel--; t.fuel >= 0 && !f.seeksLoop {
		goto dispatch
	}
	in = in.prev()
switched: // to another frame, which may be due to run as machine code
	if t.fuel >= 0 && f.resume == 0 && !f.seeksLoop {
		goto next
	}
	unseen(&f.pc, in)
	goto reload
}

// toGo is what a handler returns when the frame that Go entered is done, or has yielded.
type toGo struct{}

func (toGo) Error() string { return "the frame has left" }
