// Package signal is the _signal module. Handlers run on the main thread, at a poll.
package signal

import (
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/signals"
)

var timerError = object.NewExceptionType("signal.ItimerError", object.OSError)

// The interval timers have the same numbers on every system.
const (
	realTimer = iota
	virtualTimer
	profileTimer
)

func init() {
	object.Hooks.RaiseSignal = simulate
	object.RegisterModule("_signal", fill)
}

func fill(t *object.Thread, m *object.Module) error {
	m.Add(t,
		timerError, defaultIntHandler,
		bind.Const("SIG_DFL", signals.Default), bind.Const("SIG_IGN", signals.Ignore), bind.Const("NSIG", signals.Count),
		bind.Const("ITIMER_REAL", realTimer), bind.Const("ITIMER_VIRTUAL", virtualTimer), bind.Const("ITIMER_PROF", profileTimer),
		bind.F2("signal(signalnum, handler, /)", setHandler),
		bind.F1("getsignal(signalnum, /)", getHandler),
		bind.F2("set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)", setWakeupFD),
		bind.F1("raise_signal(signalnum, /)", raiseSignal),
		bind.F2("pthread_kill(thread_id, signalnum, /)", func(t *object.Thread, _ int, number int32) (object.Value, error) {
			return raiseSignal(t, number) // whichever thread gets a signal, the main thread handles it
		}),
		bind.F2("siginterrupt(signalnum, flag, /)", func(_ *object.Thread, number, _ int32) (object.Value, error) {
			return object.None, checkNumber(number) // waits always run handlers, and always resume
		}),
		bind.F1("strsignal(signalnum, /)", describe),
		bind.F0("valid_signals()", validSignals),
		bind.F0("pause()", pause),
		bind.F1("alarm(seconds, /)", alarm),
		bind.F3("setitimer(which, seconds, interval=0.0, /)", setTimer),
		bind.F1("getitimer(which, /)", getTimer),
	)
	for number := range unix.Signal(signals.Count) {
		if name := unix.SignalName(number); name != "" {
			m.Set(t, name, object.Int(int(number)))
		}
	}
	return nil
}

func raiseSignal(t *object.Thread, number int32) (object.Value, error) {
	if checkNumber(number) != nil {
		return object.Nil, object.OSErrorFrom(t, unix.EINVAL)
	}
	if caught, err := simulate(t, int(number)); caught {
		return object.None, err
	}
	table, err := ownedTable(t)
	if err == nil {
		err = table.Raise(unix.Signal(number))
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.None, nil
}

func describe(_ *object.Thread, number int32) (object.Value, error) {
	if err := checkNumber(number); err != nil || unix.SignalName(unix.Signal(number)) == "" {
		return object.None, err
	}
	text := unix.Signal(number).String()
	return object.NewStr(strings.ToUpper(text[:1]) + text[1:]).Value(), nil
}

func validSignals(t *object.Thread) (object.Value, error) {
	numbers := object.NewList(t)
	for number := range signals.Count {
		if signals.Valid(unix.Signal(number)) {
			numbers.Append(t, object.Int(number))
		}
	}
	set, err := object.ImportFrom(t, "builtins", "set")
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, set, numbers.Value())
}

func pause(t *object.Thread) (object.Value, error) {
	s := states.Get(t)
	for before := s.arrivals.Load(); s.arrivals.Load() == before; {
		t.Await(sched.Wait{Kind: sched.ForSleep}, nil, sched.Forever)
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

func swapTimer(t *object.Thread, which int, timer signals.Timer) (signals.Timer, error) {
	if _, err := ownedTable(t); err != nil {
		return timer, err
	}
	previous, err := signals.SetTimer(which, timer)
	return previous, asTimerError(t, err)
}

func asTimerError(t *object.Thread, err error) error {
	if errno, ok := err.(unix.Errno); ok {
		return object.Raise(t, timerError.Value(), object.Int(int(errno)), object.NewStr(object.Strerror(errno)).Value())
	}
	return err
}

func alarm(t *object.Thread, seconds int32) (object.Value, error) {
	previous, err := swapTimer(t, realTimer, signals.Timer{Delay: time.Duration(uint32(seconds)) * time.Second})
	left := previous.Delay.Round(time.Second) / time.Second
	if previous.Delay > 0 {
		left = max(left, 1)
	}
	return object.Int(int(left)), err
}

func setTimer(t *object.Thread, which int32, delay, interval object.Value) (_ object.Value, err error) {
	var timer signals.Timer
	if timer.Delay, err = oscall.Duration(t, delay); err != nil {
		return object.Nil, err
	}
	if timer.Interval, err = oscall.Duration(t, interval); err != nil {
		return object.Nil, err
	}
	timer, err = swapTimer(t, int(which), timer)
	return timerTuple(timer), err
}

func getTimer(t *object.Thread, which int32) (object.Value, error) {
	timer, err := signals.GetTimer(int(which))
	return timerTuple(timer), asTimerError(t, err)
}

func timerTuple(timer signals.Timer) object.Value {
	return object.NewTuple(object.Float(timer.Delay.Seconds()), object.Float(timer.Interval.Seconds())).Value()
}
