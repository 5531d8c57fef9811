package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// rearrange lowers the instructions that only move values and cannot raise. It reports whether in is one.
func (l *lowering) rearrange(in *bytecode.Instr) bool {
	first, second := reg(in.Arg>>4), reg(in.Arg&15)
	switch in.Op {
	case bytecode.Nop, bytecode.NotTaken, bytecode.Resume:
	case bytecode.PopTop:
		l.lowerPop()
	case bytecode.PopIter, bytecode.EndFor:
		l.pop()
	case bytecode.PushNull:
		l.push(slot{reg: noReg})
	case bytecode.LoadConst, bytecode.LoadSmallInt:
		l.pushConstant(l.constantOf(in))
	case bytecode.LoadFast, bytecode.LoadFastBorrow:
		l.push(slot{reg: reg(in.Arg)})
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		l.push(slot{reg: first})
		l.push(slot{reg: second})
	case bytecode.StoreFast:
		l.storeLocal(reg(in.Arg))
	case bytecode.StoreFastLoadFast:
		l.storeLocal(first)
		l.push(slot{reg: second})
	case bytecode.StoreFastStoreFast:
		l.storeLocal(first)
		l.storeLocal(second)
	case bytecode.LoadFastAndClear:
		l.push(slot{reg: reg(in.Arg)})
		l.clearLocal(reg(in.Arg))
	case bytecode.Copy:
		l.peek(in.Arg)
		l.push(*l.top(in.Arg))
	case bytecode.Swap:
		*l.top(1), *l.top(in.Arg) = *l.top(in.Arg), *l.top(1)
	case bytecode.EndSend:
		*l.top(1), *l.top(2) = *l.top(2), *l.top(1)
		l.pop()
	default:
		return false
	}
	return true
}

func (l *lowering) clearLocal(local reg) {
	l.vacate(local)
	l.emit(instr{op: OpConst, a: local})
}

func (l *lowering) lowerOne(in *bytecode.Instr) {
	if !l.lowerVariable(in) && !l.lowerExpression(in) && !l.lowerControl(in) {
		l.lowerByTable(in)
	}
}

var (
	noAttrs  = unsafe.Pointer(ops.NoAttrs)
	noGlobal = unsafe.Pointer(ops.NoGlobal)
)

// lowerVariable lowers the reads and writes of variables, attributes and items.
func (l *lowering) lowerVariable(in *bytecode.Instr) bool {
	k := int32(in.Arg)
	switch in.Op {
	case bytecode.LoadFastCheck:
		l.emit(instr{op: OpCheck, b: reg(k)})
		l.push(slot{reg: reg(k)})
	case bytecode.DeleteFast:
		l.vacate(reg(k))
		l.emit(instr{op: OpDelete, b: reg(k)})
		l.disturb()
	case bytecode.MakeCell:
		l.push(slot{reg: reg(k)})
		l.produce(instr{op: OpBytecode, b: reg(in.Op), n: 1, aux: listPointer(l.take(1))})
		l.storeLocal(reg(k))
	case bytecode.CopyFreeVars:
		l.emit(instr{op: OpCopyFree, a: reg(len(l.localNames) - in.Arg), n: uint16(k)})
	case bytecode.LoadGlobal:
		l.produceLoad(instr{op: OpGetGlobal, k: k >> 1, cache: noGlobal})
		if k&1 != 0 {
			l.push(slot{reg: noReg})
		}
	case bytecode.LoadName:
		l.produceLoad(instr{op: OpGetName, k: k, cache: noGlobal})
	case bytecode.LoadDeref:
		l.produceLoad(instr{op: OpGetCell, b: reg(k)})
	case bytecode.LoadAttr:
		l.lowerLoadAttr(k>>1, k&1 != 0)
	case bytecode.StoreGlobal:
		l.emitStore(instr{op: OpSetGlobal, a: l.take(1)[0], k: k, cache: noGlobal})
	case bytecode.StoreName:
		l.emitStore(instr{op: OpSetName, a: l.take(1)[0], k: k, cache: noGlobal})
	case bytecode.StoreDeref:
		l.emitStore(instr{op: OpSetCell, a: l.take(1)[0], b: reg(k)})
	case bytecode.StoreAttr:
		x := l.take(2)
		l.emitStore(instr{op: OpSetAttr, a: x[0], b: x[1], k: k, cache: noAttrs})
	case bytecode.StoreSubscr:
		x := l.take(3)
		l.emitStore(instr{op: OpSetListItem, a: x[0], b: x[1], c: x[2]})
	default:
		return false
	}
	return true
}

func (l *lowering) lowerLoadAttr(name int32, method bool) {
	get := instr{op: OpGetAttr, b: l.take(1)[0], k: name, cache: noAttrs}
	if !method {
		l.produceLoad(get)
		return
	}
	get.n = 1
	l.produce(get).c = l.result()
	l.results = nil
}

