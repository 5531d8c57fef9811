package termios

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

type flags = uint64

const (
	controlCharacters = 20
	setAttributesNow  = unix.TIOCSETA
	setNonBlocking    = 0x8004667e
	disabledCharacter = 0xff
	bytesWaiting      = 0x4004667f
)

func speeds(mode *unix.Termios) (input, output flags)   { return mode.Ispeed, mode.Ospeed }
func setSpeeds(mode *unix.Termios, input, output flags) { mode.Ispeed, mode.Ospeed = input, output }
func drain(h host.Host, fd int) (int, error)            { return h.Ioctl(fd, unix.TIOCDRAIN, 0) }

func discard(h host.Host, fd int, queue int32) (int, error) {
	return h.IoctlBuffer(fd, unix.TIOCFLUSH, host.Bytes(&queue))
}

func flow(h host.Host, fd int, action int32) (int, error) {
	request, ok := map[int32]uint{unix.TCOOFF: unix.TIOCSTOP, unix.TCOON: unix.TIOCSTART, unix.TCIOFF: unix.TIOCIXOFF, unix.TCION: unix.TIOCIXON}[action]
	if !ok {
		return 0, unix.EINVAL
	}
	return h.Ioctl(fd, request, 0)
}

// sendBreak ignores the duration, as the C library does.
func sendBreak(h host.Host, fd int, _ int32) (int, error) {
	if _, err := h.Ioctl(fd, unix.TIOCSBRK, 0); err != nil {
		return 0, err
	}
	time.Sleep(400 * time.Millisecond)
	return h.Ioctl(fd, unix.TIOCCBRK, 0)
}
