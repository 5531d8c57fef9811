// Package termios is the module of terminal controls.
package termios

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

var errorType = object.NewExceptionType("termios.error", object.ExceptionType)

func init() {
	object.RegisterModule("termios", func(t *object.Thread, m *object.Module) error {
		m.Add(t, errorType, bind.Const("NCCS", controlCharacters), bind.Const("FIONREAD", bytesWaiting),
			bind.Const("FIONBIO", setNonBlocking), bind.Const("_POSIX_VDISABLE", disabledCharacter),
			bind.Const("TCSANOW", 0), bind.Const("TCSADRAIN", 1), bind.Const("TCSAFLUSH", 2),
			bind.F1("tcgetattr(fd, /)", attributes),
			bind.F3("tcsetattr(fd, when, attributes, /)", setAttributes),
			bind.F1("tcgetwinsize(fd, /)", windowSize),
			bind.F2("tcsetwinsize(fd, winsize, /)", setWindowSize),
			bind.F1("tcdrain(fd, /)", func(t *object.Thread, fd oscall.File) (object.Value, error) {
				return object.None, call(t, func(h host.Host) (int, error) { return drain(h, int(fd)) })
			}),
			bind.F2("tcflow(fd, action, /)", func(t *object.Thread, fd oscall.File, action int32) (object.Value, error) {
				return object.None, call(t, func(h host.Host) (int, error) { return flow(h, int(fd), action) })
			}),
			bind.F2("tcsendbreak(fd, duration, /)", func(t *object.Thread, fd oscall.File, milliseconds int32) (object.Value, error) {
				return object.None, call(t, func(h host.Host) (int, error) { return sendBreak(h, int(fd), milliseconds) })
			}),
			bind.F2("tcflush(fd, queue, /)", func(t *object.Thread, fd oscall.File, queue int32) (object.Value, error) {
				return object.None, call(t, func(h host.Host) (int, error) { return discard(h, int(fd), queue) })
			}))
		oscall.AddConstants(t, m, sysconst.Termios)
		return nil
	})
}

func call(t *object.Thread, request func(host.Host) (int, error)) error {
	_, err := oscall.Get(t, request)
	if errno, ok := err.(unix.Errno); ok {
		return object.NewException(errorType, object.Int(int(errno)), object.NewStr(object.Strerror(errno)).Value())
	}
	return err
}

func control(t *object.Thread, fd oscall.File, request uint, argument []byte) error {
	return call(t, func(h host.Host) (int, error) { return h.IoctlBuffer(int(fd), request, argument) })
}

func flagsOf(mode *unix.Termios) []*flags {
	return []*flags{&mode.Iflag, &mode.Oflag, &mode.Cflag, &mode.Lflag}
}

func attributes(t *object.Thread, fd oscall.File) (object.Value, error) {
	var mode unix.Termios
	if err := control(t, fd, host.GetTerminalAttributes, host.Bytes(&mode)); err != nil {
		return object.Nil, err
	}
	result, characters := object.NewList(t), object.NewList(t)
	for _, field := range flagsOf(&mode) {
		result.Append(t, object.Int(int(*field)))
	}
	for i, c := range append(mode.Cc[:], make([]byte, controlCharacters-len(mode.Cc))...) {
		if mode.Lflag&unix.ICANON == 0 && (i == unix.VMIN || i == unix.VTIME) {
			characters.Append(t, object.Int(int(c)))
		} else {
			characters.Append(t, object.NewBytes([]byte{c}).Value())
		}
	}
	input, output := speeds(&mode)
	return result.Value(), result.Extend(t, object.NewTuple(object.Int(int(input)), object.Int(int(output)), characters.Value()).Value())
}

func setAttributes(t *object.Thread, fd oscall.File, when int32, given object.Value) (object.Value, error) {
	fields := itemsOf(t, given)
	if len(fields) != 7 {
		return object.Nil, object.TypeError.Errorf("tcsetattr, arg 3: must be 7 element list")
	}
	var mode unix.Termios
	if err := control(t, fd, host.GetTerminalAttributes, host.Bytes(&mode)); err != nil {
		return object.Nil, err
	}
	var input, output flags
	for i, field := range append(flagsOf(&mode), &input, &output) {
		n, err := object.Size(t, fields[i], object.OverflowError)
		if err != nil {
			return object.Nil, err
		}
		*field = flags(n)
	}
	setSpeeds(&mode, input, output)
	if err := readCharacters(t, mode.Cc[:], itemsOf(t, fields[6])); err != nil {
		return object.Nil, err
	}
	return object.None, call(t, func(h host.Host) (int, error) {
		if when < 0 || when > 2 {
			return 0, unix.EINVAL
		}
		// The three requests are consecutive.
		return h.IoctlBuffer(int(fd), setAttributesNow+uint(when), host.Bytes(&mode))
	})
}

func itemsOf(t *object.Thread, v object.Value) []object.Value {
	if list, ok := object.AsList(v); ok {
		return list.Snapshot(t)
	}
	return nil
}

func readCharacters(t *object.Thread, out []byte, items []object.Value) error {
	if len(items) != controlCharacters {
		return object.TypeError.Errorf("tcsetattr: attributes[6] must be %d element list", controlCharacters)
	}
	all := make([]byte, len(items)) // the C library's, of which the kernel has only the first
	for i, item := range items {
		if b, ok := object.AsBytes(item); ok && b.Len() == 1 {
			all[i] = b.String()[0]
			continue
		} else if !object.IsInt(item) {
			return object.TypeError.Errorf("tcsetattr: elements of attributes must be characters or integers")
		}
		n, err := object.Size(t, item, object.OverflowError)
		if all[i] = byte(n); err != nil {
			return err
		}
	}
	copy(out, all)
	return nil
}

func windowSize(t *object.Thread, fd oscall.File) (object.Value, error) {
	var size unix.Winsize
	err := control(t, fd, unix.TIOCGWINSZ, host.Bytes(&size))
	return object.NewTuple(object.Int(int(size.Row)), object.Int(int(size.Col))).Value(), err
}

func setWindowSize(t *object.Thread, fd oscall.File, given object.Value) (object.Value, error) {
	pair, err := object.Collect(t, given)
	if err != nil || len(pair) != 2 {
		return object.Nil, object.TypeError.Errorf("tcsetwinsize, arg 2: must be a two-item sequence")
	}
	var size unix.Winsize
	if err := control(t, fd, unix.TIOCGWINSZ, host.Bytes(&size)); err != nil {
		return object.Nil, err
	}
	for i, field := range []*uint16{&size.Row, &size.Col} {
		n, err := object.Size(t, pair[i], nil)
		if *field = uint16(n); err != nil {
			return object.Nil, err
		} else if int(*field) != n {
			return object.Nil, object.OverflowError.Errorf("winsize value(s) out of range.")
		}
	}
	return object.None, control(t, fd, unix.TIOCSWINSZ, host.Bytes(&size))
}
