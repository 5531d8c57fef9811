package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// resume makes s the current state.
func (b *builder) resume(s *state) {
	if b.state = s; s.block.ID == ssa.Unplaced {
		b.f.Place(s.block)
	}
}

// when runs body, which must end its paths, in the state where c holds. It
// reports whether c may be false, in which case that state is the current one.
func (b *builder) when(c condition, body func()) bool {
	if b.holds(c) {
		body()
		return false
	} else if b.holds(c.not()) {
		return true
	}
	other := b.clone()
	b.block, other.block = b.split(c)
	b.resume(b.state)
	b.assume(c)
	body()
	b.resume(other)
	b.assume(c.not())
	return true
}

// rarely is when, for a body that belongs out of line.
func (b *builder) rarely(c condition, body func()) {
	b.when(c, func() {
		b.block.Cold = true
		body()
	})
}

// branch runs one of two bodies, as c decides.
func (b *builder) branch(c condition, ifTrue, ifFalse func()) {
	if b.when(c, ifTrue) {
		ifFalse()
	}
}

// junction is where paths meet.
type junction struct {
	*builder
	paths []*state
	block *ssa.Block
	args  [][]*ssa.Value // by path
}

// merge continues from the meeting of paths, all of which are at one instruction.
func (b *builder) merge(paths []*state) {
	if b.resume(paths[0]); len(paths) == 1 {
		return
	}
	j := junction{b, paths, b.f.NewBlock(false), make([][]*ssa.Value, len(paths))}
	for slices.ContainsFunc(paths, (*state).holdsVirtual) && j.allocateDisputed() {
	}
	b.state = paths[0]
	merged := b.clone()
	for depth, f := range merged.frames {
		f.kept = j.join(func(s *state) value { return s.frames[depth].kept })
		for r := range f.regs {
			f.regs[r] = j.joinSlot(depth, r)
		}
	}
	for id := range paths[0].reachable() {
		for i := range merged.objects[id-1].words {
			merged.setWord(id, i, j.join(func(s *state) value { return s.objects[id-1].words[i] }))
		}
	}
	for i, s := range paths {
		b.resume(s)
		s.block.End(b.f.NewValue(ssa.Jump, ssa.Void, j.args[i]...), j.block)
		merged.repeatable = min(merged.repeatable, s.repeatable)
		if s.heapEpoch != merged.heapEpoch {
			merged.heapEpoch = b.newEpoch()
		}
		if s.layoutEpoch != merged.layoutEpoch {
			merged.layoutEpoch = b.newEpoch()
		}
		if s.pollEpoch != merged.pollEpoch {
			merged.pollEpoch = b.newEpoch()
		}
	}
	merged.block, merged.exit = b.f.Place(j.block), nil
	b.resume(merged)
}

// eachHolder visits the places where frames hold values, as functions of a path.
func (j *junction) eachHolder(visit func(of func(*state) value)) {
	for depth, f := range j.paths[0].frames {
		visit(func(s *state) value { return s.frames[depth].kept })
		for r := range f.regs {
			visit(func(s *state) value { return s.frames[depth].regs[r].value })
		}
	}
}

// references counts the places in s that hold a virtual object.
func (j *junction) references(s *state, id int) (n int) {
	count := func(v value) {
		if v.virtual == id {
			n++
		}
	}
	j.eachHolder(func(of func(*state) value) { count(of(s)) })
	for other := range s.reachable() {
		for _, word := range s.objects[other-1].words {
			count(word)
		}
	}
	return n
}

// allocateDisputed allocates virtual objects that the paths do not agree on, and reports whether it has changed anything.
func (j *junction) allocateDisputed() (changed bool) {
	settle := func(of func(*state) value) {
		first := of(j.paths[0]).virtual
		same, alike := true, true
		for _, s := range j.paths {
			id := of(s).virtual
			alike = alike && id != 0 && first != 0 && s.objects[id-1].isLike(&j.paths[0].objects[first-1])
			same = same && id == first
		}
		if changed || same && (first == 0 || alike) {
			return
		}
		changed = true
		if alike && !slices.ContainsFunc(j.paths, func(s *state) bool { return j.references(s, of(s).virtual) > 1 }) {
			j.unify(of)
			return
		}
		for _, s := range j.paths {
			if id := of(s).virtual; id != 0 {
				j.resume(s)
				j.materialize(id)
			}
		}
	}
	j.eachHolder(settle)
	for id := range j.paths[0].reachable() {
		for i := 0; !changed && i < len(j.paths[0].objects[id-1].words); i++ {
			settle(func(s *state) value { return s.objects[id-1].words[i] })
		}
	}
	return changed
}

