package object

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// signalShield keeps signals from finalizers that the program did not ask for
// at this moment. They cannot raise, so a Ctrl-C that hit one would be lost.
type signalShield struct {
	up bool
	// timer is set once a signal has been held back. The next one gets through,
	// and the timer sends one, so that a finalizer that hangs can be interrupted.
	timer *time.Timer
}

const longestShielding = 2 * time.Second

func (t *Thread) shieldFromSignals(finalize func()) {
	s := &t.shield
	if s.up {
		finalize()
		return
	}
	s.up = true
	finalize()
	if s.timer != nil {
		s.timer.Stop()
		t.Request(sched.Signal)
	}
	*s = signalShield{}
}

func (s *signalShield) holdsBack(t *Thread) bool {
	if !s.up || s.timer != nil {
		return false
	}
	s.timer = time.AfterFunc(longestShielding, func() { t.Request(sched.Signal) })
	return true
}
