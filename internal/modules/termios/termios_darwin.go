package termios

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

type flags = uint64

const (
	controlCharacters = 20
	setAttributesNow  = unix.TIOCSETA
	bytesWaiting      = 0x4004667f
)

func speeds(mode *unix.Termios) (input, output flags)   { return mode.Ispeed, mode.Ospeed }
func setSpeeds(mode *unix.Termios, input, output flags) { mode.Ispeed, mode.Ospeed = input, output }
func drain(h host.Host, fd int) (int, error)            { return h.Ioctl(fd, unix.TIOCDRAIN, 0) }

func discard(h host.Host, fd int, queue int32) (int, error) {
	return h.IoctlBuffer(fd, unix.TIOCFLUSH, host.Bytes(&queue))
}
