package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Generator is a generator, coroutine or asynchronous generator: a frame on the
// heap. A thread claims it under lock by setting runner, and has the frame to
// itself until it clears runner again.
type Generator struct {
	object.Header
	lock   object.Lock
	runner object.Word // the address of a thread, which is alive while it runs
	frame  Frame       // its fn is nil once the generator has finished

	Code *object.Code
	// Name and QualName are Nil while they are the code's.
	Name, QualName object.Field
	// Extra belongs to the Python face of coroutines and asynchronous generators.
	Extra   object.Field
	watched bool
	// poolWords is the size of the pool that it may go back to, or 0; see generator_reuse.go.
	poolWords uint8
}

const generatorFlags = object.WeakRefable | object.WatchesItself

// The types whose struct is Generator.
var (
	GeneratorType      = object.NewType[Generator]("generator", object.ObjectType, generatorFlags)
	CoroutineType      = object.NewType[Generator]("coroutine", object.ObjectType, generatorFlags)
	AsyncGeneratorType = object.NewType[Generator]("async_generator", object.ObjectType, generatorFlags)
)

// GeneratorHooks are set by the Python face of generators.
var GeneratorHooks struct {
	// Created sees each new coroutine.
	Created func(t *object.Thread, g *Generator)
	// Abandoned is the finalizer. It reports whether it has dealt with g, which is otherwise closed.
	Abandoned func(t *object.Thread, g *Generator) (bool, error)
	// WrapYield marks a value that an asynchronous generator yields, not awaits.
	WrapYield func(v object.Value) object.Value
}

func init() {
	for _, typ := range []*object.Type{GeneratorType, CoroutineType, AsyncGeneratorType} {
		typ.Define(object.Spec{Slots: object.Slots{
			Finalize: func(t *object.Thread, v object.Value) error { return object.Unchecked[Generator](v).finalize(t) },
			Traverse: func(v object.Value, visit func(object.Value)) {
				g := object.Unchecked[Generator](v)
				expose(v)
				visit(g.Name.Load())
				visit(g.QualName.Load())
				if visit(g.Extra.Load()); g.frame.fn != nil {
					g.frame.traverse(func(held object.Value) {
						expose(held)
						visit(held)
					})
				}
				if g.frame.object != nil {
					visit(g.frame.object.Value())
				}
			},
		}})
	}
}

// AsGenerator returns v if it is a generator or a coroutine.
func AsGenerator(v object.Value) (*Generator, bool) {
	if typ := v.Type(); typ == GeneratorType || typ == CoroutineType {
		return object.Unchecked[Generator](v), true
	}
	return nil, false
}

func generate(t *thread, f *Frame, _ *instr) error {
	u, typ := f.unit, GeneratorType
	if u.code.Flags&bytecode.FlagCoroutine != 0 {
		typ = CoroutineType
	} else if u.code.Flags&bytecode.FlagAsyncGenerator != 0 {
		typ = AsyncGeneratorType
	}
	if f.isGenerator() {
		return wrongOperand(f.generator().Value())
	}
	// One block of words holds it and its registers. None of its plain words can point into freed memory.
	const size = int(unsafe.Sizeof(Generator{}) / unsafe.Sizeof(object.Nil))
	g := (*Generator)(blocks.Words(size + u.capacity))
	regs := registers{unsafe.Add(unsafe.Pointer(g), unsafe.Sizeof(*g))}
	for i, v := range f.regs.slice(u.firstTemp) {
		if !v.IsNil() {
			regs.set(reg(i), v)
		}
	}
	g.Header, g.lock, g.Code = typ.ObjectHeader(), t.NewLock(), u.code
	own := &g.frame
	own.pc, own.regs, own.fn, own.unit, own.locals = f.pc, regs, f.fn, u, f.locals
	own.exit, own.observedAt, own.resume = exitResumed, f.observedAt, f.resume
	if details := f.fn.Details.Load(); details != nil {
		g.Name.Store(details.Name.Load())
		g.QualName.Store(details.QualName.Load())
	}
	if typ == GeneratorType && f.exit&^exitSeen == exitToCaller && f.back.feedsLoop() {
		t.freshGenerator = g.Value().Word()
	}
	g.watchNew(t, f)
	if typ == CoroutineType {
		GeneratorHooks.Created(&t.Thread, g)
	}
	if f.exit != exitToCaller || uintptr(f.regs.p) == t.Base {
		return t.leave(f, g.Value())
	}
	f.back.regs.set(f.back.pc.a, g.Value())
	t.release(f)
	f.unlink()
	return nil
}

