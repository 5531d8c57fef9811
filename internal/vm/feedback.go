package vm

import (
	"math/big"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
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
	SeenBigInt // an int that is not immediate
	SeenBoxedFloat
	// SeenBothInts is added to the first operand's classes when both were ints at once.
	SeenBothInts
)

// feedback is what the compiler of machine code learns of an instruction; see Instr.
type feedback struct {
	seen, firstSeen        uint32 // the classes of two operands
	flags                  uint32
	failures, loopFailures atomic.Uint32
	shapes                 object.Ref[[]*object.Shape]
	// What it has called: models of Python functions and of bound ones, and the classes and unbound built-ins.
	functions, methods object.Ref[[]*object.Function]
	callees            object.Ref[[]object.Value]
}

// The flags of feedback.
const (
	hasCaught = 1 << iota
	hasCalledMethod
	hasCalledOther
	hasSeenOtherInt
	hasSeenLongInt
	hasSpreadList
	hasSpreadNone // and the following, for sequences of one, two and so on
)

func (b *feedback) add(flag uint32) {
	if flag&^atomic.LoadUint32(&b.flags) != 0 {
		atomic.OrUint32(&b.flags, flag)
	}
}

// feedbackAt returns the feedback of the instruction with an index.
func (u *unit) feedbackAt(i int) *feedback {
	if u.feedback.Load() == nil {
		u.feedback.CompareAndSwap(nil, &make([]feedback, len(u.instrs))[0])
	}
	return &unsafe.Slice(u.feedback.Load(), len(u.instrs))[i]
}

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
	switch class := ClassOf(v.Type()); {
	case v.IsObject() && class == SeenInt:
		return SeenBigInt
	case v.IsObject() && class == SeenFloat:
		return SeenBoxedFloat
	default:
		return class
	}
}

// sample records the current instruction's operands. It does so less often once the code is warm, and once
// there is machine code, its exits tell of any change.
func (t *thread) sample(f *Frame) {
	switch u := f.unit; {
	case u.feedback.Load() == nil && (t.fuel >= rareFuel || needsNamespace(u.code) && u.compilations.heat.Load() == 0) && !t.tier.Eager:
		// Most code never gets hot, so only a rare sample is the first.
	case u.nativeEntry.Load() == 0 && (t.fuel < rareFuel || u.compilations.heat.Load() < quietHeat+tellingHeat) || atomic.LoadUint32(&u.feedbackAt(u.indexOf(f.pc)).seen) == 0:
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
		} else if bytecode.Op(in.b) == bytecode.CallFunctionEx {
			f.recordSpread(in, f.regs.get(list[0]), f.regs.get(list[2]), f.regs.get(list[3]))
		}
		if len(list) > 0 {
			x, y = f.regs.get(list[0]), f.regs.get(list[min(1, len(list)-1)])
		}
	}
	seen := uint32(classOf(x)) | uint32(classOf(y))<<16
	if in.opcode() >= OpForIter {
		seen |= uint32(sourcesOf(x)) << 16
	} else if x.IsSmall() && y.IsSmall() {
		seen |= uint32(SeenBothInts)
	}
	noted := f.unit.feedbackAt(f.unit.indexOf(in))
	noted.add(intFlags(x.OrNone()) | intFlags(y.OrNone()))
	if Classes(seen)&(SeenOther|SeenNamedTuple) != 0 {
		remember(&noted.shapes, x.Shape(), MaxRecordedShapes)
	} else if op := in.opcode(); OpBinary <= op && op <= OpDivFloat && !x.IsObject() && y.Is(object.ComplexType) {
		remember(&noted.shapes, y.Shape(), MaxRecordedShapes)
	}
	if known := &noted.seen; seen&^atomic.LoadUint32(known) != 0 && atomic.OrUint32(known, seen) == 0 {
		atomic.StoreUint32(&noted.firstSeen, seen)
		// The first form was only a guess, so it must not pass for evidence.
		own := in.opcode()
		if OpJumpCompare <= own && own <= OpJumpMixed {
			in.become(comparisonForm(in, x, y))
		} else if op, _ := in.operator(); OpBinary <= own && own <= OpDivFloat {
			in.become(arithmeticForm(in, op, x, y))
		}
	}
}

func intFlags(v object.Value) uint32 {
	if high, _, fits := object.AsUint128(v); !v.Is(object.IntType) || fits && high == 0 {
		return 0
	} else if _, _, short := object.ShortMagnitude(v, new([1]big.Word)); short {
		return hasSeenOtherInt
	}
	return hasSeenOtherInt | hasSeenLongInt
}

