package jit

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// bytecode translates the instructions from the interpreter's table that have a fast path.
func (b *builder) bytecode() {
	in := b.in()
	asBool := func(negated bool) outcome {
		return func(result bool) { b.produce(constantValue(object.Bool(result != negated))) }
	}
	switch operand := func(i int) value { return b.get(in.List[i]) }; bytecode.Op(in.B) {
	case bytecode.ToBool:
		b.truth(operand(0), in.Seen[0], asBool(false))
	case bytecode.UnaryNot:
		b.is(operand(0), constantValue(object.False), asBool(false))
	case bytecode.IsOp:
		b.is(operand(0), operand(1), asBool(in.K != 0))
	case bytecode.ContainsOp:
		b.contains(in.List[0], in.List[1], asBool(in.K != 0))
	case bytecode.CompareOp:
		b.compare(in.Comparison(), operand(0), operand(1), asBool(false))
	case bytecode.MakeCell:
		b.makeCell()
	case bytecode.MakeFunction:
		b.makeFunction()
	case bytecode.SetFunctionAttribute:
		b.setFunctionAttribute()
	case bytecode.GetIter:
		b.makeIterator()
	case bytecode.LoadSpecial:
		b.specialMethod()
	case bytecode.LoadSuperAttr:
		b.superMethod()
	case bytecode.UnaryNegative:
		b.negate(operand(0))
	case bytecode.UnaryInvert:
		b.invert(operand(0))
	case bytecode.BinarySlice:
		b.slice(in.List[0], operand(1), operand(2))
	case bytecode.MapAdd:
		b.mapAdd()
	case bytecode.FormatSimple:
		b.format()
	case bytecode.ConvertValue:
		b.convertValue()
	case bytecode.FormatWithSpec:
		b.formatWithSpec()
	case bytecode.BuildString:
		b.buildString()
	case bytecode.GetYieldFromIter:
		b.byClass(operand(0), in.Seen[0], vm.SeenGenerator, func(*object.Type) { b.produce(operand(0)) })
	case bytecode.MatchClass:
		b.matchClass()
	case bytecode.MatchSequence:
		b.matchKind(object.MatchSequence)
	case bytecode.MatchMapping:
		b.matchKind(object.MatchMapping)
	case bytecode.GetLen:
		b.subjectLength(operand(0))
	case bytecode.BuildSlice:
		b.buildSlice()
	case bytecode.StoreSlice:
		b.storeSlice()
	case bytecode.DeleteSubscr:
		b.deleteItem(operand(0), operand(1))
	case bytecode.DictUpdate:
		b.grow("dict.update")
	case bytecode.BuildMap:
		b.buildMap()
	case bytecode.BuildSet:
		b.buildSet()
	case bytecode.SetAdd:
		b.grow("set.add")
	case bytecode.ListExtend:
		b.grow("list.extend")
	case bytecode.CallIntrinsic1:
		if in.K == bytecode.IntrinsicUnaryPositive && operand(0).class != ssa.Ref {
			b.produce(operand(0))
		} else if in.K != bytecode.IntrinsicListToTuple || !b.callFrameless("tuple", []value{operand(0)}, b.produce) {
			b.generic()
		}
	case bytecode.CallFunctionEx:
		b.callSpread()
	case bytecode.LoadCommonConstant:
		b.commonConstant()
	case bytecode.CheckExcMatch:
		b.matchException(operand(0), operand(1))
	default:
		b.generic()
	}
}

func (b *builder) commonConstant() {
	if v := vm.CommonConstant(b.runtime, b.in().K); !v.IsNil() {
		b.produce(constantValue(v))
	} else {
		b.generic()
	}
}

// matchException decides for the commonest case, where a clause names the exception's own class.
func (b *builder) matchException(exception, class value) {
	b.branch(b.hasTypeAt(b.ref(exception), b.ref(class)), func() { b.produce(constantValue(object.True)) }, b.generic)
}
