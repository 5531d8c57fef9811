package compile

import bc "github.com/gorgon-py/gorgon/internal/bytecode"

// loan is a stack value that the LoadFast at some index took from a local. Any
// other value has no load.
type loan struct {
	load  *instr
	local int32
}

// borrower follows the stack through a block.
type borrower struct{ stack []loan }

// borrowLocals picks the borrowing form for each load whose value is consumed in
// its block, before the local changes and without being stored. Gorgon counts no
// references, but the forms are visible through dis.
func (g *graph) borrowLocals() {
	var w borrower
	g.traverse(func(b *block) {
		w.stack = append(w.stack[:0], make([]loan, b.depth)...)
		for i := range b.instrs {
			w.step(&b.instrs[i])
		}
		for _, l := range w.stack {
			l.cancel()
		}
		if last := b.last(); last.op.Jumps() {
			g.reach(last.target)
		}
		if b.fallsThrough() {
			g.reach(b.next)
		}
	})
}

func (l loan) cancel() {
	switch {
	case l.load == nil:
	case l.load.op == bc.LoadFastBorrow:
		l.load.op = bc.LoadFast
	case l.load.op == bc.LoadFastBorrowLoadFastBorrow:
		l.load.op = bc.LoadFastLoadFast
	}
}

// replace pops and pushes values, and returns the deepest one popped.
func (w *borrower) replace(pops, pushes int) (deepest loan) {
	rest := len(w.stack) - pops
	if pops > 0 {
		deepest = w.stack[rest]
	}
	w.stack = append(w.stack[:rest], make([]loan, pushes)...)
	return deepest
}

func (w *borrower) overwrite(local int32) {
	for _, l := range w.stack {
		if l.local == local {
			l.cancel()
		}
	}
}

func (w *borrower) store(local int32) {
	w.replace(1, 0).cancel()
	w.overwrite(local)
}

func (w *borrower) step(in *instr) {
	top, arg := len(w.stack)-1, int(in.arg)
	pops, pushes := in.op.Stack(arg)
	switch in.op {
	case bc.LoadFast:
		in.op = bc.LoadFastBorrow
		w.stack = append(w.stack, loan{in, in.arg})
	case bc.LoadFastLoadFast:
		in.op = bc.LoadFastBorrowLoadFastBorrow
		w.stack = append(w.stack, loan{in, in.arg >> 4}, loan{in, in.arg & 15})
	case bc.StoreFast:
		w.store(in.arg)
	case bc.StoreFastLoadFast:
		w.store(in.arg >> 4)
		w.replace(0, 1)
	case bc.StoreFastStoreFast:
		w.store(in.arg >> 4)
		w.store(in.arg & 15)
	case bc.DeleteFast, bc.LoadFastAndClear:
		w.overwrite(in.arg)
		w.replace(0, pushes)
	case bc.Copy:
		w.stack = append(w.stack, w.stack[top+1-arg])
	case bc.Swap:
		w.stack[top], w.stack[top+1-arg] = w.stack[top+1-arg], w.stack[top]
	case bc.FormatSimple, bc.GetANext, bc.GetLen, bc.GetYieldFromIter, bc.ImportFrom, bc.MatchKeys, bc.ForIter,
		bc.MatchMapping, bc.MatchSequence, bc.WithExceptStart, bc.DictMerge, bc.DictUpdate, bc.ListAppend,
		bc.ListExtend, bc.MapAdd, bc.Reraise, bc.SetAdd, bc.SetUpdate:
		// These leave what they inspect in place.
		w.replace(max(pops-pushes, 0), max(pushes-pops, 0))
	case bc.CheckExcMatch, bc.Send:
		w.replace(1, 1)
	case bc.LoadAttr, bc.LoadSuperAttr, bc.LoadSpecial, bc.PushExcInfo, bc.EndSend, bc.SetFunctionAttribute:
		// These hand their top operand on, except that an attribute alone has no self.
		operand := w.stack[top]
		if w.replace(pops, pushes); pushes == 2 || pops == 2 {
			w.stack[len(w.stack)-1] = operand
		}
	default:
		w.replace(pops, pushes)
	}
}
