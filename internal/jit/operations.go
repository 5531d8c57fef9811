package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Calling Go for an instruction's work with its operands in hand, which spares its handler's decoding and dispatch.

// plain returns a number that a Go function takes as it is.
func (b *builder) plain(n int) value {
	return value{knowledge: something.knowledge, ssa: b.number(n)}
}

// operate has fn do the current instruction's work. It returns the result, a bool for
// a test, and an error. With Nil and no error it leaves the work to the handler.
func (b *builder) operate(fn any, args ...value) {
	b.callWith(args, func(words []*ssa.Value, resumed *ssa.Block) { b.callForResult(resumed, fn, words...) })
}

// test is operate for a function that gives the outcome of the current instruction's test.
func (b *builder) test(fn any, args ...value) {
	switch in := b.in(); {
	case in.Op == vm.OpBytecode && bytecode.Op(in.B) == bytecode.ContainsOp && in.K != 0:
		b.generic()
	case in.Op == vm.OpBytecode && bytecode.Op(in.B) == bytecode.CompareOp && in.K&bytecode.CompareToBool == 0:
		b.operate(object.Compare, args...)
	default:
		b.operate(fn, args...)
	}
}

// callForResult ends this path with a call of fn, as operate describes it. The frame must have been saved.
func (b *builder) callForResult(resumed *ssa.Block, fn any, args ...*ssa.Value) {
	in, v := b.in(), b.callGo(ssa.Ref, 3, fn, args...)
	trouble := b.integer(ssa.Or, b.secondResult(), b.load(ssa.Int, b.ofThread(vm.ThreadObserving)))
	if in.Op == vm.OpCall || in.Op >= vm.OpForIter {
		trouble = b.integer(ssa.Or, trouble, b.requests())
	}
	b.unless(b.isZero(trouble), sharedFinish, v)
	b.unless(b.isZero(v).not(), sharedFinish, v)
	b.unless(b.isZero(b.load(ssa.Int, field(b.runningFrame(), vm.FrameResume))).not(), sharedFinish, v)
	if results := outputs(in); len(results) > 0 && results[0] != vm.NoReg {
		b.storeFresh(b.register(int(in.A)), v)
	}
	if in.Op == vm.OpGetAttr && in.N != 0 {
		b.store(b.register(int(in.C)), b.word(object.Nil))
	} else if in.Target != 0 {
		pc := b.address(b.top().Instrs[in.Target-1].Address)
		if in.Op < vm.OpForIter {
			pc = b.choose(equal(v, b.word(object.Bool(in.JumpsOn()))), pc, b.address(in.Address))
		}
		b.store(field(b.runningFrame(), vm.FramePC), pc)
	}
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), resumed)
}

// callFrameless takes the named built-in's frameless way if it has one,
// and reports whether it has. then gets the result.
func (b *builder) callFrameless(name string, args []value, then func(result value)) bool {
	f, ok := ops.FindFrameless(name, len(args))
	if !ok || slices.ContainsFunc(args, func(arg value) bool { return arg.typ == vm.GeneratorType }) ||
		f.Takes != nil && !b.hasBeenOneOf(args[0], f.Takes) {
		return false
	}
	if b.pure != nil && (f.Writes || f.Advances) {
		panic(needsFrame{})
	}
	words := make([]*ssa.Value, object.MaxDirect)
	for i := range words {
		if words[i] = b.word(object.Nil); i < len(args) {
			words[i] = b.ref(args[i])
		}
	}
	if result := b.help(f.Func, words...); b.assuming(b.isZero(result).not()) {
		if b.repeatable = 0; f.Writes {
			b.layoutChanged()
		}
		then(typed(result, f.Returns))
	}
	return true
}

// hasBeenOneOf reports whether v, the recorded operand, has had none but the types listed.
func (b *builder) hasBeenOneOf(v value, types []*object.Type) bool {
	if shape := b.knownShape(v); shape != nil {
		return slices.Contains(types, shape.Type)
	}
	unlisted := b.in().Seen[0] &^ vm.SeenBothInts
	for _, typ := range types {
		unlisted &^= vm.ClassOf(typ)
	}
	return unlisted == 0 && !slices.ContainsFunc(b.in().Shapes, func(shape *object.Shape) bool { return !slices.Contains(types, shape.Type) })
}

// fuseWithCall translates the current instruction and the call that takes its result as one, and reports whether
// that comes next and has a frameless way, whose name is the callee's with a suffix.
func (b *builder) fuseWithCall(suffix string, args ...value) bool {
	f := b.top()
	call := &f.Instrs[f.at+1]
	if call.Op != vm.OpCall || call.Keywords != nil || len(call.List) != 1 || !f.takes(f.at+1, call.List[0], b.in().A) ||
		call.Call.Name == "" || call.Call.Bound || f.regs[call.B].constant != call.Call.Callee || b.in().Failures > 0 {
		return false
	}
	return b.callFrameless(call.Call.Name+suffix, args, func(result value) {
		b.moveTo(b.top().at + 1)
		b.produce(result)
	})
}

// fuseWithOperator is fuseWithCall for an operator whose right operand the current instruction makes of x.
func (b *builder) fuseWithOperator(suffix string, x value) bool {
	f := b.top()
	next := &f.Instrs[f.at+1]
	if next.Op < vm.OpBinary || next.Op > vm.OpDivFloat || next.B == next.C || !f.takes(f.at+1, next.C, b.in().A) || len(next.Shapes) != 1 {
		return false
	}
	op, inplace := next.Operator()
	typ := next.Shapes[0].Type
	return !inplace && b.framelessMethod(typ, object.Intern(object.BinaryNames[op].String()+suffix), []value{b.get(next.B), x}, func(result value) {
		b.moveTo(b.top().at + 1)
		b.produce(result)
	})
}

// framelessMethod is callFrameless for a special method of a built-in type.
func (b *builder) framelessMethod(typ *object.Type, name *object.Str, args []value, then func(result value)) bool {
	return !typ.Has(object.Heap) && b.callFrameless(typ.Name()+"."+name.String(), args, then)
}

// deciding returns what to do with a bool.
func (b *builder) deciding(then outcome) func(value) {
	return func(truth value) { b.decide(equal(b.ref(truth), b.word(object.True)), then) }
}

// recordedType returns the type of v, the recorded operand, if it has had only one, or nil. Nothing is guarded.
func (b *builder) recordedType(v value, seen vm.Classes) *object.Type {
	if shape := b.knownShape(v); shape != nil {
		return shape.Type
	} else if shapes := b.in().Shapes; seen&^vm.SeenBothInts == vm.SeenOther && len(shapes) == 1 {
		return shapes[0].Type
	}
	return typeOfClass[seen]
}
