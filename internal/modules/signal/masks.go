package signal

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/signals"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

// The ways to change a mask, numbered as on Linux.
const (
	block = iota
	unblock
	setMask
)

// Go passes on a signal's number alone, so the other fields are None.
var infoType = structseq.New(structseq.Spec{Name: "signal.struct_siginfo", Fields: "si_signo si_code si_errno si_pid si_uid si_status si_band"})

// heldSignals are those that have arrived while they were blocked. They are
// the process's, even if they were sent to one thread.
type heldSignals struct {
	mu      sync.Mutex
	set     signals.Set
	waiters sched.Waiters
}

func maskOf(t *object.Thread) signals.Set { return signals.Set(t.SignalMask.Load()) }

// hold keeps a signal back if all of the threads block it, and reports whether they do.
func (h *heldSignals) hold(number unix.Signal, threads []*object.Thread) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, thread := range threads {
		if !maskOf(thread).Has(number) {
			return false
		}
	}
	h.set |= signals.SetOf(number)
	h.waiters.WakeAll()
	return true
}

// take removes and returns the held signals that are wanted.
func (h *heldSignals) take(wanted signals.Set) signals.Set {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken := h.set & wanted
	h.set &^= taken
	return taken
}

// await takes one of the wanted signals, or returns 0 at the deadline.
func (h *heldSignals) await(t *object.Thread, wanted signals.Set, deadline time.Time) (taken unix.Signal, err error) {
	_, err = t.Persist(func() sched.Outcome {
		h.mu.Lock()
		defer h.mu.Unlock()
		for {
			for taken = range (h.set & wanted).All {
				h.set &^= signals.SetOf(taken)
				return sched.Done
			}
			if outcome := h.waiters.Wait(&t.Thread, &h.mu, sched.Wait{Kind: sched.ForSleep}, deadline); outcome != sched.Done {
				return outcome
			}
		}
	})
	return taken, err
}

func toPythonSet(t *object.Thread, set signals.Set) (object.Value, error) {
	numbers := object.NewList(t)
	for number := range set.All {
		numbers.Append(t, object.Int(int(number)))
	}
	class, err := object.ImportFrom(t, "builtins", "set")
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, class, numbers.Value())
}

func changeMask(t *object.Thread, how int32, given oscall.SignalSet) (object.Value, error) {
	previous, mask := maskOf(t), signals.Set(given)&signals.Catchable
	switch how {
	case block:
		mask |= previous
	case unblock:
		mask = previous &^ mask
	case setMask:
	default:
		return object.Nil, object.OSErrorFrom(t, unix.EINVAL)
	}
	s := states.Get(t)
	err := s.storeMask(t, mask)
	for number := range s.held.take(^mask).All {
		if err == nil {
			err = s.act(t.Runtime, number)
		}
	}
	if err == nil {
		err = t.Poll()
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return toPythonSet(t, previous)
}

func (s *state) storeMask(t *object.Thread, mask signals.Set) error {
	table, err := oscall.OwnedSignals(t)
	if err != nil {
		return err
	}
	s.held.mu.Lock()
	defer s.held.mu.Unlock()
	t.SignalMask.Store(int(mask))
	for _, thread := range t.Runtime.Threads() {
		mask |= maskOf(thread)
	}
	return table.Intercept(mask)
}

func pendingSignals(t *object.Thread) (object.Value, error) {
	held := &states.Get(t).held
	held.mu.Lock()
	set := held.set
	held.mu.Unlock()
	return toPythonSet(t, set)
}

func waitForNumber(t *object.Thread, wanted oscall.SignalSet) (object.Value, error) {
	number, err := states.Get(t).held.await(t, signals.Set(wanted), sched.Forever)
	return object.Int(int(number)), err
}

func waitForInfo(t *object.Thread, wanted oscall.SignalSet) (object.Value, error) {
	return awaitInfo(t, wanted, sched.Forever)
}

func timedWait(t *object.Thread, wanted oscall.SignalSet, timeout object.Value) (object.Value, error) {
	limit, err := oscall.Duration(t, timeout)
	if err != nil {
		return object.Nil, err
	}
	if limit < 0 {
		return object.Nil, object.ValueError.Errorf("timeout must be non-negative")
	}
	return awaitInfo(t, wanted, t.After(limit))
}

func awaitInfo(t *object.Thread, wanted oscall.SignalSet, deadline time.Time) (object.Value, error) {
	number, err := states.Get(t).held.await(t, signals.Set(wanted), deadline)
	if number == 0 {
		return object.None, err
	}
	none := object.None
	return infoType.Make(t, object.Int(int(number)), none, none, none, none, none, none), nil
}
