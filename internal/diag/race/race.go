// Package race finds the accesses that nothing orders, with vector clocks.
//
// An update is a thread's last read of a place and its next write to it. It
// races with another thread's write that is ordered neither before the read nor
// after the write. docs/diagnostics.md gives the rules in full.
package race

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A Detector watches one program.
type Detector struct {
	*observe.Program
	all    bool
	print  func(report string)
	shadow *shadow
	slots  slots
	gates  *sync.Map // weak.Pointer[object.Header] → *Gate

	seenSites, seenLines sync.Map
	reports              atomic.Int64
}

// New returns a detector. With all set, it reports plain reads and writes too.
func New(p *observe.Program, all bool, print func(report string)) *Detector {
	d := &Detector{Program: p, all: all, print: print, shadow: new(shadow), gates: new(sync.Map)}
	loosenAfterCollections(weak.Make(d.shadow))
	return d
}

// Found reports whether there has been a race.
func (d *Detector) Found() bool { return d.reports.Load() > 0 }

// A Thread is one thread's state. Only that thread uses it.
type Thread struct {
	*Detector
	moment
	python *object.Thread
	who    *observe.Thread
	// These count the threads that it has joined, and the gates that it has acquired.
	joins, acquisitions uint32
	*memory

	receiving   *Gate // see settle
	lastChannel object.Value
	lastGate    *Gate
}

// memory holds a thread's recent reads, so that reading writes nothing shared.
// Those that their own function follows with a write are kept apart, to outlast the rest.
type memory struct {
	recent, paired [512]read
	// written holds a hash of each write that the shadow has had, so that a loop
	// records it once a tick. A later write of another thread finds that record.
	written [1024]uint64
	stacks  [128]*stack
}

type read struct {
	place
	site                *vm.Site
	known               *clock
	tick                uint64
	joins, acquisitions uint32
	// repeats counts the reads at this site since the thread last wrote.
	repeats uint32
}

// An access is a write, or under -X race=all a read, as other threads learn of it.
type access struct {
	moment
	who   *observe.Thread
	site  *vm.Site
	stack *stack
	// check is where an update has read the place, and nil for a plain access.
	check *vm.Site
	// flag marks the writing of True, False or None, and atomic `place += n` on numbers.
	flag, atomic bool
}

// Access checks and remembers a.
func (t *Thread) Access(a *vm.Access) {
	if t.receiving != nil {
		t.settle()
	}
	if a.Target.IsNil() || !a.Target.IsObject() || !t.slots.several.Load() {
		return
	}
	if t.memory == nil {
		t.memory = new(memory)
	}
	switch {
	case a.Kind == vm.NoPlace:
	case a.Kind == vm.Size, a.Kind == vm.Item && (a.Action == vm.Remove || a.Action == vm.Read && !a.Value.IsNil()) && isSequence(a.Target):
		t.accessSize(a)
	case a.Action == vm.Read:
		t.read(placeOf(a), a)
	case storesPlainly(a):
		t.write(placeOf(a), a)
		if a.Action == vm.Remove && a.Kind == vm.Item {
			t.write(place{a.Target, shrinkage}, a)
		}
	}
	if a.Sends || a.Receives {
		t.handOver(a)
	}
}

func (t *Thread) accessSize(a *vm.Access) {
	if a.Action == vm.Read && (!a.Paired || !a.Tested) || !isTable(a.Target) && !isSequence(a.Target) {
		return
	}
	switch grown, shrunk := (place{a.Target, growth}), (place{a.Target, shrinkage}); a.Action {
	case vm.Read:
		t.read(grown, a)
		t.read(shrunk, a)
	case vm.Grow:
		t.write(grown, a)
	default:
		t.write(shrunk, a)
	}
}

// handOver treats a deque as a queue, and Event.is_set as a wait.
func (t *Thread) handOver(a *vm.Access) {
	if a.Target.Is(object.ListType) || !isDeque(a.Target) && !derives(a.Target, "Event") {
		return
	}
	if gate := t.gateOf(a.Target); a.Sends {
		t.Release(gate)
	} else {
		t.receiving = gate
	}
}

func (t *Thread) read(p place, a *vm.Access) {
	if p.owner.IsNil() {
		return
	}
	i := p.hash() % uint64(len(t.recent))
	r := &t.recent[i]
	if a.Paired {
		if r.place == p {
			r.place = place{}
		}
		r = &t.paired[i]
	}
	switch {
	case r.place == p && r.site == a.Site:
		r.repeats++
	case r.place == p && r.guards(a.Site, t.acquisitions) && !t.all:
		return
	default:
		r.place, r.site, r.repeats = p, a.Site, 0
	}
	r.known, r.tick, r.joins, r.acquisitions = t.known, t.tick, t.joins, t.acquisitions
	if t.all || a.Paired && a.Tested {
		t.checkRead(p, a)
	}
}

// guards reports whether r is a test that a coming write depends on, more than
// on the later read at a site. A second test takes over, and so does a plain read under a lock.
func (r *read) guards(later *vm.Site, acquisitions uint32) bool {
	return r.site.Tested && r.site.Paired && !later.Tested && r.site.Code == later.Code && r.site.Offset < later.Offset &&
		(later.Augmented || r.acquisitions == acquisitions)
}

// takeRead returns and forgets the thread's last read of p. Its site is nil if there is none.
func (t *Thread) takeRead(p place) (last read) {
	i := p.hash() % uint64(len(t.recent))
	for _, r := range [...]*read{&t.paired[i], &t.recent[i]} {
		if r.place == p {
			last, r.place = *r, place{}
		}
	}
	return last
}

