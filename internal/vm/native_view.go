package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// What the compiler of machine code sees of register code and of frames.

// Reg is the index of a register.
type Reg = reg

// NoReg stands for a constant operand or an absent register.
const NoReg = noReg

// Instr is an instruction and what is known of it, as they were at one moment.
type Instr struct {
	Op      Opcode
	A, B, C Reg
	K, N    int
	Const   object.Value
	Consts  []object.Value
	List    []Reg
	Target  int // the index that a jump leads to, or 0

	Name     *object.Str
	Keywords *object.Tuple
	Attrs    *ops.AttrCache
	Global   *ops.GlobalCache
	Call     *ops.CallCache

	// Seen holds the classes of its first two operands, a container before its item, where it has left its fast path.
	Seen [2]Classes
	// Usual holds the ones that were recorded first, and so are probably the most frequent.
	Usual [2]Classes
	// Shapes holds the shapes of the first, where its class does not say.
	Shapes []*object.Shape
	// Callees holds the classes and unbound built-ins that it has called.
	Callees []object.Value
	// Sources has a bit for each of ops.Iterators.Sources that the enumerate or the zip of a loop has drawn from, if it had only those.
	Sources uint16
	// Catches is set if it starts an exception handler that has run.
	Catches bool
	// CallsMethods is set if it has called a bound Python function, and CallsOthers if it has called no Python function.
	CallsMethods, CallsOthers bool
	// Spreads has a bit for each length of sequence that it has passed as *args with no keywords.
	Spreads uint32
	// SawOtherInts is set if an operand has been an int that is negative, or longer than 64 bits, and SawLongInts if one had many words.
	SawOtherInts, SawLongInts bool
	// SpreadsLists is set if some of those were lists.
	SpreadsLists bool
	// Functions and Methods hold a model for each code that it has called, unbound or bound, with as many defaults.
	Functions, Methods []*object.Function
	// Failures counts the compilations that it has spoilt, and LoopFailures those
	// that assumed too much on entry to a loop that starts here.
	Failures, LoopFailures int
	// Live has a bit for each temporary that it or a later instruction needs.
	Live    uint64
	Address uintptr
	Offset  int // in the bytecode
}

// Listing is a unit of register code.
type Listing struct {
	Code            *object.Code
	Instrs          []Instr
	Size, FirstTemp int
	// SimpleArgs is the number of parameters if all are positional, or else -1.
	SimpleArgs          int
	Address, FrameBytes uintptr
	// Drained is set if a consumer has let the generator run ahead.
	Drained bool
	// Yields holds the classes of the first items that consumers of numbers have had, ints apart.
	Yields Classes
	// SearchesGlobals is set if its globals keep moving, so that they must be found by name.
	SearchesGlobals bool
	// Focus is the instruction that was about to run when it proved hot, or 0.
	Focus int
	// Unit keeps the code at Address alive.
	Unit *unit
}

// List returns the register code of code, or nil if it has never run.
func List(code *object.Code) *Listing {
	u := lowered(code)
	if u == nil {
		return nil
	}
	l := &Listing{code, make([]Instr, len(u.instrs)), u.size, u.firstTemp, u.simpleArgs, uintptr(unsafe.Pointer(u)), u.frameBytes, u.drained.Load(), Classes(u.yields.Load()),
		u.compilations.moves.Load() > maxMoves, int(u.compilations.focus.Load()), u}
	for i := range u.instrs {
		l.Instrs[i] = u.describe(i)
	}
	return l
}

func (u *unit) describe(i int) Instr {
	in, origin, noted := &u.instrs[i], &u.origins[i], u.feedbackAt(i)
	classes := func(p *uint32) [2]Classes {
		seen := atomic.LoadUint32(p)
		return [2]Classes{Classes(uint16(seen)), Classes(seen >> 16)}
	}
	flags := atomic.LoadUint32(&noted.flags)
	out := Instr{
		Op: in.opcode(), A: in.a, B: in.b, C: in.c, K: int(in.k), N: int(in.n),
		Usual: classes(&noted.firstSeen), Seen: classes(&noted.seen), Failures: int(noted.failures.Load()), LoopFailures: int(noted.loopFailures.Load()),
		Catches: flags&hasCaught != 0, CallsMethods: flags&hasCalledMethod != 0, CallsOthers: flags&hasCalledOther != 0,
		Spreads: flags / hasSpreadNone, SpreadsLists: flags&hasSpreadList != 0,
		SawOtherInts: flags&hasSeenOtherInt != 0, SawLongInts: flags&hasSeenLongInt != 0,
		Live: origin.live, Address: uintptr(unsafe.Pointer(in)), Offset: int(origin.offset),
	}
	out.Functions, out.Methods = listed(noted.functions.Load()), listed(noted.methods.Load())
	out.Shapes, out.Callees = listed(noted.shapes.Load()), listed(noted.callees.Load())
	if out.Op >= OpForIter {
		out.Sources, out.Seen[1] = uint16(out.Seen[1]), 0
	}
	switch op := out.Op; {
	case op == OpConsts:
		out.Consts = unsafe.Slice((*object.Value)(in.aux), in.n)
	case op == OpBytecode, op == OpTuple, op == OpList, op == OpUnpack:
		out.List = in.operands()
	case op == OpCall:
		if out.List, out.Call = in.operands(), in.callee(); in.k != 0 {
			out.Keywords = u.keywords[in.k-1]
		}
	case OpJump <= op && op <= OpJumpMixed, op == OpSend, op >= OpForIter:
		out.Target, out.Const = i+int(in.k)/instrSize, in.constant()
	case OpBinary <= op && op <= OpGetTupleItem:
		out.Attrs, out.Const = in.attrs(), in.constant()
	case OpGetGlobal <= op && op <= OpSetName:
		out.Name, out.Global = u.names[in.k], in.global()
	case op == OpGetAttr, op == OpSetAttr:
		out.Name, out.Attrs = u.names[in.k], in.attrs()
	case op == OpConst:
		out.Const = in.constant()
	}
	return out
}

