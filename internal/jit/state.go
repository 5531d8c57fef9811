package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// state is the interpreter's state on one path, in terms of SSA values. Machine
// code writes a register only when something else is about to look at it.
type state struct {
	block *ssa.Block
	// frames holds the running frame, then those being inlined, which exist only here.
	frames                            []*frame
	objects                           []virtual
	heapEpoch, layoutEpoch, pollEpoch int
	exit                              *ssa.Exit  // to before the current instruction, once made
	fallback                          *ssa.Block // if set, where its guards lead instead
	// repeatable counts down the instructions for which a call being inlined may yet start again. A store ends that.
	repeatable int
}

type frame struct {
	*source
	fn *object.Function
	at int
	// regs holds the registers. In an inlined frame one more follows them, for the function.
	regs []slot
	// For an inlined frame: what becomes of its result, and the instance or class that goes with that.
	returns vm.Return
	kept    value
	// consumer is set for a generator expression.
	consumer *consumer
}

// slot is a register. Unless it is dirty, the frame in memory holds its value too, or needs none.
type slot struct {
	value
	dirty bool
}

var dead = slot{value: constantValue(object.Nil)}

// clone returns a copy of the current state.
func (b *builder) clone() *state {
	c := b.paths.New(*b.state)
	c.frames, c.objects = slices.Clone(c.frames), slices.Clone(c.objects)
	for i, f := range c.frames {
		c.frames[i] = b.calls.New(*f)
		c.frames[i].regs = b.slots.Copy(f.regs)
	}
	return c
}

func (s *state) top() *frame   { return s.frames[len(s.frames)-1] }
func (s *state) in() *vm.Instr { return &s.top().Instrs[s.top().at] }
func (s *state) inlined() bool { return len(s.frames) > 1 }

// moveTo makes an instruction the current one, and forgets the temporaries that are done with.
func (s *state) moveTo(at int) {
	f := s.top()
	f.at, s.exit, s.fallback = at, nil, nil
	inputs := f.inputs[at]
	for r := f.FirstTemp; r < f.Size; r++ {
		if f.Instrs[at].Live&(1<<(r-f.FirstTemp)) == 0 && !slices.Contains(inputs, vm.Reg(r)) {
			f.regs[r] = dead
		}
	}
}

func (b *builder) register(r int) place { return field(b.registers, 8*r) }

// get returns the value of one of the top frame's registers.
func (b *builder) get(r vm.Reg) value { return b.fetch(&b.top().regs[r], int(r)) }

func (b *builder) fetch(s *slot, r int) value {
	if s.inRegisterOnly() {
		if s.ssa = b.load(ssa.Ref, b.register(r)); s.class != ssa.Ref {
			b.immediate[s.ssa] = true
			s.ssa = b.unbox(s.ssa, s.class)
		}
	}
	return s.value
}

// right returns the current instruction's operand c, or the constant that stands for it.
func (b *builder) right() value {
	if b.in().C == vm.NoReg {
		return constantValue(b.in().Const)
	}
	return b.get(b.in().C)
}

func (b *builder) gather(list []vm.Reg) []value {
	values := make([]value, len(list))
	for i, r := range list {
		values[i] = b.get(r)
	}
	return values
}

func (b *builder) set(r vm.Reg, v value) { b.top().regs[r] = slot{v, true} }

// flush writes the chosen registers of the running frame. If SSA values outlive
// it, the collector must also see what is overwritten, as they may come from that.
func (b *builder) flush(chosen func(r int) bool, outlived bool) {
	regs := b.frames[0].regs
	words := make([]*ssa.Value, len(regs))
	for r := range regs { // boxing can return to Go, so it all comes first
		if regs[r].dirty && chosen(r) {
			words[r] = b.ref(regs[r].value)
		}
	}
	for r, w := range words {
		if w == nil {
			continue
		}
		if outlived {
			b.storeSeen(b.register(r), w)
		} else {
			b.storeFresh(b.register(r), w)
		}
		s := &regs[r]
		if s.dirty = false; !s.known && s.class != ssa.Ref && b.boxes[s.ssa] == nil && !b.small[s.ssa] {
			s.value = valueOf(w) // it may have needed a box
		}
	}
}

func all(int) bool { return true }

// forget drops the SSA value of a register that is not dirty.
func (s *slot) forget() {
	if !s.known {
		s.value = value{knowledge: s.knowledge, choices: s.choices}
	}
}

// fewValues bounds what a frugal compilation holds between instructions, and what one instruction takes.
const fewValues = 10

