package observe

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A Thread is what is remembered of a thread, even after its end.
type Thread struct {
	// Number counts the threads in the order of their starts, from 0.
	Number int
	// Parent is the name of the thread that started it at Origin.
	Parent string
	Origin Stack

	mu     sync.Mutex
	name   string
	object object.Value // its threading.Thread, until it ends
}

var (
	nameName      = object.Intern("_name")
	nameActive    = object.Intern("_active")
	nameThreading = object.Intern("threading")
)

// Track remembers t, which parent is starting to run job. parent is nil for the main thread.
func (p *Program) Track(t, parent *object.Thread, number int, job object.Value) *Thread {
	const depth = 12
	tracked := &Thread{Number: number, name: p.plainName(t.Ident)}
	if parent != nil {
		tracked.Parent, tracked.Origin = p.NameOf(parent.Ident), StackOf(parent, make(Stack, 0, depth))
		for len(tracked.Origin) > 1 && p.InLibrary(tracked.Origin[0].Code) {
			tracked.Origin = tracked.Origin[1:]
		}
		if method, ok := object.AsMethod(job); ok {
			tracked.object = method.Self
		}
	}
	p.threads.Store(t.Ident, tracked)
	return tracked
}

// Forget follows the end of t.
func (p *Program) Forget(t *object.Thread) {
	if found, ok := p.threads.LoadAndDelete(t.Ident); ok {
		tracked := found.(*Thread)
		tracked.Name()
		tracked.mu.Lock()
		defer tracked.mu.Unlock()
		tracked.object = object.Nil
	}
}

// Tracked returns the running thread with the identifier, or nil.
func (p *Program) Tracked(ident uint64) *Thread {
	found, _ := p.threads.Load(ident)
	tracked, _ := found.(*Thread)
	return tracked
}

// Name returns the name that the thread has, or ended with.
func (t *Thread) Name() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if name, ok := nameIn(t.object); ok {
		t.name = name
	}
	return t.name
}

func nameIn(thread object.Value) (string, bool) {
	if thread.IsNil() {
		return "", false
	}
	name, ok := object.AsStr(object.OwnAttr(thread, nameName).OrNone())
	if !ok {
		return "", false
	}
	return strings.ToValidUTF8(name.String(), "?"), true
}

// NameOf returns the name of a running thread. It runs no Python code.
func (p *Program) NameOf(ident uint64) string {
	if tracked := p.Tracked(ident); tracked != nil && tracked.Number > 0 {
		return tracked.Name()
	}
	module := p.Modules.GetStr(nameThreading).OrNone()
	if active, ok := object.AsDict(object.OwnAttr(module, nameActive).OrNone()); ok {
		for key, thread := range active.All {
			if name, ok := nameIn(thread); ok && key == object.Uint64(ident) {
				return name
			}
		}
	}
	return p.plainName(ident)
}

func (p *Program) plainName(ident uint64) string {
	if p.Main == nil || ident == p.Main.Ident {
		return "MainThread"
	}
	return fmt.Sprintf("thread %d", ident)
}

// WriteOrigin writes where t was started, unless it is nil or the main thread.
func (p *Program) WriteOrigin(out *strings.Builder, indent string, t *Thread) {
	if t != nil && t.Number > 0 {
		fmt.Fprintf(out, "%s%q was started by %q at:\n", indent, t.Name(), t.Parent)
		p.WriteStack(out, indent+"  ", t.Origin)
	}
}
