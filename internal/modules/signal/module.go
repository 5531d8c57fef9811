// Package signal is the _signal module. Handlers run on the main thread, at a poll.
package signal

import (
	"runtime"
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

func init() {
	object.Hooks.RaiseSignal, object.Hooks.InterruptMain = sendToProcess, interruptMain
	object.RegisterModule("_signal", fill)
}

func fill(t *object.Thread, m *object.Module) error {
	m.Add(t,
		timerError, defaultIntHandler,
		bind.Const("SIG_DFL", signals.Default), bind.Const("SIG_IGN", signals.Ignore), bind.Const("NSIG", signals.Count),
		bind.Const("ITIMER_REAL", signals.RealTimer), bind.Const("ITIMER_VIRTUAL", signals.VirtualTimer), bind.Const("ITIMER_PROF", signals.ProfileTimer),
		bind.F2("signal(signalnum, handler, /)", setHandler),
		bind.F1("getsignal(signalnum, /)", getHandler),
		bind.F2("set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)", setWakeupFD),
		bind.F1("raise_signal(signalnum, /)", raiseSignal),
		bind.F2("pthread_kill(thread_id, signalnum, /)", killThread),
		infoType, bind.Const("SIG_BLOCK", block), bind.Const("SIG_UNBLOCK", unblock), bind.Const("SIG_SETMASK", setMask),
		bind.F2("pthread_sigmask(how, mask, /)", changeMask),
		bind.F0("sigpending()", pendingSignals),
		bind.F1("sigwait(sigset, /)", waitForNumber),
		bind.F1("sigwaitinfo(sigset, /)", waitForInfo),
		bind.F2("sigtimedwait(sigset, timeout, /)", timedWait),
		bind.F2("siginterrupt(signalnum, flag, /)", func(_ *object.Thread, number, _ int32) (object.Value, error) {
			return object.None, checkNumber(number) // waits always run handlers, and always resume
		}),
		bind.F1("strsignal(signalnum, /)", describe),
		bind.F0("valid_signals()", func(t *object.Thread) (object.Value, error) { return toPythonSet(t, signals.Valid) }),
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
	m.Set(t, "SIGIOT", object.Int(int(unix.SIGIOT)))
	if runtime.GOOS == "linux" {
		// Go, like musl, keeps the first three real-time signals to itself.
		m.Add(t, bind.Const("SIGCLD", int(unix.SIGCHLD)), bind.Const("SIGPOLL", int(unix.SIGIO)), bind.Const("SIGRTMIN", 35), bind.Const("SIGRTMAX", 64))
	}
	return nil
}

func raiseSignal(t *object.Thread, number int32) (object.Value, error) {
	return object.None, send(t, int(number), t)
}

func killThread(t *object.Thread, ident object.Value, number int32) (object.Value, error) {
	n, ok := object.AsInt64(ident)
	if !ok {
		return object.Nil, bind.WrongType("pthread_kill() argument 1", "int", ident)
	}
	for _, thread := range t.Runtime.Threads() {
		if thread.Ident == uint64(n) {
			return object.None, send(t, int(number), thread)
		}
	}
	return object.Nil, object.OSErrorFrom(t, unix.ESRCH)
}

func describe(_ *object.Thread, number int32) (object.Value, error) {
	if err := checkNumber(number); err != nil || unix.SignalName(unix.Signal(number)) == "" {
		return object.None, err
	}
	text := unix.Signal(number).String()
	return object.NewStr(strings.ToUpper(text[:1]) + text[1:]).Value(), nil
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
	table, err := oscall.OwnedSignals(t)
	if err != nil {
		return timer, err
	}
	previous, err := table.SetTimer(which, timer)
	return previous, asTimerError(t, err)
}

func asTimerError(t *object.Thread, err error) error {
	if errno, ok := err.(unix.Errno); ok {
		return object.Raise(t, timerError.Value(), object.Int(int(errno)), object.NewStr(object.Strerror(errno)).Value())
	}
	return err
}

func alarm(t *object.Thread, seconds int32) (object.Value, error) {
	previous, err := swapTimer(t, signals.RealTimer, signals.Timer{Delay: time.Duration(uint32(seconds)) * time.Second})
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
	table, err := oscall.OwnedSignals(t)
	if err != nil {
		return object.Nil, err
	}
	timer, err := table.GetTimer(int(which))
	return timerTuple(timer), asTimerError(t, err)
}

func timerTuple(timer signals.Timer) object.Value {
	return object.NewTuple(object.Float(timer.Delay.Seconds()), object.Float(timer.Interval.Seconds())).Value()
}
