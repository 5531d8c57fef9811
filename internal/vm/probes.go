package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The race detector and the scheduler need only the instructions that can touch
// what threads share. A runtime that has either puts an OpProbe before those, in
// both lowerings, and keeps every fusion. It runs no machine code.

// Probing says which code a runtime probes, and who hears of it.
type Probing struct {
	Coverage func(code *object.Code) Coverage
	// Handle may block, but may not run Python code.
	Handle func(t *object.Thread, a *Access)
}

// Probes is set before a runtime's first thread starts, or never.
var Probes = object.NewPerRuntime[Probing]()

// Coverage is a set of the sorts of instruction that get a probe.
type Coverage uint8

// The sorts.
const (
	Places    Coverage = 1 << iota // reads and writes
	Handovers                      // calls that may pass something to another thread
	Steps                          // other calls, and the ends of loops
)

// PlaceKind says what an instruction touches.
type PlaceKind uint8

// The kinds. Size is whether a container is empty, full or holds a value.
const (
	NoPlace PlaceKind = iota
	Global
	Cell
	Attribute
	Item
	Size
)

// Action says what an instruction does to its place.
type Action uint8

// The actions. Grow and Shrink are the writes of a Size.
const (
	Pass Action = iota
	Read
	Write
	Remove
	Grow
	Shrink
)

// A Site is what is known of a probed instruction before it runs.
type Site struct {
	Code   *object.Code
	Offset int
	Kind   PlaceKind
	Action Action
	Name   *object.Str // of a variable or attribute
	// Label is how the source spells the variable, the attribute or the container.
	Label string
	// Sends and Receives mark a Handover. Only is set if the site is probed for nothing else.
	Sends, Receives, Only bool
	// Tested marks a read that decides a jump, and Paired one that a write with its Label follows.
	Tested, Paired bool
	// Augmented marks the read in `place += n` or `place = place + n`.
	Augmented bool
	// Caught marks an instruction inside a try statement.
	Caught bool

	handle             func(*object.Thread, *Access)
	target, key, value slot
	old                slot // of an update
	inplace            bool
}

// An Access is one run of a Site. It is valid until the handler returns.
type Access struct {
	*Site
	// Target is the globals, the cell, the object or the container. Any may be Nil.
	Target, Key, Value object.Value
	// Atomic marks the write of `place += n` on numbers.
	Atomic bool
}

func (f *Frame) valueOf(s slot) object.Value {
	if s.reg == noReg {
		return s.constant
	}
	return f.regs.get(s.reg)
}

// probe is OpProbe's handler.
func probe(t *thread, f *Frame, in *instr) error {
	s, a := (*Site)(in.aux), &t.access
	*a = Access{Site: s, Target: f.valueOf(s.target), Key: f.valueOf(s.key), Value: f.valueOf(s.value)}
	if s.Kind == Global {
		if a.Target = f.fn.Globals.Value(); !f.locals.IsNil() && f.locals != a.Target && in.n != 0 {
			return nil // a class body's own name
		}
	}
	if s.inplace {
		a.Atomic = ops.IsNumber(f.valueOf(s.old)) && ops.IsNumber(a.Value)
	}
	s.handle(&t.Thread, a)
	return nil
}

// A prober is the state of probing during one lowering.
type prober struct {
	*lowering
	coverage Coverage
	// labels says how the source spells each value on the stack. A method is "." and its name.
	labels   []string
	labelled int // the instructions before this one have left their labels
	reads    map[pairing][]*Site
}

type pairing struct {
	kind  PlaceKind
	label string
}

// newProber returns nil if l's code gets no probes.
func newProber(l *lowering) *prober {
	if l.probing.Coverage == nil {
		return nil
	}
	return &prober{lowering: l, coverage: l.probing.Coverage(l.code), labels: make([]string, l.listing.MaxDepth+2), reads: map[pairing][]*Site{}}
}

var noSlot = slot{reg: noReg}

// probe emits what precedes the bytecode instruction being lowered.
func (p *prober) probe(in *bytecode.Instr) {
	if p == nil {
		return
	}
	for ; p.labelled < p.at; p.labelled++ {
		if depth := p.listing.Depth[p.labelled]; depth >= 0 {
			p.relabel(&p.listing.Instrs[p.labelled], depth)
		}
	}
	s := &Site{Code: p.code, Offset: in.Offset, handle: p.probing.Handle, target: noSlot, key: noSlot, value: noSlot, old: noSlot}
	if in.Op == bytecode.Call {
		p.describeCall(s, in.Arg)
	} else if p.coverage&Places != 0 {
		p.describeAccess(s, in)
	}
	if s.Only = p.coverage&Places == 0; s.Only {
		s.Kind, s.Action = NoPlace, Pass
	}
	isStep := in.Op == bytecode.JumpBackward || in.Op == bytecode.Call || in.Op == bytecode.CallKw || in.Op == bytecode.CallFunctionEx
	if s.Kind != NoPlace || (s.Sends || s.Receives) && p.coverage&Handovers != 0 || isStep && p.coverage&Steps != 0 {
		p.pair(s)
		p.emit(instr{op: OpProbe, n: pick[uint16](p.usesNamespace(in), 1, 0), aux: unsafe.Pointer(s)})
	}
}

