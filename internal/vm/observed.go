package vm

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// Tracing, profiling and the ticks GIL run a second lowering of the same code.
// It fuses nothing, keeps the bytecode's stack settled, and has an OpObserve
// before each bytecode instruction. Both lowerings lay a frame out alike, so a
// running frame can move from one to the other.

// observedForm is the observed lowering of a unit, with the way into it.
type observedForm struct {
	unit *unit
	// crossings says, by instruction of the ordinary unit, where a frame that is about to run it stands.
	crossings []*crossing
}

// crossing is a place in the bytecode, and where the ordinary lowering has the stack there.
type crossing struct {
	index int
	stack []slot
}

// observation is what an observed unit knows of its bytecode.
type observation struct {
	ordinary *unit
	listing  *bytecode.Listing
	places   []place // by bytecode instruction
}

type place struct {
	line       int
	startsLine bool
	observe    int // its OpObserve
	ordinary   int // its first instruction in the ordinary unit if it is a jump's target, or 0
}

func (u *unit) observedForm() *observedForm {
	if form := u.observed.Load(); form != nil {
		return form
	}
	// Lowering is repeatable, so the crossings need not be kept for code that nobody observes.
	listing, _ := bytecode.Check(&u.code.Code, u.code.Constants.Len())
	ordinary, _ := lower(u.code, listing, withCrossings, u.probing)
	observed, _ := lower(u.code, listing, withObservers, u.probing)
	observed.size, observed.capacity, observed.frameBytes = u.capacity, u.capacity, u.frameBytes
	observed.observation = &observation{u, listing, placesOf(observed, ordinary)}
	u.observed.CompareAndSwap(nil, &observedForm{observed.unit, ordinary.crossings})
	return u.observed.Load()
}

func placesOf(observed, ordinary *lowering) []place {
	instrs := observed.listing.Instrs
	places := make([]place, len(instrs))
	i := 0
	for location := range observed.code.Locations() {
		for ; i < len(instrs) && instrs[i].Offset < location.End; i++ {
			places[i].line = location.Line
		}
	}
	line, begun := -1, false
	for i, in := range instrs {
		p := &places[i]
		if p.observe = observed.starts[i]; observed.isTarget[i] {
			p.ordinary = ordinary.starts[i]
		}
		switch in.Op {
		case bytecode.Resume:
			begun = true
		case bytecode.EndAsyncFor, bytecode.EndSend, bytecode.EndFor, bytecode.PopIter:
			// These belong to the jump that leads to them.
		default:
			arrived := observed.isTarget[i] || i > 0 && (instrs[i-1].Op == bytecode.PopIter || instrs[i-1].Op == bytecode.EndSend)
			if p.startsLine = begun && p.line >= 0 && (p.line != line || arrived); begun {
				line = p.line
			}
		}
	}
	return places
}

// noteCrossing records the stack before the bytecode instruction with the index.
// Of those that lead to one instruction, the first is the place to cross at,
// unless a later one is a jump's target.
func (l *lowering) noteCrossing(index int) {
	if l.mode != withCrossings {
		return
	}
	for len(l.crossings) <= len(l.instrs) {
		l.crossings = append(l.crossings, nil)
	}
	if at := &l.crossings[len(l.instrs)]; *at == nil || l.isTarget[index] {
		*at = &crossing{index, append([]slot(nil), l.stack...)}
	}
}

// redirectCrossing follows the redirection of the last instruction's result to a local.
func (l *lowering) redirectCrossing(result, local reg) {
	if len(l.instrs) < len(l.crossings) {
		for i, s := range l.crossings[len(l.instrs)].stack {
			if s.reg == result {
				l.crossings[len(l.instrs)].stack[i].reg = local
			}
		}
	}
}

// keepResumptionApart precedes a jump's target. A frame that starts or resumes
// must cross before its RESUME, so it cannot share an instruction with jumps.
func (l *lowering) keepResumptionApart() {
	switch l.instrs[len(l.instrs)-1].op {
	case OpEntry, OpConsts, OpGenerate, OpYield:
		l.emit(instr{op: OpJump, k: int32(instrSize)})
	}
}

// adopt moves the top frame, which is between two instructions, to the observed
// lowering. In the few places where it cannot cross, it does so a little later.
func (t *thread) adopt(f *Frame) {
	if f.unit.observation != nil || t.notifying && !t.Ticking {
		return
	}
	form, next := f.unit.observedForm(), f.pc.next()
	if next.opcode() == OpConsts {
		_ = loadConsts(t, f, next)
		next = next.next()
	}
	if i := f.unit.indexOf(next); next.opcode() == OpJump && (i >= len(form.crossings) || form.crossings[i] == nil) {
		next = next.target()
	}
	i := f.unit.indexOf(next)
	if i >= len(form.crossings) || form.crossings[i] == nil {
		return
	}
	c := form.crossings[i]
	values := t.Push(len(c.stack))
	for depth, s := range c.stack {
		if values[depth] = s.constant; s.reg != noReg {
			values[depth] = f.regs.get(s.reg)
		}
	}
	for depth, v := range values {
		f.regs.set(reg(f.unit.firstTemp+depth), v)
	}
	t.Pop(values)
	o := form.unit.observation
	f.observedAt = int32(bytecode.IndexAt(o.listing.Instrs, f.Lasti()))
	f.unit, f.pc = form.unit, &form.unit.instrs[o.places[c.index].observe-1]
}

// observe is OpObserve's handler.
func observe(t *thread, f *Frame, in *instr) error {
	o, index := f.unit.observation, int(in.k)
	f.exit |= exitSeen // leaving must pass through a handler, and so by adopt
	previous := int(f.observedAt)
	f.observedAt = in.k
	if t.Ticking {
		t.Tick(1)
		if err := t.Poll(); err != nil {
			return err
		}
	}
	if err := t.endNativeCall(f, CReturn); err != nil {
		return err
	}
	if t.events() != 0 {
		return t.report(f, o, previous, index)
	}
	if start := o.places[index].ordinary; start != 0 && t.observing.Load() == 0 {
		clear(f.regs.slice(f.unit.size)[o.ordinary.size:])
		f.unit, f.pc = o.ordinary, &o.ordinary.instrs[start-1]
	}
	return nil
}

// interests holds the events that a runtime's tools want from every thread.
type interests struct {
	sync.Mutex
	events EventSet
}

var runtimeInterests = object.NewPerRuntime[interests]()

// WatchThread sets the events that target reports for its own tracer and profiler.
func WatchThread(target *object.Thread, events EventSet) {
	shared := runtimeInterests.Get(target)
	shared.Lock()
	defer shared.Unlock()
	own(target).ownEvents = events
	own(target).updateInterests(shared)
}

// WatchRuntime sets the events that every thread of r reports.
func WatchRuntime(r *object.Runtime, events EventSet) {
	shared := runtimeInterests.Of(r)
	shared.Lock()
	defer shared.Unlock()
	shared.events = events
	for _, t := range r.Threads() {
		own(t).updateInterests(shared)
	}
}

// ticking is the bit of thread.observing that no event has.
const ticking = 1 << NumEvents

func (t *thread) updateInterests(shared *interests) {
	t.observing.Store(int(t.ownEvents|shared.events) | pick(t.Ticking, ticking, 0))
	if t.observing.Load() != 0 {
		object.EverObserved.Store(true)
	}
	t.Request(sched.Finalize) // any request takes it out of the dispatch loop's fast paths
}

// events returns the events that t should report now.
func (t *thread) events() EventSet {
	return pick(t.notifying, 0, EventSet(t.observing.Load()&^ticking))
}
