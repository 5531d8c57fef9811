package compile

import bc "github.com/gorgon-py/gorgon/internal/bytecode"

// trackedLocals is how many locals the analysis follows from block to block. The
// rest are known to be bound only within a block, which keeps the work linear.
const trackedLocals = 64

// checkUnboundLocals turns each LoadFast that could find no value into LoadFastCheck.
func (g *graph) checkUnboundLocals(params int) {
	boundHere := map[int32]bool{} // for the untracked locals
	flow := func(to *block, unbound uint64) {
		if to.unbound|unbound != to.unbound {
			to.unbound |= unbound
			to.visited = false
		}
		g.reach(to)
	}
	g.entry.unbound = ^uint64(0) << params
	g.traverse(func(b *block) {
		unbound := b.unbound
		clear(boundHere)
		for i := range b.instrs {
			in := &b.instrs[i]
			if in.handler != nil {
				flow(in.handler, unbound)
			}
			binds, ok := in.bindsLocal()
			switch {
			case !ok:
			case in.arg >= trackedLocals:
				in.checkIf(!boundHere[in.arg])
				boundHere[in.arg] = binds
			case binds:
				in.checkIf(unbound>>in.arg&1 != 0)
				unbound &^= 1 << in.arg
			default:
				unbound |= 1 << in.arg
			}
		}
		if last := b.last(); last.op.Jumps() {
			flow(last.target, unbound)
		}
		if b.fallsThrough() {
			flow(b.next, unbound)
		}
	})
}

// bindsLocal reports whether a local certainly has a value after the instruction,
// if it uses one.
func (in *instr) bindsLocal() (binds, uses bool) {
	switch in.op {
	case bc.LoadFast, bc.LoadFastCheck, bc.StoreFast:
		return true, true
	case bc.DeleteFast, bc.LoadFastAndClear, bc.StoreFastMaybeNull:
		return false, true
	}
	return false, false
}

func (in *instr) checkIf(mayBeUnbound bool) {
	if mayBeUnbound && in.op == bc.LoadFast {
		in.op = bc.LoadFastCheck
	}
}
