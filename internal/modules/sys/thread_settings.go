package sys

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/monitor"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/structseq"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var asyncGenHooksType = structseq.New(structseq.Spec{Name: "asyncgen_hooks", Fields: "firstiter finalizer"})

func addThreadSettings(t *object.Thread, m *object.Module) {
	addTracing(t, m, "trace", monitor.Tracer)
	addTracing(t, m, "profile", monitor.Profiler)
	m.Add(t,
		bind.F2("call_tracing(func, args, /)", func(t *object.Thread, callee object.Value, args *object.Tuple) (v object.Value, err error) {
			vm.Observed(t, func() { v, err = object.Call(t, callee, args.Items()...) })
			return v, err
		}),
		bind.F0("get_asyncgen_hooks()", func(t *object.Thread) (object.Value, error) {
			return asyncGenHooksType.Make(t, t.AsyncGenFirstIter.OrNone(), t.AsyncGenFinalizer.OrNone()), nil
		}),
		bind.F2("set_asyncgen_hooks(firstiter=?, finalizer=?)", setAsyncGenHooks),
		bind.F0("get_coroutine_origin_tracking_depth()", func(t *object.Thread) (object.Value, error) {
			return object.Int(t.CoroutineOriginDepth), nil
		}),
		bind.F1("set_coroutine_origin_tracking_depth(depth)", func(t *object.Thread, depth int32) (object.Value, error) {
			if depth < 0 {
				return object.Nil, object.ValueError.Errorf("depth must be >= 0")
			}
			t.CoroutineOriginDepth = int(depth)
			return object.None, nil
		}),
	)
}

func nilIfNone(v object.Value) object.Value {
	if v.IsNone() {
		return object.Nil
	}
	return v
}

// addTracing adds the functions that get and set the trace or the profile function.
func addTracing(t *object.Thread, m *object.Module, kind string, role monitor.Role) {
	set := func(t *object.Thread, function object.Value, threads ...*object.Thread) (object.Value, error) {
		if err := audit(t, "sys.set"+kind); err != nil {
			return object.Nil, err
		}
		for _, thread := range threads {
			role.Set(thread, nilIfNone(function))
		}
		return object.None, nil
	}
	m.Add(t,
		bind.F0("get"+kind+"()", func(t *object.Thread) (object.Value, error) { return role.Get(t).OrNone(), nil }),
		bind.F1("set"+kind+"(function, /)", func(t *object.Thread, function object.Value) (object.Value, error) {
			return set(t, function, t)
		}),
		bind.F1("_set"+kind+"allthreads(function, /)", func(t *object.Thread, function object.Value) (object.Value, error) {
			return set(t, function, t.Runtime.Threads()...)
		}),
	)
}

func setAsyncGenHooks(t *object.Thread, firstIter, finalizer object.Value) (object.Value, error) {
	if !finalizer.IsNilOrNone() && !object.Callable(finalizer) {
		return object.Nil, object.TypeError.Errorf("callable finalizer expected, got %s", finalizer.TypeName())
	}
	if !firstIter.IsNilOrNone() && !object.Callable(firstIter) {
		return object.Nil, object.TypeError.Errorf("callable firstiter expected, got %s", firstIter.TypeName())
	}
	if !firstIter.IsNil() {
		t.AsyncGenFirstIter = nilIfNone(firstIter)
	}
	if !finalizer.IsNil() {
		t.AsyncGenFinalizer = nilIfNone(finalizer)
	}
	return object.None, nil
}
