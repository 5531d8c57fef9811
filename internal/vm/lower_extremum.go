package vm

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// `min(items, key=f)` is lowered to a loop in the caller's frame, so that f is called as any
// function is, and machine code can inline it. A built-in has no frame, so nobody can tell.

// extrema names the built-ins by the comparison with which an item replaces the best so far.
var extrema = [...]*object.Str{object.Lt: object.Intern("min"), object.Gt: object.Intern("max")}

// extremumTemps is how many temporaries the loop needs beyond the bytecode's stack.
const extremumTemps = 4

// IsExtremum reports whether v is the built-in that the n of an OpJumpOther stands for.
func IsExtremum(r *object.Runtime, v object.Value, n int) bool {
	b, ok := object.AsBuiltin(v)
	return ok && b.Name == extrema[n] && b.Module != nil && object.ExistingDict(b.Module.Value()) == r.Builtins
}

func jumpOnOther(t *thread, f *Frame, in *instr) error {
	return t.jumpIf(f, in, !IsExtremum(t.Runtime, f.regs.get(in.b), int(in.n)), nil)
}

func jumpOnBound(t *thread, f *Frame, in *instr) error {
	return t.jumpIf(f, in, !f.regs.get(in.b).IsNil(), nil)
}

// calleeName returns the global that the call being lowered has loaded at a depth of the stack, or nil.
func (l *lowering) calleeName(depth int) *object.Str {
	const horizon = 256
	for i := l.at - 1; i >= max(l.at-horizon, 0); i-- {
		if l.listing.Depth[i] != depth {
			continue
		}
		if in := &l.listing.Instrs[i]; in.Op == bytecode.LoadGlobal && in.Arg&1 != 0 {
			return l.names[in.Arg>>1]
		} else if in.Op == bytecode.LoadName && l.listing.Instrs[i+1].Op == bytecode.PushNull {
			return l.names[in.Arg]
		}
		break
	}
	return nil
}

// keyIndex returns the place of `key` among names, if the only other is `default`, or else -1.
func keyIndex(names []object.Value) int {
	is := func(wanted string) func(object.Value) bool {
		return func(name object.Value) bool { return object.Unchecked[object.Str](name).String() == wanted }
	}
	if len(names) == 1 || len(names) == 2 && slices.ContainsFunc(names, is("default")) {
		return slices.IndexFunc(names, is("key"))
	}
	return -1
}

// lowerExtremum lowers a call with n arguments and the latest keywords if it looks like min or max with a key, and reports whether it does.
func (l *lowering) lowerExtremum(n int) bool {
	names, base := l.keywords[len(l.keywords)-1].Items(), len(l.stack)-n-2
	keyAt := keyIndex(names)
	if l.mode == withObservers || l.prober != nil || keyAt < 0 || n != len(names)+1 {
		return false
	}
	name := l.calleeName(base)
	better := slices.Index(extrema[:], name)
	if name == nil || better < 0 {
		return false
	}
	// The NULL that follows the callee becomes the best item, and so the result.
	l.stack[base], l.stack[base+1] = l.stack[base+1], l.stack[base]
	l.settle(len(l.stack))
	best, callee, args := l.home(base), l.home(base+1), l.newList(1+n)
	for i := range args {
		args[i] = pick(i == 0, best, l.home(base+1+i))
	}
	items, key := args[1], args[2+keyAt]
	hasReceiver := l.jumpAhead(instr{op: OpJumpBound, b: best})
	notBuiltIn, noKey := l.jumpAhead(instr{op: OpJumpOther, b: callee, n: uint16(better)}), l.jumpAhead(instr{op: OpJumpNone, b: key})
	l.lowerSearch(best, items, key, object.CompareOp(better))
	found := l.jumpAhead(instr{op: OpJumpBound, b: best})
	l.copyTo(items, slot{reg: noReg, constant: object.EmptyTuple.Value()}) // the built-in deals with having no items
	l.land(hasReceiver, notBuiltIn, noKey)
	l.emitCall(best, callee, args, len(l.keywords)).c = 1
	l.land(found)
	for len(l.stack) > base+1 {
		l.pop()
	}
	*l.top(1) = slot{reg: best}
	l.disturb()
	return true
}

// lowerSearch emits the loop that leaves in best the item whose key is better than all before it.
func (l *lowering) lowerSearch(best, items, key reg, better object.CompareOp) {
	l.produce(instr{op: OpConst})
	bestRank := l.peek(1)
	l.emit(instr{op: OpGetIter, a: items, b: items}).c = l.result()
	head, counter := len(l.instrs), l.peek(1)
	l.emit(instr{op: OpForList, b: items, c: counter, k: int32(2 * instrSize)})
	ended := l.jumpAhead(instr{op: OpJump})
	item := l.newList(1)
	item[0] = l.result()
	l.instrs[head].a = item[0]
	rank := l.freeTemp(len(l.stack))
	l.emitCall(rank, key, item, 0)
	l.push(slot{reg: rank})

	later, first := l.jumpAhead(instr{op: OpJumpBound, b: best}), l.jumpAhead(instr{op: OpJump})
	l.land(later)
	worse := newTest(better, false)
	passed := l.jumpAhead(instr{op: worse.intForm(false), b: rank, c: bestRank, n: uint16(worse), a: worse.outcomes()})
	l.land(first)
	l.copyTo(bestRank, l.pop())
	l.copyTo(best, l.pop())
	l.land(passed)
	l.emit(instr{op: OpLoop, k: int32((head - len(l.instrs)) * instrSize)})
	l.land(ended)
	l.pop()
	l.pop()
}

func (l *lowering) emitCall(result, callee reg, args []reg, keywords int) *instr {
	return l.emit(instr{op: OpCall, a: result, b: callee, n: uint16(len(args)), aux: listPointer(args), k: int32(keywords), cache: unsafe.Pointer(ops.NoCall)})
}

// jumpAhead emits a jump within one bytecode instruction's code, and returns it for land.
func (l *lowering) jumpAhead(in instr) int {
	l.emit(in)
	return len(l.instrs) - 1
}

// land makes the next instruction the target of jumps.
func (l *lowering) land(jumps ...int) {
	for _, from := range jumps {
		l.instrs[from].k = int32((len(l.instrs) - from) * instrSize)
	}
}