// unify makes one object of those that each path has in one place, and nowhere else.
func (j *junction) unify(of func(*state) value) {
	j.numObjects++
	for _, s := range j.paths {
		v := of(s)
		s.objects = append(s.objects, make([]virtual, j.numObjects-len(s.objects))...)
		s.objects[j.numObjects-1] = s.objects[v.virtual-1]
		renamed := v
		renamed.virtual = j.numObjects
		s.replaceVirtual(v.virtual, renamed)
	}
}

// common returns what is true of both a and b.
func common(a, b knowledge) knowledge {
	if a.class != b.class {
		a.class = ssa.Ref
	}
	if a.typ != b.typ {
		a.typ = nil
	}
	a.bound = a.bound && b.bound
	return a
}

// summary returns what is true of a place on every path, and whether it holds the very same value.
func (j *junction) summary(of func(*state) value) (v value, same bool) {
	first := of(j.paths[0])
	v.knowledge, same = first.knowledge, true
	var choices []object.Value
	for _, s := range j.paths {
		other := of(s)
		v.knowledge, same = common(v.knowledge, other.knowledge), same && other == first
		if _, ok := object.AsFunction(other.constant.OrNone()); ok && !slices.Contains(choices, other.constant) {
			choices = append(choices, other.constant)
		}
	}
	if same {
		return first, true
	}
	if choices != nil {
		v.choices = &choices
	}
	return v, false
}

func (j *junction) join(of func(*state) value) value {
	v, same := j.summary(of)
	if same {
		return v
	}
	if !slices.ContainsFunc(j.paths, func(s *state) bool { return !j.isUnsigned(of(s)) }) {
		return j.joinUnsigned(of)
	}
	v.ssa = j.f.AddParam(j.block, v.class)
	for i, s := range j.paths {
		j.resume(s)
		j.args[i] = append(j.args[i], j.convert(of(s), v.class))
	}
	return v
}

func (j *junction) joinUnsigned(of func(*state) value) value {
	for i, s := range j.paths {
		j.args[i] = append(j.args[i], j.asUnsigned(of(s)))
	}
	j.state = &state{block: j.block}
	return j.unsignedValue(j.f.AddParam(j.block, ssa.Int))
}

// convert returns v as a word, or unboxed.
func (b *builder) convert(v value, class ssa.Class) *ssa.Value {
	if class == ssa.Ref {
		return b.ref(v)
	}
	return b.as(class, v)
}

func (j *junction) joinSlot(depth, r int) slot {
	of := func(s *state) value { return s.frames[depth].regs[r].value }
	dirty := slices.ContainsFunc(j.paths, func(s *state) bool { return s.frames[depth].regs[r].dirty })
	if v, same := j.summary(of); same || !dirty && depth == 0 {
		return slot{v, dirty} // it can be read from its register again
	}
	for _, s := range j.paths {
		j.resume(s)
		j.fetch(&s.frames[depth].regs[r], r)
	}
	return slot{j.join(of), true}
}

// plan is what a loop's header assumes of a register.
type plan struct {
	knowledge
	// carried is set if the value goes round the loop in a machine register, and not in the frame.
	carried bool
	// unsigned is set if it goes round as the bits of an unsignedValue.
	unsigned bool
	// learnt is set once a jump back has been seen, after which the knowledge can only shrink.
	learnt, read bool
}

// header is a loop's first block.
type header struct {
	block *ssa.Block
	plans []plan
}

