package interp

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// parcelQueue carries bytes between the runtimes of a family, whose lock guards it.
type parcelQueue struct {
	parcels                 []string
	limit, holders, setting int
}

var (
	queueError = object.NewExceptionType("concurrent.interpreters.QueueError", object.RuntimeError)
	noQueue    = object.NewExceptionType("concurrent.interpreters.QueueNotFoundError", queueError)
)

func (f *family) queueMembers() []object.Member {
	return []object.Member{
		queueError, noQueue,
		bind.F2("create_queue(limit, setting, /)", func(_ *object.Thread, limit, setting int) (object.Value, error) {
			id := f.newID()
			f.Lock()
			defer f.Unlock()
			f.queues[id] = &parcelQueue{limit: limit, setting: setting}
			return object.Int(id), nil
		}),
		bind.F0("queue_ids()", func(t *object.Thread) (object.Value, error) { return keysOf(t, f, f.queues), nil }),
		bind.F1("describe_queue(id, /)", func(_ *object.Thread, id int) (object.Value, error) {
			return f.withQueue(id, func(q *parcelQueue) object.Value {
				return object.NewTuple(object.Int(len(q.parcels)), object.Int(q.limit), object.Int(q.setting)).Value()
			})
		}),
		bind.F2("hold_queue(id, change, /)", func(_ *object.Thread, id, change int) (object.Value, error) {
			return f.withQueue(id, func(q *parcelQueue) object.Value {
				if q.holders += change; q.holders <= 0 {
					delete(f.queues, id)
				}
				return object.None
			})
		}),
		bind.F2("put(id, data, /)", func(_ *object.Thread, id int, data []byte) (object.Value, error) {
			return f.withQueue(id, func(q *parcelQueue) object.Value { return object.Bool(q.put(string(data))) })
		}),
		bind.F1("get(id, /)", func(_ *object.Thread, id int) (object.Value, error) { return f.withQueue(id, (*parcelQueue).take) }),
	}
}

func (f *family) withQueue(id int, use func(*parcelQueue) object.Value) (object.Value, error) {
	f.Lock()
	defer f.Unlock()
	if q := f.queues[id]; q != nil {
		return use(q), nil
	}
	return object.Nil, noQueue.Errorf("queue %d not found", id)
}

// put reports whether there was room.
func (q *parcelQueue) put(parcel string) bool {
	if q.limit > 0 && len(q.parcels) >= q.limit {
		return false
	}
	q.parcels = append(q.parcels, parcel)
	return true
}

// take returns None if there is nothing.
func (q *parcelQueue) take() object.Value {
	if len(q.parcels) == 0 {
		return object.None
	}
	first := q.parcels[0]
	q.parcels[0], q.parcels = "", q.parcels[1:]
	return object.NewBytesFromString(first).Value()
}
