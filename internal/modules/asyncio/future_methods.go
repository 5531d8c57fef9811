package asyncio

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var stateNames = object.StrTuple("PENDING", "CANCELLED", "FINISHED")

func init() {
	futureType.Define(object.Spec{
		Doc: "The outcome of an operation that an event loop has yet to finish.",
		Slots: object.Slots{
			Repr: reprBy(&futureRepr), Iter: awaitFuture, Await: awaitFuture, Finalize: finalizeFuture,
		},
		Members: func() []object.Member { return append(futureMethods(), futureAttributes()...) },
	})
}

func reprBy(function *imported) object.UnaryFunc {
	return func(t *thread, v value) (value, error) {
		if err := object.Unchecked[future](v).checkInitialized(); err != nil {
			return object.Nil, err
		}
		return function.call(t, v)
	}
}

func futureMethods() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("Future($type, /, *args, **kwargs)", newFuture)),
		bind.Init(bind.F2("Future($self, /, *, loop=None)", func(t *thread, f *future, loop value) (value, error) {
			return object.None, f.init(t, loop)
		})),
		bind.ClassGetItem(),
		bind.F1("result($self, /)", futureResult),
		bind.F1("exception($self, /)", func(t *thread, f *future) (value, error) {
			err := f.checkFinished(t, "Exception")
			return f.exception.Load().OrNone(), err
		}),
		bind.F2("set_result($self, result, /)", setResult),
		bind.F2("set_exception($self, exception, /)", setException),
		bind.F3("add_done_callback($self, fn, /, *, context=None)", addDoneCallback),
		bind.F2("remove_done_callback($self, fn, /)", removeCallback),
		bind.F2("cancel($self, /, msg=None)", cancelFuture),
		bind.F1("cancelled($self, /)", func(_ *thread, f *future) (value, error) { return object.Bool(f.state.Load() == cancelled), nil }),
		bind.F1("done($self, /)", func(_ *thread, f *future) (value, error) { return object.Bool(!f.isPending()), nil }),
		bind.F1("get_loop($self, /)", func(_ *thread, f *future) (value, error) { return f.loop.Load(), f.checkInitialized() }),
		bind.F1("_make_cancelled_error($self, /)", func(t *thread, f *future) (value, error) { return f.makeCancelledError(t) }),
	}
}

func futureAttributes() []object.Member {
	initialized := func(name string, get func(*thread, *future) value) bind.Attr {
		return bind.Getter(name, func(t *thread, f *future) (value, error) { return get(t, f).OrNone(), f.checkInitialized() })
	}
	return []object.Member{
		bind.Const("__module__", "_asyncio"),
		initialized("_state", func(_ *thread, f *future) value { return stateNames.At(f.state.Load()) }),
		initialized("_result", func(_ *thread, f *future) value { return f.result.Load() }),
		initialized("_exception", func(_ *thread, f *future) value { return f.exception.Load() }),
		initialized("_callbacks", listCallbacks),
		bind.ReadOnly("_loop", func(f *future) value { return f.loop.Load() }),
		bind.ReadOnly("_source_traceback", func(f *future) value { return f.sourceTraceback.Load() }),
		bind.Getter("_asyncio_awaited_by", func(t *thread, f *future) (value, error) { return f.frozenWaiters(t) }),
		flag("_asyncio_future_blocking", func(f *future) *object.Word { return &f.blocking }),
		bind.GetSet("_log_traceback", func(_ *thread, f *future) (value, error) {
			return object.Bool(f.unretrieved.Load() != 0), f.checkInitialized()
		}, setLogTraceback),
		bind.GetSet("_cancel_message", func(_ *thread, f *future) (value, error) { return f.cancelMessage.Load().OrNone(), nil }, setCancelMessage),
	}
}

func setResult(t *thread, f *future, result value) (value, error) {
	if err := f.checkInitialized(); err != nil {
		return object.Nil, err
	}
	return object.None, f.finish(t, &f.result, result)
}

func setException(t *thread, f *future, v value) (_ value, err error) {
	if err := f.checkInitialized(); err != nil {
		return object.Nil, err
	}
	if !f.isPending() {
		return object.Nil, invalidState(t, "invalid state")
	}
	if _, isClass := object.AsExceptionClass(v); isClass {
		if v, err = object.Call(t, v); err != nil {
			return object.Nil, err
		}
	}
	e, ok := object.AsException(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("invalid exception object")
	}
	return object.None, f.fail(t, e)
}

func givenOrCopiedContext(t *thread, context value) (value, error) {
	if context.IsNone() {
		return copyContext.call(t)
	}
	return context, nil
}

func addDoneCallback(t *thread, f *future, function, context value) (value, error) {
	if f.loop.Load().IsNil() {
		return object.Nil, object.RuntimeError.Errorf("uninitialized Future object")
	}
	context, err := givenOrCopiedContext(t, context)
	if err != nil {
		return object.Nil, err
	}
	return object.None, f.addCallback(t, callback{function, context})
}

func cancelFuture(t *thread, f *future, message value) (value, error) {
	if err := f.checkInitialized(); err != nil {
		return object.Nil, err
	}
	wasPending, err := f.cancel(t, message)
	return object.Bool(wasPending), err
}

func listCallbacks(t *thread, f *future) value {
	callbacks := f.copyCallbacks(t)
	if len(callbacks) == 0 {
		return object.None
	}
	list, items := object.MakeList(t, len(callbacks))
	for i, c := range callbacks {
		items[i] = object.NewTuple(c.function, c.context).Value()
	}
	return list.Value()
}

func setLogTraceback(t *thread, f *future, v value) error {
	switch on, err := assignedTruth(t, v); {
	case err != nil:
		return err
	case on:
		return object.ValueError.Errorf("_log_traceback can only be set to False")
	}
	f.markRetrieved(t)
	return nil
}

func setCancelMessage(_ *thread, f *future, v value) error {
	if v.IsNil() {
		return errUndeletable()
	}
	f.cancelMessage.Store(v)
	return nil
}