// startLoop continues from the header of the loop at the current instruction, which paths lead to.
func (b *builder) startLoop(at int, paths []*state) *header {
	if b.plans[at] == nil {
		for r := range b.root.Size {
			b.plans[at] = append(b.plans[at], plan{knowledge: anything.knowledge, read: b.root.isRead(vm.Reg(r), at)})
		}
	}
	h := &header{b.f.NewBlock(false), slices.Clone(b.plans[at])}
	for _, s := range paths {
		b.resume(s)
		b.enterLoop(h, false)
	}
	b.f.Place(h.block).Dominator = nil
	b.resume(b.frameState(h.block))
	for r, p := range h.plans {
		if s := &b.top().regs[r]; !s.known {
			s.knowledge = p.knowledge
		}
	}
	b.receive(h)
	b.moveTo(at)
	b.poll()
	return h
}

// receive gives a header, the current block, a parameter for each register that goes round.
func (b *builder) receive(h *header) {
	for r, p := range h.plans {
		if s := &b.top().regs[r]; p.unsigned {
			*s = slot{b.unsignedValue(b.f.AddParam(h.block, ssa.Int)), true}
		} else if p.carried {
			*s = slot{value{knowledge: p.knowledge, ssa: b.f.AddParam(h.block, p.class)}, true}
		}
	}
}

// enterLoop ends this path with a jump to a loop's header, from inside it or not.
func (b *builder) enterLoop(h *header, again bool) {
	f := b.top()
	b.exit = nil
	for r := range f.regs {
		if p := &b.plans[f.at][r]; p.read && !f.isConstant(r) && b.revise(p, f.regs[r], again) {
			b.unsettled = true
		}
	}
	if b.unsettled { // this pass will be thrown away
		b.bail(vm.LoopEntry)
		return
	}
	b.flush(func(r int) bool { return !h.plans[r].carried }, true)
	b.exit = b.newExit(vm.LoopEntry)
	b.jumpToHeader(h)
}

// jumpToHeader ends this path, having guarded what the header assumes.
func (b *builder) jumpToHeader(h *header) {
	var args []*ssa.Value
	for r, p := range h.plans {
		if s := b.top().regs[r]; p.unsigned {
			args = append(args, b.asUnsigned(b.get(vm.Reg(r))))
		} else if p.carried || !b.inlined() && common(p.knowledge, s.knowledge) != p.knowledge {
			if w := b.conform(b.get(vm.Reg(r)), p.knowledge); p.carried {
				args = append(args, w)
			}
		}
	}
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, args...), h.block)
}

func (f *frame) isConstant(r int) bool {
	_, ok := f.constants[vm.Reg(r)]
	return ok
}

// revise fits a plan to a value that reaches the header, and reports whether that changes it.
func (b *builder) revise(p *plan, s slot, again bool) bool {
	before, k := *p, s.knowledge
	if s.virtual != 0 && !b.objects[s.virtual-1].shape.Type.Has(object.Heap) {
		k.typ = b.objects[s.virtual-1].shape.Type
	}
	unknown := k.class == ssa.Ref && k.typ == nil && !s.known && s.virtual == 0
	if again {
		p.unsigned = (p.unsigned || !p.learnt) && s.dirty && b.unsigned[s.ssa] != nil
	} else if b.in().LoopFailures > 0 || s.known && !fitsUnsigned(s.constant) {
		p.unsigned = false
	}
	switch {
	case again && !p.learnt:
		p.knowledge, p.learnt = k, true
	case !again && unknown && b.in().LoopFailures == 0: // a guard will see to it
	default:
		p.knowledge = common(p.knowledge, k)
	}
	p.carried = p.carried || again && s.dirty
	return p.knowledge != before.knowledge || p.carried != before.carried || p.unsigned != before.unsigned
}

// conform guards that k is true of v, and returns v in k's class.
func (b *builder) conform(v value, k knowledge) *ssa.Value {
	if k.class != ssa.Ref {
		return b.as(k.class, v)
	}
	if w := b.ref(v); k.bound && !v.bound {
		b.present(w)
	}
	if k.typ != nil {
		return b.exactly(v, k.typ)
	}
	return b.ref(v)
}