func (l *lowering) produceLoad(in instr) {
	l.produce(in)
	l.top(1).loadedBy = len(l.instrs) - 1
}

func (l *lowering) emitStore(in instr) {
	if distance := len(l.instrs) - l.updateFrom; l.updateFrom != 0 && l.updateAt == len(l.instrs)-1 && distance < int(noReg) {
		in.n = uint16(distance)
		operator := &l.instrs[l.updateAt] // the store may run it again
		l.operandsLive |= l.liveBit(operator.b) | l.liveBit(operator.c)
	}
	l.updateFrom = 0
	l.emit(in)
	l.disturb()
}

// startsUpdate reports whether the operator being lowered takes its left operand
// from the place that its result goes to, with nothing called or stored in between.
func (l *lowering) startsUpdate() bool {
	loadedBy := l.top(2).loadedBy
	if loadedBy == 0 || loadedBy < l.calmSince {
		return false
	}
	load, next := &l.instrs[loadedBy], l.following(1)
	is := func(in bytecode.Instr, op bytecode.Op, arg int) bool { return in.Op == op && in.Arg == arg }
	switch load.op {
	case OpGetGlobal:
		return is(next, bytecode.StoreGlobal, int(load.k))
	case OpGetName:
		return is(next, bytecode.StoreName, int(load.k))
	case OpGetCell:
		return is(next, bytecode.StoreDeref, int(load.b))
	case OpGetAttr:
		return is(next, bytecode.Swap, 2) && is(l.following(2), bytecode.StoreAttr, int(load.k)) && l.top(3).reg == load.b
	}
	return is(next, bytecode.Swap, 3) && is(l.following(2), bytecode.Swap, 2) && l.following(3).Op == bytecode.StoreSubscr &&
		l.top(4).reg == load.b && l.top(3).reg == load.c
}

func (l *lowering) lowerExpression(in *bytecode.Instr) bool {
	switch in.Op {
	case bytecode.BinaryOp:
		l.lowerBinary(in.Arg)
	case bytecode.BuildTuple:
		l.produce(instr{op: OpTuple, n: uint16(in.Arg), aux: listPointer(l.take(in.Arg))})
	case bytecode.BuildList:
		if counter, ok := l.fillingLoop(bytecode.ListAppend); ok && in.Arg == 0 {
			l.produce(instr{op: OpRoomFor, b: l.peek(1), c: counter})
		} else {
			l.produce(instr{op: OpList, n: uint16(in.Arg), aux: listPointer(l.take(in.Arg))})
		}
	case bytecode.BuildMap:
		counter, ok := l.fillingLoop(bytecode.MapAdd)
		if !ok || in.Arg != 0 {
			return l.lowerLoneKeywords(in)
		}
		l.produce(instr{op: OpRoomFor, b: l.peek(1), c: counter, n: 1})
	case bytecode.ListAppend:
		list := l.peek(in.Arg + 1)
		l.emit(instr{op: OpAppend, b: list, c: l.take(1)[0]})
	case bytecode.UnpackSequence:
		l.lowerUnpack(in.Arg, -1)
	case bytecode.UnpackEx:
		l.lowerUnpack(in.Arg&0xff+1+in.Arg>>8, in.Arg&0xff)
	case bytecode.Call:
		l.lowerCall(in.Arg, 0)
	case bytecode.CallKw:
		names, ok := object.ExactTuple(l.top(1).constant.OrNone())
		if !ok || !validKeywords(names, in.Arg) {
			return false
		}
		l.pop()
		l.keywords = append(l.keywords, names)
		if !l.lowerExtremum(in.Arg) {
			l.lowerCall(in.Arg, len(l.keywords))
		}
	default:
		return false
	}
	return true
}

// lowerLoneKeywords passes the variable in f(*args, **variable) to the call as it is, and reports whether that is what comes.
func (l *lowering) lowerLoneKeywords(in *bytecode.Instr) bool {
	load, merge := l.following(1), l.following(2)
	if in.Arg != 0 || load.Op != bytecode.LoadFast && load.Op != bytecode.LoadFastBorrow ||
		merge.Op != bytecode.DictMerge || merge.Arg != 1 || l.following(3).Op != bytecode.CallFunctionEx {
		return false
	}
	l.push(slot{reg: reg(load.Arg)})
	l.at += 2
	return true
}

func validKeywords(names *object.Tuple, args int) bool {
	for _, name := range names.Items() {
		if !object.IsStr(name) {
			return false
		}
	}
	return names.Len() > 0 && names.Len() <= args
}

