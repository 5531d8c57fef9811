package vm

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// lowering turns checked bytecode into a unit, in one pass.
type lowering struct {
	*unit
	mode    loweringMode
	listing *bytecode.Listing
	at      int // the bytecode instruction being lowered
	// These grow here, and the unit gets copies that fit.
	instrs  []instr
	origins []origin

	stack              []slot
	uses               []int // by register
	live, operandsLive uint64
	listRoom           []reg
	hoisted            map[object.Value]reg

	// results points to where the last instruction names its results.
	results     []*reg
	resultsRoom [1]*reg
	// calmSince is the first instruction after the last that called or stored anything, or was jumped to.
	calmSince int
	// updateFrom and updateAt are the load and the operator of the update that the next store completes, or 0.
	updateFrom, updateAt int

	isTarget []bool
	starts   []int       // each bytecode instruction's first instruction
	forIters map[int]int // each FOR_ITER's instruction
	counters map[int]reg // of the GET_ITERs and FOR_ITERs that have one
	jumps    []pendingJump

	crossings []*crossing
	prober    *prober // or nil
}

type loweringMode uint8

const (
	ordinarily    loweringMode = iota
	withCrossings              // the same, and noting where a frame can move to the observed lowering
	withObservers
)

type pendingJump struct{ from, toBytecode int }

const (
	maxHoisted   = 48
	maxRegisters = int(noReg) - 1
)

func lower(code *object.Code, listing *bytecode.Listing, mode loweringMode, probing *Probing) (*lowering, error) {
	l := &lowering{mode: mode, listing: listing}
	return l, l.run(code, probing)
}

// A workshop is the memory that checking and lowering need only while they run.
// Importing a module would otherwise leave several times its size in garbage.
type workshop struct {
	listing  bytecode.Listing
	lowering lowering
}

// spareWorkshops are not in a sync.Pool, which would grow one for each P that an importing thread visits.
var spareWorkshops [2]atomic.Pointer[workshop]

func takeWorkshop() *workshop {
	for i := range spareWorkshops {
		if w := spareWorkshops[i].Swap(nil); w != nil {
			return w
		}
	}
	return new(workshop)
}

func (w *workshop) giveBack() {
	if !spareWorkshops[0].CompareAndSwap(nil, w) {
		spareWorkshops[1].Store(w)
	}
}

// lowerOrdinarily checks and lowers code.
func (w *workshop) lowerOrdinarily(code *object.Code, probing *Probing) (*unit, error) {
	if err := w.listing.Check(&code.Code, code.Complete().Constants.Len()); err != nil {
		return nil, object.SystemError.Errorf("invalid bytecode in %s: %s", code.QualName, err)
	}
	l := &w.lowering
	l.listing = &w.listing
	err := l.run(code, probing)
	u := l.unit
	clear(l.instrs)
	clear(l.stack[:cap(l.stack)])
	clear(l.forIters)
	*l = lowering{
		instrs: l.instrs[:0], origins: l.origins[:0], stack: l.stack[:0], jumps: l.jumps[:0],
		uses: l.uses, listRoom: l.listRoom, isTarget: l.isTarget, starts: l.starts, forIters: l.forIters,
	}
	return u, err
}

func (l *lowering) run(code *object.Code, probing *Probing) error {
	l.unit, l.starts = newUnit(code), bytecode.Filled(l.starts, len(l.listing.Instrs), 0)
	l.probing = probing
	l.instrs, l.origins = slices.Grow(l.instrs, len(l.starts)), slices.Grow(l.origins, len(l.starts))
	l.prober = newProber(l)
	l.findTargets()
	constants := l.hoistConstants()
	l.firstTemp = len(l.localNames) + len(constants)
	l.firstTemp += l.allotCounters(l.firstTemp)
	l.size = l.firstTemp
	// The spare temporaries break cycles of moves, and keep an update's operands.
	registers := l.firstTemp + l.listing.MaxDepth + 4 + extremumTemps
	if registers > maxRegisters {
		return object.SystemError.Errorf("%s needs more than %d variables and temporaries", code.QualName, maxRegisters)
	}
	l.uses = bytecode.Filled(l.uses, registers, 0)

	l.emit(instr{op: OpEntry})
	if len(constants) > 0 {
		l.emit(instr{op: OpConsts, a: reg(len(l.localNames)), n: uint16(len(constants)), aux: unsafe.Pointer(&constants[0])})
	}
	l.lowerAll()
	l.at = 0
	l.emit(instr{op: OpEntry})
	l.link()
	return nil
}

func newUnit(code *object.Code) *unit {
	u := &unit{
		simpleArgs: code.ArgCount,
		code:       code,
		names:      internAll(code.Names),
		localNames: internAll(code.LocalsPlusNames),
	}
	if code.TotalArgs() != code.ArgCount {
		u.simpleArgs = -1
	}
	return u
}

func (l *lowering) findTargets() {
	l.isTarget = bytecode.Filled(l.isTarget, len(l.listing.Instrs)+1, false)
	for _, in := range l.listing.Instrs {
		if in.Target >= 0 && in.Op != bytecode.EndAsyncFor {
			l.isTarget[in.Target] = true
		}
	}
	for _, entry := range l.listing.Entry {
		l.isTarget[entry] = true
	}
}

