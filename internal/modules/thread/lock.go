package thread

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

type lock struct {
	object.Header
	latch sched.Latch
}

var lockType = object.NewType[lock]("_thread.lock", object.ObjectType, object.WeakRefable)

const acquireParameters = "($self, /, blocking=True, timeout=-1)"

func init() {
	lockType.Define(object.Spec{
		Doc:   "A lock that one thread takes and any thread may release.",
		Slots: object.Slots{Repr: lockRepr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F1("lock($type, /)", func(t *object.Thread, _ *object.Type) (object.Value, error) { return allocateLock(t) })),
				bind.F3("acquire"+acquireParameters, lockAcquire),
				bind.F3("acquire_lock"+acquireParameters, lockAcquire),
				bind.F1("release($self, /)", lockRelease),
				bind.F1("release_lock($self, /)", lockRelease),
				bind.F1("locked($self, /)", lockLocked),
				bind.F1("locked_lock($self, /)", lockLocked),
				bind.F1("__enter__($self, /)", lockEnter),
				bind.F4(exitSignature, lockExit),
			}
		},
	})
}

const exitSignature = "__exit__($self, exc_type=None, exc_value=None, exc_tb=None, /)"

// lockEnter and lockExit convert no arguments, as `with lock:` is often in a tight loop.
func lockEnter(t *object.Thread, self object.Value) (object.Value, error) {
	l := object.Unchecked[lock](self)
	if t.Watcher == nil && l.latch.TryLock() {
		l.latch.SetHolder(t.Ident)
		return object.True, nil
	}
	return toBool(l.take(t, -1, sched.Firm))
}

// take waits for l for as long as patience has said.
func (l *lock) take(t *object.Thread, limit time.Duration, how sched.Claim) (taken bool, err error) {
	t.Approaching()
	if taken = l.latch.TryLock(); !taken && limit != 0 {
		taken, err = t.LockLatch(&l.latch, t.After(limit))
	}
	if taken {
		t.Acquired(&l.latch.Resource, how)
		l.latch.SetHolder(t.Ident)
	}
	return taken, err
}

// ResourceOf returns what diagnostics know v by if it is a Lock or an RLock, or else nil.
func ResourceOf(v object.Value) *sched.Resource {
	if l, ok := object.Cast[lock](v, lockType); ok {
		return &l.latch.Resource
	} else if r, ok := object.Cast[reentrant](v, reentrantType); ok {
		return r.Resource()
	}
	return nil
}

func lockExit(t *object.Thread, self, _, _, _ object.Value) (object.Value, error) {
	return lockRelease(t, object.Unchecked[lock](self))
}

func toBool(b bool, err error) (object.Value, error) { return object.Bool(b), err }

func allocateLock(t *object.Thread) (object.Value, error) {
	l := &lock{Header: lockType.ObjectHeader()}
	t.Made(&l.latch.Resource, "Lock")
	return l.Value(), nil
}

// patience returns how long acquire() may wait; a negative time has no limit.
func patience(t *object.Thread, blocking bool, timeout object.Value) (time.Duration, error) {
	const unset = -time.Second
	limit, err := unset, error(nil)
	if timeout != object.SmallInt(-1) {
		limit, err = oscall.Duration(t, timeout)
	}
	switch {
	case err != nil:
		return 0, err
	case !blocking && limit != unset:
		return 0, object.ValueError.Errorf("can't specify a timeout for a non-blocking call")
	case !blocking:
		return 0, nil
	case limit < 0 && limit != unset:
		return 0, object.ValueError.Errorf("timeout value must be a non-negative number")
	}
	return limit, nil
}

func lockAcquire(t *object.Thread, l *lock, blocking bool, timeout object.Value) (object.Value, error) {
	limit, err := patience(t, blocking, timeout)
	if err != nil {
		return object.Nil, err
	}
	return toBool(l.take(t, limit, sched.Loose))
}

func lockRelease(t *object.Thread, l *lock) (object.Value, error) {
	t.Releasing(&l.latch.Resource)
	l.latch.SetHolder(0)
	if !l.latch.Unlock() {
		return object.Nil, object.RuntimeError.Errorf("release unlocked lock")
	}
	return object.None, nil
}

func lockLocked(_ *object.Thread, l *lock) (object.Value, error) {
	return object.Bool(l.latch.Held()), nil
}

func lockRepr(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Sprintf(t, "<%s %s object at %#x>", heldWord(object.Unchecked[lock](v).latch.Held()), v.TypeName(), v.ID())
}

func heldWord(held bool) string {
	if held {
		return "locked"
	}
	return "unlocked"
}
