// Package timeline records what each thread is doing at every moment, and
// writes that as a page or as a Chrome trace.
package timeline

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

type state uint8

// The states, in the order in which the page lists them.
const (
	running state = iota
	forGIL
	forLock
	forThread
	forIO
	asleep
	paused
	numStates
)

var stateNames = [numStates]string{
	"running", "waiting for the GIL", "waiting for a lock", "waiting for another thread", "waiting for I/O", "asleep", "paused by the runtime",
}

// An activity is all that is known of a span but its times.
type activity struct {
	state state
	// merged marks the share of a stretch whose spans were too many to keep.
	merged bool
	// call is where the thread waits, or where it went on running from.
	call observe.Call
	// What it waits for, and the thread that had that as the wait began.
	kind   string
	made   observe.Place
	holder *observe.Thread
}

// A span lasts from the end of the one before it. Times are from the recorder's start.
type span struct {
	end      time.Duration
	activity uint32
}

type mark struct {
	at   time.Duration
	lane *Lane // or nil
	text string
}

// The limits on memory. Totals stay exact beyond them.
const (
	maxSpans      = 1_500_000
	maxLanes      = 2000
	maxActivities = 50_000
	maxMarks      = 10_000
)

// A Recorder holds the timeline of one program.
type Recorder struct {
	*observe.Program
	start    time.Time
	startCPU time.Duration
	// gilHolder is the last thread to have run, if there is a GIL.
	gilHolder atomic.Pointer[observe.Thread]
	switches  atomic.Int64
	spans     atomic.Int64
	thinning  sync.Mutex // taken before a lane's

	mu         sync.Mutex // taken after a lane's
	lanes      []*Lane
	hidden     map[*Lane]bool // the running threads beyond maxLanes
	rest       totals         // of those that have ended
	threads    int
	activities []activity
	numbers    map[activity]uint32
	marks      []mark
	grain      time.Duration // shorter spans may have been merged
	dropped    bool
}

// New starts to record.
func New(p *observe.Program) *Recorder {
	r := &Recorder{Program: p, start: time.Now(), hidden: map[*Lane]bool{}, numbers: map[activity]uint32{}}
	r.startCPU = r.cpuTime()
	for _, merged := range []bool{false, true} {
		for s := range numStates {
			r.activities = append(r.activities, activity{state: s, merged: merged})
		}
	}
	runtime.AddCleanup(new(*byte), markCollection, weak.Make(r))
	return r
}

// mergedActivity is the number of a merged span's activity. A state's own number is that of its bare activity.
func mergedActivity(s state) uint32 { return uint32(numStates + s) }

func (r *Recorder) now() time.Duration { return time.Since(r.start) }

// cpuTime includes the child processes that have ended.
func (r *Recorder) cpuTime() (total time.Duration) {
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		usage, _ := r.Host.Usage(who) // it fails only for another who
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

func markCollection(pointer weak.Pointer[Recorder]) {
	if r := pointer.Value(); r != nil {
		r.mark(nil, "collection")
		runtime.AddCleanup(new(*byte), markCollection, pointer)
	}
}

func (r *Recorder) mark(l *Lane, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.marks) < maxMarks {
		r.marks = append(r.marks, mark{r.now(), l, text})
	} else {
		r.dropped = true
	}
}

func (r *Recorder) number(a activity) uint32 {
	r.mu.Lock()
	defer r.mu.Unlock()
	n, known := r.numbers[a]
	if !known && len(r.activities) >= maxActivities {
		r.dropped = true
		return uint32(a.state)
	} else if !known {
		n = uint32(len(r.activities))
		r.numbers[a], r.activities = n, append(r.activities, a)
	}
	return n
}

// A Lane is one thread's part of the timeline.
type Lane struct {
	*Recorder
	who   *observe.Thread
	shown bool

	mu           sync.Mutex
	t            *object.Thread // nil once it has ended
	first, last  time.Duration
	spans        []span
	totals       totals
	known        map[activity]uint32
	from         observe.Call // where it has been running from
	episode      uint64       // of the last wait
	lastWait     activity
	gilWait      time.Duration // that followed it
	wait         sched.Wait
	holder       *observe.Thread
	blocked      bool
	began, woken time.Duration // of the wait under way; woken is 0 until it is over
}