func (g *Generator) kindName() string {
	if g.Type() == AsyncGeneratorType {
		return "async generator"
	}
	return g.Type().Name()
}

func (g *Generator) started() bool { return g.frame.pc.opcode() != OpGenerate }

// claim makes t the runner. It reports false if g has finished.
func (g *Generator) claim(t *thread) (bool, error) {
	t.Acquire(&g.lock)
	free := g.runner.Load() == 0
	alive := free && g.frame.fn != nil
	if alive {
		g.runner.Store(int(uintptr(unsafe.Pointer(t))))
	}
	t.Release(&g.lock)
	if !free {
		return false, object.ValueError.Errorf("%s already executing", g.kindName())
	}
	return alive, nil
}

func (g *Generator) letGo() { g.runner.Store(0) }

// finish ends g, whose frame has been popped or never ran.
func (g *Generator) finish() {
	if g.frame.exit&exitSeen != 0 {
		expose(g.Value())
	}
	clear(g.frame.regs.slice(g.frame.unit.size))
	g.frame = Frame{}
	g.letGo()
}

// mayResume reports whether t can resume g with no lock and no further checks.
func (t *thread) mayResume(g *Generator) bool {
	return t.Owns(&g.lock) && g.runner.Load() == 0 && g.frame.fn != nil && int64(t.depth) < t.depthLimit.Load()
}

// resumeOwned makes t the runner of g, and returns its frame for t to enter.
func (t *thread) resumeOwned(g *Generator, exit exit) *Frame {
	g.runner.Store(int(uintptr(unsafe.Pointer(t))))
	g.frame.exit = g.frame.exit&exitSeen | exit
	return &g.frame
}

// resumeInline pushes g's frame, with sent as the value of its yield. It reports false if g has finished.
func (t *thread) resumeInline(g *Generator, sent object.Value, exit exit) (bool, error) {
	if sent.IsNone() && t.mayResume(g) {
		f := t.resumeOwned(g, exit)
		f.regs.set(f.pc.a, sent)
		t.enter(f)
		return true, nil
	}
	if int64(t.depth) >= t.depthLimit.Load() {
		if err := t.prepare(); err != nil {
			return false, err
		}
	}
	alive, err := g.claim(t)
	if !alive {
		if err == nil && g.Type() == CoroutineType {
			err = object.RuntimeError.Errorf("cannot reuse already awaited coroutine")
		}
		return false, err
	}
	f := &g.frame
	if !sent.IsNone() && !g.started() {
		g.letGo()
		return false, object.TypeError.Errorf("can't send non-None value to a just-started %s", g.kindName())
	}
	f.regs.set(f.pc.a, sent)
	f.exit = f.exit&exitSeen | exit
	t.enter(f)
	return true, nil
}

func yield(t *thread, f *Frame, in *instr) error {
	if !f.isGenerator() {
		return wrongOperand(object.None)
	}
	g, v, exit, caller := f.generator(), f.regs.get(in.b), f.exit&^exitSeen, f.back
	if in.n&yieldInTry != 0 {
		g.watch(t)
	}
	if exit == exitResumed {
		t.result, t.yielded = v, true
	} else {
		caller.regs.set(caller.pc.a, v)
	}
	t.suspend(g)
	if exit == exitResumed {
		return toGo{}
	}
	return t.jumpIf(caller, caller.pc, exit == exitForIter, nil)
}

