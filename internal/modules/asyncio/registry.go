package asyncio

import (
	"runtime"
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
)

// registry knows the unfinished tasks of all loops.
type registry struct {
	sync.Mutex
	// held keeps tasks alive until they end or garbage is sought. A waiting task
	// is in a cycle with what it awaits, so Go's collector would not free it sooner.
	held []*task
	// tasks has those that have been released, and those of other classes.
	tasks map[handle]bool
}

type handle = weak.Pointer[object.Header]

var (
	registries = object.NewPerRuntime[registry]()

	nameDone    = object.Intern("done")
	nameGetLoop = object.Intern("get_loop")
	nameLoop    = object.Intern("_loop")
)

func init() { object.OnCollection(releaseTasks) }

// Values of task.place, besides an index into held plus one.
const (
	unregistered = 0
	released     = -1
)

func (k *task) register(t *thread) {
	r := registries.Get(t)
	r.Lock()
	defer r.Unlock()
	if k.place == unregistered {
		r.held = append(r.held, k)
		k.place = len(r.held)
	}
}

func (k *task) unregister(t *thread) {
	r := registries.Get(t)
	r.Lock()
	place := k.place
	if last := len(r.held) - 1; place > 0 {
		r.held[place-1], r.held[last].place = r.held[last], place
		r.held[last], r.held = nil, r.held[:last]
	}
	k.place = unregistered
	r.Unlock()
	if place == released {
		r.remove(weak.Make(&k.Header))
		k.unwatch(t)
	}
}

func releaseTasks(t *thread) {
	r := registries.Get(t)
	r.Lock()
	defer r.Unlock()
	for _, k := range r.held {
		k.place = released
		r.addLocked(weak.Make(&k.Header))
		t.WatchLifetime(k.Value())
	}
	r.held = nil
}

func (r *registry) add(h handle) {
	r.Lock()
	defer r.Unlock()
	r.addLocked(h)
}

func (r *registry) addLocked(h handle) {
	if r.tasks == nil {
		r.tasks = map[handle]bool{}
	}
	r.tasks[h] = true
}

func (r *registry) remove(h handle) {
	r.Lock()
	defer r.Unlock()
	delete(r.tasks, h)
}

func (r *registry) snapshot() (tasks []value) {
	r.Lock()
	defer r.Unlock()
	for _, k := range r.held {
		tasks = append(tasks, k.Value())
	}
	for h := range r.tasks {
		if header := h.Value(); header != nil {
			tasks = append(tasks, header.Value())
		} else {
			delete(r.tasks, h)
		}
	}
	return tasks
}

func handleOf(task value) (handle, error) {
	if !task.Type().Has(object.WeakRefable) {
		return handle{}, object.TypeError.Errorf("cannot create weak reference to '%s' object", task.TypeName())
	}
	return weak.Make(object.Unchecked[object.Header](task)), nil
}

// registerTask is for tasks of other classes, whose entries go when they die.
func registerTask(t *thread, task value) (value, error) {
	h, err := handleOf(task)
	if err == nil {
		registries.Get(t).add(h)
		runtime.AddCleanup(h.Value(), registries.Get(t).remove, h)
	}
	return object.None, err
}

func unregisterTask(t *thread, v value) (value, error) {
	if k, ok := object.Cast[task](v, taskType); ok {
		k.unregister(t)
	}
	h, err := handleOf(v)
	registries.Get(t).remove(h)
	return object.None, err
}

// loopOf returns the loop of anything that acts as a future.
func loopOf(t *thread, v value) (value, error) {
	if f, ok := exactFuture(v); ok {
		return f.loop.Load().OrNone(), nil
	}
	getLoop, err := object.LookupAttr(t, v, nameGetLoop)
	switch {
	case err != nil:
		return object.Nil, err
	case getLoop.IsNil():
		return object.GetAttr(t, v, nameLoop)
	}
	return object.Call(t, getLoop)
}

func allTasks(t *thread, loop value) (value, error) {
	loop, err := givenOrRunningLoop(t, loop)
	if err != nil {
		return object.Nil, err
	}
	result := object.NewSet(t)
	for _, task := range registries.Get(t).snapshot() {
		pending, err := isPendingOn(t, task, loop)
		if pending && err == nil {
			err = result.Add(t, task)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return result.Value(), nil
}

func isPendingOn(t *thread, task, loop value) (bool, error) {
	if own, err := loopOf(t, task); err != nil || own != loop {
		return false, err
	}
	done, err := asks(t, task, nameDone)
	return !done, err
}
