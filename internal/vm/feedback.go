package vm

import (
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Classes is a set of the kinds of value that the compiler tells apart.
type Classes uint16

// The classes.
const (
	SeenInt Classes = 1 << iota
	SeenFloat
	SeenList
	SeenTuple
	SeenNamedTuple // a subclass that iterates as a tuple
	SeenStr
	SeenDict
	SeenRange
	SeenGenerator
	SeenListIterator
	SeenSingleton // None, True or False
	SeenOther
	// SeenBothInts is added to the first operand's classes when both were ints at once.
	SeenBothInts
	// SeenCatching is added to them when an exception has been caught at the instruction.
	SeenCatching
	// SeenMethod is added to them when a call's callee was a bound Python function.
	SeenMethod
	// SeenOtherCallee is added to them when it was no Python function at all.
	SeenOtherCallee
)

// ClassOf returns the class of a type's immediate or exact instances.
func ClassOf(typ *object.Type) Classes {
	switch typ {
	case object.IntType:
		return SeenInt
	case object.FloatType:
		return SeenFloat
	case object.ListType:
		return SeenList
	case object.TupleType:
		return SeenTuple
	case object.StrType:
		return SeenStr
	case object.DictType:
		return SeenDict
	case object.RangeType:
		return SeenRange
	case GeneratorType:
		return SeenGenerator
	case object.ListIteratorType:
		return SeenListIterator
	case object.NoneType, object.BoolType:
		return SeenSingleton
	}
	if typ.IsSubtype(object.TupleType) && object.SameSlot(&typ.Slots().Iter, &object.TupleType.Slots().Iter) {
		return SeenNamedTuple
	}
	return SeenOther
}

func classOf(v object.Value) Classes {
	if v.IsNil() {
		return 0
	}
	class := ClassOf(v.Type())
	return pick(v.IsObject() && class&(SeenInt|SeenFloat) != 0, SeenOther, class)
}

// sample records the current instruction's operands. Once there is machine code, its exits tell of any change.
func (f *Frame) sample() {
	if f.unit.nativeEntry.Load() == 0 || atomic.LoadUint32(&f.unit.originOf(f.pc).seen) == 0 {
		f.record(f.pc)
	}
}

// record notes the operands of an instruction that has left its fast path. Those
// that stay on it are told by the instruction's form.
func (f *Frame) record(in *instr) {
	var x, y object.Value
	switch op := in.opcode(); {
	case op == OpJumpIn:
		x, y = f.regs.get(in.c), f.regs.get(in.b)
	case OpJumpIn < op && op <= OpSetListItem:
		x, y = f.regs.get(in.b), f.regs.right(in)
	case op == OpJumpTrue, op == OpJumpFalse, op == OpUnpack, op == OpUnpackTwo, op == OpSend, op >= OpGetIter:
		x = f.regs.get(in.b)
	case op == OpCall, op == OpBytecode:
		list := in.operands()
		if op == OpCall {
			list, _ = f.arguments(in)
			f.recordCallee(in)
		} else if bytecode.Op(in.b) == bytecode.LoadSuperAttr {
			list = list[2:]
		} else if bytecode.Op(in.b) == bytecode.ContainsOp {
			list = []reg{list[1], list[0]}
		} else if bytecode.Op(in.b) == bytecode.MapAdd {
			list = []reg{list[0], list[len(list)-2]}
		}
		if len(list) > 0 {
			x, y = f.regs.get(list[0]), f.regs.get(list[min(1, len(list)-1)])
		}
	}
	seen := uint32(classOf(x)) | uint32(classOf(y))<<16
	if x.IsSmall() && y.IsSmall() {
		seen |= uint32(SeenBothInts)
	}
	origin := f.unit.originOf(in)
	if classOf(x)&(SeenOther|SeenNamedTuple) != 0 {
		origin.recordShape(x.Shape())
	}
	if known := &origin.seen; seen&^atomic.LoadUint32(known) != 0 && atomic.OrUint32(known, seen) == 0 {
		// The first form was only a guess, so it must not pass for evidence.
		own := in.opcode()
		if OpJumpCompare <= own && own <= OpJumpMixed {
			in.become(comparisonForm(in, x, y))
		} else if op, _ := in.operator(); OpBinary <= own && own <= OpDivFloat {
			in.become(arithmeticForm(in, op, x, y))
		}
	}
}

func (f *Frame) recordCallee(in *instr) {
	callee, known := f.regs.get(in.b), &f.unit.originOf(in).seen
	var seen Classes
	if method, ok := object.AsMethod(callee); ok && method.Func.Is(object.FunctionType) {
		seen = SeenMethod
	} else if !callee.Is(object.FunctionType) {
		seen = SeenOtherCallee
	}
	if uint32(seen)&^atomic.LoadUint32(known) != 0 {
		atomic.OrUint32(known, uint32(seen))
	}
}

// MaxRecordedShapes is the number at which an instruction counts as seeing any shape.
const MaxRecordedShapes = 8

func (o *origin) recordShape(shape *object.Shape) {
	var shapes []*object.Shape
	old := o.shapes.Load()
	if old != nil {
		shapes = *old
	}
	if len(shapes) < MaxRecordedShapes && !slices.Contains(shapes, shape) {
		more := append(slices.Clip(shapes), shape)
		o.shapes.CompareAndSwap(old, &more)
	}
}
