package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Step is what came of resuming a generator.
type Step struct {
	Value object.Value
	// Returned is set if Value was returned, not yielded.
	Returned bool
}

// Send resumes g with a value.
func (g *Generator) Send(t *object.Thread, sent object.Value) (Step, error) {
	return g.advance(own(t), sent, false)
}

// advance is Send. If draining is set, g may put items in the thread's sink.
func (g *Generator) advance(t *thread, sent object.Value, draining bool) (step Step, err error) {
	if err := t.Enter(" while resuming a generator"); err != nil {
		return Step{}, err
	}
	t.noteCall()
	alive := sent.IsNone() && t.mayResume(g)
	if alive {
		t.enter(t.resumeOwned(g, exitResumed))
		g.frame.regs.setWord(g.frame.pc.a, sent.Word())
	} else {
		alive, err = t.resumeInline(g, sent, exitResumed)
	}
	if step = (Step{object.None, true}); alive {
		if draining {
			g.frame.allowDraining()
		}
		err = t.execute()
		step = Step{t.takeResult(), !t.yielded}
	}
	t.Leave()
	return step, err
}

var (
	nameThrow = object.Intern("throw")
	nameClose = object.Intern("close")
)

// Throw raises an exception where g is suspended. args are those of throw(),
// which a delegate gets as they are, and exception makes the exception of them;
// its second result is for arguments that are invalid. A delegate is closed,
// instead of thrown into, if closes is set.
func (g *Generator) Throw(ot *object.Thread, args []object.Value, closes bool, exception func() (*object.Exception, error)) (Step, error) {
	t := own(ot)
	if err := t.Enter(" while resuming a generator"); err != nil {
		return Step{}, err
	}
	defer t.Leave()
	t.noteCall()
	if err := t.prepare(); err != nil {
		return Step{}, err
	}
	alive, err := g.claim(t)
	if err != nil {
		return Step{}, err
	} else if !alive {
		return Step{}, g.throwIntoFinished(exception)
	}
	f := &g.frame
	f.exit = f.exit&exitSeen | exitResumed
	t.enter(f)
	step, thrown := Step{}, error(nil)
	if delegate := g.delegate(); !delegate.IsNil() && closes {
		thrown = closeDelegate(ot, delegate)
	} else if !delegate.IsNil() {
		step, thrown, err = throwIntoDelegate(ot, delegate, args, exception)
	}
	if step.Value.IsNil() && thrown == nil && err == nil {
		var e *object.Exception
		if e, err = exception(); err == nil {
			thrown = e
		}
	}
	if thrown == nil {
		t.suspend(g)
		return step, err
	}
	// A thrown exception's context is what the generator handles, not its caller.
	if e := object.AsError(thrown); f.handled != nil {
		e.SetContext(f.handled)
	} else {
		e.Fresh.Store(0)
	}
	if err = t.unwind(t.reportException(f, PyThrow, f.Lasti(), object.AsError(thrown))); err == nil {
		err = run(t, nil)
	}
	return Step{t.takeResult(), !t.yielded}, err
}

func (g *Generator) throwIntoFinished(exception func() (*object.Exception, error)) error {
	e, err := exception()
	switch {
	case err != nil:
		return err
	case g.Type() == CoroutineType:
		return object.RuntimeError.Errorf("cannot reuse already awaited coroutine")
	}
	return e
}

// throwIntoDelegate returns what the delegate yields, or what to throw into its
// generator in turn, or an error that bypasses that. All are zero if it has no throw method.
func throwIntoDelegate(t *object.Thread, delegate object.Value, args []object.Value, exception func() (*object.Exception, error)) (step Step, thrown, err error) {
	if g, ok := AsGenerator(delegate); ok {
		if step, thrown = g.Throw(t, args, false, exception); thrown == nil && step.Returned {
			thrown = Stop(step.Value)
		}
		return step, thrown, nil
	}
	method, err := object.LookupAttr(t, delegate, nameThrow)
	if !method.IsNil() && err == nil {
		step.Value, thrown = object.Call(t, method, args...)
	}
	return step, thrown, err
}

// Stop returns the StopIteration for a generator that has returned v.
func Stop(v object.Value) error {
	if v.IsNone() {
		return object.NewException(object.StopIteration)
	}
	return object.NewException(object.StopIteration, v)
}

func closeDelegate(t *object.Thread, delegate object.Value) error {
	if g, ok := AsGenerator(delegate); ok {
		_, err := g.Close(t)
		return err
	}
	method, err := object.LookupAttr(t, delegate, nameClose)
	if err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored while closing generator "+object.SafeRepr(t, delegate), object.Nil)
		return nil
	}
	if !method.IsNil() {
		_, err = object.Call(t, method)
	}
	return err
}

// Close is close(), and returns what g returns.
func (g *Generator) Close(t *object.Thread) (object.Value, error) {
	alive, err := g.claim(own(t))
	if !alive {
		return object.None, err
	}
	if f := &g.frame; !g.started() || f.pc.n&(yieldInTry|yieldDelegates) == 0 && !own(t).events().Has(PyUnwind) {
		own(t).leaveLoops(f, 0)
		if f.object != nil {
			clear(f.regs.slice(f.unit.size))
			f.object.detach(own(t), f)
		}
		g.finish()
		return object.None, nil
	}
	g.letGo()
	step, err := g.Throw(t, nil, true, func() (*object.Exception, error) { return object.NewException(object.GeneratorExit), nil })
	switch {
	case object.ErrorIs(err, object.GeneratorExit):
		return object.None, nil
	case err == nil && !step.Returned:
		err = object.RuntimeError.Errorf("%s ignored GeneratorExit", g.kindName())
	}
	return step.Value, err
}

func (g *Generator) finalize(t *object.Thread) error {
	if g.Finished(t) {
		return nil
	}
	handled, err := GeneratorHooks.Abandoned(t, g)
	if !handled && err == nil {
		_, err = g.Close(t)
	}
	if err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored while closing generator "+object.SafeRepr(t, g.Value()), object.Nil)
	}
	return nil
}

// isCoroutine reports whether v can be awaited as it is.
func isCoroutine(v object.Value) bool {
	g, ok := AsGenerator(v)
	return ok && (v.Is(CoroutineType) || g.Code.Flags&bytecode.FlagIterableCoroutine != 0)
}

// Awaitable returns the iterator that `await v` drives.
func Awaitable(t *object.Thread, v object.Value) (object.Value, error) {
	if isCoroutine(v) {
		return v, nil
	}
	await := v.Type().Slots().Await
	if await == nil {
		return object.Nil, object.TypeError.Errorf("'%s' object can't be awaited", v.TypeName())
	}
	switch it, err := await(t, v); {
	case err != nil:
		return object.Nil, err
	case isCoroutine(it):
		return object.Nil, object.TypeError.Errorf("__await__() returned a coroutine")
	case !object.IsIterator(it):
		return object.Nil, object.TypeError.Errorf("__await__() returned non-iterator of type '%s'", it.TypeName())
	default:
		return it, nil
	}
}
