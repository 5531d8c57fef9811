package signal

import (
	"fmt"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/signals"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// state holds a runtime's handlers.
type state struct {
	// A handler is a callable, or SIG_DFL or SIG_IGN as an int. Nil means SIG_DFL,
	// and None a callable that shutdown has removed.
	handlers [signals.Count]object.Field
	pending  [signals.Count]atomic.Bool
	held     heldSignals
	arrivals atomic.Uint64
	wakeup   atomic.Pointer[int] // the descriptor that hears of each signal
}

var states = object.NewPerRuntime[state]()

var defaultIntHandler = bind.F2("default_int_handler(signalnum, frame, /)", func(*object.Thread, int32, object.Value) (object.Value, error) {
	return object.Nil, object.NewException(object.KeyboardInterrupt)
})

// Install gives t's runtime the process's signals, so that Ctrl-C raises KeyboardInterrupt.
func Install(t *object.Thread, table *signals.Table) error {
	s, r := states.Get(t), t.Runtime
	oscall.OwnSignals(r, table)
	for number := range unix.Signal(signals.Count) {
		s.handlers[number].Store(object.Int(int(table.Get(number))))
	}
	go table.Deliver(func(number unix.Signal) {
		_ = s.deliver(r, number, r.Threads()...) // the kernel has just delivered it, so it is valid
	})
	if table.Get(unix.SIGINT) == signals.Ignore {
		return nil
	}
	handler, err := object.ImportFrom(t, "_signal", "default_int_handler")
	if err == nil {
		_, err = setHandler(t, int32(unix.SIGINT), handler)
	}
	return err
}

// Uninstall removes the Python handlers, so that a signal ends a shutdown that hangs.
func Uninstall(t *object.Thread) {
	s := states.Get(t)
	for number := range signals.Catchable.All {
		if isFunction(s.handlers[number].Load()) {
			_ = oscall.Signals(t.Runtime).Set(number, signals.Default) // it was set before, so it is valid
			s.handlers[number].Store(object.None)
		}
	}
}

// HasOwnHandlers reports whether r's program has set a handler, which might end any wait.
func HasOwnHandlers(r *object.Runtime) bool {
	s := states.Of(r)
	for number := range s.handlers {
		handler := s.handlers[number].Load()
		if builtin, ok := object.AsBuiltin(handler.OrNone()); isFunction(handler) && (!ok || builtin.Name.String() != "default_int_handler") {
			return true
		}
	}
	return false
}

// trip notes a signal for the main thread's next poll. Any goroutine may call it.
func (s *state) trip(main *object.Thread, number unix.Signal) {
	s.pending[number].Store(true)
	s.arrivals.Add(1)
	main.Request(sched.Signal)
	if fd := s.wakeup.Load(); fd != nil {
		_, _ = main.Runtime.Host.Write(*fd, []byte{byte(number)}) // a full pipe has a wake-up in it already
	}
}

// RunHandlers calls the handlers of the signals that have arrived. t is the main thread.
func RunHandlers(t *object.Thread) error {
	s := states.Get(t)
	for number := range s.pending {
		handler := s.handlers[number].Load()
		if !s.pending[number].Swap(false) {
			continue
		}
		if !isFunction(handler) || handler.IsNone() {
			err := object.Raise(t, object.OSError.Value(), object.NewStr(fmt.Sprintf("Signal %d ignored due to race condition", number)).Value())
			object.Hooks.Unraisable(t, err, "Exception ignored while calling signal handler", object.Nil)
			continue
		}
		if t.Watcher != nil {
			t.Watcher.Handling(number)
		}
		frame := object.None
		if caller := vm.Caller(t, 0); caller != nil {
			frame = caller.Object(t)
		}
		if _, err := object.Call(t, handler, object.Int(number), frame); err != nil {
			t.Request(sched.Signal) // for the signals not reached yet
			return err
		}
	}
	return nil
}

func isFunction(handler object.Value) bool { return !handler.IsNil() && !handler.IsSmall() }

func checkNumber(number int32) error {
	if number < 1 || number >= signals.Count {
		return object.ValueError.Errorf("signal number out of range")
	}
	return nil
}

func interruptMain(t *object.Thread, number int) error {
	if err := checkNumber(int32(number)); err != nil {
		return err
	}
	if s := states.Get(t); isFunction(s.handlers[number].Load()) {
		s.trip(t.Runtime.Main, unix.Signal(number))
	}
	return t.Poll()
}

// deliver gives a signal its effect, unless all of the threads that could take it block it.
func (s *state) deliver(r *object.Runtime, number unix.Signal, threads ...*object.Thread) error {
	if s.held.hold(number, threads) {
		return nil
	}
	return s.act(r, number)
}

func (s *state) act(r *object.Runtime, number unix.Signal) error {
	switch table := oscall.Signals(r); table.Get(number) {
	case signals.Catch:
		s.trip(r.Main, number)
	case signals.Default:
		return table.ActByDefault(number)
	}
	return nil
}

// send delivers a signal from t, and runs its handler if t is the main thread.
func send(t *object.Thread, number int, threads ...*object.Thread) error {
	_, err := oscall.OwnedSignals(t)
	switch {
	case err != nil || number == 0:
	case number < 0 || number >= signals.Count || !signals.Valid.Has(unix.Signal(number)):
		err = unix.EINVAL
	default:
		err = states.Get(t).deliver(t.Runtime, unix.Signal(number), threads...)
	}
	if err != nil {
		return object.OSErrorFrom(t, err)
	}
	return t.Poll()
}

func sendToProcess(t *object.Thread, number int) (sent bool, err error) {
	if oscall.Signals(t.Runtime) == nil {
		return false, nil
	}
	return true, send(t, number, t.Runtime.Threads()...)
}

func requireMain(t *object.Thread, function string) error {
	if t != t.Runtime.Main {
		return object.ValueError.Errorf("%s only works in main thread of the main interpreter", function)
	}
	return nil
}

func getHandler(t *object.Thread, number int32) (object.Value, error) {
	if err := checkNumber(number); err != nil {
		return object.Nil, err
	}
	if handler := states.Get(t).handlers[number].Load(); !handler.IsNil() {
		return handler, nil
	}
	return object.Int(int(signals.Default)), nil
}

func setHandler(t *object.Thread, number int32, handler object.Value) (object.Value, error) {
	if err := requireMain(t, "signal"); err != nil {
		return object.Nil, err
	}
	previous, err := getHandler(t, number)
	if err != nil {
		return object.Nil, err
	}
	disposition := signals.Catch
	if handler == object.Int(int(signals.Default)) || handler == object.Int(int(signals.Ignore)) {
		disposition = signals.Disposition(handler.Small())
	} else if !object.Callable(handler) {
		return object.Nil, object.TypeError.Errorf("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
	}
	table, err := oscall.OwnedSignals(t)
	if err == nil {
		if disposition != signals.Catch && table.Get(unix.Signal(number)) == signals.Catch {
			table.Settle(unix.Signal(number))
		}
		err = t.Poll() // signals that have arrived go to the previous handler
	}
	if err == nil {
		err = table.Set(unix.Signal(number), disposition)
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	states.Get(t).handlers[number].Store(handler)
	return previous, nil
}

func setWakeupFD(t *object.Thread, descriptor int32, _ bool) (object.Value, error) {
	if err := requireMain(t, "set_wakeup_fd"); err != nil {
		return object.Nil, err
	}
	var next *int
	if fd := int(descriptor); fd != -1 {
		flags, err := t.Runtime.Host.Fcntl(fd, unix.F_GETFL, 0)
		if err != nil {
			return object.Nil, object.OSErrorFrom(t, err)
		}
		if flags&unix.O_NONBLOCK == 0 {
			return object.Nil, object.ValueError.Errorf("the fd %d must be in non-blocking mode", fd)
		}
		next = &fd
	}
	if previous := states.Get(t).wakeup.Swap(next); previous != nil {
		return object.Int(*previous), nil
	}
	return object.Int(-1), nil
}
