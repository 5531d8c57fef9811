package jit

import (
	"slices"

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
	enter := func() []returnPath {
		f := b.newFrame(fn, callee, params)
		f.returns, f.kept = returns, kept
		return b.followInlined(f)
	}
	if callee.hasOwnLoops {
		paths, ok := b.purely(callee.Code, enter)
		b.goOnFrom(paths, then)
		return ok
	}
	outermost := !b.inlined()
	var before *state
	if outermost {
		before, b.repeatable, b.restarts = b.clone(), maxRepeated, nil
		defer b.checkpoint(where, before)()
	}
	returned := enter()
	restarts := b.restarts
	if outermost && len(returned) == 0 && len(restarts) > 0 {
		panic(needsFrame{})
	}
	if b.goOnFrom(returned, then); !outermost || len(restarts) == 0 {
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

// newFrame returns a frame for an inlined call. Its registers are followed by one for the function, and then by those of the compiler's own.
func (b *builder) newFrame(fn callee, code *source, params []value, own ...value) *frame {
	f := &frame{source: code, fn: fn.Function, regs: b.slots.Take(code.Size + 1 + len(own)), kept: dead.value}
	for r := range f.regs {
		if f.regs[r] = dead; r < len(params) {
			f.regs[r] = slot{b.current(params[r]), true}
		} else if r > code.Size {
			f.regs[r] = slot{own[r-code.Size-1], true}
		}
	}
	f.regs[code.Size] = slot{b.current(fn.value), true}
	return f
}

// followInlined translates all of a new frame's code, and returns the paths that leave it.
func (b *builder) followInlined(f *frame) []returnPath {
	caller, own := b.region, &region{waiting: map[int][]*state{}}
	if len(f.loopEnds) > 0 {
		own.inner = map[int]*innerLoop{}
	}
	b.inlinedInstrs += len(f.Instrs)
	b.frames, b.region = append(b.frames, f), own
	b.goTo(1)
	b.follow(f.source)
	b.region = caller
	return own.returned
}

func (b *builder) goOnFrom(paths []returnPath, then func(value)) {
	for _, path := range paths {
		b.state, path.state.exit = path.state, nil
		then(path.result)
	}
}

// restartCall ends a path of an inlined call that needs a frame.
func (b *builder) restartCall() {
	if b.pure != nil {
		b.leavePureRegion()
		return
	} else if b.repeatable <= 0 {
		panic(needsFrame{})
	}
	b.restarts = append(b.restarts, b.block)
}

func (b *builder) mayInline(fn *object.Function) bool {
	code := fn.Code.Load()
	callee := b.sourceOf(code)
	return callee != nil && code.Flags&bytecode.FlagsResumable == 0 && b.hasRoomFor(callee)
}

func (b *builder) hasRoomFor(code *source) bool {
	return len(code.Instrs) <= maxInlineLength && code.Size-code.FirstTemp <= maxTemps && code.Code.Flags&bytecode.FlagOptimized != 0 &&
		len(b.frames) <= maxInlineDepth && b.inlinedInstrs+len(code.Instrs) <= inlineBudget &&
		!slices.ContainsFunc(b.frames[1:], func(f *frame) bool { return f.source == code })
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
			b.log("did not inline %s, for instruction %d in %s", where.code.QualName, b.in().Op, describe(b.top().Code, b.in().Offset))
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
