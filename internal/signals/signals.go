// Package signals gives a process the signal dispositions of a C program,
// which Go's runtime replaces with its own. They belong to the whole process,
// so only the command takes them over.
package signals

import (
	"cmp"
	"math/bits"
	"os"
	"os/signal"
	"sync"
	"time"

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

// Set is a set of signals.
type Set uint64

// SetOf returns the set of the signals, which are from 1 to Count-1.
func SetOf(numbers ...unix.Signal) (set Set) {
	for _, number := range numbers {
		set |= 1 << (number - 1)
	}
	return set
}

// Has reports whether the set holds a signal.
func (set Set) Has(number unix.Signal) bool { return number > 0 && set>>(number-1)&1 != 0 }

// All iterates over the set in order.
func (set Set) All(yield func(unix.Signal) bool) {
	for ; set != 0 && yield(unix.Signal(bits.TrailingZeros64(uint64(set))+1)); set &= set - 1 {
	}
}

var (
	// Catchable holds the signals whose dispositions can be changed.
	Catchable = Valid &^ SetOf(unix.SIGKILL, unix.SIGSTOP)
	// reserved holds those that Go needs its own handlers for.
	reserved = SetOf(unix.SIGURG, unix.SIGPROF, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGTRAP)
	// quietlyIgnored holds those that Python ignores from the start. They are
	// caught and dropped, since child processes would inherit SIG_IGN.
	quietlyIgnored = SetOf(unix.SIGPIPE, unix.SIGXFSZ)
)

// Table holds the dispositions of the process.
type Table struct {
	arrivals chan os.Signal

	mu           sync.Mutex
	dispositions [Count]Disposition
	intercepted  Set
	lapsed       Set        // those for which any arrival dates from an earlier disposition
	withheld     [Count]int // how many children that are starting must not inherit SIG_IGN
	muted        [Count]int
	goActions    map[unix.Signal]action // the handlers that were displaced
	profile      profileTimer
	beforeQuit   func()
}

// TakeOver gives each signal the disposition that it has when CPython starts.
func TakeOver() *Table {
	table := &Table{arrivals: make(chan os.Signal, 4*Count), goActions: map[unix.Signal]action{}}
	for number := range Catchable.All {
		if quietlyIgnored.Has(number) || signal.Ignored(number) {
			table.dispositions[number] = Ignore
		}
		_ = table.apply(number) // fails only for a signal that cannot be caught
	}
	return table
}

// BeforeQuit has SIGQUIT delivered, and its default action preceded by a call of announce.
func (table *Table) BeforeQuit(announce func()) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.beforeQuit = announce
	_ = table.apply(unix.SIGQUIT) // it can be caught
}

// Deliver calls receive for each signal that is caught or intercepted. It never returns.
func (table *Table) Deliver(receive func(unix.Signal)) {
	for arrival := range table.arrivals {
		if passed, ok := arrival.(marker); ok {
			close(passed)
		} else if number := arrival.(unix.Signal); !table.hasLapsed(number) {
			receive(number)
		}
	}
}

func (table *Table) hasLapsed(number unix.Signal) bool {
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.lapsed.Has(number)
}

// A marker is closed once the arrivals before it have been delivered.
type marker chan struct{}

func (marker) Signal()        {}
func (marker) String() string { return "marker" }

// Settle waits for the delivery of a caught signal that has been sent already. Go passes it on through two goroutines.
func (table *Table) Settle(number unix.Signal) {
	const patience = 100 * time.Millisecond // a delivery may itself be waiting for the caller
	takePending(number)
	probe, passed := make(chan os.Signal, 1), make(marker)
	signal.Notify(probe, number)
	signal.Stop(probe) // waits until Go's own queue is empty
	select {
	case table.arrivals <- passed:
	default:
		return
	}
	select {
	case <-passed:
	case <-time.After(patience):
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
	if !Catchable.Has(number) {
		return unix.EINVAL
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	table.dispositions[number] = d
	err := table.apply(number)
	if _, displaced := table.goActions[number]; displaced {
		table.lapsed |= SetOf(number)
	}
	return err
}

// Intercept has the signals of a set delivered whatever their dispositions.
// That stands in for blocking them, since goroutines have no signal masks.
func (table *Table) Intercept(set Set) (err error) {
	table.mu.Lock()
	defer table.mu.Unlock()
	changed := table.intercepted ^ set
	table.intercepted = set
	for number := range changed.All {
		err = cmp.Or(err, table.apply(number))
	}
	return err
}

// Withhold keeps child processes from inheriting SIG_IGN for a set, until release is called.
func (table *Table) Withhold(set Set) (release func()) { return table.hold(&table.withheld, set) }

// Mute has a set ignored until release is called, whatever its dispositions.
func (table *Table) Mute(set Set) (release func()) { return table.hold(&table.muted, set) }

func (table *Table) hold(holders *[Count]int, set Set) (release func()) {
	count := func(change int) {
		table.mu.Lock()
		defer table.mu.Unlock()
		for number := range (set & Catchable).All {
			holders[number] += change
			_ = table.apply(number) // it can be caught
		}
	}
	count(1)
	return func() { count(-1) }
}

func (table *Table) apply(number unix.Signal) error {
	d := table.dispositions[number]
	if table.muted[number] > 0 {
		d = Ignore
	}
	announced := number == unix.SIGQUIT && d == Default && table.beforeQuit != nil
	dropped := d == Ignore && (quietlyIgnored.Has(number) || table.withheld[number] > 0)
	if d != Catch && !announced && !dropped && !table.intercepted.Has(number) {
		if reserved.Has(number) {
			return nil
		}
		return table.displace(number, d)
	}
	// This comes first, since Go's handler ends the process for a signal that Go has been told to ignore.
	signal.Notify(table.arrivals, number)
	table.lapsed &^= SetOf(number)
	displaced := table.goActions[number]
	if delete(table.goActions, number); displaced[0] > uint64(Ignore) {
		return sigaction(number, &displaced, nil)
	}
	return nil
}

// displace puts SIG_DFL or SIG_IGN in place of Go's handler.
func (table *Table) displace(number unix.Signal, d Disposition) error {
	var previous action
	err := sigaction(number, &action{uint64(d)}, &previous)
	if _, displaced := table.goActions[number]; err == nil && !displaced {
		table.goActions[number] = previous
	}
	return err
}

// ActByDefault gives a signal its default effect at once, such as ending the process.
func (table *Table) ActByDefault(number unix.Signal) error {
	if !Catchable.Has(number) {
		return raise(number)
	}
	if number == unix.SIGURG { // Go needs it, and it would have no effect
		return nil
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if announce := table.beforeQuit; number == unix.SIGQUIT && announce != nil {
		table.mu.Unlock()
		announce()
		table.mu.Lock()
	}
	return cmp.Or(table.displace(number, Default), raise(number), table.apply(number))
}

// action is the kernel's struct sigaction, which starts with the handler.
type action [4]uint64