// NewLane starts the lane of t.
func (r *Recorder) NewLane(t *object.Thread, who *observe.Thread) *Lane {
	now := r.now()
	l := &Lane{Recorder: r, who: who, t: t, first: now, last: now, known: map[activity]uint32{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.threads++
	if l.shown = len(r.lanes) < maxLanes; l.shown {
		r.lanes = append(r.lanes, l)
	} else {
		r.hidden[l] = true
	}
	return l
}

// Signal marks the running of a signal's handler.
func (l *Lane) Signal(number int) { l.mark(l, "signal "+unix.SignalName(unix.Signal(number))) }

// Blocking begins a wait.
func (l *Lane) Blocking(w sched.Wait) {
	var holder *observe.Thread
	if r := w.Resource(); r != nil {
		holder = l.Tracked(r.Holder())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.wait, l.holder, l.blocked, l.began, l.woken = w, holder, true, l.now(), 0
	if w.Kind == sched.ForGIL && l.last == l.first {
		l.began = l.first // a new thread has done nothing before it has the GIL
	}
}

// Waking ends the wait, but for the GIL.
func (l *Lane) Waking() {
	if l.GIL != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.woken = l.now()
	}
}

// Running records the wait that has ended.
func (l *Lane) Running() {
	var rival *observe.Thread
	if l.GIL != nil && l.gilHolder.Load() != l.who {
		if rival = l.gilHolder.Swap(l.who); rival != nil {
			l.switches.Add(1)
		}
	}
	l.mu.Lock()
	if l.t != nil && (rival != nil || l.wait.Kind != sched.ForGIL && l.wait.Kind != sched.ForWork) {
		l.recordWait(l.Where(l.t), l.t.Episode().Serial, rival, l.now())
	}
	l.blocked, l.wait = false, sched.Wait{}
	l.mu.Unlock()
	if l.Recorder.spans.Load() > maxSpans {
		l.thin()
	}
}

// recordWait takes the thread that had the GIL last, if that is another.
func (l *Lane) recordWait(call observe.Call, episode uint64, rival *observe.Thread, now time.Duration) {
	woken := now
	if rival != nil && l.wait.Kind == sched.ForGIL {
		woken = l.began
	} else if rival != nil && l.woken != 0 {
		woken = l.woken
	}
	a := l.describe(call)
	// To the program, a wait goes on while its thread wakes to try again, or to look for garbage.
	again := episode != 0 && episode == l.episode && a.call == l.lastWait.call
	if again && l.gilWait > 0 {
		l.takeBackGILWait()
	}
	if again && (a.state == paused || a.holder == nil && a.state == l.lastWait.state) {
		a = l.lastWait
	} else if !again {
		l.add(activity{state: running, call: l.from}, l.began)
	}
	if a.state == forLock {
		l.totals.countWait(a, woken-l.last, !again)
	}
	if a.state != forGIL {
		l.add(a, woken)
	}
	if l.gilWait = 0; rival != nil {
		l.gilWait = now - l.last
		l.add(activity{state: forGIL, call: call, holder: rival}, now)
	}
	l.episode, l.lastWait, l.from = episode, a, observe.Call{Place: call.Place}
}

// takeBackGILWait drops the last span, since the thread wanted the GIL only to go on waiting.
func (l *Lane) takeBackGILWait() {
	l.totals.time[forGIL] -= l.gilWait
	l.last -= l.gilWait
	for n := len(l.spans); n > 0 && l.spans[n-1].end > l.last; n-- {
		if n > 1 && l.spans[n-2].end >= l.last {
			l.spans = l.spans[:n-1]
		} else {
			l.spans[n-1].end = l.last
		}
	}
}

func (l *Lane) describe(call observe.Call) activity {
	a := activity{call: call}
	switch r := l.wait.Resource(); l.wait.Kind {
	case sched.ForWork:
		a.state = running
	case sched.ForGIL:
		a.state = forGIL
	case sched.ForIO:
		a.state = forIO
	case sched.ForSleep:
		a.state = asleep
	case sched.ForLock:
		a.state, a.kind, a.holder = forLock, "a lock inside a built-in", l.holder
		if lock := observe.LockOf(r); lock != nil {
			if a.kind, a.made = lock.Kind, lock.Made; lock.Signal {
				a.state, a.holder = forThread, nil
			}
		}
	default:
		if a.state = paused; r != nil {
			a.state, a.holder = forThread, l.holder
		}
	}
	return a
}

func (l *Lane) add(a activity, end time.Duration) {
	if end <= l.last {
		return
	}
	l.totals.time[a.state] += end - l.last
	if l.last = end; !l.shown {
		return
	}
	n, known := l.known[a]
	if !known {
		if n = l.number(a); n >= uint32(numStates) {
			l.known[a] = n
		}
	}
	if last := len(l.spans) - 1; last >= 0 && l.spans[last].activity == n {
		l.spans[last].end = end
		return
	}
	l.spans = append(l.spans, span{end, n})
	// Counting in batches keeps threads off each other's cache lines.
	const batch = 64
	if len(l.spans)%batch == 0 {
		l.Recorder.spans.Add(batch)
	}
}

// End closes the lane, on its own thread.
func (l *Lane) End() { l.close(observe.Call{}) }

// close takes where the thread stands, in case it is blocked.
func (l *Lane) close(call observe.Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.t == nil {
		return
	}
	now := l.now()
	if !l.blocked {
		l.add(activity{state: running, call: l.from}, now)
	} else if l.woken != 0 || l.wait.Kind == sched.ForGIL {
		l.recordWait(call, 0, l.gilHolder.Load(), now)
	} else {
		l.recordWait(call, 0, nil, now)
	}
	l.t, l.known, l.wait = nil, nil, sched.Wait{}
	if !l.shown {
		r := l.Recorder
		r.mu.Lock()
		defer r.mu.Unlock()
		r.rest.add(&l.totals)
		delete(r.hidden, l)
	}
}