// suspend pops g's frame, to be resumed later.
func (t *thread) suspend(g *Generator) {
	unseen(&t.frame, g.frame.back)
	unseen(&g.frame.back, nil)
	g.frame.draining = false
	t.depth--
	g.letGo()
}

// generator returns the generator that f is part of.
func (f *Frame) generator() *Generator {
	return (*Generator)(unsafe.Add(unsafe.Pointer(f), -int(unsafe.Offsetof(Generator{}.frame))))
}

var nameSend = object.Intern("send")

func send(t *thread, f *Frame, in *instr) error {
	receiver, sent := f.regs.get(in.b), f.regs.get(in.c)
	var v object.Value
	var err error
	if g, ok := AsGenerator(receiver); ok {
		if alive, err := t.resumeInline(g, sent, exitSend); alive || err != nil {
			if alive && f.draining {
				g.frame.allowDraining()
			}
			return err
		}
	} else if step := t.stepperOf(receiver); step != nil {
		return t.sendByStep(f, in, step)
	} else if sent.IsNone() && object.IsIterator(receiver) {
		v, err = object.Advance(&t.Thread, receiver)
	} else {
		v, err = object.CallMethod(&t.Thread, receiver, nameSend, sent)
	}
	if result, stopped := object.StopValue(err); stopped || err == nil && v.IsNil() {
		if stopped {
			if err := t.notify(f, Event{Kind: Raise, Offset: f.Lasti(), Value: object.AsError(err).Value()}); err != nil {
				return err
			}
		}
		f.regs.set(in.a, result.OrNone())
		return t.jumpIf(f, in, true, nil)
	}
	return f.give(in, v, err)
}

// visit runs fn while nothing else touches g's frame, unless g has finished, and reports whether it did.
func (g *Generator) visit(t *object.Thread, fn func(runner *thread)) bool {
	for {
		t.Acquire(&g.lock)
		address := g.runner.Load()
		if address == 0 {
			alive := g.frame.fn != nil
			if alive {
				fn(nil)
			}
			t.Release(&g.lock)
			return alive
		}
		t.Release(&g.lock)
		done := false
		for _, candidate := range t.Runtime.Threads() {
			if int(uintptr(unsafe.Pointer(candidate))) != address {
				continue
			}
			candidate.Visit(&t.Thread, func() {
				if done = g.runner.Load() == address; done {
					fn(own(candidate))
				}
			})
			if done {
				return true
			}
			address = 0
		}
		if address != 0 && g.runner.Load() == address { // its thread has died under it
			return false
		}
	}
}

// Running reports whether a thread is running g.
func (g *Generator) Running() bool { return g.runner.Load() != 0 }

// Finished reports whether g has returned, raised or been closed.
func (g *Generator) Finished(t *object.Thread) bool {
	t.Acquire(&g.lock)
	finished := g.runner.Load() == 0 && g.frame.fn == nil
	t.Release(&g.lock)
	return finished
}

// Suspended reports whether g is waiting at a yield.
func (g *Generator) Suspended(t *object.Thread) (suspended bool) {
	t.Acquire(&g.lock)
	suspended = g.runner.Load() == 0 && g.frame.fn != nil && g.started()
	t.Release(&g.lock)
	return suspended
}

// Delegate returns what g is suspended in `yield from` or `await` on, or Nil.
func (g *Generator) Delegate(t *object.Thread) object.Value {
	t.Acquire(&g.lock)
	if g.runner.Load() == 0 && g.frame.fn != nil {
		own(t).result = g.delegate() // through the heap, as the register may lose it unseen
		expose(own(t).result)
	}
	t.Release(&g.lock)
	return own(t).takeResult()
}

func (g *Generator) delegate() object.Value {
	if f := &g.frame; f.pc.opcode() == OpYield && f.pc.n&yieldDelegates != 0 {
		return f.regs.get(f.pc.c)
	}
	return object.Nil
}

// FrameObject returns gi_frame.
func (g *Generator) FrameObject(t *object.Thread) object.Value {
	frame := object.None
	g.visit(t, func(runner *thread) { frame = g.frame.objectOn(runner).Value() })
	return frame
}