// Operator returns the operator of OpBinary or one of its forms.
func (in *Instr) Operator() (op object.BinaryOp, inplace bool) {
	return (&instr{n: uint16(in.N)}).operator()
}

// IsComparison reports whether in is one of those that Comparison takes.
func (in *Instr) IsComparison() bool {
	return OpJumpCompare <= in.Op && in.Op <= OpJumpMixed || in.Op == OpBytecode && bytecode.Op(in.B) == bytecode.CompareOp
}

// Comparison returns the operator of COMPARE_OP, or of OpJumpCompare or one of its forms.
func (in *Instr) Comparison() object.CompareOp { return comparison(in.Op, in.K, in.N) }

// ZipWidth returns how many sources the zip of a loop is expected to have.
func (in *Instr) ZipWidth() int { return pick(in.Sources&zipsThree != 0, 3, 2) }

// JumpsOn returns the outcome of its test on which the instruction jumps.
func (in *Instr) JumpsOn() bool { return jumpsOn(in.Op, uint16(in.N)) }

// ClosesInTry reports whether closing the generator at this OpYield runs code.
func (in *Instr) ClosesInTry() bool { return in.N&yieldInTry != 0 }

// Where machine code finds the fields of a thread.
const (
	ThreadTop        = unsafe.Offsetof(thread{}.Top)
	ThreadBase       = unsafe.Offsetof(thread{}.Base)
	ThreadLimit      = unsafe.Offsetof(thread{}.Limit)
	ThreadRuntime    = unsafe.Offsetof(thread{}.Runtime)
	ThreadFrame      = unsafe.Offsetof(thread{}.frame)
	ThreadDepth      = unsafe.Offsetof(thread{}.depth)
	ThreadFrames     = unsafe.Offsetof(thread{}.frames)
	ThreadDepthLimit = unsafe.Offsetof(thread{}.depthLimit)
	ThreadResult     = unsafe.Offsetof(thread{}.result)
	ThreadYielded    = unsafe.Offsetof(thread{}.yielded) // 8 bits
	ThreadChaos      = unsafe.Offsetof(thread{}.chaos)
	ThreadPools      = unsafe.Offsetof(thread{}.pools)
	ThreadOperands   = unsafe.Offsetof(thread{}.operands)
	ThreadSinkFloor  = unsafe.Offsetof(thread{}.sink) + unsafe.Offsetof(sink{}.floor)
	ThreadSinkNext   = unsafe.Offsetof(thread{}.sink) + unsafe.Offsetof(sink{}.next)
	ThreadSinkEnd    = unsafe.Offsetof(thread{}.sink) + unsafe.Offsetof(sink{}.end)
	ThreadObserving  = unsafe.Offsetof(thread{}.observing)
	ThreadResults    = ThreadScratch + unsafe.Offsetof(execmem.Scratch{}.Results)
	ThreadScratch    = unsafe.Offsetof(thread{}.scratch)
)

// Where it finds those of a Frame, a unit and a Generator.
const (
	FramePC       = unsafe.Offsetof(Frame{}.pc)
	FrameRegs     = unsafe.Offsetof(Frame{}.regs)
	FrameFunction = unsafe.Offsetof(Frame{}.fn)
	FrameUnit     = unsafe.Offsetof(Frame{}.unit)
	FrameBack     = unsafe.Offsetof(Frame{}.back)
	FrameResume   = unsafe.Offsetof(Frame{}.resume)
	FrameCalledAt = unsafe.Offsetof(Frame{}.calledAt)
	FrameKept     = unsafe.Offsetof(Frame{}.kept)
	FrameLocals   = unsafe.Offsetof(Frame{}.locals)
	FrameDraining = unsafe.Offsetof(Frame{}.draining) // 8 bits
	FrameExit     = unsafe.Offsetof(Frame{}.exit)     // 8 bits

	InstrSize     = unsafe.Sizeof(instr{})
	InstrOp       = unsafe.Offsetof(instr{}.op) // 32 bits
	InstrResult   = unsafe.Offsetof(instr{}.a)  // 16 bits
	InstrDistance = unsafe.Offsetof(instr{}.k)  // 32 bits, signed

	UnitSimpleArgs  = unsafe.Offsetof(unit{}.simpleArgs)
	UnitFrameBytes  = unsafe.Offsetof(unit{}.frameBytes)
	UnitFirstInstr  = unsafe.Offsetof(unit{}.entry)
	UnitNativeStart = unsafe.Offsetof(unit{}.nativeStart)
	UnitNative      = unsafe.Offsetof(unit{}.nativeEntry)

	GeneratorLock    = unsafe.Offsetof(Generator{}.lock)
	GeneratorRunner  = unsafe.Offsetof(Generator{}.runner)
	GeneratorFrame   = unsafe.Offsetof(Generator{}.frame)
	GeneratorPool    = unsafe.Offsetof(Generator{}.poolWords) // 8 bits
	GeneratorWatched = unsafe.Offsetof(Generator{}.watched)   // 8 bits
)

// Return says what becomes of a frame's result.
type Return = exit

// The kinds of Return that machine code knows.
const (
	ToCaller  = exitToCaller
	ToGo      = exitToGo
	FromInit  = exitInit
	FromNew   = exitNew
	Operator  = exitOperator
	Special   = exitSpecial
	ToForIter = exitForIter
	ToSend    = exitSend
	Resumed   = exitResumed
)
