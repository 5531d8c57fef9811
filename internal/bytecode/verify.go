package bytecode

import "errors"

// verifyShape proves that the instructions which set a frame up come first and run
// once, and that only the frame of a generator or coroutine suspends.
func (l *Listing) verifyShape(c *Code) error {
	body, resumable := 0, false
	for ; !resumable && body < len(l.Instrs); body++ {
		op := l.Instrs[body].Op
		if resumable = op == ReturnGenerator; !resumable && op != CopyFreeVars && op != MakeCell && op != Nop {
			break
		}
	}
	if kind := c.Flags & FlagsResumable; resumable && (kind == 0 || kind&(kind-1) != 0) {
		return errors.New("co_flags does not say which kind of generator to make")
	}
	for i := range l.Instrs {
		switch in := &l.Instrs[i]; {
		case i < body && l.Covering[i] < 0:
		case i < body, in.Op == ReturnGenerator, in.Op == CopyFreeVars, in.Op == YieldValue && !resumable:
			return in.errorf("instruction is out of place")
		case resumable && (in.Op.Jumps() && in.Target < body || l.Covering[i] >= 0 && l.Entry[l.Covering[i]] < body):
			return in.errorf("control returns to the generator's creation")
		}
	}
	return nil
}

// maxFrame bounds the slots and stack of a frame, and so the work of following them.
const maxFrame = 1 << 16

// doubts has a bit for each slot, and then for each place on the stack, that may
// hold no value: an unbound variable, or the NULL of a call.
type doubts []uint64

func (d doubts) get(i int) bool { return d[i>>6]>>(i&63)&1 != 0 }

func (d doubts) set(i int, doubtful bool) {
	if d[i>>6] &^= 1 << (i & 63); doubtful {
		d[i>>6] |= 1 << (i & 63)
	}
}

// verifier follows doubts along every path. Places above the top of the stack
// hold stale doubts, which a push overwrites.
type verifier struct {
	*Listing
	slots int
	now   doubts
	// known holds the doubts so far at each instruction where paths meet.
	known  doubts
	places []meeting // by instruction
	work   []int
}

type meeting struct {
	end    uint32 // of its doubts in known, or zero
	queued bool
}

func (v *verifier) knownAt(i int) doubts {
	end := int(v.places[i].end)
	return v.known[end-len(v.now) : end]
}

