package observe

import (
	"strings"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/modules/thread"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A Lock is what is remembered of a lock or queue. A Resource's Note embeds one.
type Lock struct {
	// Kind is the class that the program asked for, such as Lock, or the Queue that the lock is part of.
	Kind string
	Made Place
	// Signal marks what threads wait on but never hold: a queue, or the lock that
	// Condition.wait sleeps on. That takes its Kind and Made from the condition.
	Signal bool
	// Private marks a library module's or a pool's own lock, which guards nothing of the program's.
	Private bool

	// How and where its holder took it.
	Claim atomic.Uint32
	Taken atomic.Pointer[Place]
	// Whether it has ever been freed by its holder, and by another thread.
	Returned, Passed atomic.Bool
}

func (l *Lock) lock() *Lock { return l }

// LockOf returns the Lock of r, which may be nil, or nil.
func LockOf(r *sched.Resource) *Lock {
	if r != nil {
		if note, ok := r.Note.(interface{ lock() *Lock }); ok {
			return note.lock()
		}
	}
	return nil
}

var nameLock = object.Intern("_lock")

func (p *Program) isConditionWait(code *object.Code) bool {
	return code.QualName == "Condition.wait" && p.InLibrary(code)
}

// Describe fills in l, which t has just made as an object of the built-in class kind.
func (p *Program) Describe(l *Lock, t *object.Thread, kind string) {
	call, top := p.Where(t), vm.Caller(t, 0)
	l.Kind, l.Made, l.Signal = kind, call.Place, kind == "SimpleQueue"
	switch {
	case top == nil:
	case p.isConditionWait(top.Code()):
		l.Kind, l.Signal = "Condition", true
		if guard := LockOf(thread.ResourceOf(object.OwnAttr(top.FirstArgument().OrNone(), nameLock).OrNone())); guard != nil {
			if l.Made = guard.Made; guard.Kind != "Lock" && guard.Kind != "RLock" {
				l.Kind = guard.Kind
			}
		}
	case p.InLibrary(top.Code()):
		p.describeInLibrary(l, top)
	}
}

// describeInLibrary names l for the outermost object whose __init__ has made it.
func (p *Program) describeInLibrary(l *Lock, f *vm.Frame) {
	for ; f != nil && p.InLibrary(f.Code()); f = f.Back() {
		if class, ok := strings.CutSuffix(f.Code().QualName, ".__init__"); ok {
			l.Kind, l.Private = class, class == "ThreadPoolExecutor"
		} else if f.Code().Name == "<module>" {
			l.Made, l.Private = Place{f.Code(), f.Lasti()}, !strings.HasSuffix(l.Kind, "Handler")
			return
		}
	}
}

// Name returns such as "Queue made at jobs.py:12". l may be nil.
func (l *Lock) Name() string {
	switch {
	case l == nil:
		return "a lock"
	case l.Made.Code == nil:
		return l.Kind
	}
	return l.Kind + " made at " + l.Made.String()
}