// checkRead finds the test that only luck has kept from acting: another thread
// has made the same test, and acted, with nothing to order the two.
func (t *Thread) checkRead(p place, a *vm.Access) {
	b := t.shadow.bucketOf(p)
	b.Lock()
	e, other := b.find(p), access{}
	everyRead := t.all && !isSize(p)
	if e != nil && (everyRead || e.write.check == a.Site) && e.write.racesWith(t.moment) {
		other = e.write
	}
	if everyRead {
		t.recordRead(b, e, p, a)
	}
	b.Unlock()
	if other.site != nil {
		t.report(a, access{moment: t.moment, who: t.who, site: a.Site}, other)
	}
}

func (t *Thread) recordRead(b *bucket, e *entry, p place, a *vm.Access) {
	if e == nil {
		e = b.add(p)
	}
	if e.reads == nil {
		e.reads = new([2]access)
	}
	if last := &e.reads[0]; last.who != t.who {
		e.reads[1] = *last
	} else if last.tick == t.tick {
		return
	}
	e.reads[0] = access{moment: t.moment, who: t.who, site: a.Site, stack: t.stack()}
}

func isSize(p place) bool { return p.key == growth || p.key == shrinkage }

// racesWith reports whether w has happened, but not before m. What a module does
// as it is imported comes first for any thread that has the module.
func (w *access) racesWith(m moment) bool {
	return w.site != nil && !w.precedes(m) && !w.stack.importing
}

func (t *Thread) write(p place, a *vm.Access) {
	if p.owner.IsNil() {
		return
	}
	w := access{moment: t.moment, who: t.who, site: a.Site, atomic: a.Atomic}
	w.flag = a.Value == object.True || a.Value == object.False || a.Value.IsNone()
	r := t.takeRead(p)
	if r.site != nil && isUpdate(r, &w, p) {
		w.check = r.site
	} else if p.key == growth || !t.all && !isSize(p) && creates(a) {
		return // nobody could have read what was there before
	}
	if t.isRepeat(p, &w) {
		return
	}
	if other := t.record(p, &w, r); other.site != nil {
		t.report(a, w, other)
	}
}

func (t *Thread) isRepeat(p place, w *access) bool {
	hash := p.hash()
	seen := &t.written[hash%uint64(len(t.written))]
	hash += (uint64(uintptr(unsafe.Pointer(w.site))) ^ uint64(uintptr(unsafe.Pointer(w.check)))<<16 + t.tick<<40) * growth
	repeat := *seen == hash
	*seen = hash
	return repeat
}

// isUpdate reports whether the write w depends on the read r.
func isUpdate(r read, w *access, p place) bool {
	removes := w.site.Action == vm.Remove || w.site.Action == vm.Shrink
	switch {
	case removes && w.site.Caught: // it expects to fail at times
		return false
	case isSize(p):
		return r.site.Code == w.site.Code
	}
	polls := w.flag && r.repeats > 0
	return !polls
}

// record makes w, which follows r, the last write to p. It returns the access that w races with, if any.
func (t *Thread) record(p place, w *access, r read) (other access) {
	b := t.shadow.bucketOf(p)
	b.Lock()
	defer b.Unlock()
	e := b.find(p)
	if e == nil {
		e = b.add(p)
	}
	last := &e.write
	if t.conflicts(w, r, last, t.all && !isSize(p)) {
		other = *last
	} else if e.reads != nil {
		for _, read := range e.reads {
			if read.racesWith(w.moment) {
				other = read
			}
		}
	}
	// Whatever races with w also races with the thread's earlier update in this tick.
	if last.who != t.who || last.tick != t.tick || last.check == nil && w.check != nil {
		e.rank = max(e.rank, rankOf(w, last.who != nil && last.who != t.who))
		*last = *w
		last.stack = t.stack()
	}
	return other
}

func (t *Thread) conflicts(w *access, r read, last *access, plainToo bool) bool {
	switch {
	case last.site == nil || last.slot == w.slot:
		return false
	case plainToo && last.racesWith(w.moment):
		return true
	case w.flag && last.flag && (w.check == nil || last.check == nil):
		return false
	case last.racesWith(w.moment):
		return w.check != nil || last.check != nil
	case w.check == nil || w.check.Code != w.site.Code || r.joins != t.joins:
		return false
	}
	// The write is in order, but it acts on a test that was made outside the lock.
	tested := moment{r.known, r.tick, t.slot}
	return last.racesWith(tested) && !tested.precedes(last.moment)
}

// A stack is the innermost frames of an access.
type stack struct {
	observe.Stack
	importing bool
}

// stack returns the thread's, which is usually one that it has had before.
func (t *Thread) stack() *stack {
	var room [10]observe.Place
	places, hash := observe.StackOf(t.python, room[:0]), uint64(0)
	for _, at := range places {
		hash = (hash + at.Code.Value().Word() + uint64(at.Offset)) * growth
	}
	known := &t.stacks[hash>>32%uint64(len(t.stacks))]
	if *known == nil || !slices.Equal((*known).Stack, places) {
		*known = &stack{Stack: slices.Clone(places)}
		for _, at := range places {
			(*known).importing = (*known).importing || strings.HasPrefix(at.Code.Filename, "<frozen importlib")
		}
	}
	return *known
}
