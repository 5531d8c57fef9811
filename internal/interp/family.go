package interp

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The module _family is what concurrent.interpreters stands on. Each interpreter
// is a runtime, and only bytes pass between them; _interpreters.py makes and reads those.

// family is a runtime and all that it, or they in turn, have started.
type family struct {
	sync.Mutex
	members map[int]*member
	queues  map[int]*parcelQueue
	lastID  int
}

// member is a runtime whose main thread serves requests. The first one's does not, and is always busy.
type member struct {
	requests chan string // closing it ends the runtime
	replies  chan reply
	busy     bool
	holders  int
}

type reply struct {
	data string
	err  error
}

// kinship is a runtime's place in its family.
type kinship struct {
	once   sync.Once
	family *family
	id     int
}

var (
	kinships         = object.NewPerRuntime[kinship]()
	interpreterError = object.NewExceptionType("concurrent.interpreters.InterpreterError", object.ExceptionType)
	noInterpreter    = object.NewExceptionType("concurrent.interpreters.InterpreterNotFoundError", interpreterError)
)

func init() {
	object.RegisterModule("_family", func(t *object.Thread, m *object.Module) error {
		k := kinships.Get(t)
		k.once.Do(func() { k.family = &family{members: map[int]*member{0: {busy: true}}, queues: map[int]*parcelQueue{}} })
		f := k.family
		m.Add(t, interpreterError, noInterpreter, bind.Const("own_id", k.id),
			bind.F0("create()", f.create),
			bind.F1("destroy(id, /)", f.destroy),
			bind.F2("request(id, data, /)", f.request),
			bind.F0("ids()", func(t *object.Thread) (object.Value, error) { return keysOf(t, f, f.members), nil }),
			bind.F1("is_running(id, /)", func(_ *object.Thread, id int) (object.Value, error) {
				return f.with(id, func(m *member) (object.Value, error) { return object.Bool(m.busy), nil })
			}),
			bind.F2("hold(id, change, /)", func(_ *object.Thread, id, change int) (object.Value, error) {
				return f.with(id, func(m *member) (object.Value, error) {
					m.holders += change
					return object.Int(m.holders), nil
				})
			}),
		)
		m.Add(t, f.queueMembers()...)
		return nil
	})
}

func keysOf[T any](t *object.Thread, f *family, table map[int]T) object.Value {
	f.Lock()
	ids := slices.Sorted(maps.Keys(table))
	f.Unlock()
	list := object.NewList(t)
	for _, id := range ids {
		list.Append(t, object.Int(id))
	}
	return list.Value()
}

func (f *family) newID() int {
	f.Lock()
	defer f.Unlock()
	f.lastID++
	return f.lastID
}

// with calls use under the family's lock.
func (f *family) with(id int, use func(*member) (object.Value, error)) (object.Value, error) {
	f.Lock()
	defer f.Unlock()
	if m := f.members[id]; m != nil {
		return use(m)
	}
	return object.Nil, noInterpreter.Errorf("unrecognized interpreter ID %d", id)
}

// reserve gives the caller sole use of a member's channels.
func (f *family) reserve(id int) (reserved *member, err error) {
	_, err = f.with(id, func(m *member) (object.Value, error) {
		if m.busy {
			return object.Nil, interpreterError.Errorf("interpreter already running")
		}
		reserved, m.busy = m, true
		return object.Nil, nil
	})
	return reserved, err
}

func receive[T any](t *object.Thread, from <-chan T) (T, bool) {
	t.Block(sched.Wait{Kind: sched.ForWork})
	defer t.Unblock()
	v, ok := <-from
	return v, ok
}

func (m *member) await(t *object.Thread) (string, error) {
	r, _ := receive(t, m.replies)
	if r.err != nil {
		return "", interpreterError.Errorf("%s", r.err)
	}
	return r.data, nil
}

func (f *family) create(t *object.Thread) (object.Value, error) {
	if t.Runtime.Embedded {
		return object.Nil, interpreterError.Errorf("an embedded runtime cannot create interpreters")
	}
	id, m := f.newID(), &member{requests: make(chan string, 1), replies: make(chan reply, 1)}
	r := object.NewRuntime(t.Runtime.Host)
	r.Config = t.Runtime.Config
	k := kinships.Of(r)
	k.once.Do(func() { k.family, k.id = f, id })
	go m.serve(r)
	if _, err := m.await(t); err != nil {
		return object.Nil, err
	}
	f.Lock()
	defer f.Unlock()
	f.members[id] = m
	return object.Int(id), nil
}

func (f *family) request(t *object.Thread, id int, data []byte) (object.Value, error) {
	m, err := f.reserve(id)
	if err != nil {
		return object.Nil, err
	}
	m.requests <- string(data)
	answer, err := m.await(t)
	f.Lock()
	defer f.Unlock()
	m.busy = false
	return object.NewBytesFromString(answer).Value(), err
}

func (f *family) destroy(t *object.Thread, id int) (object.Value, error) {
	m, err := f.reserve(id)
	if err != nil {
		return object.Nil, err
	}
	close(m.requests)
	_, err = m.await(t)
	f.Lock()
	defer f.Unlock()
	delete(f.members, id)
	return object.None, err
}

// serve is the main thread of r. It replies once it has started, to each request, and once it has ended.
func (m *member) serve(r *object.Runtime) {
	r.GIL = newGIL(r)
	tierErr := enableTier(r)
	t := vm.NewThread(r)
	t.Join(r.GIL)
	r.Main = t
	lifetime.Start(r)
	defer t.Detach()
	if !m.answer(t, func() (string, error) { return "", cmp.Or(tierErr, start(t, nil)) }) {
		return
	}
	for data, ok := receive(t, m.requests); ok; data, ok = receive(t, m.requests) {
		m.answer(t, func() (string, error) {
			result, err := call(t, "_interpreters", "_serve", object.NewBytesFromString(data).Value())
			if flushStreams(t); err != nil {
				return "", err
			}
			answer, err := object.BytesOf(t, result)
			return string(answer), err
		})
	}
	m.answer(t, func() (string, error) {
		shutDown(t)
		unwatchAll(t)
		return "", nil
	})
}

// answer replies with the outcome of work, and reports whether that succeeded.
func (m *member) answer(t *object.Thread, work func() (string, error)) bool {
	var r reply
	if err := guarded(t, func() (err error) {
		r.data, err = work()
		return err
	}); err != nil {
		r.err = errors.New(report.Plain(t, object.AsError(err).Value())) // an exception stays in its runtime
	}
	m.replies <- r
	return r.err == nil
}

// unwatchAll lets Go free the runtime, which its finalizer for any watched object would keep.
func unwatchAll(t *object.Thread) {
	for _, v := range t.Runtime.Watched(math.MaxUint64) {
		t.UnwatchLifetime(v)
	}
}
