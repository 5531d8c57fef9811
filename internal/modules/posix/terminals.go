package posix

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var terminalSize = structseq.New(structseq.Spec{
	Name: "os.terminal_size", Doc: "A named tuple of (columns, lines) for holding terminal window size", Fields: "columns lines",
})

func terminalMembers() []object.Member {
	return []object.Member{
		terminalSize,
		bind.F1("isatty(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			return object.Bool(host.IsTerminal(t.Runtime.Host, int(fd))), nil
		}),
		bind.F1("ttyname(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			return get(t, func(h host.Host) (string, error) { return h.TerminalName(int(fd)) }, decoded)
		}),
		bind.F0("ctermid()", func(*object.Thread) (object.Value, error) { return decoded("/dev/tty"), nil }),
		bind.F0("openpty()", func(t *object.Thread) (object.Value, error) { return descriptorPair(t, host.Host.OpenPty) }),
		// The prompt asks. Only a C extension could install one.
		bind.F0("_is_inputhook_installed()", func(*object.Thread) (object.Value, error) { return object.False, nil }),
		bind.F1("device_encoding(fd)", deviceEncoding),
		bind.F1("get_terminal_size(fd=1, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			var size unix.Winsize
			err := oscall.Control(t, int(fd), unix.TIOCGWINSZ, host.Bytes(&size))
			return terminalSize.Make(t, object.Int(int(size.Col)), object.Int(int(size.Row))), err
		}),
		bind.F1("tcgetpgrp(fd, /)", func(t *object.Thread, fd int32) (object.Value, error) {
			var group int32
			err := oscall.Control(t, int(fd), unix.TIOCGPGRP, host.Bytes(&group))
			return object.Int(int(group)), err
		}),
		bind.F2("tcsetpgrp(fd, pgid, /)", func(t *object.Thread, fd, group int32) (object.Value, error) {
			return object.None, oscall.Control(t, int(fd), unix.TIOCSPGRP, host.Bytes(&group))
		}),
	}
}

func deviceEncoding(t *object.Thread, fd int32) (object.Value, error) {
	switch {
	case !host.IsTerminal(t.Runtime.Host, int(fd)):
		return object.None, nil
	case t.Runtime.Config.UTF8Mode:
		return decoded("utf-8"), nil
	}
	return decoded(oscall.LocaleEncoding), nil
}
