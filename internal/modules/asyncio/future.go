package asyncio

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// The states of a future.
const (
	pending = iota
	cancelled
	finished
)

type callback struct{ function, context value }

// future is a Future. The lock guards callbacks and changes of state.
type future struct {
	object.Header
	lock      object.Lock
	callbacks []callback
	state     object.Word
	// loop is Nil until __init__.
	loop object.Field
	// result is set, or else exception with the traceback that it came with.
	result, exception, traceback object.Field
	// cancellation is the CancelledError that ended a task, until somebody gets it.
	cancelMessage, cancellation object.Field
	sourceTraceback             object.Field
	// blocking is set between an await and the task's seeing it.
	blocking object.Word
	// unretrieved is set while nobody has seen exception.
	unretrieved object.Word
	waiters
}

const futureFlags = object.Subclassable | object.HasDict | object.WeakRefable | object.WatchesItself

var (
	futureType = object.NewType[future]("_asyncio.Future", object.ObjectType, futureFlags)

	nameGetDebug = object.Intern("get_debug")
	nameCallSoon = object.Intern("call_soon")
)

// exactFuture returns v if it is a Future or Task that overrides nothing.
func exactFuture(v value) (*future, bool) {
	if v.Is(futureType) || v.Is(taskType) {
		return object.Unchecked[future](v), true
	}
	return nil, false
}

func newFuture(t *thread, args []value, _ *object.Tuple) (value, error) {
	f := object.New[future](t, object.Unchecked[object.Type](args[0]))
	f.lock = t.NewLock()
	return f.Value(), nil
}

func (f *future) init(t *thread, loop value) (err error) {
	if loop.IsNone() {
		if loop, err = eventLoop(t); err != nil {
			return err
		}
	}
	if !f.loop.Load().IsNil() {
		f.reset(t)
	}
	f.loop.Store(loop)
	debug, err := asks(t, loop, nameGetDebug)
	if !debug || t.Runtime.Finalizing.Load() {
		return err
	}
	stack, err := extractStack.call(t)
	if err == nil {
		f.sourceTraceback.Store(stack)
	}
	return err
}

func (f *future) reset(t *thread) {
	t.Acquire(&f.lock)
	f.callbacks = nil
	f.state.Store(pending)
	t.Release(&f.lock)
	for _, field := range [...]*object.Field{&f.result, &f.exception, &f.traceback, &f.cancelMessage, &f.cancellation, &f.sourceTraceback} {
		field.Store(object.Nil)
	}
	f.blocking.Store(0)
	f.unretrieved.Store(0)
}

const uninitialized = "Future object is not initialized."

func (f *future) checkInitialized() error {
	if f.loop.Load().IsNil() {
		return object.RuntimeError.Errorf(uninitialized)
	}
	return nil
}

func (f *future) isPending() bool { return f.state.Load() == pending }

// settle ends a pending future by storing v in field, and reports whether it was
// pending.
func (f *future) settle(t *thread, state int, field *object.Field, v value) (bool, error) {
	t.Acquire(&f.lock)
	callbacks, wasPending := f.callbacks, f.isPending()
	if wasPending {
		field.Store(v)
		f.callbacks = nil
		f.state.Store(state)
	}
	t.Release(&f.lock)
	if !wasPending {
		return false, nil
	}
	if f.Value().IsA(taskType) {
		object.Unchecked[task](f.Value()).unregister(t)
	}
	for _, c := range callbacks {
		if err := f.schedule(t, c); err != nil {
			return true, err
		}
	}
	return true, nil
}

func (f *future) schedule(t *thread, c callback) error {
	return callInContext(t, f.loop.Load(), nameCallSoon, c.function, f.Value(), c.context)
}

func (f *future) finish(t *thread, field *object.Field, v value) error {
	settled, err := f.settle(t, finished, field, v)
	if !settled {
		return invalidState(t, "invalid state")
	}
	return err
}

func (f *future) fail(t *thread, e *object.Exception) error {
	if e.Value().IsA(object.StopIteration) {
		e = object.AsError(object.Chain(object.RuntimeError.Errorf("StopIteration interacts badly with generators and cannot be raised into a Future"), e))
	}
	if f.isPending() {
		f.traceback.Store(e.Traceback.Load())
		f.unretrieved.Store(1)
		t.WatchLifetime(f.Value())
	}
	return f.finish(t, &f.exception, e.Value())
}

