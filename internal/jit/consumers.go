package jit

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A consumer is what a built-in does with the items of an inlined generator expression.
type consumer struct {
	// start returns the first values of what it carries round the loops.
	start func(items *walk) []value
	// take and finish run in the expression's frame. They end their paths by askForNext or returnInline.
	take   func(item value)
	finish func()
	// goOn ends the path in the caller's frame, with what has been returned.
	goOn func(result value)
}

func carrying(values ...value) func(*walk) []value { return func(*walk) []value { return values } }

func (b *builder) carried(n int) value  { return b.get(b.top().ownRegister(firstCarried + n)) }
func (b *builder) carry(n int, v value) { b.set(b.top().ownRegister(firstCarried+n), v) }

// consumerAfter returns the consumer of the generator that an instruction makes of code, or nil.
func (b *builder) consumerAfter(made int, code *source) *consumer {
	f := b.top()
	generator, at := f.Instrs[made].A, made+1
	if step := &f.Instrs[at]; step.Op >= vm.OpForIter && step.B == generator {
		return b.consumingLoop(at, code)
	}
	var option value // the argument after the generator
	if in := &f.Instrs[at]; in.Op == vm.OpConst && int(in.A) >= f.FirstTemp {
		option, at = constantValue(in.Const), at+1
	}
	call := &f.Instrs[at]
	if call.Op != vm.OpCall || call.Call.Name == "" || call.Call.Bound || f.regs[call.B].constant != call.Call.Callee {
		return nil
	}
	args := call.List
	if call.C != 0 && f.regs[args[0]].value == dead.value {
		args = args[1:]
	}
	place := slices.Index(args, generator)
	if len(args) != call.Call.Count || place < 0 || call.C != 0 && len(args) == len(call.List) && !f.regs[args[0]].bound && args[0] != generator ||
		at > made+1 && args[len(args)-1] != f.Instrs[at-1].A {
		return nil
	} else if place+1 < len(args) && at == made+1 {
		option = b.get(args[place+1])
	}
	c := b.builtinConsumer(call, code, place, option)
	if c != nil && c.goOn == nil {
		c.goOn = func(result value) {
			b.moveTo(at)
			b.produce(result)
		}
	}
	return c
}

// builtinConsumer returns the consumer for a call that has the generator at a place among its arguments, or nil.
func (b *builder) builtinConsumer(call *vm.Instr, code *source, place int, option value) *consumer {
	name, count, keywords := call.Call.Name, call.Call.Count, namesIn(call.Keywords)
	switch alone := count == 1 && keywords == nil; {
	case name == "str.join" && count == 2 && place == 1 && keywords == nil, name == "builtins.sorted" && alone:
		// These take all the items before they look at any, so a list does as well.
		c := b.collecting(code, object.ListType)
		c.goOn = b.produce
		return c
	case place != 0:
	case name == "list" && alone:
		return b.collecting(code, object.ListType)
	case name == "builtins.sum" && alone && code.Yields&^(vm.SeenFloat|vm.SeenSingleton) == 0:
		return b.summing(code)
	case name == "builtins.next" && count <= 2 && keywords == nil:
		return &consumer{start: carrying(), take: b.returnInline, finish: func() { b.returnOrFail(option) }}
	case name != "builtins.min" && name != "builtins.max":
	case alone, count == 2 && len(keywords) == 1 && keywords[0] == nameDefault.Value():
		return b.choosing(map[string]object.CompareOp{"builtins.min": object.Lt, "builtins.max": object.Gt}[name], option)
	}
	return nil
}

var nameDefault = object.Intern("default")

// returnOrFail returns v, unless it is the zero value.
func (b *builder) returnOrFail(v value) {
	if v.class == ssa.Void {
		b.bail(vm.Guard)
	} else {
		b.returnInline(b.current(v))
	}
}

