package selectmod

import (
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

type epoll struct {
	object.Header
	fd atomic.Int64 // -1 once closed
}

var epollType = object.NewType[epoll]("select.epoll", object.ObjectType, 0)

func epollMembers() []object.Member {
	// These events have the same bits for poll, though package unix names them only for epoll.
	return []object.Member{
		epollType, bind.Const("POLLRDNORM", unix.EPOLLRDNORM), bind.Const("POLLRDBAND", unix.EPOLLRDBAND),
		bind.Const("POLLWRNORM", unix.EPOLLWRNORM), bind.Const("POLLWRBAND", unix.EPOLLWRBAND), bind.Const("POLLMSG", unix.EPOLLMSG),
	}
}

func init() {
	epollType.Define(object.Spec{
		Doc: "Returns an epolling object.",
		Slots: object.Slots{Finalize: func(t *object.Thread, self object.Value) error {
			_, err := epollClose(t, object.Unchecked[epoll](self))
			return err
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("epoll($type, /, sizehint=-1, flags=0)", newEpoll)),
				bind.F2("fromfd($type, fd, /)", func(t *object.Thread, _ *object.Type, fd int32) (object.Value, error) {
					return epollOf(t, int(fd)), nil
				}),
				bind.F3("register($self, /, fd, eventmask=7)", epollControl(unix.EPOLL_CTL_ADD)),
				bind.F3("modify($self, /, fd, eventmask)", epollControl(unix.EPOLL_CTL_MOD)),
				bind.F2("unregister($self, /, fd)", func(t *object.Thread, e *epoll, fd oscall.File) (object.Value, error) {
					return epollControl(unix.EPOLL_CTL_DEL)(t, e, fd, 0)
				}),
				bind.F3("poll($self, /, timeout=None, maxevents=-1)", epollWait),
				bind.F1("fileno($self, /)", func(_ *object.Thread, e *epoll) (object.Value, error) {
					fd, err := e.descriptor()
					return object.Int(fd), err
				}),
				bind.F1("close($self, /)", epollClose),
				bind.Getter("closed", func(_ *object.Thread, e *epoll) (object.Value, error) { return object.Bool(e.fd.Load() < 0), nil }),
				bind.F1("__enter__($self, /)", func(_ *object.Thread, e *epoll) (object.Value, error) {
					_, err := e.descriptor()
					return e.Value(), err
				}),
				bind.F2("__exit__($self, /, *args)", func(t *object.Thread, e *epoll, _ *object.Tuple) (object.Value, error) { return epollClose(t, e) }),
			}
		},
	})
}

func epollOf(t *object.Thread, fd int) object.Value {
	e := object.New[epoll](t, epollType)
	e.fd.Store(int64(fd))
	return e.Value()
}

func newEpoll(t *object.Thread, _ *object.Type, sizeHint, flags int32) (object.Value, error) {
	if sizeHint <= 0 && sizeHint != -1 {
		return object.Nil, object.ValueError.Errorf("negative sizehint")
	} else if flags != 0 && flags != unix.EPOLL_CLOEXEC {
		return object.Nil, object.OSError.Errorf("invalid flags")
	}
	fd, err := oscall.Get(t, host.Host.Epoll)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return epollOf(t, fd), nil
}

func (e *epoll) descriptor() (int, error) {
	fd := e.fd.Load()
	if fd < 0 {
		return 0, object.ValueError.Errorf("I/O operation on closed epoll object")
	}
	return int(fd), nil
}

func epollClose(t *object.Thread, e *epoll) (object.Value, error) {
	if fd := e.fd.Swap(-1); fd >= 0 {
		_ = t.Runtime.Host.Close(int(fd)) // nothing was written
	}
	return object.None, nil
}

func epollControl(operation int) func(*object.Thread, *epoll, oscall.File, int) (object.Value, error) {
	return func(t *object.Thread, e *epoll, fd oscall.File, events int) (object.Value, error) {
		own, err := e.descriptor()
		if err != nil {
			return object.Nil, err
		}
		return oscall.None(t, func(h host.Host) error { return h.EpollControl(own, operation, int(fd), uint32(events)) })
	}
}

func epollWait(t *object.Thread, e *epoll, seconds object.Value, most int32) (object.Value, error) {
	fd, err := e.descriptor()
	if err != nil {
		return object.Nil, err
	}
	limit, _, err := timeout(t, seconds, time.Second, "an integer")
	switch {
	case err != nil:
		return object.Nil, err
	case limit/time.Millisecond > math.MaxInt32:
		return object.Nil, object.OverflowError.Errorf("timeout is too large")
	case most == -1:
		most = unix.FD_SETSIZE - 1
	case most < 1:
		return object.Nil, object.ValueError.Errorf("maxevents must be greater than 0, got %d", most)
	}
	events, err := awaitEvents(t, fd, make([]unix.EpollEvent, min(most, 1<<20)), limit)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	ready := object.NewListSized(t, len(events))
	for _, event := range events {
		ready.Append(t, object.NewTuple(object.Int(int(event.Fd)), object.Int(int(event.Events))).Value())
	}
	return ready.Value(), nil
}

// awaitEvents waits for the epoll descriptor itself, as only poll also watches for signals.
func awaitEvents(t *object.Thread, fd int, events []unix.EpollEvent, limit time.Duration) ([]unix.EpollEvent, error) {
	h := t.Runtime.Host
	for deadline := oscall.NewDeadline(t, limit); ; {
		if n, err := h.EpollEvents(fd, events); n > 0 || limit == 0 || err != nil && err != unix.EINTR {
			return events[:max(n, 0)], err
		}
		if ready, err := oscall.Poll(t, []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, deadline.Left(t)); ready == 0 {
			return nil, err
		}
	}
}
