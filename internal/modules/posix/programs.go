package posix

import (
	"cmp"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/signals"
)

// The modes of the spawn functions, which os builds on fork where there is one.
const (
	spawnAndWait = iota
	spawnOnly
)

func programMembers() []object.Member {
	members := []object.Member{
		bind.Const("P_WAIT", spawnAndWait), bind.Const("P_NOWAIT", spawnOnly), bind.Const("P_NOWAITO", spawnOnly),
		bind.F2("execv(path, argv, /)", func(t *object.Thread, path oscall.Path, args object.Value) (object.Value, error) {
			return execute(t, path, args, object.Nil)
		}),
		bind.F3("execve(path, argv, env)", execute),
		bind.F1("system(command)", system),
		bind.F1("login_tty(fd, /)", takeTerminal),
	}
	for _, name := range []string{"spawnv", "spawnvp"} {
		search := name == "spawnvp"
		members = append(members,
			bind.F3(name+"(mode, file, args)", func(t *object.Thread, mode int32, path oscall.Path, args object.Value) (object.Value, error) {
				return spawn(t, mode, path, args, object.Nil, search)
			}),
			bind.F4(name+"e(mode, file, args, env)", func(t *object.Thread, mode int32, path oscall.Path, args, env object.Value) (object.Value, error) {
				return spawn(t, mode, path, args, env, search)
			}))
	}
	return members
}

// parseProgram converts the arguments of exec and spawn. env is Nil for this process's.
func parseProgram(t *object.Thread, subject string, path oscall.Path, argv, env object.Value) (child *host.Child, err error) {
	if !argv.IsA(object.ListType) && !argv.IsA(object.TupleType) {
		return nil, object.TypeError.Errorf("%s must be a tuple or list", subject)
	}
	child = &host.Child{Path: path.Name, Env: t.Runtime.Host.Environ(), Inherit: true}
	switch child.Args, err = oscall.EncodeAll(t, argv); {
	case err != nil:
	case len(child.Args) == 0:
		err = object.ValueError.Errorf("%s must not be empty", subject)
	case child.Args[0] == "":
		err = object.ValueError.Errorf("%s first element cannot be empty", subject)
	case !env.IsNil():
		child.Env, err = encodeEnvironment(t, env)
	}
	return child, err
}

func encodeEnvironment(t *object.Thread, env object.Value) (variables []string, err error) {
	if env.Type().Slots().GetItem == nil {
		return nil, object.TypeError.Errorf("execve: environment must be a mapping object")
	}
	var columns [2][]object.Value
	for i, method := range []string{"keys", "values"} {
		column, err := object.CallMethod(t, env, object.Intern(method))
		if err == nil {
			columns[i], err = object.Collect(t, column)
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range min(len(columns[0]), len(columns[1])) {
		pair, err := oscall.EncodeAll(t, object.NewTuple(columns[0][i], columns[1][i]).Value())
		if err != nil {
			return nil, err
		} else if pair[0] == "" || strings.Contains(pair[0][1:], "=") {
			return nil, errVariableName()
		}
		variables = append(variables, pair[0]+"="+pair[1])
	}
	return variables, nil
}

func execute(t *object.Thread, path oscall.Path, argv, env object.Value) (object.Value, error) {
	subject, filenames := "execv() arg 2", []object.Value(nil)
	if !env.IsNil() {
		subject, filenames = "execve: argv", []object.Value{path.Object}
	}
	program, err := parseProgram(t, subject, path, argv, env)
	if err != nil {
		return object.Nil, err
	}
	oscall.FlushRegularFiles(t)
	return audit("os.exec", path.Object, argv, env.OrNone()).then(t, func(h host.Host) error {
		return h.Exec(program.Path, program.Args, program.Env)
	}, filenames...)
}

func spawn(t *object.Thread, mode int32, path oscall.Path, argv, env object.Value, search bool) (object.Value, error) {
	child, err := parseProgram(t, "argv", path, argv, env)
	if err == nil {
		err = audit("os.spawn", object.Int(int(mode)), path.Object, argv, env.OrNone()).raise(t)
	}
	if err != nil {
		return object.Nil, err
	}
	candidates := []string{child.Path}
	if search && !strings.Contains(child.Path, "/") {
		candidates = onSearchPath(child)
	}
	pid, err := oscall.Spawn(t, child, candidates)
	if _, failed := err.(unix.Errno); failed && mode == spawnAndWait {
		return object.Int(127), nil // as if the child had failed to exec
	} else if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, path.Object)
	} else if mode != spawnAndWait {
		return object.Int(pid), nil
	}
	_, status, err := wait(t, pid, 0, nil)
	if err != nil {
		return object.Nil, err
	}
	return exitCode(t, int32(status))
}

func onSearchPath(child *host.Child) (candidates []string) {
	folders := "/bin:/usr/bin"
	for _, variable := range child.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			folders = value
		}
	}
	for folder := range strings.SplitSeq(folders, ":") {
		candidates = append(candidates, cmp.Or(folder, ".")+"/"+child.Path)
	}
	return candidates
}

func system(t *object.Thread, command oscall.Encoded) (object.Value, error) {
	if err := audit("os.system", bytesValue(string(command))).raise(t); err != nil {
		return object.Nil, err
	}
	shell := &host.Child{Args: []string{"sh", "-c", string(command)}, Env: t.Runtime.Host.Environ(), Inherit: true}
	pid, err := oscall.Spawn(t, shell, []string{"/bin/sh"})
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	// As in C, the keys that interrupt are for the command alone.
	if table := oscall.Signals(t.Runtime); table != nil {
		defer table.Mute(signals.SetOf(unix.SIGINT, unix.SIGQUIT))()
	}
	_, status, err := wait(t, pid, 0, nil)
	if object.ErrorIs(err, object.ChildProcessError) { // SIGCHLD is ignored
		return object.Int(-1), nil
	}
	return object.Int(status), err
}

// takeTerminal starts a session on a terminal, which becomes the standard streams.
func takeTerminal(t *object.Thread, terminal oscall.File) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error {
		fd := int(terminal)
		_ = h.Setsid() // the process may lead one already
		_, err := h.Ioctl(fd, unix.TIOCSCTTY, 0)
		for target := unix.Stdin; target <= unix.Stderr && err == nil; target++ {
			err = h.Dup2(fd, target, true)
		}
		if err == nil && fd > unix.Stderr {
			err = h.Close(fd)
		}
		return err
	})
}
