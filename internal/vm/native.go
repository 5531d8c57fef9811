package vm

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/timeshare"
)

// When code is compiled to machine code, and compiled again. docs/jit.md explains the tier.

// Native is one compilation of a unit.
type Native struct {
	// The code and its exits hold shapes and tables as if they were values.
	_ object.Unsearched

	Pages *execmem.Pages
	// Entries holds, by instruction, the address at which a frame that is about
	// to run it can go on in machine code, or 0.
	Entries []uintptr
	// Start is the entry of a generator that has just been made, or 0.
	Start uintptr
	Exits []*Exit
	// Work counts the values that the compiler made for it.
	Work int64
	// HasLoops is set if some of the entries are at the heads of loops.
	HasLoops bool
	// Final is set if no compilation will follow.
	Final bool
	// Embedded holds all that the code points to.
	Embedded []any

	namespaces []*Namespace
	exitsTaken atomic.Int64
}

// Tier is a runtime's setting for machine code. It is fixed before any code runs.
type Tier struct {
	// Compile is nil if there is to be none. If final is set, no compilation will follow.
	// It needs no Python thread, and several may run at once.
	Compile func(listing *Listing, fn *object.Function, final bool) *Native
	// Eager compiles at once, and waits for that.
	Eager bool
	// OnExit, if set, hears of each exit that causes a compilation.
	OnExit func(code *object.Code, offset int, op Opcode)

	// Budget is for compiling. A large program warms many functions that never repay that, and this bounds the loss.
	Budget timeshare.Budget

	inBackground atomic.Bool // whether a goroutine of its own is compiling
}

// Tiers holds each runtime's Tier.
var Tiers = object.NewPerRuntime[Tier]()

// compilations is a unit's history in the tier.
type compilations struct {
	heat    atomic.Int64
	tried   atomic.Bool
	busy    atomic.Bool // whether somebody has claimed the next compilation
	current atomic.Pointer[Native]
	// focus is the instruction that was about to run when it proved hot.
	focus atomic.Int32
	moves atomic.Int32 // of its namespaces; see excuse
	// all stays as long as the unit, since frames may resume in any of it. Its count is bounded.
	all  []*Native
	life *life // nil before its first compilation
}

const (
	// A thread spends one unit of fuel on each jump and call that it interprets.
	// The unit that is running when the fuel runs out gains heat.
	fullFuel = 1021
	// Operands are recorded for the last stretch of the fuel, if the unit that ended the one before is nearly hot.
	recordingFuel = 256
	// Calls of Python functions, which have a fast path, are recorded for a shorter one.
	rareFuel = 32
	// Most units never get past quietHeat, and recording would only slow them.
	quietHeat = 8
	// A compilation waits until it is likely to pay: for more heat in proportion to the unit's
	// length, or for exits in proportion to the work that the last one took.
	tellingHeat   = 4
	instrsPerHeat = 16
	exitsPerWork  = 2
	// It waits twice as long for each doublingOverdraft of the budget, so that the hottest units get what there is.
	doublingOverdraft = 6 * time.Millisecond
	// A unit that takes over a quarter of a thread's time for a while is exempt, as a new phase of the program has begun.
	leadPerHeat, clearLead = 3, 96

	// exitsPerLook spaces the looks at the budget, which read the clock, and at the operands.
	exitsPerLook    = 32
	exitsToAbandon  = 5000
	maxCompilations = 14

	// maxUnpolled is the length of the largest unit that a Python thread compiles itself, which takes some milliseconds.
	maxUnpolled = 400
)

// warm follows the end of t's fuel. The top frame, f, is between two instructions.
func (t *thread) warm(f *Frame) {
	u, tier := f.unit, t.tier
	if t.fuel = fullFuel; tier.Compile == nil {
		t.fuel = 1 << 62
		return
	} else if tier.Eager {
		t.fuel = 0
	}
	if u.observation != nil {
		return
	}
	t.recordingFuel, t.rareFuel = recordingFuel, rareFuel
	if c := &u.compilations; !c.tried.Load() {
		telling := tellingHeat + int64(len(u.instrs))/instrsPerHeat
		hot := pick(tier.Eager, 1, quietHeat+tier.dearer(telling))
		if t.leader.gain(u) && c.heat.Load() < hot-telling {
			c.heat.Store(hot - telling)
		}
		if lacking := hot - c.heat.Load(); lacking <= 0 {
			tier.compile(t, u, f.fn, func() bool {
				c.focus.Store(int32(u.indexOf(f.pc) + 1))
				return !c.tried.Swap(true)
			})
		} else if c.heat.Add(1); lacking > telling {
			t.recordingFuel, t.rareFuel = 0, 0
		}
	}
	t.reenter(f)
}

// reenter has the top frame, f, go on in machine code, and reports whether it can do so here. If not, it may at a later loop.
func (t *thread) reenter(f *Frame) bool {
	native := f.unit.compilations.current.Load()
	if native != nil && !t.Requested() {
		f.resume = native.Entries[f.unit.indexOf(f.pc)+1]
	}
	f.seeksLoop = f.resume == 0 && native != nil && native.HasLoops
	return f.resume != 0
}

// A leader is the unit that has had the most of a thread's recent heat.
type leader struct {
	unit uintptr // keeps nothing alive
	lead int
}

// gain counts heat for u, and reports whether that is far ahead.
func (l *leader) gain(u *unit) bool {
	if address := uintptr(unsafe.Pointer(u)); address == l.unit {
		l.lead += leadPerHeat
	} else if l.lead = min(l.lead-1, clearLead); l.lead <= 0 {
		l.unit, l.lead = address, leadPerHeat
	} else {
		return false
	}
	return l.lead >= clearLead
}

