package interp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// stoppedType unwinds a thread that must stop. As a SystemExit it passes through
// `except Exception`, asyncio and threading without a report.
var stoppedType = object.NewExceptionType("gorgon.Stopped", object.SystemExit)

// A stop is a thread's way out. Every poll raises again, so catching achieves
// nothing, except that for a short while code may put its locks in order.
type stop struct {
	reason error
	since  time.Time
	polls  int
	raises int
}

// There is one grace before the first raise, and another after it. Each lasts
// until both of these have run out, so that a busy machine cannot cut it short.
const (
	graceTime  = time.Millisecond
	gracePolls = 300
)

// maxRaises ends code that has no poll outside its handlers' reach.
const maxRaises = 400

// checkLimits answers sched.Limit.
func (c *Caller) checkLimits() error {
	if !c.Stopping() {
		if err := c.e.memory.check(c); c.stop.reason == nil {
			return err
		}
	}
	return c.raiseStop()
}

func init() {
	object.Hooks.Stopping = func(t *object.Thread) bool { return CallerOf(t).Stopping() }
	object.Hooks.CheckStop = func(t *object.Thread) error {
		if c := CallerOf(t); c.Stopping() {
			return c.raiseStop()
		}
		return nil
	}
	object.Hooks.IsStop = func(err error) bool { return object.AsError(err).Type() == stoppedType }
}

func (c *Caller) raiseStop() error {
	c.T.Request(sched.Limit)
	if c.stop.polls++; (c.stop.polls < gracePolls || time.Since(c.stop.since) < graceTime) && isDelicate(c.T) {
		return nil
	}
	if c.stop.raises++; c.stop.raises == 1 {
		c.stop.since, c.stop.polls = time.Now(), 0
	}
	c.T.SkipsHandlers = c.stop.raises > maxRaises
	return object.NewException(stoppedType, str(c.stop.reason.Error()))
}

// Stopping reports whether the thread must stop. Its next poll then raises.
func (c *Caller) Stopping() bool {
	if c.stop.reason == nil {
		if reason := c.reasonToStop(); reason != nil {
			c.stopFor(reason)
		}
	}
	return c.stop.reason != nil
}

func (c *Caller) stopFor(reason error) {
	c.stop = stop{reason: reason, since: time.Now()}
	c.T.Request(sched.Limit)
}

func (c *Caller) reasonToStop() error {
	for _, ctx := range c.contexts {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	switch {
	case c.expired.Load():
		return fmt.Errorf("gorgon: exit functions and finalizers were cut short: %w", context.DeadlineExceeded)
	case c.e.closed.Load() && c != c.e.main:
		return ErrClosed
	}
	return nil
}

// isDelicate reports whether raising now could leave a lock held.
func isDelicate(t *object.Thread) bool {
	for e, links := vm.Handled(t), 0; e != nil && links < 16; links++ {
		if e.Type() == stoppedType {
			return true
		}
		e, _ = object.AsException(e.Context.Load().OrNone())
	}
	for f, depth := vm.Caller(t, 0), 0; f != nil && depth < 4; f, depth = f.Back(), depth+1 {
		if isEnteringOrLeaving(f) || depth == 0 && managesLocks(f.Code().Filename) {
			return true
		}
	}
	return t.InFinalizer()
}

func managesLocks(filename string) bool {
	return filename == "<frozen importlib._bootstrap>" || strings.HasPrefix(filename, prefix) && strings.HasSuffix(filename, "/threading.py")
}

// isEnteringOrLeaving reports whether f is calling a context manager, which no handler of its with statement covers.
func isEnteringOrLeaving(f *vm.Frame) bool {
	code, at := f.Code().Code.Code, f.Lasti()
	op := func(back int) bytecode.Op {
		if i := at - 2*back; i >= 0 && i+1 < len(code) {
			return bytecode.Op(code[i])
		}
		return bytecode.Nop
	}
	leaving := op(1) == bytecode.LoadConst && op(2) == bytecode.LoadConst && op(3) == bytecode.LoadConst
	return op(0) == bytecode.Call && (op(1) == bytecode.LoadSpecial || leaving)
}
