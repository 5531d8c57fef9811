package signals

import (
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The interval timers have the same numbers on every system.
const (
	RealTimer = iota
	VirtualTimer
	ProfileTimer
)

// Timer is the setting of an interval timer.
type Timer struct{ Interval, Delay time.Duration }

type itimerval struct{ interval, delay unix.Timeval }

func (v itimerval) timer() Timer {
	return Timer{time.Duration(v.interval.Nano()), time.Duration(v.delay.Nano())}
}

// SetTimer is setitimer(2).
func (table *Table) SetTimer(which int, timer Timer) (previous Timer, err error) {
	if which == ProfileTimer && timer.Delay >= 0 && timer.Interval >= 0 {
		return table.profile.set(timer, table.arrivals), nil
	}
	var old itimerval
	value := itimerval{unix.NsecToTimeval(int64(timer.Interval)), unix.NsecToTimeval(int64(timer.Delay))}
	_, _, errno := unix.RawSyscall(unix.SYS_SETITIMER, uintptr(which), uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&old)))
	return old.timer(), asError(errno)
}

// GetTimer is getitimer(2).
func (table *Table) GetTimer(which int) (Timer, error) {
	if which == ProfileTimer {
		return table.profile.get(), nil
	}
	var value itimerval
	_, _, errno := unix.RawSyscall(unix.SYS_GETITIMER, uintptr(which), uintptr(unsafe.Pointer(&value)), 0)
	return value.timer(), asError(errno)
}

func asError(errno unix.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}

// profileTimer stands in for the kernel's, whose SIGPROF Go keeps for itself.
type profileTimer struct {
	mu       sync.Mutex
	due      time.Duration // in CPU time; 0 while it is off
	interval time.Duration
	watching bool
}

func cpuTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // every supported system has this clock
	return time.Duration(now.Nano())
}

func (p *profileTimer) get() Timer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.setting()
}

func (p *profileTimer) setting() Timer {
	if p.due == 0 {
		return Timer{}
	}
	return Timer{p.interval, max(p.due-cpuTime(), time.Microsecond)}
}

func (p *profileTimer) set(timer Timer, arrivals chan<- os.Signal) (previous Timer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous, p.due, p.interval = p.setting(), 0, timer.Interval
	if timer.Delay > 0 {
		p.due = cpuTime() + timer.Delay
		if !p.watching {
			p.watching = true
			go p.watch(arrivals)
		}
	}
	return previous
}

func (p *profileTimer) watch(arrivals chan<- os.Signal) {
	const shortestPause, longestPause = time.Millisecond, 20 * time.Millisecond
	for {
		p.mu.Lock()
		now := cpuTime()
		expired := p.due != 0 && now >= p.due
		if expired {
			if p.due = 0; p.interval > 0 {
				p.due = now + p.interval
			}
		}
		p.watching = p.due != 0
		more, soonest := p.watching, (p.due-now)/time.Duration(runtime.NumCPU())
		p.mu.Unlock()
		if expired {
			arrivals <- unix.SIGPROF
		}
		if !more {
			return
		}
		time.Sleep(min(max(soonest, shortestPause), longestPause))
	}
}
