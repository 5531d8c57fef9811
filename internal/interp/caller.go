package interp

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/goroutine"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A Caller is a Python thread of an embedded runtime, with the calls from Go that it is in.
// It is parked whenever its goroutine is outside Python.
type Caller struct {
	T *object.Thread
	// Scratch is the bridge's to use.
	Scratch any

	e     *Embedded
	depth int
	// contexts holds one for each call, outermost first.
	contexts []context.Context
	// watched is the Done channel of the last outermost call's context. Its
	// registration outlasts the call, since making one costs more than a call does.
	watched <-chan struct{}
	unwatch func() bool
	// lent is what Context has returned in the innermost call.
	lent lentContext

	stop stop
	// crash is the panic that has cost the thread its frames.
	crash error
	// expired stops the main thread, which Close does not.
	expired atomic.Bool
	// overrun is the last of the memory limit's verdicts that the thread has no need to hear.
	overrun   uint64
	lastLarge int
	// The padding keeps the next allocation off this one's cache lines.
	_ [64]byte
}

type lentContext struct {
	context.Context
	release func()
}

func (e *Embedded) newCaller(t *object.Thread) *Caller {
	c := &Caller{T: t, e: e, contexts: make([]context.Context, 0, 8)}
	t.Caller = unsafe.Pointer(c)
	return c
}

// CallerOf returns the Caller of a thread of an embedded runtime.
func CallerOf(t *object.Thread) *Caller { return (*Caller)(t.Caller) }

// Runtime returns the runtime that c belongs to.
func (c *Caller) Runtime() *Embedded { return c.e }

// GivenContext returns the context of the innermost call, as it was given.
func (c *Caller) GivenContext() context.Context { return c.contexts[c.depth-1] }

// retire ends the thread, which is parked.
func (c *Caller) retire() {
	c.watch(context.Background())
	c.T.Unpark()
	c.T.Detach()
}

// Do runs fn as a Python thread: the one that the calling goroutine is already inside, if there is one.
// If the thread is stopped, the error is the reason, whatever fn returns.
func (e *Embedded) Do(ctx context.Context, fn func(*Caller) error) error {
	id := goroutine.ID()
	if e.closed.Load() && e.seats.find(id) == nil {
		return ErrClosed
	}
	s := e.seats.take(id)
	if s.caller != nil && s.caller.depth > 0 {
		return s.caller.runNested(ctx, fn)
	}
	defer func() {
		if s.spare || s.caller != nil && s.caller.crash != nil {
			s.dropThread()
		}
		s.leave()
	}()
	if s.caller == nil && !e.closed.Load() {
		s.caller = e.newCaller(vm.NewThread(e.runtime))
		s.caller.T.Park()
	}
	// Close sets this and then tells every thread, so a new thread cannot miss both.
	if e.closed.Load() {
		return ErrClosed
	}
	s.caller.watch(ctx)
	if e.memory != nil {
		e.memory.admit(s.caller)
	}
	return s.caller.run(ctx, fn)
}

func (c *Caller) watch(ctx context.Context) {
	done := ctx.Done()
	if done == c.watched {
		return
	}
	if c.watched != nil {
		c.unwatch()
	}
	if c.watched, c.unwatch = done, nil; done != nil {
		c.unwatch = context.AfterFunc(ctx, c.interrupt)
	}
}

func (c *Caller) interrupt() {
	c.e.interruptions.Add(1)
	c.T.Request(sched.Limit)
}

func (c *Caller) runNested(ctx context.Context, fn func(*Caller) error) error {
	if c.crash != nil {
		return c.crash
	} else if !c.T.Parked() {
		return errors.New("gorgon: a writer, file system or function of the Config called the runtime that was using it")
	}
	if ctx.Done() != nil && ctx != c.lent.Context {
		defer context.AfterFunc(ctx, c.interrupt)()
	}
	outer, stopped := c.lent, c.stop
	c.lent = lentContext{}
	defer func() { c.lent, c.stop = outer, stopped }()
	return c.run(ctx, fn)
}

// run makes one call on a thread that is parked.
func (c *Caller) run(ctx context.Context, fn func(*Caller) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	c.T.Unpark()
	c.contexts, c.depth = append(c.contexts, ctx), c.depth+1
	// A mapped file that has shrunk must not end the process.
	faulting, returned := debug.SetPanicOnFault(true), false
	defer func() {
		debug.SetPanicOnFault(faulting)
		err = c.finish(err, returned)
	}()
	defer vm.Recover(c.T, &err)
	err = fn(c)
	returned = true
	return err
}

func (c *Caller) finish(err error, returned bool) error {
	if !returned {
		c.crash = cmp.Or(err, object.SystemError.Errorf("a Go function ended its goroutine"))
	}
	if c.stop.reason != nil {
		err, c.stop, c.T.SkipsHandlers = c.stop.reason, stop{}, false
	}
	if c.lent.release != nil {
		c.lent.release()
		c.lent = lentContext{}
	}
	c.depth--
	c.contexts[c.depth], c.contexts = nil, c.contexts[:c.depth]
	c.T.Park()
	return err
}

// Context returns the context of the innermost call, which also ends with the calls around it and with the runtime.
func (c *Caller) Context() context.Context {
	if c.lent.Context != nil {
		return c.lent.Context
	}
	if c.depth == 1 && c.contexts[0] == context.Background() {
		return c.e.open
	}
	ctx, cancel := context.WithCancel(c.contexts[c.depth-1])
	unwatch := []func() bool{context.AfterFunc(c.e.open, cancel)}
	for _, outer := range c.contexts[:c.depth-1] {
		if outer.Done() != nil && len(unwatch) < maxWatchedContexts {
			unwatch = append(unwatch, context.AfterFunc(outer, cancel))
		}
	}
	c.lent = lentContext{ctx, func() {
		for _, stop := range unwatch {
			stop()
		}
		cancel()
	}}
	return ctx
}

// maxWatchedContexts keeps deep recursion from taking quadratic time.
const maxWatchedContexts = 8

// Resume follows code of the embedder's, for which the thread was parked.
func (c *Caller) Resume() {
	if c.T.Unpark(); c.crash != nil {
		panic(object.AsError(c.crash))
	}
}
