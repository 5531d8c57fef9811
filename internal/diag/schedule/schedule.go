// Package schedule runs threads one at a time, in an order that a seed fixes,
// and in virtual time.
//
// A thread can lose its turn at a step, which comes before each shared access,
// call and lock operation, and when it waits. The scheduler itself tests
// whether each wait is over, so the order in which goroutines wake never counts.
package schedule

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

const (
	// stepTime is how much virtual time a step takes.
	stepTime = time.Microsecond
	// reviewEvery is how many steps may pass before the waits are tested again.
	reviewEvery = 64
	// idleTick is how often they are tested while time passes at its real pace.
	idleTick = time.Millisecond
	// A thread keeps its turn across a system call, unless that lasts this many checks.
	callCheck    = 50 * time.Millisecond
	callPatience = 60
)

// Options are what a Scheduler needs of its runtime.
type Options struct {
	Seed uint64
	// Politely has threads switch only where CPython's GIL would let them.
	Politely bool
	// Logging says that WriteLog will be called.
	Logging bool
	Print   func(text string)
	// Deadlocked is told the virtual time as it passes. Once it reports true, no thread runs again.
	Deadlocked func(now time.Duration) bool
	ScanEvery  time.Duration
}

// A Scheduler is the GIL policy of one program.
type Scheduler struct {
	*observe.Program
	Options
	start     time.Time
	elapsed   atomic.Int64
	connected atomic.Bool // whether the program has made a socket or a process

	mu       sync.Mutex
	strategy strategy
	quantum  int
	threads  []*thread // those that have not ended, by number
	byThread map[*sched.Thread]*thread
	runnable []*thread
	// holder has the turn, or is nil. last is the thread that had it last, and
	// successor the one that it will pass it to when it next drops the GIL.
	holder, last, successor *thread
	streak                  int  // the holder's steps in a row
	stale                   bool // a wait may have ended
	slowChecks              int  // see watchCalls
	inCall                  bool
	idling                  *time.Timer
	nextScan                time.Duration
	halted, unreliable      bool
	choices                 uint
	departures              []departure
}

type state uint8

const (
	ready   state = iota
	waiting       // for its condition or its deadline
	away          // in a long system call
	ended
)

type thread struct {
	*observe.Thread
	python   *object.Thread
	turn     sync.Cond
	state    state
	moves    int // its steps and waits
	priority float64
	at       observe.Place // of its last step or wait

	wait     sched.Wait
	endless  bool
	over     func() bool
	deadline time.Time
	outcome  sched.Outcome
}

// New returns a scheduler. The first thread that is added has the turn.
func New(p *observe.Program, options Options) *Scheduler {
	s := &Scheduler{Program: p, Options: options, start: time.Now().Round(0), byThread: map[*sched.Thread]*thread{}}
	s.strategy, s.quantum = newStrategy(options.Seed)
	go s.watchCalls()
	return s
}

// Add makes t runnable. The thread that starts it calls this, so that the order is fixed.
func (s *Scheduler) Add(t *object.Thread, who *observe.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added := &thread{Thread: who, python: t}
	added.turn.L = &s.mu
	if s.last == nil {
		s.holder, s.last = added, added
	}
	s.threads, s.byThread[&t.Thread], s.stale = append(s.threads, added), added, true
}

// Now returns the virtual time.
func (s *Scheduler) Now() time.Time { return s.start.Add(time.Duration(s.elapsed.Load())) }

// Stir says that the running thread may be about to end a wait.
func (s *Scheduler) Stir() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale = true
}

// Step lets the scheduler take the turn from t, which has it. The library's own
// operations count as atomic, so with no place, t stops only if it seems to spin.
func (s *Scheduler) Step(t *object.Thread, at observe.Place) {
	switch {
	case !s.step(t, at):
	case s.Politely:
		t.CompeteSoon()
	default:
		t.Compete()
	}
}

// step reports whether t must drop the GIL.
func (s *Scheduler) step(t *object.Thread, at observe.Place) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	me := s.holder
	if me == nil || me.python != t || s.successor != nil {
		return s.halted
	}
	s.elapsed.Add(int64(stepTime))
	if len(s.threads) == 1 {
		return false
	}
	me.moves++
	if s.streak++; s.stale || s.streak%reviewEvery == 0 {
		s.review()
	}
	if at.Code == nil && s.streak > s.quantum {
		at = s.Where(t).Place
	}
	if me.at = at; at.Code != nil {
		if next := s.choose(); next != me {
			s.successor = next
		}
	}
	return s.successor != nil || s.halted
}

// review ends the waits that are over, and lists the threads that can run.
func (s *Scheduler) review() {
	if elapsed := time.Duration(s.elapsed.Load()); elapsed >= s.nextScan {
		s.scan()
	}
	now := s.Now()
	s.runnable, s.stale = s.runnable[:0], false
	for _, t := range s.threads {
		if t.state == waiting {
			t.test(now)
		}
		if t.state == ready {
			s.runnable = append(s.runnable, t)
		}
	}
}

func (t *thread) test(now time.Time) {
	switch {
	case t.over():
		t.state, t.outcome = ready, sched.Done
	case t.python.Disturbed():
		t.state, t.outcome = ready, sched.Interrupted
	case !t.deadline.IsZero() && !now.Before(t.deadline):
		t.state, t.outcome = ready, sched.TimedOut
	}
}

func (s *Scheduler) scan() {
	now := time.Duration(s.elapsed.Load())
	s.nextScan = now + s.ScanEvery
	s.halted = s.halted || s.Deadlocked(now)
}

