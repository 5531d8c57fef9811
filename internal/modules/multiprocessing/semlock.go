package multiprocessing

import (
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// The kinds of semLock.
const (
	recursiveMutex = iota
	plainSemaphore
)

// semLock is a semaphore, or a recursive lock made of one.
type semLock struct {
	object.Header
	semaphore      *semaphore
	kind, maxValue int
	name           object.Value // None once unlinked
	// count is how often this process holds it, and owner the thread that took it last.
	count    atomic.Int64
	owner    atomic.Uint64
	resource sched.Resource
}

var semLockType = object.NewType[semLock]("_multiprocessing.SemLock", object.ObjectType, object.Subclassable)

func init() {
	semLockType.Define(object.Spec{
		Doc: "A semaphore or recursive lock that processes can share.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F6("SemLock($type, /, kind, value, maxvalue, name, unlink)", newSemLock)),
				bind.F5("_rebuild($type, handle, kind, maxvalue, name, /)", rebuild),
				bind.F3("acquire($self, /, block=True, timeout=None)", acquire),
				bind.F1("release($self, /)", release),
				bind.F1("__enter__($self, /)", func(t *object.Thread, l *semLock) (object.Value, error) { return acquire(t, l, true, object.None) }),
				bind.F4("__exit__($self, exc_type=None, exc_value=None, exc_tb=None, /)",
					func(t *object.Thread, l *semLock, _, _, _ object.Value) (object.Value, error) { return release(t, l) }),
				bind.F1("_count($self, /)", func(_ *object.Thread, l *semLock) (object.Value, error) { return object.Int64(l.count.Load()), nil }),
				bind.F1("_is_mine($self, /)", func(t *object.Thread, l *semLock) (object.Value, error) { return object.Bool(l.isHeldBy(t)), nil }),
				bind.F1("_get_value($self, /)", func(_ *object.Thread, l *semLock) (object.Value, error) { return object.Int(l.semaphore.value()), nil }),
				bind.F1("_is_zero($self, /)", func(_ *object.Thread, l *semLock) (object.Value, error) {
					return object.Bool(l.semaphore.value() == 0), nil
				}),
				bind.F1("_after_fork($self, /)", func(_ *object.Thread, l *semLock) (object.Value, error) {
					l.count.Store(0)
					return object.None, nil
				}),
				bind.ReadOnly("handle", func(l *semLock) object.Value { return object.Uint64(l.Value().ID()) }),
				bind.ReadOnly("kind", func(l *semLock) object.Value { return object.Int(l.kind) }),
				bind.ReadOnly("maxvalue", func(l *semLock) object.Value { return object.Int(l.maxValue) }),
				bind.ReadOnly("name", func(l *semLock) object.Value { return l.name }),
				bind.Const("SEM_VALUE_MAX", math.MaxInt32),
			}
		},
	})
}

func newSemLock(t *object.Thread, cls *object.Type, kind, value, maxValue int32, name string, anonymous bool) (object.Value, error) {
	if kind != recursiveMutex && kind != plainSemaphore {
		return object.Nil, object.ValueError.Errorf("unrecognized kind")
	}
	nameValue := object.NewStr(name).Value()
	if anonymous {
		nameValue = object.None
	}
	return build(t, cls, kind, maxValue, nameValue, func(h host.Host) (*semaphore, error) {
		if value < 0 {
			return nil, unix.EINVAL
		}
		s, err := createSemaphore(h, name, int(value))
		if err == nil && anonymous {
			err = unlink(h, semaphorePrefix, name)
		}
		return s, err
	})
}

// rebuild opens a semaphore by its name. A handle would mean something only after a fork.
func rebuild(t *object.Thread, cls *object.Type, _ object.Value, kind, maxValue int32, name string) (object.Value, error) {
	return build(t, cls, kind, maxValue, object.NewStr(name).Value(), func(h host.Host) (*semaphore, error) {
		return openSemaphore(h, name)
	})
}

func build(t *object.Thread, cls *object.Type, kind, maxValue int32, name object.Value, open func(host.Host) (*semaphore, error)) (object.Value, error) {
	s, err := oscall.Get(t, open)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	l := object.New[semLock](t, cls)
	l.semaphore, l.kind, l.maxValue, l.name = s, int(kind), int(maxValue), name
	t.Made(&l.resource, "SemLock")
	return l.Value(), nil
}

func (l *semLock) isHeldBy(t *object.Thread) bool {
	return l.count.Load() > 0 && l.owner.Load() == t.Ident
}

func acquire(t *object.Thread, l *semLock, block bool, timeout object.Value) (object.Value, error) {
	deadline, err := deadlineAfter(t, timeout)
	if err != nil {
		return object.Nil, err
	}
	t.Approaching()
	taken := l.kind == recursiveMutex && l.isHeldBy(t) || l.semaphore.tryTake()
	if !taken && block {
		taken, err = l.semaphore.take(t, deadline)
	}
	if taken {
		l.owner.Store(t.Ident)
		l.count.Add(1)
		t.Acquired(&l.resource, sched.Passing)
	}
	return object.Bool(taken), err
}

func deadlineAfter(t *object.Thread, timeout object.Value) (time.Time, error) {
	if timeout.IsNone() {
		return sched.Forever, nil
	}
	const longest = 1e9 // seconds, well within a time.Duration
	seconds, err := object.ToFloat(t, timeout)
	if !(seconds > 0) {
		seconds = 0
	}
	return t.After(time.Duration(min(seconds, longest) * float64(time.Second))), err
}

func release(t *object.Thread, l *semLock) (object.Value, error) {
	if l.kind == recursiveMutex && !l.isHeldBy(t) {
		return object.Nil, object.AssertionError.Errorf("attempt to release recursive lock not owned by thread")
	}
	t.Releasing(&l.resource)
	// The count drops first, as the next holder may be a thread of this process.
	if stillHeld := l.count.Add(-1) > 0; stillHeld && l.kind == recursiveMutex {
		return object.None, nil
	}
	if !l.semaphore.give(l.maxValue) {
		l.count.Add(1)
		return object.Nil, object.ValueError.Errorf("semaphore or lock released too many times")
	}
	return object.None, nil
}
