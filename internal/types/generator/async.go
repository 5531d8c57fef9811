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
	argument  object.Value // what to send, or a tuple of what to throw
	stage     object.Word
	method    method
}

type method uint32

const (
	asend method = iota
	athrow
	aclose
)

func (m method) String() string { return [...]string{"asend", "athrow", "aclose"}[m] }

// exitArguments are what aclose throws.
var exitArguments = object.NewTuple(object.GeneratorExit.Value()).Value()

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
			return newRequest(t, object.Unchecked[generator](v), asend, object.None)
		}},
		Members: asyncMembers,
	})
	for _, typ := range []*object.Type{asendType, athrowType} {
		vm.AddStepper(typ, func(t *object.Thread, v, sent object.Value) (vm.Step, error) {
			return object.Unchecked[request](v).step(t, sent)
		})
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
			return newRequest(t, g, asend, v)
		}),
		bind.F4("athrow($self, typ, val=?, tb=?, /)", func(t *object.Thread, g *generator, typ, val, tb object.Value) (object.Value, error) {
			args, err := newThrown(t, "athrow", typ, val, tb)
			if err != nil {
				return object.Nil, err
			}
			return newRequest(t, g, athrow, object.NewTuple(args...).Value())
		}),
		bind.F1("aclose($self, /)", func(t *object.Thread, g *generator) (object.Value, error) {
			return newRequest(t, g, aclose, exitArguments)
		}),
	)
}

func wrapYield(v object.Value) object.Value {
	y := object.NewWords[yieldedValue]()
	y.Header, y.value = yieldedType.ObjectHeader(), v
	return y.Value()
}

func stateOf(g *generator) *asyncState {
	if g.Extra.Load().IsNil() {
		g.Extra.CompareAndSwap(object.Nil, (&asyncState{Header: stateType.ObjectHeader()}).Value())
	}
	return object.Unchecked[asyncState](g.Extra.Load())
}

func newRequest(t *object.Thread, g *generator, method method, argument object.Value) (object.Value, error) {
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
	if method == asend {
		typ = asendType
	}
	r := object.NewPlain[request](typ)
	r.generator, r.method, r.argument = g, method, argument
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
	return object.Warn(t, object.RuntimeWarning, "coroutine method '%s' of %s was never awaited", r.method.String(), object.SafeRepr(t, qualName(r.generator)))
}

func (r *request) reused() error {
	if r.method == asend {
		return object.RuntimeError.Errorf("cannot reuse already awaited __anext__()/asend()")
	}
	return object.RuntimeError.Errorf("cannot reuse already awaited aclose()/athrow()")
}

// begin takes the generator for r's first step.
func (r *request) begin(s *asyncState) error {
	if s.busy.Load() != 0 {
		r.stage.Store(done)
		method := r.method.String()
		if r.method == asend {
			method = "anext"
		}
		return object.RuntimeError.Errorf("%s(): asynchronous generator is already running", method)
	}
	r.stage.Store(underway)
	s.busy.Store(1)
	return nil
}

func sendRequest(t *object.Thread, r *request, v object.Value) (object.Value, error) {
	return vm.AsSent(r.step(t, v))
}

func (r *request) step(t *object.Thread, v object.Value) (vm.Step, error) {
	g, s := r.generator, stateOf(r.generator)
	switch stage := r.stage.Load(); {
	case stage == done:
		return vm.Step{}, r.reused()
	case r.method != asend && g.Finished(t):
		r.stage.Store(done)
		return vm.Step{Value: object.None, Returned: true}, nil
	case stage == underway:
		return r.settle(g.Send(t, v))
	case r.method != asend && s.busy.Load() == 0 && s.closed.Load() != 0:
		r.stage.Store(done)
		return vm.Step{}, object.NewException(object.StopAsyncIteration)
	case r.method != asend && s.busy.Load() == 0 && !v.IsNone():
		return vm.Step{}, object.RuntimeError.Errorf("can't send non-None value to a just-started coroutine")
	}
	if err := r.begin(s); err != nil {
		return vm.Step{}, err
	}
	if r.method == asend {
		if v.IsNone() {
			v = r.argument
		}
		return r.settle(g.Send(t, v))
	}
	if r.method == aclose {
		s.closed.Store(1)
	}
	return r.settle(thrown(object.Unchecked[object.Tuple](r.argument).Items()).into(t, g, false))
}

// settle passes on what the generator awaits, and ends r on anything else.
func (r *request) settle(step vm.Step, err error) (vm.Step, error) {
	if err == nil && !step.Returned && !step.Value.Is(yieldedType) {
		return step, nil
	}
	s := stateOf(r.generator)
	r.stage.Store(done)
	s.busy.Store(0)
	if err == nil && step.Returned {
		err = object.NewException(object.StopAsyncIteration)
	}
	ended := err != nil && (object.ErrorIs(err, object.StopAsyncIteration) || object.ErrorIs(err, object.GeneratorExit))
	if ended {
		s.closed.Store(1)
	}
	switch closing := r.method == aclose; {
	case closing && ended:
		return vm.Step{Value: object.None, Returned: true}, nil
	case err != nil:
		return vm.Step{}, err
	case closing:
		return vm.Step{}, object.RuntimeError.Errorf("async generator ignored GeneratorExit")
	}
	return vm.Step{Value: object.Unchecked[yieldedValue](step.Value).value, Returned: true}, nil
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
	return vm.AsSent(r.settle(args.into(t, r.generator, true)))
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
