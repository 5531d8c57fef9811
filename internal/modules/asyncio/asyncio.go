// Package asyncio implements _asyncio: Future, Task, and each thread's running
// loop and task. The loops themselves are the library's.
package asyncio

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() {
	object.RegisterModule("_asyncio", func(t *thread, m *object.Module) error {
		m.Add(t, futureType, taskType,
			bind.F0("_get_running_loop()", func(t *thread) (value, error) { return activities.Get(t).loop.Load().OrNone(), nil }),
			bind.F1("_set_running_loop(loop, /)", setRunningLoop),
			bind.F0("get_running_loop()", runningLoop),
			bind.F0("get_event_loop()", eventLoop),
			bind.F1("current_task(loop=None)", currentTask),
			bind.F2("_enter_task(loop, task)", func(t *thread, loop, task value) (value, error) { return object.None, enterTask(t, loop, task) }),
			bind.F2("_leave_task(loop, task)", func(t *thread, loop, task value) (value, error) { return object.None, leaveTask(t, loop, task) }),
			bind.F2("_swap_current_task(loop, task)", swapTask),
			bind.F1("all_tasks(loop=None)", allTasks),
			bind.F1("_register_task(task)", registerTask),
			bind.F1("_unregister_task(task)", unregisterTask),
			bind.F1("_register_eager_task(task)", registerTask),
			bind.F1("_unregister_eager_task(task)", unregisterTask),
			bind.F2("future_add_to_awaited_by(fut, waiter, /)", func(t *thread, fut, waiter value) (value, error) {
				return object.None, addWaiter(t, fut, waiter)
			}),
			bind.F2("future_discard_from_awaited_by(fut, waiter, /)", func(t *thread, fut, waiter value) (value, error) {
				return object.None, discardWaiter(t, fut, waiter)
			}),
		)
		return nil
	})
}

// imported is something of the library's, fetched on first use because the
// library imports this module half-way through its own start.
type imported struct {
	module, name string
	cache        object.PerRuntime[object.Field]
}

func from(module, name string) imported {
	return imported{module, name, object.NewPerRuntime[object.Field]()}
}

var (
	cancelledError    = from("asyncio.exceptions", "CancelledError")
	invalidStateError = from("asyncio.exceptions", "InvalidStateError")
	loopPolicy        = from("asyncio.events", "_get_event_loop_policy")
	isCoroutine       = from("asyncio.coroutines", "iscoroutine")
	futureRepr        = from("asyncio.base_futures", "_future_repr")
	taskRepr          = from("asyncio.base_tasks", "_task_repr")
	taskGetStack      = from("asyncio.base_tasks", "_task_get_stack")
	taskPrintStack    = from("asyncio.base_tasks", "_task_print_stack")
	extractStack      = from("traceback", "extract_stack")
	copyContext       = from("_contextvars", "copy_context")
)

func (i *imported) get(t *thread) (value, error) {
	cache := i.cache.Get(t)
	if cache.Load().IsNil() {
		v, err := object.ImportFrom(t, i.module, i.name)
		if err != nil {
			return object.Nil, err
		}
		cache.Store(v)
	}
	return cache.Load(), nil
}

func (i *imported) call(t *thread, args ...value) (value, error) {
	callee, err := i.get(t)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, callee, args...)
}

func invalidState(t *thread, format string, args ...any) error {
	class, err := invalidStateError.get(t)
	if err != nil {
		return err
	}
	message, err := object.Sprintf(t, format, args...)
	if err != nil {
		return err
	}
	return object.Raise(t, class, message)
}

// asks calls a method that answers yes or no.
func asks(t *thread, v value, method *object.Str, args ...value) (bool, error) {
	answer, err := object.CallMethod(t, v, method, args...)
	if err != nil {
		return false, err
	}
	return object.Truth(t, answer)
}

var contextKeyword = object.StrTuple("context")

// callInContext calls a method whose last argument is the keyword context.
func callInContext(t *thread, v value, method *object.Str, args ...value) (err error) {
	if found := object.PlainMethod(v, method); !found.IsNil() {
		_, err = object.CallFoundKw(t, found, v, args, contextKeyword)
		return err
	}
	bound, err := object.GetAttr(t, v, method)
	if err == nil {
		_, err = object.CallPrepended(t, bound, args[0], args[1:], contextKeyword)
	}
	return err
}

// flag declares a writable boolean attribute.
func flag[T any](name string, word func(T) *object.Word) bind.Attr {
	return bind.GetSet(name,
		func(_ *thread, self T) (value, error) { return object.Bool(word(self).Load() != 0), nil },
		func(t *thread, self T, v value) error {
			on, err := assignedTruth(t, v)
			if err == nil {
				word(self).Store(bit(on))
			}
			return err
		})
}

func errUndeletable() error { return object.AttributeError.Errorf("cannot delete attribute") }

func assignedTruth(t *thread, v value) (bool, error) {
	if v.IsNil() {
		return false, errUndeletable()
	}
	return object.Truth(t, v)
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}