// consumingLoop returns the consumer for a loop that the bytecode has in place of any, all or tuple, or nil.
func (b *builder) consumingLoop(head int, code *source) *consumer {
	f := b.top()
	if head+3 >= len(f.Instrs) {
		return nil
	}
	step, body, again := &f.Instrs[head], &f.Instrs[head+2], &f.Instrs[head+3]
	if step.C != vm.NoReg || int(step.A) < f.FirstTemp || again.Op < vm.OpForIter || again.Target != head+2 {
		return nil
	}
	end := f.Instrs[head+1].Target
	leaveBy := func(at int) {
		b.set(step.B, constantValue(object.None))
		b.goTo(at)
	}
	switch {
	case (body.Op == vm.OpJumpTrue || body.Op == vm.OpJumpFalse) && body.B == step.A && body.Target > head+3:
		stopped, ended := constantValue(object.True), constantValue(object.False)
		return &consumer{start: carrying(), finish: func() { b.returnInline(ended) }, take: func(item value) {
			b.truth(item, body.Seen[0], func(truth bool) {
				if truth == (body.Op == vm.OpJumpTrue) {
					b.returnInline(stopped)
				} else {
					b.askForNext()
				}
			})
		}, goOn: func(result value) { leaveBy(map[value]int{stopped: body.Target, ended: end}[result]) }}
	case body.Op == vm.OpAppend && body.C == step.A && f.regs[body.B].virtual != 0 &&
		f.isBytecode(end, bytecode.CallIntrinsic1, body.B) && f.Instrs[end].K == bytecode.IntrinsicListToTuple:
		c := b.collecting(code, object.TupleType)
		c.goOn = func(tuple value) {
			b.moveTo(end)
			b.produce(tuple)
		}
		return c
	}
	return nil
}

// What sum carries: the ints before the first float, whether that has come, and the floats' sum with what rounding has lost.
const (
	sumOfInts = iota
	hasFloats
	sumOfFloats
	lostOfFloats
)

func (b *builder) summing(code *source) *consumer {
	zero, failures := constantValue(object.SmallInt(0)), b.in().Failures
	if code.Yields&vm.SeenFloat == 0 && failures == 0 {
		return &consumer{start: carrying(zero), finish: func() { b.returnInline(b.carried(sumOfInts)) }, take: func(item value) {
			if item.class == ssa.Float {
				code.Yields, b.unsettled = code.Yields|vm.SeenFloat, true
			}
			b.addInt(item)
		}}
	}
	return &consumer{
		start: carrying(zero, zero, valueOf(b.fraction(0)), valueOf(b.fraction(0))),
		take: func(item value) {
			asInt := func() {
				b.branch(b.lacksFloats(), func() { b.addInt(item) }, func() { b.addFloat(b.compute(ssa.IntToFloat, ssa.Float, b.intOrBool(item))) })
			}
			if asFloat := func() { b.addFloat(b.as(ssa.Float, item)) }; item.class == ssa.Float {
				asFloat()
			} else if item.class == ssa.Int || item.typ != nil {
				asInt()
			} else {
				b.branch(b.hasTag(b.ref(item), floatTag), asFloat, asInt)
			}
		},
		finish: func() {
			if failures == 0 {
				b.guard(b.lacksFloats().not())
			} else if !b.when(b.lacksFloats(), func() { b.returnInline(b.carried(sumOfInts)) }) {
				return
			}
			lost := b.as(ssa.Float, b.carried(lostOfFloats))
			b.guard(condition{ssa.FLt, b.absFloat(lost), b.fraction(math.Inf(1))})
			b.returnInline(valueOf(b.compute(ssa.FAdd, ssa.Float, b.as(ssa.Float, b.carried(sumOfFloats)), lost)))
		},
	}
}

func (b *builder) lacksFloats() condition { return b.isZero(b.as(ssa.Int, b.carried(hasFloats))) }

func (b *builder) intOrBool(v value) *ssa.Value {
	if v.class != ssa.Ref || b.unsigned[v.ssa] != nil {
		return b.as(ssa.Int, v)
	}
	asInt := func() *ssa.Value {
		n, _ := b.boolAsInt(v, vm.SeenSingleton)
		if n.class == ssa.Int {
			return b.as(ssa.Int, n)
		}
		b.guard(b.hasTag(n.ssa, intTag))
		return b.unbox(n.ssa, ssa.Int)
	}
	if v.typ != nil {
		return asInt()
	}
	w := b.ref(v)
	return b.smallInt(b.either(b.hasTag(w, intTag), false, func() *ssa.Value { return b.unbox(w, ssa.Int) }, asInt))
}

func (b *builder) addInt(item value) {
	b.carry(sumOfInts, valueOf(b.checked(ssa.AddChecked, b.as(ssa.Int, b.carried(sumOfInts)), b.intOrBool(item))))
	b.askForNext()
}

