package thread

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

type reentrant struct {
	object.Header
	object.ReentrantLock
}

var reentrantType = object.NewType[reentrant]("_thread.RLock", object.ObjectType, object.Subclassable|object.WeakRefable)

func init() {
	reentrantType.Define(object.Spec{
		Doc:   "A lock that its owner may take again, and must release as often.",
		Slots: object.Slots{Repr: reentrantRepr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("RLock($type, /)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
					r := object.New[reentrant](t, object.Unchecked[object.Type](args[0]))
					t.Made(r.Resource(), "RLock")
					return r.Value(), nil
				})),
				bind.F3("acquire"+acquireParameters, reentrantAcquire),
				bind.F1("release($self, /)", reentrantRelease),
				bind.F1("__enter__($self, /)", func(t *object.Thread, r *reentrant) (object.Value, error) {
					return toBool(r.take(t, -1))
				}),
				bind.F4(exitSignature, func(t *object.Thread, l *reentrant, _, _, _ object.Value) (object.Value, error) {
					return reentrantRelease(t, l)
				}),
				bind.F1("locked($self, /)", func(_ *object.Thread, r *reentrant) (object.Value, error) {
					_, depth := r.State()
					return object.Bool(depth > 0), nil
				}),
				bind.F1("_is_owned($self, /)", func(t *object.Thread, r *reentrant) (object.Value, error) {
					return object.Bool(r.OwnedBy(t)), nil
				}),
				bind.F1("_recursion_count($self, /)", recursionCount),
				bind.F1("_release_save($self, /)", releaseSave),
				bind.F2("_acquire_restore($self, state, /)", acquireRestore),
			}
		},
	})
}

func reentrantAcquire(t *object.Thread, r *reentrant, blocking bool, timeout object.Value) (object.Value, error) {
	limit, err := patience(t, blocking, timeout)
	if err != nil {
		return object.Nil, err
	}
	return toBool(r.take(t, limit))
}

// take waits for r for as long as patience has said.
func (r *reentrant) take(t *object.Thread, limit time.Duration) (taken bool, err error) {
	t.Approaching()
	if taken = r.TryLock(t); !taken && limit != 0 {
		taken, err = r.Lock(t, t.After(limit))
	}
	if taken {
		t.Acquired(r.Resource(), sched.Firm)
	}
	return taken, err
}

func notAcquired() error { return object.RuntimeError.Errorf("cannot release un-acquired lock") }

func reentrantRelease(t *object.Thread, r *reentrant) (object.Value, error) {
	t.Releasing(r.Resource())
	if !r.Unlock(t) {
		return object.Nil, notAcquired()
	}
	return object.None, nil
}

func recursionCount(t *object.Thread, r *reentrant) (object.Value, error) {
	if _, depth := r.State(); r.OwnedBy(t) {
		return object.Int(depth), nil
	}
	return object.Int(0), nil
}

func releaseSave(t *object.Thread, r *reentrant) (object.Value, error) {
	if !r.OwnedBy(t) {
		return object.Nil, notAcquired()
	}
	owner, depth := r.State()
	t.Releasing(r.Resource())
	r.Abandon()
	return object.NewTuple(object.Int(depth), object.Int(owner)).Value(), nil
}

// acquireRestore cannot be interrupted, since Condition.wait must return with its lock.
func acquireRestore(t *object.Thread, r *reentrant, state *object.Tuple) (object.Value, error) {
	if state.Len() != 2 || !state.At(0).IsSmall() || !state.At(1).IsSmall() {
		return object.Nil, object.TypeError.Errorf("_acquire_restore() argument must be what _release_save() returned")
	}
	t.Approaching()
	r.MustLock(t)
	t.Acquired(r.Resource(), sched.Firm)
	r.Adopt(state.At(1).Small(), state.At(0).Small())
	return object.None, nil
}

func reentrantRepr(t *object.Thread, v object.Value) (object.Value, error) {
	owner, depth := object.Unchecked[reentrant](v).State()
	return object.Sprintf(t, "<%s %s object owner=%d count=%d at %#x>", heldWord(depth > 0), v.TypeName(), owner, depth, v.ID())
}
