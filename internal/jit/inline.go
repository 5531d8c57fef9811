package jit

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// An inlined call has no frame until an exit builds one. So a function is inlined only
// if nothing on the paths that it has taken needs a handler. A path that needs one
// before it has done much makes the call after all, so base cases are inlined too.

// needsFrame is the panic that abandons an attempt to inline.
type needsFrame struct{}

// site is a call of one function at one instruction of the function being compiled.
type site struct {
	at   int
	code *object.Code
}

const (
	maxInlineDepth  = 6
	maxInlineLength = 120
	maxRepeated     = 12   // instructions
	inlineBudget    = 2500 // instructions, in all
)

// inline translates a call of fn in place, and reports whether that has ended the path.
func (b *builder) inline(fn callee, args []value, keywords *object.Tuple, returns vm.Return, kept value, then func(value)) (done bool) {
	where := site{b.frames[0].at, fn.Code.Load()}
	if !b.inlined() && b.notInlined[where] || !b.mayInline(fn.Function) {
		return false
	}
	callee, params := b.bind(fn, args, keywords)
	if callee == nil {
		return false
	}
	caller, outermost := b.region, !b.inlined()
	var before *state
	if outermost {
		before, b.repeatable, b.restarts = b.clone(), maxRepeated, nil
		defer b.checkpoint(where, before)()
	}
	f := &frame{source: callee, fn: fn.Function, regs: b.slots.Take(callee.Size + 1), returns: returns, kept: kept}
	for r := range f.regs {
		if f.regs[r] = dead; r < len(params) {
			f.regs[r] = slot{b.current(params[r]), true}
		}
	}
	f.regs[callee.Size] = slot{b.current(fn.value), true}
	b.inlinedInstrs += len(callee.Instrs)
	b.frames, b.region = append(b.frames, f), &region{waiting: map[int][]*state{}}
	b.goTo(1)
	b.follow(callee)
	returned, restarts := b.returned, b.restarts
	if outermost && len(returned) == 0 && len(restarts) > 0 {
		panic(needsFrame{})
	}
	b.region = caller
	for _, path := range returned {
		b.state = path.state
		then(path.result)
	}
	if !outermost || len(restarts) == 0 {
		return true
	}
	before.block = b.f.NewBlock(false)
	for _, end := range restarts {
		end.End(b.f.NewValue(ssa.Jump, ssa.Void), before.block)
	}
	b.f.Place(before.block)
	b.state = before
	return false
}

// restartCall ends a path of an inlined call that needs a frame.
func (b *builder) restartCall() {
	if b.repeatable <= 0 {
		panic(needsFrame{})
	}
	b.restarts = append(b.restarts, b.block)
}

func (b *builder) mayInline(fn *object.Function) bool {
	code := fn.Code.Load()
	callee := b.sourceOf(code)
	if callee == nil || len(callee.headers) > 0 || len(callee.Instrs) > maxInlineLength || callee.Size-callee.FirstTemp > maxTemps ||
		code.Flags&bytecode.FlagsResumable != 0 || code.Flags&bytecode.FlagOptimized == 0 ||
		len(b.frames) > maxInlineDepth || b.inlinedInstrs+len(callee.Instrs) > inlineBudget {
		return false
	}
	for _, f := range b.frames[1:] {
		if f.source == callee {
			return false
		}
	}
	return true
}

// checkpoint returns a function to defer, which undoes an abandoned attempt to inline.
func (b *builder) checkpoint(where site, saved *state) func() {
	before, region, spent := b.block, b.region, b.inlinedInstrs
	numBlocks, numValues := len(b.f.Blocks), len(before.Values)
	b.startBlock()
	return func() {
		switch cause := recover(); cause {
		case nil:
		case needsFrame{}:
			b.notInlined[where] = true
			b.f.Blocks, before.Values, before.Succs = b.f.Blocks[:numBlocks], before.Values[:numValues], nil
			b.state, b.region, b.inlinedInstrs = saved, region, spent
		default:
			panic(cause)
		}
	}
}

func (b *builder) returnInline(v value) {
	f := b.top()
	shape := b.knownShape(v)
	switch f.returns {
	case vm.FromInit:
		b.require(v, object.None)
		v = b.top().kept
	case vm.FromNew:
		if shape == nil || shape.Type.Value() != f.kept.constant {
			panic(needsFrame{})
		}
	case vm.Special:
		v = b.checkSpecialResult(f.kept.constant, v)
	case vm.Operator:
		if shape == nil || shape.Type == object.NotImplementedType {
			b.guard(equal(b.ref(v), b.word(object.NotImplemented)).not())
		}
	}
	b.frames = b.frames[:len(b.frames)-1]
	b.returned = append(b.returned, returnPath{b.state, v})
}