// dearer returns what a compilation must have earned, given its usual price and how far the budget is overdrawn.
func (tier *Tier) dearer(price int64) int64 {
	overdraft := min(max(-tier.Budget.Left(), 0), 30*doublingOverdraft)
	price <<= overdraft / doublingOverdraft
	return price + price*int64(overdraft%doublingOverdraft/time.Microsecond)/doublingOverdraft.Microseconds()
}

// compile gives u new machine code, or none, unless that must wait or wanted then reports false. It uses
// a goroutine if a core is free for one. Otherwise that would only take turns with the threads that need the code.
func (tier *Tier) compile(t *thread, u *unit, fn *object.Function, wanted func() bool) {
	busy := &u.compilations.busy
	if !tier.Eager && (tier.inBackground.Load() || busy.Load()) || busy.Swap(true) {
		return
	}
	switch {
	case !wanted():
		busy.Store(false)
	case tier.Eager || len(u.instrs) <= maxUnpolled && usesEveryCore(t.Runtime):
		tier.compileClaimed(u, fn)
	default:
		tier.inBackground.Store(true)
		go func() {
			tier.compileClaimed(u, fn)
			tier.inBackground.Store(false)
		}()
	}
}

func usesEveryCore(r *object.Runtime) bool {
	running := 0
	for _, t := range r.Threads() {
		if !t.Idle() {
			running++
		}
	}
	return r.GIL == nil && running >= runtime.NumCPU()
}

func (tier *Tier) compileClaimed(u *unit, fn *object.Function) {
	defer u.compilations.busy.Store(false)
	c, start := &u.compilations, time.Now()
	if c.life == nil {
		c.life = &life{began: start, globals: globalsOf(fn)}
	}
	var native *Native
	if c.life.compiled++; c.life.compiled <= maxCompilations {
		native = tier.Compile(List(u.code), fn, c.life.compiled == maxCompilations)
	}
	u.install(native)
	took := time.Since(start)
	c.life.spent += took
	tier.Budget.Spend(took)
}

// install makes native, which may be nil, u's machine code.
func (u *unit) install(native *Native) {
	c := &u.compilations
	c.current.Store(native)
	u.nativeStart.Store(0)
	if u.nativeEntry.Store(0); native != nil {
		u.nativeStart.Store(int(native.Start))
		c.all = append(c.all, native)
		u.nativeEntry.Store(int(native.Entries[1]))
	}
}

// noteExit counts an exit that t has just taken from a compilation of root's unit.
func (t *thread) noteExit(e *Exit, root *Frame) {
	if e.Cause == Interrupted {
		t.chaos = 1 + rand.IntN(300)
		return
	}
	if op := t.frame.pc.next().opcode(); op >= OpGetGlobal && op <= OpSetName && e.Native.acceptNewGlobals() {
		return
	}
	// What follows an exit is recorded for a moment, as it may never have run.
	if taken := e.taken.Add(1); taken <= exitsPerLook || taken%exitsPerLook == 0 {
		t.frame.record(t.frame.pc.next())
		t.misses = 0 // so that the instruction adapts at once
		t.fuel, t.recordingFuel, t.rareFuel = min(t.fuel, rareFuel-1), recordingFuel, rareFuel
	}
	t.countExit(e.Native, root)
}

// countExit compiles root's unit again if that makes too many exits from native, its machine code.
func (t *thread) countExit(native *Native, root *Frame) {
	current, limit := &root.unit.compilations.current, pick(t.tier.Eager, 2, exitsPerWork*native.Work)
	if native.Final {
		limit += exitsToAbandon
	}
	// Interpreting beats waiting, and the next exit tries again.
	if current.Load() != native {
		return
	} else if taken := native.exitsTaken.Add(1); taken < limit || !t.tier.Eager && (taken%exitsPerLook != 0 || taken < t.tier.dearer(limit)) {
		return
	}
	t.tier.compile(t, root.unit, root.fn, func() bool {
		if current.Load() != native || t.tier.renew(native, root) {
			return false
		}
		if !t.tier.excuse(root.unit, native) {
			native.blameExits(limit)
		}
		if t.tier.OnExit != nil {
			f, in := t.frame, t.frame.pc.next()
			t.tier.OnExit(f.Code(), int(f.unit.originOf(in).offset), in.opcode())
		}
		return true
	})
}

// enterCatcher lets the top frame, which has just caught an exception, handle it in machine code.
func (t *thread) enterCatcher() {
	f := t.frame
	at, native := f.unit.indexOf(f.pc)+1, f.unit.compilations.current.Load()
	if f.unit.feedback.Load() != nil {
		f.unit.feedbackAt(at).add(hasCaught)
	}
	// With a request, it stays in the interpreter, which alone polls at a back edge, outside the try.
	if !t.reenter(f) && native != nil && native.Entries[at] == 0 && !native.Final {
		t.countExit(native, f)
	}
}

// blameExits marks the instructions behind a good share of the exits taken.
func (n *Native) blameExits(total int64) {
	blamed := map[*atomic.Uint32]bool{}
	for _, e := range n.Exits {
		last := &e.Frames[len(e.Frames)-1]
		noted := last.Unit.feedbackAt(last.At)
		count := pick(e.Cause == LoopEntry, &noted.loopFailures, &noted.failures)
		if e.taken.Load() > total/8 && !blamed[count] && e.Cause != Unreached {
			blamed[count] = true
			count.Add(1)
		}
	}
}
