package signals

import (
	"os/signal"

	"golang.org/x/sys/unix"
)

// Count is one more than the highest signal.
const Count = 32

// Valid holds the signals that a program may use.
const Valid = Set(1<<(Count-1) - 1)

// sigaction goes through os/signal, since macOS gives no way to save and restore
// Go's handler. So SIG_DFL is Go's default, which drops SIGUSR1 and its like.
func sigaction(number unix.Signal, next, _ *action) error {
	if Disposition(next[0]) == Ignore {
		signal.Ignore(number)
	} else {
		signal.Reset(number)
	}
	return nil
}

func raise(number unix.Signal) error { return unix.Kill(unix.Getpid(), number) }

// takePending does nothing, as macOS chooses the thread when a signal is sent.
func takePending(unix.Signal) {}
