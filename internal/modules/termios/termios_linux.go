package termios

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

type flags = uint32

const (
	controlCharacters = 32 // as the C library has it; the kernel knows fewer
	setAttributesNow  = unix.TCSETS
	setNonBlocking    = 0x5421
	disabledCharacter = 0
	bytesWaiting      = unix.TIOCINQ
)

func speeds(mode *unix.Termios) (input, output flags) {
	return mode.Cflag & unix.CBAUD, mode.Cflag & unix.CBAUD
}

func setSpeeds(mode *unix.Termios, _, output flags) {
	mode.Cflag = mode.Cflag&^unix.CBAUD | output&unix.CBAUD
}

func drain(h host.Host, fd int) (int, error) { return h.Ioctl(fd, unix.TCSBRK, 1) }

func discard(h host.Host, fd int, queue int32) (int, error) {
	return h.Ioctl(fd, unix.TCFLSH, int(queue))
}

func flow(h host.Host, fd int, action int32) (int, error) {
	return h.Ioctl(fd, unix.TCXONC, int(action))
}

func sendBreak(h host.Host, fd int, milliseconds int32) (int, error) {
	return h.Ioctl(fd, unix.TCSBRKP, (int(max(milliseconds, 0))+99)/100)
}
