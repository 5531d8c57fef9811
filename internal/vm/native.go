package vm

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
)

// When code is compiled to machine code, and compiled again. docs/jit.md explains the tier.

// Native is one compilation of a unit.
type Native struct {
	Pages *execmem.Pages
	// Entries holds, by instruction, the address at which a frame that is about
	// to run it can go on in machine code, or 0.
	Entries []uintptr
	// Start is the entry of a generator that has just been made, or 0.
	Start uintptr
	Exits []*Exit
	// Work counts the values that the compiler made for it.
	Work int64
	// Final is set if no compilation will follow.
	Final bool
	// Embedded holds all that the code points to.
	Embedded []any

	exitsTaken atomic.Int64
}

// Tier is a runtime's setting for machine code. It is fixed before any code runs.
type Tier struct {
	// Compile is nil if there is to be none. If final is set, no compilation will follow.
	// It runs beside the program, on no Python thread.
	Compile func(listing *Listing, fn *object.Function, final bool) *Native
	// Eager compiles at once, and waits for that.
	Eager bool
	// OnExit, if set, hears of each exit that causes a compilation.
	OnExit func(code *object.Code, offset int, op Opcode)

	// Started is when the runtime did.
	Started time.Time
	spent   atomic.Int64 // nanoseconds of compiling
}

// canAfford reports whether compiling has left some of its share of the run time. A large
// program warms many functions that never repay their compilation, and this bounds the loss.
func (tier *Tier) canAfford() bool {
	const allowance, share = 15 * time.Millisecond, 3
	return tier.Eager || time.Duration(tier.spent.Load()) < allowance+time.Since(tier.Started)/share
}

// Tiers holds each runtime's Tier.
var Tiers = object.NewPerRuntime[Tier]()

// compilations is a unit's history in the tier.
type compilations struct {
	heat    atomic.Int32
	tried   atomic.Bool
	current atomic.Pointer[Native]
	// all stays as long as the unit, since frames may resume in any of it. Its count is bounded.
	all []*Native
}

const (
	// A thread spends one unit of fuel on each jump and call that it interprets.
	// The unit that is running when the fuel runs out gains heat.
	fullFuel = 1021
	// Operands are recorded for the last stretch of the fuel.
	recordingFuel = 256
	// Calls of Python functions, which have a fast path, are recorded for a shorter one.
	rareFuel = 32
	// A compilation waits until it is likely to pay: for heat in proportion to the unit's
	// length, or for exits in proportion to the work that the last one took.
	baseHeat      = 4
	instrsPerHeat = 2
	exitsPerWork  = 2

	exitsToAbandon  = 5000
	maxCompilations = 14
)

// compiling orders compilations with the counts of failures that they read.
var compiling sync.Mutex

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
	hot := pick(tier.Eager, 1, baseHeat+int32(len(u.instrs))/instrsPerHeat)
	if heat := &u.compilations.heat; heat.Load() < hot {
		heat.Add(1)
	} else if !u.compilations.tried.Load() && tier.canAfford() && compiling.TryLock() {
		tier.compile(u, f.fn, !u.compilations.tried.Swap(true))
	}
	if native := u.compilations.current.Load(); native != nil {
		if entry := native.Entries[u.indexOf(f.pc)+1]; entry != 0 && !t.Requested() {
			f.resume = entry
		} else {
			t.fuel = 0 // try again at the next jump
		}
	}
}

// compile gives u new machine code, or none, if that is still wanted. It takes over compiling, which the caller has locked.
func (tier *Tier) compile(u *unit, fn *object.Function, wanted bool) {
	if !wanted {
		compiling.Unlock()
	} else if tier.Eager {
		tier.compileNow(u, fn)
	} else {
		go tier.compileNow(u, fn)
	}
}

func (tier *Tier) compileNow(u *unit, fn *object.Function) {
	defer compiling.Unlock()
	c := &u.compilations
	var native *Native
	if len(c.all) < maxCompilations {
		start := time.Now()
		native = tier.Compile(List(u.code), fn, len(c.all) == maxCompilations-1)
		tier.spent.Add(int64(time.Since(start)))
	}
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
	f, native := t.frame, e.Native
	in := f.pc.next()
	f.record(in)
	t.misses = 0 // so that the instruction adapts at once
	e.taken.Add(1)
	t.countExit(native, root)
}

// countExit compiles root's unit again if that makes too many exits from native, its machine code.
func (t *thread) countExit(native *Native, root *Frame) {
	current, limit := &root.unit.compilations.current, pick(t.tier.Eager, 2, exitsPerWork*native.Work)
	if native.Final {
		limit += exitsToAbandon
	}
	// Interpreting beats waiting, and the next exit tries again.
	if current.Load() != native || native.exitsTaken.Add(1) < limit || !t.tier.canAfford() || !compiling.TryLock() {
		return
	}
	wanted := current.Load() == native
	if f, in := t.frame, t.frame.pc.next(); wanted {
		if native.blameExits(limit); t.tier.OnExit != nil {
			t.tier.OnExit(f.Code(), int(f.unit.originOf(in).offset), in.opcode())
		}
	}
	t.tier.compile(root.unit, root.fn, wanted)
}

// enterCatcher lets the top frame, which has just caught an exception, handle it in machine code.
func (t *thread) enterCatcher() {
	f := t.frame
	at, native := f.unit.indexOf(f.pc)+1, f.unit.compilations.current.Load()
	if f.unit.feedback.Load() != nil {
		f.unit.feedbackAt(at).add(hasCaught)
	}
	if native == nil || t.Requested() { // only the interpreter polls at a back edge, outside the try
		return
	} else if f.resume = native.Entries[at]; f.resume == 0 && !native.Final {
		t.countExit(native, f)
	}
}

// blameExits marks the instructions behind a good share of the exits taken.
func (n *Native) blameExits(total int64) {
	blamed := map[*uint8]bool{}
	for _, e := range n.Exits {
		last := &e.Frames[len(e.Frames)-1]
		noted := last.Unit.feedbackAt(last.At)
		count := pick(e.Cause == LoopEntry, &noted.loopFailures, &noted.failures)
		if e.taken.Load() > total/8 && !blamed[count] && e.Cause != Unreached {
			blamed[count], *count = true, min(*count+1, 100)
		}
	}
}
