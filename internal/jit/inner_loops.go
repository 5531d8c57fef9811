package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The loops of a pure region. Unlike those of the running frame they have one way in,
// so all that was known before them stays in hand, and only what they write goes round.

// A loopSite is a loop of an inlined function, in a call at one instruction of the function being compiled.
type loopSite struct {
	site
	head int
}

// innerPlan is what passes have learnt of an inner loop.
type innerPlan struct {
	regs []plan
	// allocates is set if it needs a real object in place of a virtual one from before it, and writes if it changes a fresh one.
	allocates, writes bool
}

type innerLoop struct {
	header
	learnt *innerPlan
	start  *state
}

// findInnerLoops finds where each loop starts and ends. A for loop starts at its first step, and its other steps jump there.
func (s *source) findInnerLoops() {
	s.loopEnds = map[int]int{}
	s.walk(1, func(at int) bool {
		if in := &s.Instrs[at]; in.Target != 0 && in.Target <= at {
			head := headOf(in)
			s.loopEnds[head] = max(s.loopEnds[head], at)
			// One with no counter is that of a generator expression, or of its consumer.
			s.hasOwnLoops = s.hasOwnLoops || s.Instrs[head].Op < vm.OpForIter || s.Instrs[head].C != vm.NoReg
		}
		return true
	})
}

func headOf(back *vm.Instr) int {
	if back.Op >= vm.OpForIter {
		return back.Target - 2
	}
	return back.Target
}

// loopsNest reports whether no loop starts in another and ends beyond it.
func (s *source) loopsNest() bool {
	for head, end := range s.loopEnds {
		for inner, innerEnd := range s.loopEnds {
			if head < inner && inner <= end && innerEnd > end {
				return false
			}
		}
	}
	return true
}

// planInnerLoop returns the plan for the loop that starts at the current instruction.
func (b *builder) planInnerLoop() *innerPlan {
	f := b.top()
	where := loopSite{site{b.frames[0].at, f.Code}, f.at}
	if p := b.innerPlans[where]; p != nil && len(p.regs) == len(f.regs) {
		return p
	}
	p := &innerPlan{regs: make([]plan, len(f.regs))}
	for r, s := range f.regs {
		writes := func(outputs []vm.Reg) bool { return slices.Contains(outputs, vm.Reg(r)) }
		written := r > f.Size || slices.ContainsFunc(f.outputs[f.at:f.loopEnds[f.at]+1], writes)
		read := r >= f.Size || f.isRead(vm.Reg(r), f.at)
		p.regs[r] = plan{knowledge: s.knowledge, read: read, carried: read && written, learnt: r > f.Size}
	}
	b.innerPlans[where] = p
	return p
}

// startInnerLoop continues from the header of the loop that paths lead to.
func (b *builder) startInnerLoop(paths []*state) *innerLoop {
	if b.merge(paths); b.pure == nil || !b.top().loopsNest() {
		panic(needsFrame{})
	}
	f, learnt := b.top(), b.planInnerLoop()
	for r, p := range learnt.regs {
		if !p.read {
			f.regs[r] = dead
		} else if learnt.allocates {
			b.allocateReachable(f.regs[r].value)
		}
	}
	b.reviseInnerLoop(learnt, false)
	loop := &innerLoop{header: header{b.f.NewBlock(false), slices.Clone(learnt.regs)}, learnt: learnt}
	b.jumpToHeader(&loop.header)
	b.block = b.f.Place(loop.block)
	b.receive(&loop.header)
	// Another thread may be what ends a while loop. A for loop ends anyway, and may act as if at one moment.
	if learnt.writes || b.in().Op < vm.OpForIter {
		b.heapEpoch, b.layoutEpoch = b.newEpoch(), b.newEpoch()
	}
	if b.in().Op < vm.OpForIter {
		b.pollEpoch = b.newEpoch()
	}
	loop.start = b.clone()
	b.poll()
	return loop
}

// allocateReachable allocates v, or what v holds if it is only part of a closure.
func (b *builder) allocateReachable(v value) {
	if v = b.current(v); v.virtual == 0 {
		return
	}
	switch o := &b.objects[v.virtual-1]; o.shape.Type {
	case object.CellType:
		if content := o.words[cellContent]; content.virtual != 0 {
			b.ref(content)
		}
	case object.FunctionType:
	default:
		b.ref(v)
	}
}

func (b *builder) reviseInnerLoop(learnt *innerPlan, again bool) {
	for r, s := range b.top().regs {
		if p := &learnt.regs[r]; p.carried && b.revise(p, slot{s.value, true}, again) && (again || p.learnt) {
			b.unsettled = true
		}
	}
}

// repeatInnerLoop ends this path with a jump back to the header.
func (b *builder) repeatInnerLoop(loop *innerLoop) {
	if !loop.block.Dominates(b.block) {
		panic(needsFrame{})
	}
	b.reviseInnerLoop(loop.learnt, true)
	if !loop.learnt.writes && (b.heapEpoch != loop.start.heapEpoch || b.layoutEpoch != loop.start.layoutEpoch) {
		loop.learnt.writes, b.unsettled = true, true
	}
	b.jumpToHeader(&loop.header)
	// The next turn starts from the virtual objects as they were before the first.
	for id := range loop.start.reachable() {
		if b.lookUp(materialized(id)) == nil && slices.Equal(b.objects[id-1].words, loop.start.objects[id-1].words) {
			continue
		} else if loop.learnt.allocates && !b.unsettled {
			panic(needsFrame{})
		}
		loop.learnt.allocates, b.unsettled = true, true
	}
}