// zipsThree is the bit of Instr.Sources for a zip of three.
const zipsThree = 1 << 15

// sourcesOf returns Instr.Sources for an iterator.
func sourcesOf(it object.Value) (kinds uint16) {
	var sources []object.Value
	layouts, known := &ops.Iterators, ops.Iterators.Sources()
	inZip := it.Is(layouts.Zip.Type)
	if it.Is(layouts.Enumerate.Type) {
		sources = []object.Value{it.FieldAt(layouts.Enumerate.Source).Load()}
	} else if inZip {
		sources = ops.ZipSources(it)
	}
	for _, source := range sources {
		kind := slices.Index(known[:], source.Type())
		if source.Is(layouts.Zip.Type) && !inZip {
			kinds = sourcesOf(source)
		}
		if kind < 0 || source.Is(layouts.Zip.Type) && (inZip || kinds == 0) || inZip && len(sources) != 2 && len(sources) != 3 {
			return 0
		}
		kinds |= 1 << kind
	}
	return kinds | pick[uint16](len(sources) == 3, zipsThree, 0)
}

// calleeFlag is 0 for a Python function.
func calleeFlag(callee object.Value) uint32 {
	if method, ok := object.AsMethod(callee); ok && method.Func.Is(object.FunctionType) {
		return hasCalledMethod
	} else if !callee.Is(object.FunctionType) {
		return hasCalledOther
	}
	return 0
}

func (f *Frame) recordCallee(in *instr) {
	callee, noted := f.regs.get(in.b), f.unit.feedbackAt(f.unit.indexOf(in))
	noted.add(calleeFlag(callee))
	if method, ok := object.AsMethod(callee); ok {
		rememberModel(&noted.methods, method.Func)
	} else if b, isBuiltin := object.AsBuiltin(callee); isBuiltin && b.Self.IsNil() || callee.IsA(object.TypeType) {
		remember(&noted.callees, callee, MaxRecordedCallees)
	} else {
		rememberModel(&noted.functions, callee)
	}
}

func rememberModel(models *object.Ref[[]*object.Function], callee object.Value) {
	fn, ok := object.AsFunction(callee)
	known := listed(models.Load())
	if ok && len(known) < MaxRecordedCallees && !slices.ContainsFunc(known, func(model *object.Function) bool {
		return model.Code.Load() == fn.Code.Load() && model.Globals == fn.Globals
	}) {
		model := NewModel(fn.Code.Load(), fn.Globals, fn.Builtins)
		model.Defaults.Store(blankDefaults(fn))
		remember(models, model, MaxRecordedCallees)
	}
}

// maxSpread is the longest sequence of arguments that is told apart.
const maxSpread = 6

func (f *Frame) recordSpread(in *instr, callee, args, kwargs object.Value) {
	n, flags := maxSpread+1, uint32(0)
	if tuple, ok := object.ExactTuple(args); ok {
		n = tuple.Len()
	} else if list, ok := object.ExactList(args); ok {
		n, flags = list.Len(), hasSpreadList
	}
	if d, isDict := object.ExactDict(kwargs.OrNone()); n <= maxSpread && (kwargs.IsNil() || isDict && d.Len() == 0) {
		flags |= hasSpreadNone << n
	}
	f.unit.feedbackAt(f.unit.indexOf(in)).add(flags | calleeFlag(callee))
}

// blankDefaults returns as many Nones as fn has defaults, or Nil. The real ones must be free to go.
func blankDefaults(fn *object.Function) object.Value {
	if defaults, ok := object.AsTuple(fn.Defaults.Load().OrNone()); ok {
		return object.NewTuple(slices.Repeat([]object.Value{object.None}, defaults.Len())...).Value()
	}
	return object.Nil
}

// An instruction that has seen so many shapes, or callees, counts as seeing any.
const MaxRecordedShapes, MaxRecordedCallees = 8, 13

// remember adds x to a list that is replaced whole, unless that has it or is full.
func remember[T comparable](list *object.Ref[[]T], x T, most int) {
	if old := list.Load(); len(listed(old)) < most && !slices.Contains(listed(old), x) {
		more := append(slices.Clip(listed(old)), x)
		list.CompareAndSwap(old, &more)
	}
}

func listed[T any](list *[]T) []T {
	if list == nil {
		return nil
	}
	return *list
}

// NewModel returns a function that stands, for the compiler, for all those that have the same code and namespaces.
func NewModel(code *object.Code, globals *object.Dict, builtins object.Value) *object.Function {
	f := object.New[object.Function](nil, object.FunctionType)
	f.Code, f.Globals, f.Builtins = object.RefOf(code), globals, builtins
	return f
}