// addend returns what BINARY_OP adds if its right operand is the constant v, and whether that fits an instruction.
func addend(arg int, v object.Value) (int32, bool) {
	if !v.IsSmall() || v.Small() != int(int16(v.Small())) {
		return 0, false
	}
	switch arg {
	case bytecode.NbAdd, bytecode.NbInplaceAdd:
		return int32(v.Small()), true
	case bytecode.NbSubtract, bytecode.NbInplaceSubtract:
		return int32(-v.Small()), true
	}
	return 0, false
}

func (l *lowering) lowerBinary(arg int) {
	if arg == bytecode.NbSubscr {
		fromEnd := l.top(1).constant.IsSmall() && l.top(1).constant.Small() < 0
		x := l.take(2)
		l.produceLoad(instr{op: pick(fromEnd, OpGetLastItem, OpGetListItem), b: x[0], c: x[1], cache: noAttrs})
		return
	}
	in := instr{n: uint16(arg), c: noReg, cache: noAttrs}
	update, right := l.startsUpdate(), *l.top(1)
	if update {
		l.updateFrom = l.top(2).loadedBy
	}
	if delta, ok := addend(arg, right.constant); ok {
		l.pop()
		in.op, in.k, in.aux, in.b = OpAddIntK, delta, right.constant.Pointer(), l.take(1)[0]
	} else {
		x := l.take(2)
		op, _ := in.operator()
		in.b, in.c = x[0], x[1]
		if in.op = intForms[op]; in.op == 0 || object.IsFloatWord(right.constant.Word()) {
			in.op = max(floatForms[op], OpBinary)
		}
	}
	if update { // the store may need the operands again
		l.hold(in.b, 1)
		l.hold(in.c, 1)
		defer l.hold(in.b, -1)
		defer l.hold(in.c, -1)
		l.updateAt = len(l.instrs)
	}
	l.produce(in)
}

// lowerUnpack unpacks into n values. star is the index of the starred one, or -1.
func (l *lowering) lowerUnpack(n, star int) {
	source := l.take(1)[0]
	if n == 2 && star < 0 {
		in := l.emit(instr{op: OpUnpackTwo, b: source})
		in.c = l.result()
		in.a = l.result()
		l.results = []*reg{&in.a, &in.c}
		return
	}
	list := l.newList(n)
	l.emit(instr{op: OpUnpack, b: source, k: int32(star), n: uint16(n), aux: listPointer(list)})
	l.results = make([]*reg, n)
	for i := n - 1; i >= 0; i-- {
		list[i], l.results[i] = l.result(), &list[i]
	}
}

func (l *lowering) lowerCall(n, keywords int) {
	in := instr{op: pick(l.mode == withObservers, OpObservedCall, OpCall), k: int32(keywords), cache: unsafe.Pointer(ops.NoCall)}
	if l.top(n + 1).isNull() {
		l.stack = append(l.stack[:len(l.stack)-n-1], l.stack[len(l.stack)-n:]...)
	} else {
		in.c, n = 1, n+1
	}
	x := l.take(n + 1)
	in.b, in.n, in.aux = x[0], uint16(n), listPointer(x[1:])
	l.produce(in)
	l.disturb()
}

// LeavesInts is the argument of a FORMAT_SIMPLE that leaves an immediate int to its BUILD_STRING, which saves a str.
const LeavesInts = 1

// consumer returns the instruction that takes the result of this one, which has taken its operands, if that comes soon.
func (l *lowering) consumer() bytecode.Op {
	const horizon = 64
	for i := l.at + 1; i < min(l.at+horizon, len(l.listing.Instrs)); i++ {
		in := &l.listing.Instrs[i]
		if pops, _ := in.Op.Stack(in.Arg); l.listing.Depth[i]-pops <= len(l.stack) {
			return in.Op
		}
	}
	return bytecode.Nop
}

// lowerByTable lowers an instruction that runs through bytecodeOps.
func (l *lowering) lowerByTable(in *bytecode.Instr) {
	pops, pushes := in.Op.Stack(in.Arg)
	// The operands that stay on the stack are counted as popped and pushed again.
	kept := pushes - Results(in.Op, in.Arg)
	l.load(pops)
	stays := append(make([]slot, 0, 4), l.stack[len(l.stack)-pops:][:kept]...)
	list := l.take(pops)
	for _, s := range stays {
		l.push(s)
	}
	lowered := instr{op: OpBytecode, b: reg(in.Op), k: int32(in.Arg), n: uint16(pops), aux: listPointer(list), a: noReg}
	if in.Op == bytecode.FormatSimple && l.consumer() == bytecode.BuildString {
		lowered.k = LeavesInts
	}
	switch pushes - kept {
	case 0:
		l.emit(lowered)
	case 1:
		l.produce(lowered)
	default:
		l.produce(lowered).c = l.result()
		l.results = nil
	}
	if !bytecodeOps[in.Op].calm {
		l.disturb()
	}
}
