// Package signals gives a process the signal dispositions of a C program,
// which Go's runtime replaces with its own. They belong to the whole process,
// so only the command takes them over.
package signals

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Disposition says what a signal does.
type Disposition uint8

// The dispositions. The first two are numbered as SIG_DFL and SIG_IGN.
const (
	Default Disposition = iota
	Ignore
	Catch
)

// reserved lists the signals that Go needs its own handlers for.
var reserved = []unix.Signal{unix.SIGURG, unix.SIGPROF, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGTRAP}

// Table holds the dispositions of the process.
type Table struct {
	arrivals chan os.Signal

	mu           sync.Mutex
	dispositions [Count]Disposition
	goActions    map[unix.Signal]action // the handlers that were displaced
}

// TakeOver gives each signal the disposition that it has when CPython starts.
func TakeOver() *Table {
	table := &Table{arrivals: make(chan os.Signal, 4*Count), goActions: map[unix.Signal]action{}}
	for number := unix.Signal(1); number < Count; number++ {
		switch {
		case !Valid(number) || number == unix.SIGKILL || number == unix.SIGSTOP:
		case number == unix.SIGPIPE || number == unix.SIGXFSZ:
			// Go's handler drops these, and unlike SIG_IGN is not passed on to children.
			table.dispositions[number] = Ignore
			signal.Notify(table.arrivals, number)
		case signal.Ignored(number):
			table.dispositions[number] = Ignore
		default:
			_ = table.Set(number, Default) // fails only for the numbers skipped above
		}
	}
	return table
}

// Deliver calls receive for each caught signal. It never returns.
func (table *Table) Deliver(receive func(unix.Signal)) {
	for arrival := range table.arrivals {
		if number := arrival.(unix.Signal); table.Get(number) == Catch {
			receive(number)
		}
	}
}

// Get returns the disposition of a signal below Count.
func (table *Table) Get(number unix.Signal) Disposition {
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.dispositions[number]
}

// Set changes the disposition of a signal.
func (table *Table) Set(number unix.Signal, d Disposition) error {
	if !Valid(number) || number == unix.SIGKILL || number == unix.SIGSTOP {
		return unix.EINVAL
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	table.dispositions[number] = d
	goAction, displaced := table.goActions[number]
	switch {
	case d == Catch:
		if displaced {
			delete(table.goActions, number)
			if err := sigaction(number, &goAction, nil); err != nil {
				return err
			}
		}
		signal.Notify(table.arrivals, number)
	case slices.Contains(reserved, number):
	case displaced:
		return sigaction(number, &action{uint64(d)}, nil)
	default:
		err := sigaction(number, &action{uint64(d)}, &goAction)
		table.goActions[number] = goAction
		return err
	}
	return nil
}

// Raise sends the process a signal that it does not catch, and returns once that has had its effect.
func (table *Table) Raise(number unix.Signal) error {
	if fatal := number != unix.SIGURG; fatal && slices.Contains(reserved, number) && table.Get(number) == Default {
		if err := sigaction(number, &action{}, nil); err != nil {
			return err
		}
	}
	return raise(number)
}

// action is the kernel's struct sigaction, which starts with the handler.
type action [4]uint64

// Timer is the setting of an interval timer.
type Timer struct{ Interval, Delay time.Duration }

type itimerval struct{ interval, delay unix.Timeval }

func (v itimerval) timer() Timer {
	return Timer{time.Duration(v.interval.Nano()), time.Duration(v.delay.Nano())}
}

// SetTimer is setitimer(2).
func SetTimer(which int, timer Timer) (previous Timer, err error) {
	var old itimerval
	value := itimerval{unix.NsecToTimeval(int64(timer.Interval)), unix.NsecToTimeval(int64(timer.Delay))}
	_, _, errno := unix.RawSyscall(unix.SYS_SETITIMER, uintptr(which), uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&old)))
	return old.timer(), asError(errno)
}

// GetTimer is getitimer(2).
func GetTimer(which int) (Timer, error) {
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
