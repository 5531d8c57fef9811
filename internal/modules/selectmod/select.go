// Package selectmod is the module select. Both select and poll wait with the
// system's poll, so neither limits the size of a descriptor.
package selectmod

import (
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

func init() {
	object.RegisterModule("select", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.Const("error", object.OSError), bind.Const("PIPE_BUF", host.PipeBuffer),
			bind.F4("select(rlist, wlist, xlist, timeout=None, /)", selectFiles),
			bind.F0("poll()", func(t *object.Thread) (object.Value, error) {
				return (&poller{Header: pollerType.ObjectHeader(), events: object.NewDict(t)}).Value(), nil
			}))
		m.Add(t, epollMembers()...)
		oscall.AddConstants(t, m, sysconst.Poll)
		return nil
	})
}

// timeout converts an argument that may be None, and reports whether it is negative.
func timeout(t *object.Thread, v object.Value, unit time.Duration, expected string) (d time.Duration, negative bool, err error) {
	if v.IsNone() {
		return oscall.Forever, false, nil
	}
	d, err = oscall.DurationIn(t, v, unit)
	if object.ErrorIs(err, object.TypeError) {
		err = object.TypeError.Errorf("timeout must be %s or None", expected)
	}
	return max(d, oscall.Forever), d < 0, err
}

// conditions gives, for each list of select, the events to ask for and those that count.
var conditions = [3]struct{ asked, counted int16 }{
	{unix.POLLIN, unix.POLLIN | unix.POLLHUP | unix.POLLERR},
	{unix.POLLOUT, unix.POLLOUT | unix.POLLERR},
	{unix.POLLPRI, unix.POLLPRI},
}

type watch struct {
	file object.Value
	list int
}

func selectFiles(t *object.Thread, readers, writers, others, seconds object.Value) (object.Value, error) {
	limit, negative, err := timeout(t, seconds, time.Second, "a float")
	if err != nil {
		return object.Nil, err
	} else if negative {
		return object.Nil, object.ValueError.Errorf("timeout must be non-negative")
	}
	var fds []unix.PollFd
	var watches []watch
	// Nothing else may refer to the files while this waits.
	files := object.NewList(t)
	defer t.Pop(t.Hold(files.Value()))
	for i, list := range []object.Value{readers, writers, others} {
		if !object.IsIterable(list) {
			return object.Nil, object.TypeError.Errorf("arguments 1-3 must be sequences")
		}
		if err := object.Each(t, list, func(file object.Value) error {
			files.Append(t, file)
			fd, err := oscall.Fileno(t, file)
			fds, watches = append(fds, unix.PollFd{Fd: int32(fd), Events: conditions[i].asked}), append(watches, watch{file, i})
			return err
		}); err != nil {
			return object.Nil, err
		}
	}
	ready, err := awaitWatches(t, fds, watches, limit)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.NewTuple(object.NewList(t, ready[0]...).Value(), object.NewList(t, ready[1]...).Value(), object.NewList(t, ready[2]...).Value()).Value(), nil
}

func awaitWatches(t *object.Thread, fds []unix.PollFd, watches []watch, limit time.Duration) (ready [3][]object.Value, err error) {
	for deadline := oscall.NewDeadline(t, limit); ; {
		if n, err := oscall.Poll(t, fds, deadline.Left(t)); n == 0 || err != nil {
			return ready, err
		}
		found := false
		for i, w := range watches {
			switch events := fds[i].Revents; {
			case events&unix.POLLNVAL != 0:
				return ready, unix.EBADF
			case events&conditions[w.list].counted != 0:
				ready[w.list], found = append(ready[w.list], w.file), true
			case events != 0:
				fds[i].Fd = -1 // it has hung up, which would end every further wait
			}
		}
		if found {
			return ready, nil
		}
	}
}

// poller is what select.poll returns.
type poller struct {
	object.Header
	events  *object.Dict // by descriptor
	polling atomic.Bool
}

var pollerType = object.NewType[poller]("select.poll", object.ObjectType, 0)

func init() {
	pollerType.Define(object.Spec{Members: func() []object.Member {
		return []object.Member{
			bind.F3("register($self, fd, eventmask=7, /)", register),
			bind.F3("modify($self, fd, eventmask, /)", modify),
			bind.F2("unregister($self, fd, /)", unregister),
			bind.F2("poll($self, timeout=None, /)", poll),
		}
	}})
}

type eventMask int

func (m *eventMask) FromValue(t *object.Thread, v object.Value, _ string) error {
	n, err := object.Unsigned(t, v, 16, "Python int too large for C unsigned short")
	*m = eventMask(n)
	return err
}

func register(t *object.Thread, p *poller, fd oscall.File, mask eventMask) (object.Value, error) {
	return object.None, p.events.Set(t, object.Int(int(fd)), object.Int(int(mask)))
}

func modify(t *object.Thread, p *poller, fd oscall.File, mask eventMask) (object.Value, error) {
	if old, err := p.events.Get(t, object.Int(int(fd))); err == nil && old.IsNil() {
		return object.Nil, object.OSErrorFrom(t, unix.ENOENT)
	}
	return register(t, p, fd, mask)
}

func unregister(t *object.Thread, p *poller, fd oscall.File) (object.Value, error) {
	old, err := p.events.Delete(t, object.Int(int(fd)))
	if err == nil && old.IsNil() {
		err = object.KeyErrorFor(object.Int(int(fd)))
	}
	return object.None, err
}

func poll(t *object.Thread, p *poller, milliseconds object.Value) (object.Value, error) {
	limit, _, err := timeout(t, milliseconds, time.Millisecond, "an integer")
	if err != nil {
		return object.Nil, err
	} else if limit/time.Millisecond > math.MaxInt32 {
		return object.Nil, object.OverflowError.Errorf("timeout is too large")
	}
	if !p.polling.CompareAndSwap(false, true) {
		return object.Nil, object.RuntimeError.Errorf("concurrent poll() invocation")
	}
	defer p.polling.Store(false)
	var fds []unix.PollFd
	for _, entry := range p.events.Pairs(t) {
		fd, _ := object.AsInt64(entry.Key)
		mask, _ := object.AsInt64(entry.Value)
		fds = append(fds, unix.PollFd{Fd: int32(fd), Events: int16(mask)})
	}
	if _, err := oscall.Poll(t, fds, limit); err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	ready := object.NewList(t)
	for _, fd := range slices.DeleteFunc(fds, func(fd unix.PollFd) bool { return fd.Revents == 0 }) {
		ready.Append(t, object.NewTuple(object.Int(int(fd.Fd)), object.Int(int(uint16(fd.Revents)))).Value())
	}
	return ready.Value(), nil
}
