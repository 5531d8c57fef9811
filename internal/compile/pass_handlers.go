package compile

import bc "github.com/gorgon-py/gorgon/internal/bytecode"

// region is a protected region, inside its outer one.
type region struct {
	handler *block
	outer   *region
}

// assignHandlers follows the pseudo-instructions that open and close protected
// regions, and gives each instruction its innermost handler.
func (g *graph) assignHandlers() {
	regions := map[*block]*region{}
	enter := func(b *block, r *region) {
		if r != nil && !b.visited {
			regions[b] = r
		}
		g.reach(b)
	}
	g.traverse(func(b *block) {
		r := regions[b]
		for i := range b.instrs {
			in := &b.instrs[i]
			if in.target != nil {
				enter(in.target, r)
			}
			switch {
			case in.op.Is(bc.HasHandler):
				in.target.wantsOffset = in.op != bc.SetupFinally
				r = &region{in.target, r}
				continue
			case in.op == bc.PopBlock:
				in.clear()
				r = r.outer
			case in.op == bc.Resume && in.arg == bc.ResumeAfterYield && r != nil && r.outer == nil:
				in.arg |= bc.ResumeOutsideTry
			}
			if r != nil {
				in.handler = r.handler
			}
		}
		if b.fallsThrough() {
			enter(b.next, r)
		}
	})
}

// moveHandlersToEnd lays out the blocks that only an exception reaches after all
// the others, so that normal execution does not jump over them.
func (g *graph) moveHandlersToEnd() {
	g.traverse(func(b *block) {
		if last := b.last(); last.isJump() {
			g.reach(last.target)
		}
		if b.fallsThrough() {
			g.reach(b.next)
		}
	})
	var normal, rare block
	normalTail, rareTail := &normal, &rare
	for b := g.entry; b != nil; b = b.next {
		if b.visited {
			normalTail.next, normalTail = b, b
			continue
		}
		if b.fallsThrough() && b.next.visited {
			b.insertAfter(instr{op: bc.JumpNoInterrupt, span: nowhere, target: b.next})
		}
		rareTail.next, rareTail = b, b
	}
	rareTail.next, normalTail.next = nil, rare.next
	if rare.next != nil {
		g.removeIdle()
	}
}
