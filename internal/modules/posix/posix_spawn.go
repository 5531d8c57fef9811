package posix

import (
	"cmp"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/signals"
)

// The kinds of file action.
const (
	actionOpen = iota
	actionClose
	actionDup2
)

func posixSpawnMembers() []object.Member {
	members := numbered("POSIX_SPAWN_", "OPEN CLOSE DUP2", actionOpen)
	for _, name := range []string{"posix_spawn", "posix_spawnp"} {
		members = append(members, bind.Many(name+"(path, argv, env, /, *, file_actions=None, setpgroup=None, resetids=False, setsid=False, "+
			"setsigmask=?, setsigdef=?, scheduler=None)", func(t *object.Thread, args []object.Value) (object.Value, error) {
			return posixSpawn(t, name, args)
		}))
	}
	return members
}

// launch is a child, and the files that have been opened for it. Go runs nothing
// between fork and exec, so file actions are worked out here.
type launch struct {
	*host.Child
	t              *object.Thread
	opened         []int
	releaseSignals func()
}

func posixSpawn(t *object.Thread, name string, args []object.Value) (object.Value, error) {
	var path oscall.Path
	if err := path.FromValue(t, args[0], name+": path"); err != nil {
		return object.Nil, err
	}
	env := args[2]
	if env.IsNone() {
		env = object.Nil
	}
	child, err := parseProgram(t, name+": argv", path, args[1], env)
	if err != nil {
		return object.Nil, err
	}
	l := &launch{Child: child, t: t}
	defer l.close()
	if err := cmp.Or(l.setIdentity(args[4], args[5], args[6]), refuseSettings(t, name, args[7], args[9]), l.restoreSignals(args[8])); err != nil {
		return object.Nil, err
	}
	if err := audit("os.posix_spawn", path.Object, args[1], args[2]).raise(t); err != nil {
		return object.Nil, err
	}
	candidates := []string{path.Name}
	if name == "posix_spawnp" && !strings.Contains(path.Name, "/") {
		candidates = onSearchPath(&host.Child{Path: path.Name, Env: t.Runtime.Host.Environ()})
	}
	pid := 0
	if err = l.actOn(args[3]); err == nil {
		pid, err = oscall.Spawn(t, child, candidates)
	}
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, path.Object)
	}
	return object.Int(pid), nil
}

func (l *launch) close() {
	if l.releaseSignals != nil {
		l.releaseSignals()
	}
	for _, fd := range l.opened {
		_ = l.t.Runtime.Host.Close(fd) // nothing was written
	}
}

func (l *launch) setIdentity(group, resetIDs, newSession object.Value) error {
	if !group.IsNone() {
		id, err := oscall.CInt(l.t, group)
		if l.ProcessGroup = &id; err != nil {
			return err
		}
	}
	reset, err := object.Truth(l.t, resetIDs)
	if err != nil {
		return err
	} else if reset {
		uid, _ := l.t.Runtime.Host.UserIDs()
		gid, _ := l.t.Runtime.Host.GroupIDs()
		l.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid), NoSetGroups: true}
	}
	l.NewSession, err = object.Truth(l.t, newSession)
	return err
}

// restoreSignals sees that the child starts with the default action for some signals.
func (l *launch) restoreSignals(numbers object.Value) error {
	var set oscall.SignalSet
	if numbers.IsNil() {
		return nil
	} else if err := set.FromValue(l.t, numbers, ""); err != nil || set == 0 {
		return err
	}
	table, err := oscall.OwnedSignals(l.t)
	if err == nil {
		l.releaseSignals = table.Withhold(signals.Set(set))
	}
	return err
}

func refuseSettings(t *object.Thread, name string, blocked, scheduler object.Value) error {
	refusal := func(setting string) error {
		return object.NotImplementedError.Errorf("%s: %s is not supported: the interpreter cannot fork", name, setting)
	}
	if !scheduler.IsNone() {
		return refusal("scheduler")
	} else if blocked.IsNil() {
		return nil
	}
	return object.Each(t, blocked, func(object.Value) error { return refusal("setsigmask") })
}

func (l *launch) actOn(actions object.Value) error {
	if actions.IsNone() {
		return nil
	}
	l.Descriptors = map[int]int{}
	return object.Each(l.t, actions, func(v object.Value) error {
		action, ok := object.AsTuple(v)
		if !ok || action.Len() == 0 {
			return object.TypeError.Errorf("Each file_actions element must be a non-empty tuple")
		}
		kind, err := oscall.CInt(l.t, action.At(0))
		switch operands := action.Items()[1:]; {
		case err != nil:
			return err
		case kind == actionOpen && len(operands) == 4:
			return l.open(operands)
		case kind == actionClose && len(operands) == 1:
			return l.assign(operands[0], -1)
		case kind == actionDup2 && len(operands) == 2:
			return l.duplicate(operands[0], operands[1])
		}
		return object.TypeError.Errorf("Unknown file_actions identifier, or a tuple of the wrong length")
	})
}

// assign makes the child's descriptor target the same as this process's source.
func (l *launch) assign(target object.Value, source int) error {
	fd, err := oscall.CInt(l.t, target)
	if limit, _ := l.t.Runtime.Host.Limit(unix.RLIMIT_NOFILE); err == nil && uint64(fd) >= limit.Cur {
		err = unix.EBADF
	}
	l.Descriptors[fd] = source
	return err
}

func (l *launch) duplicate(from, to object.Value) error {
	fd, err := oscall.CInt(l.t, from)
	if source, changed := l.Descriptors[fd]; changed {
		fd = source
	}
	if err == nil && fd < 0 {
		err = unix.EBADF
	}
	return cmp.Or(err, l.assign(to, fd))
}

func (l *launch) open(operands []object.Value) error {
	name, err := oscall.Encode(l.t, operands[1])
	flags, flagsErr := oscall.CInt(l.t, operands[2])
	mode, modeErr := oscall.CInt(l.t, operands[3])
	if err := cmp.Or(err, flagsErr, modeErr); err != nil {
		return err
	}
	fd, err := oscall.Get(l.t, func(h host.Host) (int, error) { return h.Open(host.Cwd, name, flags, uint32(mode)) })
	if err != nil {
		return err
	}
	l.opened = append(l.opened, fd)
	return l.assign(operands[0], fd)
}