// hoistConstants gives a register to each constant that a loop uses, to be loaded on entry.
func (l *lowering) hoistConstants() (constants []object.Value) {
	instrs := l.listing.Instrs
	loopStart := len(instrs)
	for i := len(instrs) - 1; i >= 0 && len(constants) < maxHoisted; i-- {
		if instrs[i].Op == bytecode.JumpBackward && l.listing.Depth[i] >= 0 {
			loopStart = min(loopStart, instrs[i].Target)
		}
		if i < loopStart {
			continue
		}
		v := l.constantOf(&instrs[i])
		if _, known := l.hoisted[v]; v.IsNil() || known || l.isFolded(i, v) {
			continue
		}
		if l.hoisted == nil {
			l.hoisted = map[object.Value]reg{}
		}
		l.hoisted[v] = reg(len(l.localNames) + len(constants))
		constants = append(constants, v)
	}
	return constants
}

// isFolded reports whether the constant v, loaded at i, needs no register of its own.
func (l *lowering) isFolded(i int, v object.Value) bool {
	if i+1 == len(l.listing.Instrs) {
		return true
	}
	switch next := &l.listing.Instrs[i+1]; next.Op {
	case bytecode.ReturnValue, bytecode.StoreFast, bytecode.CallKw, bytecode.MakeFunction:
		return true
	case bytecode.BinaryOp:
		_, folds := addend(next.Arg, v)
		return folds
	}
	return false
}

func (l *lowering) constantOf(in *bytecode.Instr) object.Value {
	switch in.Op {
	case bytecode.LoadConst:
		return l.code.Constants.At(in.Arg)
	case bytecode.LoadSmallInt:
		return object.Int(in.Arg)
	}
	return object.Nil
}

func (l *lowering) lowerAll() {
	fallsIn := true
	for l.at = 0; l.at < len(l.listing.Instrs); l.at++ {
		depth := l.listing.Depth[l.at]
		if depth < 0 {
			continue
		}
		if l.isTarget[l.at] {
			if fallsIn {
				l.settle(len(l.stack))
			}
			l.keepResumptionApart()
			l.restart(depth)
		}
		l.noteCrossing(l.at)
		if l.mode == withObservers {
			l.settle(len(l.stack))
		}
		l.starts[l.at] = len(l.instrs)
		if l.mode == withObservers {
			l.emit(instr{op: OpObserve, k: int32(l.at)})
			l.disturb()
		}
		in := &l.listing.Instrs[l.at]
		if in.Op == bytecode.Resume && in.Arg&3 == bytecode.ResumeAtStart {
			l.resumeOffset = in.Offset
		}
		if !l.rearrange(in) {
			if covering := l.listing.Covering[l.at]; covering >= 0 {
				l.settle(min(l.listing.Handlers[covering].Depth, len(l.stack)))
			}
			l.prober.probe(in)
			l.lowerOne(in)
		}
		fallsIn = !in.Op.Is(bytecode.Stops)
	}
}

// following returns the n'th bytecode instruction after this one, if control can only run straight to it.
func (l *lowering) following(n int) bytecode.Instr {
	for i := l.at + 1; i <= l.at+n; i++ {
		if l.mode == withObservers || i >= len(l.listing.Instrs) || l.isTarget[i] || l.listing.Covering[i] != l.listing.Covering[l.at] {
			return bytecode.Instr{Op: bytecode.Nop}
		}
	}
	return l.listing.Instrs[l.at+n]
}

func (l *lowering) emit(in instr) *instr {
	l.instrs = append(l.instrs, in)
	l.origins = append(l.origins, origin{
		offset: int32(l.listing.Instrs[l.at].Offset), catcher: int32(l.listing.Covering[l.at]), live: l.live | l.operandsLive,
	})
	l.results = nil
	if in.op != OpMove && in.op != OpConst {
		l.operandsLive = 0
	}
	return &l.instrs[len(l.instrs)-1]
}

// produce emits an instruction and pushes its result, a.
func (l *lowering) produce(in instr) *instr {
	emitted := l.emit(in)
	emitted.a = l.result()
	l.results = append(l.resultsRoom[:0], &emitted.a)
	return emitted
}

// disturb notes that the last instruction may have changed anything.
func (l *lowering) disturb() { l.calmSince = len(l.instrs) }

func (l *lowering) emitJump(in instr, toBytecode int) {
	l.emit(in)
	l.jumps = append(l.jumps, pendingJump{len(l.instrs) - 1, toBytecode})
}

func (l *lowering) link() {
	for _, jump := range l.jumps {
		l.instrs[jump.from].k = int32((l.starts[jump.toBytecode] - jump.from) * instrSize)
	}
	for i, h := range l.listing.Handlers {
		l.catchers = append(l.catchers, catcher{l.starts[l.listing.Entry[i]], l.home(h.Depth), h.Lasti, discardsException(l.listing.Instrs[l.listing.Entry[i]:])})
	}
	l.unit.instrs, l.unit.origins = slices.Clone(l.instrs), slices.Clone(l.origins)
	l.entry = &l.unit.instrs[0]
	l.size = max(l.size, 1)
	l.capacity = max(l.size, l.firstTemp+l.listing.MaxDepth+1)
	l.frameBytes = uintptr(l.capacity+1) * unsafe.Sizeof(object.Nil)
}