// valuesInHand counts the SSA values and virtual objects that the frames hold.
func (s *state) valuesInHand() (n int) {
	count := func(v value) {
		if v.ssa != nil || v.virtual != 0 {
			n++
		}
	}
	for _, f := range s.frames {
		for _, r := range f.regs {
			count(r.value)
		}
	}
	for id := range s.reachable() {
		for _, word := range s.objects[id-1].words {
			count(word)
		}
	}
	return n
}

// unload brings the running frame's registers up to date, and goes on with nothing in hand.
func (b *builder) unload() {
	if b.inlined() {
		panic(needsFrame{})
	}
	b.flush(all, false)
	b.startBlock()
	b.exit, b.fallback = nil, nil
	b.forgetValues()
}

// forgetValues starts the current block with no SSA value from before it.
func (b *builder) forgetValues() {
	b.block.Dominator = nil
	for r := range b.top().regs {
		b.top().regs[r].forget()
	}
}

// currentExit returns the exit to before the current instruction.
func (b *builder) currentExit() *ssa.Exit {
	if b.exit == nil {
		b.exit = b.newExit(vm.Guard)
	}
	return b.exit
}

// bail ends this path with an exit, or as a failed guard does.
func (b *builder) bail(cause vm.Cause) {
	if cause == vm.Guard && b.fallback != nil {
		b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), b.fallback)
		return
	}
	v := b.f.NewValue(ssa.SideExit, ssa.Void)
	v.Exit = b.newExit(cause)
	b.block.End(v)
}

// exitWriter describes values to an exit.
type exitWriter struct {
	*builder
	out         *vm.Exit
	values      []*ssa.Value
	described   []described
	pins, words int
}

// described is where an exit finds an SSA value or a virtual object.
type described struct {
	ssa     *ssa.Value
	virtual int
	source  vm.Source
}

func (b *builder) newExit(cause vm.Cause) *ssa.Exit {
	if b.pure != nil {
		return b.pure.exitFor(cause)
	}
	w := exitWriter{builder: b, out: &vm.Exit{Native: b.native, Cause: cause}, described: make([]described, 0, 16)}
	for depth, f := range b.frames {
		out := vm.ExitFrame{Unit: f.Unit, At: f.at, Return: f.returns}
		if depth > 0 {
			out.Function, out.Kept = w.source(f.regs[f.Size].value), w.source(f.kept)
		}
		for r, s := range f.regs[:f.Size] {
			if s.dirty {
				out.Regs = append(out.Regs, vm.Assignment{Index: r, Source: w.source(s.value)})
			}
		}
		w.out.Frames = append(w.out.Frames, out)
	}
	b.exits = append(b.exits, w.out)
	return &ssa.Exit{ID: len(b.exits) - 1, Values: w.values}
}

func (w *exitWriter) source(v value) vm.Source {
	if v == newLock {
		return vm.Source{Kind: vm.FromLock}
	} else if v.known {
		return vm.Source{Const: v.constant}
	}
	if i := slices.IndexFunc(w.described, func(d described) bool { return d.ssa == v.ssa && d.virtual == v.virtual }); i >= 0 {
		return w.described[i].source
	} else if v.virtual != 0 {
		return w.object(v.virtual)
	}
	s := vm.Source{Kind: vm.FromPin, At: w.pins}
	held := v.ssa
	if n := w.unsigned[v.ssa]; n != nil {
		s, held = vm.Source{Kind: vm.FromUnsigned, At: w.words}, n
		w.words++
	} else if v.class == ssa.Ref {
		w.pins++
	} else {
		s = vm.Source{Kind: [...]vm.SourceKind{ssa.Int: vm.FromInt, ssa.Float: vm.FromFloat}[v.class], At: w.words}
		w.words++
	}
	w.values, w.described = append(w.values, held), append(w.described, described{v.ssa, 0, s})
	return s
}

func (w *exitWriter) object(id int) vm.Source {
	o, s := &w.objects[id-1], vm.Source{Kind: vm.FromObject, At: len(w.out.Objects)}
	w.described, w.out.Objects = append(w.described, described{nil, id, s}), append(w.out.Objects, vm.ExitObject{})
	out := vm.ExitObject{Words: o.prefix + len(o.words), Prefix: o.prefix, IsComplex: o.isComplex(), Keys: o.keys}
	if o.prefix > 0 {
		out.Fields = append(out.Fields, vm.Assignment{Index: o.prefix - 1, Source: vm.Source{Kind: vm.FromLock}})
	}
	for i, v := range o.contents() {
		out.Fields = append(out.Fields, vm.Assignment{Index: o.prefix + i, Source: w.source(v)})
	}
	w.out.Objects[s.At] = out
	return s
}
