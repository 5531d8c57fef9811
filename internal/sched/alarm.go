package sched

import "golang.org/x/sys/unix"

// alarm is a descriptor that ends a thread's wait in the kernel. Go restarts
// system calls after a signal, so nothing else would. Thread.mu guards it.
type alarm struct {
	read, write   int
	open, ringing bool
}

// WakeDescriptor returns a descriptor that is readable while t is blocked and
// should poll. Call it before Block, and wait on it beside what is waited for.
func (t *Thread) WakeDescriptor() (fd int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := &t.alarm; !a.open {
		a.read, a.write, err = openAlarm()
		a.open = err == nil
	}
	return t.alarm.read, err
}

// soundAlarm makes the descriptor readable if t may be waiting on it in vain.
func (t *Thread) soundAlarm() {
	a := &t.alarm
	if a.open && !a.ringing && t.blocked && t.wait.Kind != ForLock && Request(t.requests.Load())&^(handshake|dropGIL) != 0 {
		_, err := unix.Write(a.write, []byte{0: 1, 7: 0})
		a.ringing = err == nil
	}
}

func (a *alarm) silence() {
	if a.ringing {
		var count [8]byte
		_, _ = unix.Read(a.read, count[:]) // fails only if the program closed it
		a.ringing = false
	}
}

func (a *alarm) close() {
	if a.open {
		_ = unix.Close(a.read)
		if a.write != a.read {
			_ = unix.Close(a.write)
		}
	}
	*a = alarm{}
}
