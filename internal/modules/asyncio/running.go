package asyncio

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/object"
)

// activity is what one thread is running. Only that thread writes to it.
type activity struct{ loop, task object.Field }

var (
	activities = object.NewPerThread[activity]()
	// busy holds the activities that have a loop, for other threads to look at.
	busy = object.NewPerRuntime[struct {
		sync.Mutex
		set map[*activity]bool
	}]()

	nameGetEventLoop = object.Intern("get_event_loop")
)

func nilIfNone(v value) value {
	if v.IsNone() {
		return object.Nil
	}
	return v
}

func setRunningLoop(t *thread, loop value) (value, error) {
	a, b := activities.Get(t), busy.Get(t)
	a.loop.Store(nilIfNone(loop))
	b.Lock()
	defer b.Unlock()
	if b.set == nil {
		b.set = map[*activity]bool{}
	}
	if loop.IsNone() {
		delete(b.set, a)
	} else {
		b.set[a] = true
	}
	return object.None, nil
}

func runningLoop(t *thread) (value, error) {
	if loop := activities.Get(t).loop.Load(); !loop.IsNil() {
		return loop, nil
	}
	return object.Nil, object.RuntimeError.Errorf("no running event loop")
}

func givenOrRunningLoop(t *thread, loop value) (value, error) {
	if loop.IsNone() {
		return runningLoop(t)
	}
	return loop, nil
}

func eventLoop(t *thread) (value, error) {
	if loop := activities.Get(t).loop.Load(); !loop.IsNil() {
		return loop, nil
	}
	policy, err := loopPolicy.call(t)
	if err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, policy, nameGetEventLoop)
}

func currentTask(t *thread, loop value) (value, error) {
	loop, err := givenOrRunningLoop(t, loop)
	if a := activities.Get(t); err != nil || a.loop.Load() == loop {
		return a.task.Load().OrNone(), err
	}
	b := busy.Get(t)
	b.Lock()
	defer b.Unlock()
	for a := range b.set {
		if a.loop.Load() == loop {
			return a.task.Load().OrNone(), nil
		}
	}
	return object.None, nil
}

// taskField returns where t keeps its current task, if it is running loop.
func taskField(t *thread, loop value) (*object.Field, error) {
	if a := activities.Get(t); a.loop.Load() == loop {
		return &a.task, nil
	}
	return nil, object.Raisef(t, object.RuntimeError, "%v is not the running loop", loop)
}

func enterTask(t *thread, loop, task value) error {
	current, err := taskField(t, loop)
	if err != nil {
		return err
	}
	if other := current.Load(); !other.IsNil() {
		return object.Raisef(t, object.RuntimeError, "Cannot enter into task %v while another task %v is being executed.", task, other)
	}
	current.Store(task)
	return nil
}

func leaveTask(t *thread, loop, task value) error {
	current, err := taskField(t, loop)
	if err != nil {
		return err
	}
	if other := current.Load(); other != task {
		return object.Raisef(t, object.RuntimeError, "Invalid attempt to leave task %v while task %v is entered.", task, other.OrNone())
	}
	current.Store(object.Nil)
	return nil
}

func swapTask(t *thread, loop, task value) (value, error) {
	current, err := taskField(t, loop)
	if err != nil {
		return object.Nil, err
	}
	previous := current.Load()
	current.Store(nilIfNone(task))
	return previous.OrNone(), nil
}
