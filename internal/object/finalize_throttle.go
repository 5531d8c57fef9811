package object

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// While one thread works off a backlog of finalizers, others could add to it faster. So each of
// them pauses after it makes an object that has one. A finalizer may need such a thread,
// so there is no pause while one waits for a lock, or if none has started for a while.
type throttle struct {
	on          atomic.Bool
	finalized   atomic.Uint64
	mostWatched atomic.Int64 // 0 for no limit

	busy   atomic.Int32                 // threads in RunFinalizers
	worker atomic.Pointer[sched.Thread] // the last of those to start a finalizer

	mu     sync.Mutex
	seen   uint64 // finalized, at seenAt
	seenAt time.Time
}

const throttleStep, throttlePause, throttlePatience = 200 * time.Microsecond, 20 * time.Millisecond, time.Second

// StartCatchingUp slows the threads that make objects with finalizers, until EndCatchingUp.
// It reports false if that is so already.
func (r *Runtime) StartCatchingUp() bool { return !r.finalizers.throttle.on.Swap(true) }

// EndCatchingUp lets them run freely again.
func (r *Runtime) EndCatchingUp() { r.finalizers.throttle.on.Store(false) }

// EverFinalized returns how many finalizers and weak reference callbacks have started so far.
func (r *Runtime) EverFinalized() uint64 { return r.finalizers.throttle.finalized.Load() }

// OthersAreFinalizing tells a job whether other threads are getting on with finalizers.
func (r *Runtime) OthersAreFinalizing() bool {
	return r.finalizers.throttle.busy.Load() > 1 && r.finalizers.throttle.makesProgress()
}

// LimitWatched has Hooks.Crowded called when more than n objects await finalization, unless the runtime is catching up.
func (r *Runtime) LimitWatched(n int) { r.finalizers.throttle.mostWatched.Store(int64(n)) }

// noteBirth follows the watching of an object, after which so many wait.
func (h *throttle) noteBirth(t *Thread, waiting int) {
	if !h.on.Load() {
		if most := h.mostWatched.Load(); most > 0 && int64(waiting) > most {
			Hooks.Crowded(t.Runtime)
		}
	} else if !t.finalizing {
		t.owesPause = true
		t.Request(sched.Finalize)
	}
}

// noteDeath precedes a finalizer or callback.
func (h *throttle) noteDeath(t *Thread) {
	if h.finalized.Add(1); t.finalizing {
		h.worker.Store(&t.Thread)
	}
}

func (h *throttle) pause(t *Thread) {
	owed := t.owesPause
	if t.owesPause = false; !owed || !h.helps() {
		return
	}
	t.Block(sched.Wait{Kind: sched.ForSleep})
	for end := time.Now().Add(throttlePause); time.Now().Before(end) && h.helps(); {
		time.Sleep(throttleStep)
	}
	t.Unblock()
}

func (h *throttle) helps() bool {
	worker := h.worker.Load()
	return h.on.Load() && (worker == nil || !worker.WaitsForOthers()) && h.makesProgress()
}

func (h *throttle) makesProgress() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := h.finalized.Load(); n != h.seen {
		h.seen, h.seenAt = n, time.Now()
	}
	return time.Since(h.seenAt) < throttlePatience
}