// choose returns the thread to run after the last one. One at least is runnable.
func (s *Scheduler) choose() *thread {
	if len(s.runnable) == 1 {
		s.streak %= reviewEvery
		return s.runnable[0]
	}
	usual := s.last
	if usual.state != ready || s.streak > s.quantum {
		i := slices.IndexFunc(s.runnable, func(t *thread) bool { return t.Number > s.last.Number })
		usual, s.streak = s.runnable[max(i, 0)], 0
	}
	s.choices++
	next := s.strategy.pick(s.runnable, s.last, usual)
	if next != usual && s.Logging && len(s.departures) < maxDepartures {
		s.departures = append(s.departures, departure{s.last.Thread, next.Thread, s.last.moves, s.last.at, s.holder == nil})
	}
	return next
}

func (s *Scheduler) give(next *thread) {
	s.holder, s.last, s.successor, s.streak, s.inCall = next, next, nil, 0, false
	next.turn.Signal()
}

// dispatch passes on the turn, which nobody has, and lets time pass until a thread can take it.
func (s *Scheduler) dispatch() {
	s.holder, s.successor = nil, nil
	for s.review(); !s.halted; s.review() {
		if len(s.runnable) > 0 {
			s.give(s.choose())
			return
		}
		s.scan()
		skip, possible := s.idleTime()
		if !possible {
			s.idle()
			return
		}
		s.elapsed.Add(int64(skip))
	}
}

// idleTime returns the time until the next deadline, if that can be skipped.
func (s *Scheduler) idleTime() (skip time.Duration, possible bool) {
	const longestStall = time.Second
	var first *thread
	for _, t := range s.threads {
		if s.dependsOnOutside(t) {
			return 0, false
		} else if !t.deadline.IsZero() && (first == nil || t.deadline.Before(first.deadline)) {
			first = t
		}
	}
	if first == nil || s.connected.Load() {
		return 0, false
	}
	// An endless wait has deadlines too, at which it looks for garbage.
	skip = first.deadline.Sub(s.Now())
	return skip, skip < longestStall || slices.ContainsFunc(s.threads, func(t *thread) bool { return !t.endless && !t.deadline.IsZero() })
}

// idle lets time pass at its real pace for a moment.
func (s *Scheduler) idle() {
	if s.idling != nil || len(s.threads) == 0 {
		return
	}
	since := time.Now()
	s.idling = time.AfterFunc(idleTick, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.idling = nil; s.holder == nil {
			s.elapsed.Add(int64(min(time.Since(since), callCheck)))
			s.dispatch()
		}
	})
}

// Take returns when it is t's turn. A thread that was never added takes no turns.
func (s *Scheduler) Take(t *sched.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	me := s.byThread[t]
	switch {
	case me == nil:
		return
	case me == s.holder:
		s.inCall = false
	case me.state == away:
		if me.state, s.stale = ready, true; s.holder == nil {
			s.dispatch()
		}
	}
	s.awaitTurn(me)
}

func (s *Scheduler) awaitTurn(me *thread) {
	for s.holder != me || s.halted {
		me.turn.Wait()
	}
}

// Drop passes the turn on if Step has asked for that.
func (s *Scheduler) Drop(t *sched.Thread, w sched.Wait) {
	s.mu.Lock()
	defer s.mu.Unlock()
	me := s.byThread[t]
	switch {
	case me == nil || me != s.holder:
	case s.successor != nil && w.Kind == sched.ForGIL:
		s.give(s.successor)
	default:
		me.wait, s.inCall, s.slowChecks = w, w.Kind != sched.ForWork, 0
		if s.successor != nil && s.Politely {
			t.CompeteSoon()
		}
	}
}

// Wait passes the turn on until over reports true, t is disturbed or the deadline passes.
func (s *Scheduler) Wait(t *sched.Thread, over func() bool, deadline time.Time) sched.Outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	me := s.byThread[t]
	for me == nil { // it takes no turns, and so waits in real time
		if over() {
			return sched.Done
		}
		s.mu.Unlock()
		time.Sleep(idleTick)
		s.mu.Lock()
	}
	me.state, me.over, me.deadline, me.endless = waiting, over, deadline, t.Episode().Endless
	if me.moves++; s.Logging {
		me.at = s.Where(me.python).Place
	}
	if s.dependsOnOutside(me) {
		s.warn(me)
	}
	if s.holder == me || s.holder == nil {
		s.dispatch()
	}
	s.awaitTurn(me)
	me.over, me.wait, me.deadline = nil, sched.Wait{}, time.Time{}
	return me.outcome
}

// Leave passes the turn on for good.
func (s *Scheduler) Leave(t *sched.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	me := s.byThread[t]
	if me == nil {
		return
	}
	delete(s.byThread, t)
	s.threads = slices.DeleteFunc(s.threads, func(other *thread) bool { return other == me })
	me.state, me.at, s.stale = ended, observe.Place{}, true
	if me.moves++; me.Number == 0 {
		s.halted = true
	} else if s.holder == me {
		s.dispatch()
	}
}

// watchCalls takes the turn from a thread whose system call may be waiting for another thread.
func (s *Scheduler) watchCalls() {
	for halted := false; !halted; {
		time.Sleep(callCheck)
		s.mu.Lock()
		if s.slowChecks++; s.inCall && s.holder != nil && s.slowChecks > callPatience && len(s.threads) > 1 {
			s.holder.state, s.inCall = away, false
			s.warn(s.holder)
			s.dispatch()
		}
		halted = s.halted
		s.mu.Unlock()
	}
}

func (s *Scheduler) warn(t *thread) {
	if !s.unreliable && len(s.threads) > 1 {
		s.unreliable = true
		s.Print("gorgon: schedule: " + strconv.Quote(t.Name()) + " waits for real I/O, so replay of this seed is unreliable\n")
	}
}