func (p *prober) usesNamespace(in *bytecode.Instr) bool {
	if in.Op == bytecode.BinaryOp {
		return p.following(1).Op == bytecode.StoreName
	}
	return in.Op == bytecode.LoadName || in.Op == bytecode.StoreName || in.Op == bytecode.DeleteName
}

func (p *prober) pair(s *Site) {
	key := pairing{s.Kind, s.Label}
	if s.Action == Read {
		s.Tested = p.decidesJump()
		p.reads[key] = append(p.reads[key], s)
		return
	}
	s.Caught = p.insideTry()
	for i, read := range p.reads[key] {
		read.Paired, read.Augmented = true, s.old != noSlot && i == len(p.reads[key])-1
	}
	delete(p.reads, key)
}

// decidesJump reports whether a conditional jump comes soon, and before the end of an expression statement.
func (p *prober) decidesJump() bool {
	const soon = 10
	for _, in := range p.listing.Instrs[p.at:min(p.at+soon, len(p.listing.Instrs))] {
		switch in.Op {
		case bytecode.PopJumpIfTrue, bytecode.PopJumpIfFalse, bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
			return true
		case bytecode.PopTop, bytecode.JumpBackward, bytecode.ReturnValue, bytecode.StoreGlobal, bytecode.StoreAttr, bytecode.StoreSubscr:
			return false
		}
	}
	return false
}

func (p *prober) insideTry() bool {
	covering := p.listing.Covering[p.at]
	if covering < 0 {
		return false
	}
	handler := p.listing.Instrs[p.listing.Entry[covering]:]
	return len(handler) > 1 && handler[0].Op == bytecode.PushExcInfo && handler[1].Op != bytecode.WithExceptStart
}

// operand returns the n'th slot from the top, and its label.
func (p *prober) operand(n int) (slot, string) { return *p.top(n), p.labels[len(p.stack)-n] }

func (p *prober) describeAccess(s *Site, in *bytecode.Instr) {
	switch in.Op {
	case bytecode.LoadGlobal, bytecode.LoadAttr:
		if in.Arg&1 == 0 { // what is about to be called is seldom a variable
			p.describePlace(s, Read, in, 1)
		}
	case bytecode.LoadName, bytecode.LoadDeref:
		p.describePlace(s, Read, in, 0)
	case bytecode.StoreGlobal, bytecode.StoreName, bytecode.StoreDeref, bytecode.StoreAttr:
		if p.updateFrom == 0 {
			s.value = *p.top(pick(in.Op == bytecode.StoreAttr, 2, 1))
			p.describePlace(s, Write, in, 1)
		}
	case bytecode.DeleteGlobal, bytecode.DeleteName, bytecode.DeleteDeref, bytecode.DeleteAttr:
		p.describePlace(s, Remove, in, 1)
	case bytecode.StoreSubscr:
		if p.updateFrom == 0 {
			s.value = *p.top(3)
			p.describeItem(s, Write, 2, 1)
		}
	case bytecode.DeleteSubscr:
		p.describeItem(s, Remove, 2, 1)
	case bytecode.ContainsOp:
		p.describeItem(s, Read, 1, 2)
	case bytecode.ToBool:
		p.describeSize(s, Read, 1)
	case bytecode.BinaryOp:
		if in.Arg == bytecode.NbSubscr {
			p.describeItem(s, Read, 2, 1)
		} else if p.startsUpdate() {
			s.inplace = in.Arg >= bytecode.NbInplace
			p.describeUpdate(s)
		}
	}
}

// describeUpdate probes the write before the operator, as nothing may come between that and the store.
func (p *prober) describeUpdate(s *Site) {
	s.old, s.value = *p.top(2), *p.top(1)
	if store := p.following(1); store.Op != bytecode.Swap {
		p.describePlace(s, Write, &store, 0)
	} else if store = p.following(2); store.Op == bytecode.StoreAttr {
		p.describePlace(s, Write, &store, 3)
	} else {
		p.describeItem(s, Write, 4, 3)
	}
}

