// Package queue is the _queue module.
package queue

import (
	"slices"
	"sync"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

type simpleQueue struct {
	object.Header
	mu      sync.Mutex
	items   []object.Value // from first on
	first   int
	getters sched.Waiters
	sched.Resource
}

var (
	queueType = object.NewType[simpleQueue]("_queue.SimpleQueue", object.ObjectType, object.Subclassable|object.WeakRefable)
	emptyType = object.NewExceptionType("_queue.Empty", object.ExceptionType)
)

func init() {
	object.RegisterModule("_queue", func(t *object.Thread, m *object.Module) error {
		m.Add(t, queueType, emptyType)
		return nil
	})
	queueType.Define(object.Spec{
		Doc: "A first-in, first-out queue with no size limit.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("SimpleQueue($type, /, *args, **kwargs)", newQueue)),
				bind.F4("put($self, /, item, block=True, timeout=None)", func(t *object.Thread, q *simpleQueue, item object.Value, _ bool, _ object.Value) (object.Value, error) {
					return put(t, q, item)
				}),
				bind.F2("put_nowait($self, /, item)", put),
				bind.F3("get($self, /, block=True, timeout=None)", get),
				bind.F1("get_nowait($self, /)", func(t *object.Thread, q *simpleQueue) (object.Value, error) { return get(t, q, false, object.None) }),
				bind.F1("qsize($self, /)", func(_ *object.Thread, q *simpleQueue) (object.Value, error) { return object.Int(q.Len()), nil }),
				bind.F1("empty($self, /)", func(_ *object.Thread, q *simpleQueue) (object.Value, error) { return object.Bool(q.Len() == 0), nil }),
				bind.ClassGetItem(),
			}
		},
	})
}

func newQueue(t *object.Thread, cls *object.Type, args *object.Tuple, kwargs *object.Dict) (object.Value, error) {
	switch initializer := object.Intern("__init__"); {
	case cls.Lookup(initializer) != queueType.Lookup(initializer):
	case args.Len() > 0:
		return object.Nil, object.TypeError.Errorf("SimpleQueue() takes no positional arguments")
	case kwargs.Len() > 0:
		return object.Nil, object.TypeError.Errorf("SimpleQueue() takes no keyword arguments")
	}
	q := object.New[simpleQueue](t, cls)
	t.Made(&q.Resource, "SimpleQueue")
	return q.Value(), nil
}

// Len is exported for the deadlock detector.
func (q *simpleQueue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.items) - q.first
}

func put(t *object.Thread, q *simpleQueue, item object.Value) (object.Value, error) {
	t.Approaching()
	q.mu.Lock()
	t.Releasing(&q.Resource)
	if len(q.items) == cap(q.items) && q.first > len(q.items)/2 {
		q.items, q.first = slices.Delete(q.items, 0, q.first), 0
	}
	q.items = append(q.items, item)
	q.getters.WakeOne()
	q.mu.Unlock()
	return object.None, nil
}

func get(t *object.Thread, q *simpleQueue, block bool, timeout object.Value) (item object.Value, err error) {
	deadline := sched.Forever
	if block && !timeout.IsNone() {
		limit, err := oscall.Duration(t, timeout)
		if err != nil {
			return object.Nil, err
		}
		if limit < 0 {
			return object.Nil, object.ValueError.Errorf("'timeout' must be a non-negative number")
		}
		deadline = t.After(limit)
	}
	t.Approaching()
	if item = q.poll(t); item.IsNil() && block {
		_, err = t.WaitForThreads(deadline, func(until time.Time) (outcome sched.Outcome) {
			item, outcome = q.await(t, until)
			return outcome
		})
	}
	if err == nil && item.IsNil() {
		err = object.NewException(emptyType)
	}
	return item, err
}

// poll removes the first item, or returns Nil.
func (q *simpleQueue) poll(t *object.Thread) object.Value {
	q.mu.Lock()
	item := q.lockedPop(t)
	q.mu.Unlock()
	return item
}

// keptRoom is the most places that an empty queue keeps.
const keptRoom = 4096

func (q *simpleQueue) lockedPop(t *object.Thread) (item object.Value) {
	if len(q.items) > 0 {
		item, q.items[q.first] = q.items[q.first], object.Nil
		if q.first++; q.first == len(q.items) {
			if q.items, q.first = q.items[:0], 0; cap(q.items) > keptRoom {
				q.items = nil
			}
		}
		t.Acquired(&q.Resource, sched.Passing)
	}
	return item
}

func (q *simpleQueue) await(t *object.Thread, deadline time.Time) (object.Value, sched.Outcome) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) == 0 {
		if outcome := q.getters.Wait(&t.Thread, &q.mu, sched.Wait{Kind: sched.ForLock, On: q}, deadline); outcome != sched.Done {
			return object.Nil, outcome
		}
	}
	return q.lockedPop(t), sched.Done
}
