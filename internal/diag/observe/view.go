package observe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A Sight is what one thread was doing.
type Sight struct {
	Thread  *object.Thread
	Stack   Stack
	Call    Call
	Wait    sched.Wait
	Blocked bool
	// Silent marks a thread that is inside a built-in, and has not shown its stack.
	Silent bool
}

// look waits for t to poll or block. A waiting thread wakes now and then to
// search for garbage, so until the deadline, it also waits for that to end.
func (p *Program) look(t *object.Thread, deadline time.Time) Sight {
	const depth = 100
	s, visitor := Sight{Thread: t}, new(sched.Thread)
	visitor.Start()
	defer visitor.Stop()
	for ; ; time.Sleep(time.Millisecond) {
		var waits bool
		s.Wait, _, s.Blocked = t.Waiting()
		t.Visit(visitor, func() {
			s.Stack, s.Call, waits = StackOf(t, make(Stack, 0, depth)), p.Where(t), t.Episode().Serial != 0
		})
		ended := s.Wait.Kind == sched.ForThread && s.Wait.On == nil
		if !waits || ended || s.Wait.Resource() != nil || s.Wait.Kind == sched.ForIO || s.Wait.Kind == sched.ForSleep || time.Now().After(deadline) {
			return s
		}
	}
}

// Look returns what the threads are doing, and gives up on those that outlast
// its patience. Its caller needs no Python thread.
func (p *Program) Look(threads []*object.Thread, patience time.Duration) []Sight {
	answers := make([]chan Sight, len(threads))
	for i, t := range threads {
		answers[i] = make(chan Sight, 1)
		go func() { answers[i] <- p.look(t, time.Now().Add(patience/2)) }()
	}
	sights, late := make([]Sight, len(threads)), make(chan struct{})
	defer time.AfterFunc(patience, func() { close(late) }).Stop()
	for i, answer := range answers {
		select {
		case sights[i] = <-answer:
		case <-late:
			if sights[i] = (Sight{Thread: threads[i], Silent: true}); len(answer) > 0 {
				sights[i] = <-answer
			}
		}
	}
	return sights
}

// View returns the text that shows what the threads are doing, and who holds what they wait for.
func (p *Program) View(threads []*object.Thread, patience time.Duration) string {
	var out strings.Builder
	sights, held := p.Look(threads, patience), map[uint64][]*sched.Resource{}
	for _, s := range sights {
		if r := s.Wait.Resource(); p.wantsHeldLock(s) && !slices.Contains(held[r.Holder()], r) {
			held[r.Holder()] = append(held[r.Holder()], r)
		}
	}
	for _, s := range sights {
		fmt.Fprintf(&out, "\n%q %s\n", p.NameOf(s.Thread.Ident), p.activity(s))
		for _, r := range held[s.Thread.Ident] {
			fmt.Fprintf(&out, "  It holds %s%s.\n", p.lockName(r), takenAt(LockOf(r)))
		}
		p.WriteStack(&out, "  ", s.Stack)
		p.WriteOrigin(&out, "  ", p.Tracked(s.Thread.Ident))
	}
	return out.String()
}

func takenAt(l *Lock) string {
	if l == nil || l.Taken.Load() == nil {
		return ""
	}
	return ", taken at " + l.Taken.Load().String()
}

// isSignal reports whether s waits for a queue or a condition.
func (p *Program) isSignal(s Sight) bool {
	_, isLatch := s.Wait.On.(*sched.Latch)
	return !isLatch || len(s.Stack) > 0 && p.isConditionWait(s.Stack[0].Code)
}

func (p *Program) wantsHeldLock(s Sight) bool {
	return s.Blocked && s.Wait.Kind == sched.ForLock && s.Wait.Resource() != nil && !p.isSignal(s)
}

func (p *Program) lockName(r *sched.Resource) string {
	l := LockOf(r)
	if l == nil {
		return fmt.Sprintf("the lock %p", r)
	} else if source := p.Source(l.Made); source != "" {
		return fmt.Sprintf("the %s (%s)", l.Name(), source)
	}
	return "the " + l.Name()
}

func (p *Program) activity(s Sight) string {
	r := s.Wait.Resource()
	switch kind := s.Wait.Kind; {
	case s.Silent:
		return "is running inside a built-in"
	case !s.Blocked || kind == sched.ForWork:
		return "is running"
	case kind == sched.ForGIL:
		return "waits for the GIL"
	case kind == sched.ForIO:
		return "waits for I/O"
	case kind == sched.ForSleep:
		return "is asleep"
	case r == nil:
		return "waits inside a built-in"
	case kind == sched.ForThread:
		return fmt.Sprintf("waits for %q to end", p.NameOf(r.Holder()))
	case !p.isSignal(s):
		return "waits for " + p.lockName(r) + p.heldBy(r.Holder(), s.Thread)
	}
	text := "waits for another thread"
	if s.Call.Into != nil {
		text += " in " + s.Call.Into.QualName
	}
	if LockOf(r) != nil {
		text += ", on " + p.lockName(r)
	}
	return text
}

func (p *Program) heldBy(holder uint64, waiter *object.Thread) string {
	switch {
	case holder == 0:
		return ""
	case holder == waiter.Ident:
		return ", which it holds itself"
	case !slices.ContainsFunc(p.Threads(), func(t *object.Thread) bool { return t.Ident == holder }):
		return ", held by a thread that has ended"
	}
	return fmt.Sprintf(", held by %q", p.NameOf(holder))
}