func (f *future) cancel(t *thread, message value) (bool, error) {
	f.markRetrieved(t)
	return f.settle(t, cancelled, &f.cancelMessage, message)
}

func (f *future) markRetrieved(t *thread) {
	if f.unretrieved.Load() != 0 {
		f.unretrieved.Store(0)
		f.unwatch(t)
	}
}

// unwatch spares the finalizer of a future that has nothing left to report.
func (f *future) unwatch(t *thread) {
	if _, exact := exactFuture(f.Value()); exact && f.unretrieved.Load() == 0 {
		t.UnwatchLifetime(f.Value())
	}
}

func (f *future) makeCancelledError(t *thread) (value, error) {
	if e := f.cancellation.Load(); !e.IsNil() {
		f.cancellation.Store(object.Nil)
		return e, nil
	}
	if message := f.cancelMessage.Load(); !message.IsNilOrNone() {
		return cancelledError.call(t, message)
	}
	return cancelledError.call(t)
}

// checkFinished raises what result() and exception() raise for any other state.
func (f *future) checkFinished(t *thread, what string) error {
	switch state := f.state.Load(); {
	case f.loop.Load().IsNil():
		return invalidState(t, uninitialized)
	case state == pending:
		return invalidState(t, "%s is not set.", what)
	case state == cancelled:
		return raise(f.makeCancelledError(t))
	}
	f.markRetrieved(t)
	return nil
}

// raise returns an exception object as an error that is raised anew.
func raise(v value, err error) error {
	if err != nil {
		return err
	}
	e, ok := object.AsException(v)
	if !ok {
		return object.TypeError.Errorf("exceptions must derive from BaseException")
	}
	e.Fresh.Store(1)
	return e
}

func futureResult(t *thread, f *future) (value, error) {
	if err := f.checkFinished(t, "Result"); err != nil {
		return object.Nil, err
	}
	e := f.exception.Load()
	if e.IsNil() {
		return f.result.Load().OrNone(), nil
	}
	object.Unchecked[object.Exception](e).Traceback.Store(f.traceback.Load())
	return object.Nil, raise(e, nil)
}

func (f *future) addCallback(t *thread, c callback) error {
	t.Acquire(&f.lock)
	wait := f.isPending()
	if wait {
		f.callbacks = append(f.callbacks, c)
	}
	t.Release(&f.lock)
	if wait {
		return nil
	}
	return f.schedule(t, c)
}

func (f *future) copyCallbacks(t *thread) []callback {
	t.Acquire(&f.lock)
	defer t.Release(&f.lock)
	return slices.Clone(f.callbacks)
}

func removeCallback(t *thread, f *future, function value) (value, error) {
	if err := f.checkInitialized(); err != nil {
		return object.Nil, err
	}
	// Comparing can run any code, so it is done first, without the lock.
	matches := map[value]bool{}
	for _, c := range f.copyCallbacks(t) {
		equal, err := object.Equal(t, c.function, function)
		if err != nil {
			return object.Nil, err
		}
		matches[c.function] = equal
	}
	t.Acquire(&f.lock)
	defer t.Release(&f.lock)
	before := len(f.callbacks)
	f.callbacks = slices.DeleteFunc(f.callbacks, func(c callback) bool { return matches[c.function] })
	return object.Int(before - len(f.callbacks)), nil
}

var nameCallExceptionHandler = object.Intern("call_exception_handler")

// report tells the loop's exception handler about f, under key.
func (f *future) report(t *thread, message, key string, exception value) error {
	context := object.NewDict(t)
	set := func(key string, v value) {
		if !v.IsNil() {
			context.SetStr(t, object.Intern(key), v)
		}
	}
	set("message", object.NewStr(message).Value())
	set("exception", exception)
	set(key, f.Value())
	set("source_traceback", f.sourceTraceback.Load())
	_, err := object.CallMethod(t, f.loop.Load(), nameCallExceptionHandler, context.Value())
	return err
}

func finalizeFuture(t *thread, v value) error {
	f := object.Unchecked[future](v)
	if f.unretrieved.Load() == 0 {
		return nil
	}
	f.unretrieved.Store(0)
	return f.report(t, v.Type().ShortName().String()+" exception was never retrieved", "future", f.exception.Load())
}
