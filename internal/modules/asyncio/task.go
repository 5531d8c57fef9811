package asyncio

import (
	"strconv"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// task is a Task: a future that a coroutine settles.
type task struct {
	future
	coroutine, context object.Field
	// name is a str, or the number in "Task-1" until that is asked for.
	name object.Field
	// awaited is the future whose end will resume the coroutine, or Nil.
	awaited object.Field
	// mustCancel is set when the next step has to throw CancelledError.
	mustCancel, cancelRequests, logDestroyPending object.Word
	// place says where the registry has the task, under the registry's lock.
	place int
}

var (
	taskType    = object.NewType[task]("_asyncio.Task", futureType, futureFlags)
	taskNumbers = object.NewPerRuntime[atomic.Int64]()

	nameIsRunning = object.Intern("is_running")
	nameCancel    = object.Intern("cancel")
)

func init() {
	taskType.Define(object.Spec{
		Doc:     "A future that runs a coroutine.",
		Slots:   object.Slots{Repr: reprBy(&taskRepr), Finalize: finalizeTask},
		Members: taskMembers,
	})
}

func taskMembers() []object.Member {
	unsupported := func(name string) bind.Def {
		return bind.F2(name+"($self, value, /)", func(*thread, value, value) (value, error) {
			return object.Nil, object.RuntimeError.Errorf("Task does not support %s operation", name)
		})
	}
	return []object.Member{
		bind.New(bind.Raw("Task($type, /, *args, **kwargs)", newFuture)),
		bind.Init(bind.F6("Task($self, /, coro, *, loop=None, name=None, context=None, eager_start=False)", initTask)),
		unsupported("set_result"), unsupported("set_exception"),
		bind.F2("cancel($self, /, msg=None)", cancelTask),
		bind.F1("cancelling($self, /)", func(_ *thread, k *task) (value, error) { return object.Int(k.cancelRequests.Load()), nil }),
		bind.F1("uncancel($self, /)", uncancel),
		bind.F1("get_name($self, /)", getName),
		bind.F2("set_name($self, value, /)", func(t *thread, k *task, name value) (value, error) { return object.None, k.setName(t, name) }),
		bind.F1("get_coro($self, /)", func(_ *thread, k *task) (value, error) { return k.coroutine.Load().OrNone(), nil }),
		bind.F1("get_context($self, /)", func(_ *thread, k *task) (value, error) { return k.context.Load().OrNone(), nil }),
		bind.F2("get_stack($self, /, *, limit=None)", func(t *thread, self, limit value) (value, error) {
			return taskGetStack.call(t, self, limit)
		}),
		bind.F3("print_stack($self, /, *, limit=None, file=None)", func(t *thread, self, limit, file value) (value, error) {
			return taskPrintStack.call(t, self, limit, file)
		}),
		bind.ReadOnly("_coro", func(k *task) value { return k.coroutine.Load() }),
		bind.ReadOnly("_fut_waiter", func(k *task) value { return k.awaited.Load() }),
		bind.ReadOnly("_must_cancel", func(k *task) value { return object.Bool(k.mustCancel.Load() != 0) }),
		flag("_log_destroy_pending", func(k *task) *object.Word { return &k.logDestroyPending }),
	}
}

func initTask(t *thread, k *task, coroutine, loop, name, context value, eager bool) (_ value, err error) {
	if err := k.init(t, loop); err != nil {
		return object.Nil, err
	}
	k.logDestroyPending.Store(0)
	if err := checkCoroutine(t, coroutine); err != nil {
		return object.Nil, err
	}
	if context, err = givenOrCopiedContext(t, context); err != nil {
		return object.Nil, err
	}
	if name.IsNone() {
		k.name.Store(object.Int64(taskNumbers.Get(t).Add(1)))
	} else if err := k.setName(t, name); err != nil {
		return object.Nil, err
	}
	k.context.Store(context)
	k.coroutine.Store(coroutine)
	k.awaited.Store(object.Nil)
	k.mustCancel.Store(0)
	k.cancelRequests.Store(0)
	k.logDestroyPending.Store(1)
	return object.None, k.start(t, eager)
}

func checkCoroutine(t *thread, v value) error {
	if v.Is(vm.CoroutineType) {
		return nil
	}
	if answer, err := isCoroutine.call(t, v); err != nil || answer == object.True {
		return err
	}
	return object.Raisef(t, object.TypeError, "a coroutine was expected, got %v", v)
}

func (k *task) start(t *thread, eager bool) (err error) {
	if eager {
		if eager, err = asks(t, k.loop.Load(), nameIsRunning); err != nil {
			return err
		}
	}
	k.register(t)
	if eager {
		return k.startEagerly(t)
	}
	if err = k.scheduleStep(t, nil); err != nil {
		k.unregister(t)
		t.WatchLifetime(k.Value())
	}
	return err
}

func finalizeTask(t *thread, v value) error {
	k := object.Unchecked[task](v)
	k.unregister(t)
	if k.isPending() && k.logDestroyPending.Load() != 0 {
		return k.report(t, "Task was destroyed but it is pending!", "task", object.Nil)
	}
	return finalizeFuture(t, v)
}

func (k *task) setName(t *thread, name value) error {
	text, err := object.StrOf(t, name)
	if err == nil {
		k.name.Store(text.Value())
	}
	return err
}

func getName(_ *thread, k *task) (value, error) {
	if number := k.name.Load(); number.IsSmall() {
		k.name.CompareAndSwap(number, object.NewStr("Task-"+strconv.Itoa(number.Small())).Value())
	}
	return k.name.Load().OrNone(), nil
}

func cancelTask(t *thread, k *task, message value) (value, error) {
	k.markRetrieved(t)
	if !k.isPending() {
		return object.False, nil
	}
	k.cancelRequests.Store(k.cancelRequests.Load() + 1)
	if awaited := k.awaited.Load(); !awaited.IsNil() {
		// Its callback resumes the coroutine, with its CancelledError.
		if passedOn, err := asks(t, awaited, nameCancel, message); passedOn || err != nil {
			return object.True, err
		}
	}
	k.cancelMessage.Store(message)
	k.mustCancel.Store(1)
	return object.True, nil
}

func uncancel(_ *thread, k *task) (value, error) {
	requests := k.cancelRequests.Load()
	if requests == 1 {
		k.mustCancel.Store(0)
	}
	requests = max(requests-1, 0)
	k.cancelRequests.Store(requests)
	return object.Int(requests), nil
}
