package asyncio

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// stepper is the callback that runs a task's coroutine to its next suspension.
type stepper struct {
	object.Header
	task   *task
	thrown *object.Exception // or nil to resume it normally
	// entered is set if the task is already the current one.
	entered bool
}

var (
	stepperType = object.NewType[stepper]("_asyncio.TaskStepMethWrapper", object.ObjectType, 0)
	// wakeMethod, bound to a task, is the callback of the future that it awaits.
	wakeMethod func() value

	nameSend            = object.Intern("send")
	nameThrow           = object.Intern("throw")
	nameRun             = object.Intern("run")
	nameResult          = object.Intern("result")
	nameBlocking        = object.Intern("_asyncio_future_blocking")
	nameAddDoneCallback = object.Intern("add_done_callback")
)

func init() {
	wakeMethod = sync.OnceValue(func() value {
		_, method := bind.F2("task_wakeup($self, future, /)", wake).Build(taskType, nil)
		return method
	})
	stepperType.Define(object.Spec{
		Slots: object.Slots{Call: callStepper},
		Members: func() []object.Member {
			return []object.Member{bind.ReadOnly("__self__", func(s *stepper) value { return s.task.Value() })}
		},
	})
}

func callStepper(t *thread, callee value, args []value, _ *object.Tuple) (value, error) {
	switch s := object.Unchecked[stepper](callee); {
	case len(args) > 0:
		return object.Nil, object.TypeError.Errorf("function takes no arguments")
	case s.entered:
		return object.None, s.task.resume(t, s.thrown)
	default:
		return object.None, s.task.step(t, s.thrown)
	}
}

func (k *task) scheduleStep(t *thread, thrown *object.Exception) error {
	s := object.NewWords[stepper]()
	s.Header, s.task, s.thrown = stepperType.ObjectHeader(), k, thrown
	return callInContext(t, k.loop.Load(), nameCallSoon, s.Value(), k.context.Load())
}

// startEagerly takes the first step at once, inside the task that is running.
func (k *task) startEagerly(t *thread) error {
	loop := k.loop.Load()
	outer, err := swapTask(t, loop, k.Value())
	if err != nil {
		return err
	}
	s := &stepper{Header: stepperType.ObjectHeader(), task: k, entered: true}
	_, err = object.CallMethod(t, k.context.Load(), nameRun, s.Value())
	if _, failure := swapTask(t, loop, outer); failure != nil {
		err = object.WithContext(failure, err)
	}
	if !k.isPending() {
		k.coroutine.Store(object.Nil)
	}
	return err
}

func wake(t *thread, k *task, awaited value) (_ value, err error) {
	if err := discardWaiter(t, awaited, k.Value()); err != nil {
		return object.Nil, err
	}
	if f, ok := exactFuture(awaited); ok {
		_, err = futureResult(t, f)
	} else {
		_, err = object.CallMethod(t, awaited, nameResult)
	}
	if err != nil {
		return object.None, k.step(t, object.AsError(err))
	}
	return object.None, k.step(t, nil)
}

func (k *task) step(t *thread, thrown *object.Exception) error {
	loop := k.loop.Load()
	if err := enterTask(t, loop, k.Value()); err != nil {
		return err
	}
	err := k.resume(t, thrown)
	if failure := leaveTask(t, loop, k.Value()); failure != nil {
		return object.WithContext(failure, err)
	}
	return err
}

func isCancellation(t *thread, e *object.Exception) (bool, error) {
	if e == nil {
		return false, nil
	}
	class, err := cancelledError.get(t)
	if err != nil {
		return false, err
	}
	return object.PlainIsInstance(t, e.Value(), class)
}

func (k *task) resume(t *thread, thrown *object.Exception) error {
	if !k.isPending() {
		return invalidState(t, "__step(): already done: %v %v", k.Value(), thrown.Value().OrNone())
	}
	if k.mustCancel.Load() != 0 {
		if already, err := isCancellation(t, thrown); err != nil {
			return err
		} else if !already {
			thrown = object.AsError(raise(k.makeCancelledError(t)))
		}
		k.mustCancel.Store(0)
	}
	k.awaited.Store(object.Nil)
	switch step, err := drive(t, k.coroutine.Load().OrNone(), thrown); {
	case err != nil:
		return k.raised(t, object.AsError(err))
	case !step.Returned:
		return k.yielded(t, step.Value)
	case k.mustCancel.Load() == 0:
		return k.finish(t, &k.result, step.Value)
	}
	// It was cancelled during its last step.
	k.mustCancel.Store(0)
	_, err := k.cancel(t, k.cancelMessage.Load())
	return err
}