// addFloat adds as the built-in sum does: the first float plainly, and the others by Knuth's two-sum.
func (b *builder) addFloat(x *ssa.Value) {
	op := func(op ssa.Op, x, y *ssa.Value) *ssa.Value { return b.compute(op, ssa.Float, x, y) }
	b.branch(b.lacksFloats().not(), func() {
		sum := b.as(ssa.Float, b.carried(sumOfFloats))
		next := op(ssa.FAdd, sum, x)
		part := op(ssa.FSub, next, sum)
		lost := op(ssa.FAdd, op(ssa.FSub, sum, op(ssa.FSub, next, part)), op(ssa.FSub, x, part))
		b.carry(sumOfFloats, valueOf(next))
		b.carry(lostOfFloats, valueOf(op(ssa.FAdd, b.as(ssa.Float, b.carried(lostOfFloats)), lost)))
		b.askForNext()
	}, func() {
		b.carry(sumOfFloats, valueOf(op(ssa.FAdd, b.compute(ssa.IntToFloat, ssa.Float, b.as(ssa.Int, b.carried(sumOfInts))), x)))
		b.carry(hasFloats, constantValue(object.SmallInt(1)))
		b.askForNext()
	})
}

// choosing is min or max. It carries the best item, or Nil.
func (b *builder) choosing(better object.CompareOp, fallback value) *consumer {
	return &consumer{
		start: carrying(dead.value),
		take: func(item value) {
			decided := func(replaces bool) {
				if replaces {
					b.carry(0, b.current(item))
				}
				b.askForNext()
			}
			if best := b.ref(b.carried(0)); b.when(b.isZero(best), func() { decided(true) }) {
				b.compareQuickly(better, item, valueOf(best), decided)
			}
		},
		finish: func() {
			if best := b.ref(b.carried(0)); b.when(b.isZero(best), func() { b.returnOrFail(fallback) }) {
				b.returnInline(valueOf(best))
			}
		},
	}
}

// compareQuickly compares what nothing is recorded of, or exits if that would run Python code.
func (b *builder) compareQuickly(op object.CompareOp, x, y value, then outcome) {
	byHelper := func() { b.decideBy(b.help(compareQuickly, b.ref(x), b.ref(y), b.number(int(op))), then) }
	if x.virtual != 0 {
		if !b.compareTuples(op, x, y, then) {
			byHelper()
		}
		return
	}
	for _, class := range []ssa.Class{ssa.Int, ssa.Float} {
		if x.typ != nil || x.class != ssa.Ref && x.class != class {
			continue
		}
		words, compare := b.ref(y), b.compareInts
		if x.class == ssa.Ref {
			words = b.integer(ssa.And, words, b.ref(x))
		}
		tag := intTag
		if class == ssa.Float {
			tag, compare = floatTag, b.compareFloats
		}
		number := func(v value) *ssa.Value {
			if v.class == class {
				return b.as(class, v)
			}
			return b.unbox(b.ref(v), class)
		}
		if !b.when(b.hasTag(words, tag), func() { compare(op, number(x), number(y), then) }) {
			return
		}
	}
	byHelper()
}

// mostFilled bounds the sequence that is made at its full length before its items are known.
const mostFilled = 1 << 16

// collecting makes a list or a tuple of the items.
func (b *builder) collecting(code *source, typ *object.Type) *consumer {
	var result, items *ssa.Value
	offset, isExact := object.TupleItemsOffset, false
	mayBeExact := code.yieldsEachTurn() && b.in().Failures == 0
	return &consumer{
		start: func(w *walk) []value {
			if isExact = mayBeExact && w.seek == nil; !isExact {
				result = b.newList(nil, object.MaxInlineItems)
				return nil
			}
			b.guard(below(w.end, b.number(mostFilled)))
			if typ == object.TupleType {
				result = b.help(blankTuple, w.end)
				items = result
			} else {
				result = b.help(blankList, w.end)
				items, offset = b.load(ssa.Ref, field(result, object.ListStoreOffset)), object.StoreItemsOffset
			}
			b.noteFresh(items)
			return nil
		},
		take: func(item value) {
			if isExact {
				taken := b.as(ssa.Int, b.get(b.top().ownRegister(positionOfFirst)))
				b.storeFresh(field(items, int(offset)-8).item(taken), b.ref(item))
			} else {
				b.addToList(result, b.ref(item), b.load)
			}
			b.askForNext()
		},
		finish: func() {
			if isExact || typ == object.ListType {
				b.returnInline(typed(result, typ))
			} else {
				b.returnInline(typed(b.help(tupleOfList, result), typ))
			}
		},
	}
}

func blankTuple(_ *object.Thread, n int) object.Value { return object.MakeTuple(n).Value() }

func blankList(t *object.Thread, n int) object.Value {
	list, _ := object.MakeList(t, n)
	return list.Value()
}

// tupleOfList also frees the list, which nothing else has seen.
func tupleOfList(_ *object.Thread, list *object.List) object.Value {
	tuple := object.NewTuple(list.LockedItems()...)
	list.Recycle()
	return tuple.Value()
}