// verifyValues proves that no instruction takes a missing value. A plain load of a
// variable that may be unbound becomes LoadFastCheck.
func (l *Listing) verifyValues(c *Code) error {
	v := &l.verifier
	*v = verifier{Listing: l, slots: len(c.LocalsPlusKinds), now: v.now, known: v.known[:0], places: Filled(v.places, len(l.Instrs), meeting{}), work: v.work[:0]}
	v.now = Filled(v.now, (v.slots+l.MaxDepth)/64+1, 0)
	for i := range v.slots {
		v.now.set(i, i >= c.TotalArgs())
	}
	for v.flowTo(0); len(v.work) > 0; {
		start := v.work[len(v.work)-1]
		v.work, v.places[start].queued = v.work[:len(v.work)-1], false
		if err := v.run(start); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) flowTo(target int) {
	place, grew := &v.places[target], false
	if place.end == 0 {
		v.known = append(v.known, v.now...)
		place.end, grew = uint32(len(v.known)), true
	}
	known := v.knownAt(target)
	for i, word := range v.now {
		grew = grew || word&^known[i] != 0
		known[i] |= word
	}
	if grew && !place.queued {
		v.work, place.queued = append(v.work, target), true
	}
}

// flowWith is flowTo with other doubts about count places from first on.
func (v *verifier) flowWith(target, first, count int, doubtful bool) {
	var saved [2]bool
	for i := range count {
		saved[i] = v.now.get(first + i)
		v.now.set(first+i, doubtful)
	}
	v.flowTo(target)
	for i := range count {
		v.now.set(first+i, saved[i])
	}
}

// run goes from an instruction to the next place where paths are known to meet.
func (v *verifier) run(start int) error {
	copy(v.now, v.knownAt(start))
	for i := start; ; i++ {
		if i > start && v.places[i].end != 0 {
			v.flowTo(i)
			return nil
		}
		in, top := &v.Instrs[i], v.slots+v.Depth[i]
		if n := v.Covering[i]; n >= 0 {
			h := v.Handlers[n]
			v.flowWith(v.Entry[n], v.slots+h.Depth, h.EntryDepth()-h.Depth, false)
		}
		if problem := v.step(in, top); problem != "" {
			return in.errorf("%s", problem)
		}
		if in.Op == ForIter {
			v.flowWith(in.Target, top, 1, true)
		} else if in.Op.Jumps() {
			v.flowTo(in.Target)
		}
		if in.Op.Is(Stops) {
			return nil
		}
	}
}

// step applies an instruction whose first free place is top, and says what is
// wrong with it.
func (v *verifier) step(in *Instr, top int) (problem string) {
	d, first, second := v.now, in.Arg>>4, in.Arg&15
	bound := true
	load := func(slot, place int) {
		bound = bound && !d.get(slot)
		d.set(slot, false)
		d.set(place, false)
	}
	switch in.Op {
	case LoadFast, LoadFastBorrow, LoadFastCheck:
		if load(in.Arg, top); !bound {
			in.Op, bound = LoadFastCheck, true
		}
	case LoadFastLoadFast, LoadFastBorrowLoadFastBorrow:
		load(first, top)
		load(second, top+1)
	case StoreFast:
		d.set(in.Arg, d.get(top-1))
	case StoreFastLoadFast:
		d.set(first, d.get(top-1))
		load(second, top-1)
	case StoreFastStoreFast:
		d.set(first, d.get(top-1))
		d.set(second, d.get(top-2))
	case LoadFastAndClear:
		d.set(top, d.get(in.Arg))
		d.set(in.Arg, true)
	case DeleteFast:
		d.set(in.Arg, true)
	case MakeCell:
		d.set(in.Arg, false)
	case CopyFreeVars:
		for i := range in.Arg {
			d.set(v.slots-1-i, false)
		}
	case Copy:
		d.set(top, d.get(top-in.Arg))
	case Swap:
		deep := d.get(top - in.Arg)
		d.set(top-in.Arg, d.get(top-1))
		d.set(top-1, deep)
	default:
		return v.operate(in, top)
	}
	if !bound {
		return "variable may be unbound"
	}
	return ""
}

func (v *verifier) operate(in *Instr, top int) (problem string) {
	pops, pushes := in.Op.Stack(in.Arg)
	base := top - pops
	for i := range pops {
		if v.now.get(base+i) && !in.Op.takesNull(i, pushes) {
			return "operand may be missing"
		}
	}
	kept := 0
	if table[in.Op].varies == peeksArg || in.Op == WithExceptStart {
		kept = min(pops, pushes)
	}
	for i := kept; i < pushes; i++ {
		v.now.set(base+i, false)
	}
	if in.Op == PushNull || in.Op == LoadSpecial || table[in.Op].varies == pushesLowBit && in.Arg&1 != 0 {
		v.now.set(base+pushes-1, true)
	}
	return ""
}

// takesNull reports whether an operand, counted from the deepest, may be missing.
func (op Op) takesNull(operand, pushes int) bool {
	switch op {
	case PopTop, PopIter, EndFor:
		return true
	case Call, CallKw, WithExceptStart:
		return operand == 1
	case CallFunctionEx:
		return operand == 1 || operand == 3
	case DictMerge: // reads the callable, and the dict three above it
		return operand != 0 && operand != 3 && operand < pushes
	}
	return table[op].varies == peeksArg && 0 < operand && operand < pushes
}