func drive(t *thread, coroutine value, thrown *object.Exception) (step vm.Step, err error) {
	switch g, isNative := vm.AsGenerator(coroutine); {
	case thrown != nil:
		step.Value, err = object.CallMethod(t, coroutine, nameThrow, thrown.Value())
	case isNative:
		return g.Send(t, object.None)
	default:
		step.Value, err = object.CallMethod(t, coroutine, nameSend, object.None)
	}
	if result, stopped := object.StopValue(err); stopped {
		return vm.Step{Value: result, Returned: true}, nil
	}
	return step, err
}

func (k *task) raised(t *thread, e *object.Exception) error {
	isCancelled, err := isCancellation(t, e)
	if isCancelled {
		k.cancellation.Store(e.Value())
		_, err = k.cancel(t, object.Nil)
	} else if err == nil {
		err = k.fail(t, e)
	}
	if err == nil && (object.ErrorIs(e, object.KeyboardInterrupt) || object.ErrorIs(e, object.SystemExit)) {
		return e
	}
	return err
}

// reject makes the next step throw a RuntimeError.
func (k *task) reject(t *thread, format string, args ...any) error {
	return k.scheduleStep(t, object.AsError(object.Raisef(t, object.RuntimeError, format, args...)))
}

func (k *task) yielded(t *thread, v value) error {
	if v.IsNone() { // a bare yield gives way for one turn of the loop
		return k.scheduleStep(t, nil)
	}
	isFuture, blocking, err := blockingState(t, v)
	switch {
	case err != nil:
		return err
	case !isFuture && v.Is(vm.GeneratorType):
		return k.reject(t, "yield was used instead of yield from for generator in task %v with %v", k.Value(), v)
	case !isFuture:
		return k.reject(t, "Task got bad yield: %v", v)
	}
	switch loop, err := loopOf(t, v); {
	case err != nil:
		return err
	case loop != k.loop.Load():
		return k.reject(t, "Task %v got Future %v attached to a different loop", k.Value(), v)
	case !blocking:
		return k.reject(t, "yield was used instead of yield from in task %v with %v", k.Value(), v)
	case v == k.Value():
		return k.reject(t, "Task cannot await on itself: %v", v)
	}
	return k.await(t, v)
}

// blockingState reports whether v acts as a future, and whether it is being awaited.
func blockingState(t *thread, v value) (isFuture, blocking bool, err error) {
	if f, ok := exactFuture(v); ok {
		return true, f.blocking.Load() != 0, nil
	}
	mark, err := object.LookupAttr(t, v, nameBlocking)
	if err != nil || mark.IsNilOrNone() {
		return false, false, err
	}
	blocking, err = object.Truth(t, mark)
	return true, blocking, err
}

func (k *task) await(t *thread, awaited value) error {
	if err := k.subscribe(t, awaited); err != nil {
		return err
	}
	k.awaited.Store(awaited)
	if k.mustCancel.Load() == 0 {
		return nil
	}
	passedOn, err := asks(t, awaited, nameCancel, k.cancelMessage.Load().OrNone())
	if passedOn {
		k.mustCancel.Store(0)
	}
	return err
}

func (k *task) subscribe(t *thread, awaited value) error {
	if err := addWaiter(t, awaited, k.Value()); err != nil {
		return err
	}
	wake, err := object.BindFound(t, wakeMethod(), k.Value())
	if err != nil {
		return err
	}
	if f, ok := exactFuture(awaited); ok {
		f.blocking.Store(0)
		return f.addCallback(t, callback{wake, k.context.Load()})
	}
	if err := object.SetAttr(t, awaited, nameBlocking, object.False); err != nil {
		return err
	}
	return callInContext(t, awaited, nameAddDoneCallback, wake, k.context.Load())
}