// describePlace takes an instruction that names a variable, or an attribute of the operand owner.
func (p *prober) describePlace(s *Site, action Action, in *bytecode.Instr, owner int) {
	switch s.Action = action; in.Op {
	case bytecode.LoadDeref, bytecode.StoreDeref, bytecode.DeleteDeref:
		s.Kind, s.Name, s.target = Cell, p.localNames[in.Arg], slot{reg: reg(in.Arg)}
	case bytecode.LoadAttr, bytecode.StoreAttr, bytecode.DeleteAttr:
		s.Kind, s.Name = Attribute, p.names[in.Op.NameIndex(in.Arg)]
		s.target, s.Label = p.operand(owner)
		if p.code.Name == "__init__" && p.code.ArgCount > 0 && s.Label == p.code.LocalsPlusNames[0] {
			s.Kind = NoPlace // nobody else has the object yet
		}
		s.Label += "."
	default:
		s.Kind, s.Name = Global, p.names[in.Op.NameIndex(in.Arg)]
	}
	s.Label += s.Name.String()
}

func (p *prober) describeItem(s *Site, action Action, container, key int) {
	s.Kind, s.Action, s.key = Item, action, *p.top(key)
	s.target, s.Label = p.operand(container)
	if p.listing.Instrs[p.at].Op == bytecode.ContainsOp {
		s.value = slot{reg: noReg, constant: object.True} // tells `in` from a subscript
		p.reads[pairing{Size, s.Label}] = append(p.reads[pairing{Size, s.Label}], s)
	}
}

func (p *prober) describeSize(s *Site, action Action, container int) {
	if s.target, s.Label = p.operand(container); s.Label != "" {
		s.Kind, s.Action = Size, action
	}
}

// describeCall goes by the callee's name. The handler sees whether the receiver is a container.
func (p *prober) describeCall(s *Site, args int) {
	receiver := args + 1
	s.target = *p.top(receiver)
	switch _, callee := p.operand(args + 2); {
	case callee == "len" && args == 1:
		p.describeSize(s, Read, 1)
	case callee == ".get" && args > 0:
		p.describeItem(s, Read, receiver, args)
	case callee == ".add" && args == 1:
		p.describeItem(s, Write, receiver, args)
	case (callee == ".remove" || callee == ".pop") && args == 1:
		p.describeItem(s, Remove, receiver, args)
	case callee == ".append", callee == ".appendleft", callee == ".extend", callee == ".insert":
		p.describeSize(s, Grow, receiver)
		s.Sends = true
	case (callee == ".pop" || callee == ".popleft" || callee == ".popitem" || callee == ".clear") && args == 0:
		p.describeSize(s, Shrink, receiver)
		s.Receives = true
	case args == 0:
		s.Sends, s.Receives = callee == ".set", callee == ".is_set"
	}
	if s.Action == Remove { // of a list, this shrinks it
		for _, read := range p.reads[pairing{Size, s.Label}] {
			read.Paired = true
		}
	}
}

// relabel gives labels to what an instruction pushes on a stack of the depth.
func (p *prober) relabel(in *bytecode.Instr, depth int) {
	locals := p.code.LocalsPlusNames
	pops, pushes := in.Op.Stack(in.Arg)
	labels := p.labels[max(depth-pops, 0):]
	switch in.Op {
	case bytecode.Copy:
		p.labels[depth] = p.labels[depth-in.Arg]
	case bytecode.Swap:
		p.labels[depth-1], p.labels[depth-in.Arg] = p.labels[depth-in.Arg], p.labels[depth-1]
	case bytecode.LoadFast, bytecode.LoadFastBorrow, bytecode.LoadFastCheck, bytecode.LoadDeref:
		labels[0] = locals[in.Arg]
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		labels[0], labels[1] = locals[in.Arg>>4], locals[in.Arg&15]
	case bytecode.StoreFastLoadFast:
		labels[0] = locals[in.Arg&15]
	case bytecode.LoadGlobal, bytecode.LoadName:
		labels[0], labels[1] = p.code.Names[in.Op.NameIndex(in.Arg)], ""
	case bytecode.LoadAttr:
		if name := "." + p.code.Names[in.Arg>>1]; in.Arg&1 != 0 {
			labels[0], labels[1] = name, labels[0]
		} else {
			labels[0] = abridged(labels[0]) + name
		}
	case bytecode.BinaryOp:
		labels[0] = pick(in.Arg == bytecode.NbSubscr, abridged(labels[0])+"[...]", "")
	default:
		clear(labels[:min(pushes, len(labels))])
	}
}

// abridged keeps the labels of a long chain of attributes short.
func abridged(label string) string {
	const longest = 60
	return pick(label == "" || len(label) > longest, "(...)", label)
}

// FirstArgument returns the self of a method's frame, or Nil.
func (f *Frame) FirstArgument() (v object.Value) {
	if f.Code().ArgCount > 0 {
		v, _ = f.variable(0)
	}
	return v
}
