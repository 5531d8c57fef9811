package generator

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// asyncState is what an asynchronous generator keeps in Extra.
type asyncState struct {
	object.Header
	finalizer object.Field
	// busy is set from an awaitable's first step to its last.
	hooked, closed, busy object.Word
}

// yieldedValue marks what an asynchronous generator yields to its consumer, and not to the event loop.
type yieldedValue struct {
	object.Header
	value object.Value
}

// request is the awaitable that asend, athrow, aclose and __anext__ return.
type request struct {
	object.Header
	generator *generator
	method    string
	sent      object.Value
	thrown    thrown
	stage     object.Word
}

// The stages of a request.
const (
	fresh = iota
	underway
	done
)

var (
	stateType   = object.NewType[asyncState]("async_generator_state", object.ObjectType, 0)
	yieldedType = object.NewType[yieldedValue]("async_generator_wrapped_value", object.ObjectType, 0)
	asendType   = object.NewType[request]("async_generator_asend", object.ObjectType, object.WatchesItself)
	athrowType  = object.NewType[request]("async_generator_athrow", object.ObjectType, object.WatchesItself)
)

func init() {
	vm.AsyncGeneratorType.Define(object.Spec{
		Slots: object.Slots{Repr: repr, AIter: object.Self, ANext: func(t *object.Thread, v object.Value) (object.Value, error) {
			return newRequest(t, object.Unchecked[generator](v), "asend", object.None, nil)
		}},
		Members: asyncMembers,
	})
	for _, typ := range []*object.Type{asendType, athrowType} {
		typ.Define(object.Spec{
			Slots: object.Slots{
				Iter: object.Self, Await: object.Self, Finalize: warnUnawaitedRequest,
				Next: func(t *object.Thread, v object.Value) (object.Value, error) {
					return sendRequest(t, object.Unchecked[request](v), object.None)
				},
			},
			Members: func() []object.Member {
				return []object.Member{
					bind.F2("send($self, value, /)", sendRequest),
					bind.F4("throw($self, typ, val=?, tb=?, /)", throwRequest),
					bind.F1("close($self, /)", closeRequest),
				}
			},
		})
	}
}

func asyncMembers() []object.Member {
	return append(commonMembers("ag", "await"),
		bind.ReadOnly("ag_running", func(g *generator) object.Value { return object.Bool(stateOf(g).busy.Load() != 0) }),
		bind.F2("asend($self, value, /)", func(t *object.Thread, g *generator, v object.Value) (object.Value, error) {
			return newRequest(t, g, "asend", v, nil)
		}),
		bind.F4("athrow($self, typ, val=?, tb=?, /)", func(t *object.Thread, g *generator, typ, val, tb object.Value) (object.Value, error) {
			args, err := newThrown(t, "athrow", typ, val, tb)
			if err != nil {
				return object.Nil, err
			}
			return newRequest(t, g, "athrow", object.None, args)
		}),
		bind.F1("aclose($self, /)", func(t *object.Thread, g *generator) (object.Value, error) {
			return newRequest(t, g, "aclose", object.None, thrown{object.GeneratorExit.Value()})
		}),
	)
}

func wrapYield(v object.Value) object.Value {
	return (&yieldedValue{yieldedType.ObjectHeader(), v}).Value()
}

func stateOf(g *generator) *asyncState {
	if g.Extra.Load().IsNil() {
		g.Extra.CompareAndSwap(object.Nil, (&asyncState{Header: stateType.ObjectHeader()}).Value())
	}
	return object.Unchecked[asyncState](g.Extra.Load())
}

func newRequest(t *object.Thread, g *generator, method string, sent object.Value, args thrown) (object.Value, error) {
	if s := stateOf(g); s.hooked.Load() == 0 {
		s.hooked.Store(1)
		s.finalizer.Store(t.AsyncGenFinalizer)
		if !t.AsyncGenFirstIter.IsNilOrNone() {
			if _, err := object.Call(t, t.AsyncGenFirstIter, g.Value()); err != nil {
				return object.Nil, err
			}
		}
	}
	typ := athrowType
	if args == nil {
		typ = asendType
	}
	r := &request{Header: typ.ObjectHeader(), generator: g, method: method, sent: sent, thrown: args}
	if !vm.ResultIsAwaited(t) {
		t.WatchLifetime(r.Value())
	}
	return r.Value(), nil
}

func warnUnawaitedRequest(t *object.Thread, v object.Value) error {
	r := object.Unchecked[request](v)
	if r.stage.Load() != fresh {
		return nil
	}
	return object.Warn(t, object.RuntimeWarning, "coroutine method '%s' of %s was never awaited", r.method, object.SafeRepr(t, qualName(r.generator)))
}

func (r *request) reused() error {
	if r.thrown == nil {
		return object.RuntimeError.Errorf("cannot reuse already awaited __anext__()/asend()")
	}
	return object.RuntimeError.Errorf("cannot reuse already awaited aclose()/athrow()")
}

// begin takes the generator for r's first step.
func (r *request) begin(s *asyncState) error {
	if s.busy.Load() != 0 {
		r.stage.Store(done)
		method := r.method
		if r.thrown == nil {
			method = "anext"
		}
		return object.RuntimeError.Errorf("%s(): asynchronous generator is already running", method)
	}
	r.stage.Store(underway)
	s.busy.Store(1)
	return nil
}

func sendRequest(t *object.Thread, r *request, v object.Value) (object.Value, error) {
	g, s := r.generator, stateOf(r.generator)
	switch stage := r.stage.Load(); {
	case stage == done:
		return object.Nil, r.reused()
	case r.thrown != nil && g.Finished(t):
		r.stage.Store(done)
		return object.Nil, vm.Stop(object.None)
	case stage == underway:
		return r.settle(g.Send(t, v))
	case r.thrown != nil && s.busy.Load() == 0 && s.closed.Load() != 0:
		r.stage.Store(done)
		return object.Nil, object.NewException(object.StopAsyncIteration)
	case r.thrown != nil && s.busy.Load() == 0 && !v.IsNone():
		return object.Nil, object.RuntimeError.Errorf("can't send non-None value to a just-started coroutine")
	}
	if err := r.begin(s); err != nil {
		return object.Nil, err
	}
	if r.thrown == nil {
		if v.IsNone() {
			v = r.sent
		}
		return r.settle(g.Send(t, v))
	}
	if r.method == "aclose" {
		s.closed.Store(1)
	}
	return r.settle(r.thrown.into(t, g, false))
}

// settle passes on what the generator awaits, and ends r on anything else.
func (r *request) settle(step vm.Step, err error) (object.Value, error) {
	if err == nil && !step.Returned && !step.Value.Is(yieldedType) {
		return step.Value, nil
	}
	s := stateOf(r.generator)
	r.stage.Store(done)
	s.busy.Store(0)
	if err == nil && step.Returned {
		err = object.NewException(object.StopAsyncIteration)
	}
	ended := object.ErrorIs(err, object.StopAsyncIteration) || object.ErrorIs(err, object.GeneratorExit)
	if ended {
		s.closed.Store(1)
	}
	switch closing := r.method == "aclose"; {
	case closing && ended:
		return object.Nil, vm.Stop(object.None)
	case err != nil:
		return object.Nil, err
	case closing:
		return object.Nil, object.RuntimeError.Errorf("async generator ignored GeneratorExit")
	}
	return object.Nil, vm.Stop(object.Unchecked[yieldedValue](step.Value).value)
}

func throwRequest(t *object.Thread, r *request, typ, val, tb object.Value) (object.Value, error) {
	args, err := newThrown(t, "throw", typ, val, tb)
	switch stage := r.stage.Load(); {
	case err != nil:
	case stage == done:
		err = r.reused()
	case stage == fresh:
		err = r.begin(stateOf(r.generator))
	}
	if err != nil {
		return object.Nil, err
	}
	return r.settle(args.into(t, r.generator, true))
}

func closeRequest(t *object.Thread, r *request) (object.Value, error) {
	if r.stage.Load() == done {
		return object.None, nil
	}
	_, err := throwRequest(t, r, object.GeneratorExit.Value(), object.Nil, object.Nil)
	switch {
	case err == nil:
		return object.Nil, object.RuntimeError.Errorf("coroutine ignored GeneratorExit")
	case object.ErrorIs(err, object.StopIteration), object.ErrorIs(err, object.StopAsyncIteration), object.ErrorIs(err, object.GeneratorExit):
		return object.None, nil
	}
	return object.Nil, err
}
