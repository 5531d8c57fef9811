// Package posixsubprocess is the module _posixsubprocess, which starts the
// children of subprocess. Go runs no code between fork and exec, so there is no
// preexec_fn, and a failure is raised at once rather than sent through a pipe.
package posixsubprocess

import (
	"math"
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// The positions of fork_exec's arguments.
const (
	argArgs = iota
	argExecutables
	argCloseFDs
	argPassFDs
	argCwd
	argEnv
	argStdin
	_
	_
	argStdout
	_
	argStderr
	_
	argErrorPipe
	_
	argSetsid
	argProcessGroup
	argGID
	argGroups
	argUID
	argUmask
	argPreexec
)

func init() {
	object.RegisterModule("_posixsubprocess", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.Many("fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, "+
			"errread, errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, "+
			"child_umask, preexec_fn, /)", forkExec))
		return nil
	})
}

type request struct {
	t    *object.Thread
	args []object.Value
	host.Child
	executables []string
}

func forkExec(t *object.Thread, args []object.Value) (object.Value, error) {
	if !args[argPreexec].IsNone() {
		return object.Nil, object.NotImplementedError.Errorf("preexec_fn is not supported: the interpreter cannot fork")
	}
	r := &request{t: t, args: args}
	for _, read := range []func() error{r.readDescriptors, r.readCommand, r.readSettings, r.readIdentity, r.readFolder} {
		if err := read(); err != nil {
			return object.Nil, err
		}
	}
	if err := object.Hooks.Audit(t, "_posixsubprocess.fork_exec", args[argExecutables], args[argArgs], args[argEnv]); err != nil {
		return object.Nil, err
	}
	pid, err := oscall.Spawn(t, &r.Child, r.executables)
	switch err {
	case nil:
		return object.Int(pid), nil
	case unix.EPERM, unix.EBADF, unix.EAGAIN, unix.EMFILE:
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.Nil, object.OSErrorFrom(t, err, r.executableAsGiven())
}

// executableAsGiven undoes subprocess's search of PATH, for an error's file name.
func (r *request) executableAsGiven() object.Value {
	if len(r.Args) > 0 && (len(r.executables) == 0 || path.Base(r.Args[0]) == path.Base(r.executables[0])) {
		if given, err := object.GetItem(r.t, r.args[argArgs], object.Int(0)); err == nil {
			return given
		}
	}
	switch len(r.executables) {
	case 0:
		return object.None
	case 1:
		return oscall.FSDecode(r.executables[0]).Value()
	}
	return oscall.FSDecode(path.Base(r.executables[0])).Value()
}

func (r *request) readCommand() (err error) {
	r.executables, err = oscall.EncodeAll(r.t, r.args[argExecutables])
	if err == nil && !r.args[argArgs].IsNone() {
		r.Args, err = oscall.EncodeAll(r.t, r.args[argArgs])
	}
	if r.Env = r.t.Runtime.Host.Environ(); err == nil && !r.args[argEnv].IsNone() {
		r.Env, err = oscall.EncodeAll(r.t, r.args[argEnv])
	}
	return err
}

func (r *request) readDescriptors() error {
	passed, ok := object.AsTuple(r.args[argPassFDs])
	if !ok {
		return bind.WrongType("fork_exec() argument 4", "tuple", r.args[argPassFDs])
	}
	r.Descriptors = map[int]int{}
	previous := int64(-1)
	for _, v := range passed.Items() {
		fd, ok := object.AsInt64(v)
		if !ok || fd <= previous || fd > math.MaxInt32 {
			return object.ValueError.Errorf("bad value(s) in fds_to_keep")
		}
		if previous = fd; v != r.args[argErrorPipe] {
			r.Descriptors[int(fd)] = int(fd)
		}
	}
	for target, position := range [...]int{argStdin, argStdout, argStderr} {
		if fd, err := oscall.CInt(r.t, r.args[position]); err != nil {
			return err
		} else if fd >= 0 {
			r.Descriptors[target] = fd
		}
	}
	closeOthers, err := object.Truth(r.t, r.args[argCloseFDs])
	r.Inherit = !closeOthers
	return err
}

func (r *request) readSettings() (err error) {
	r.NewSession, err = object.Truth(r.t, r.args[argSetsid])
	if err == nil {
		r.ProcessGroup, err = r.unlessNegative(argProcessGroup)
	}
	if err == nil {
		r.Umask, err = r.unlessNegative(argUmask)
	}
	return err
}

func (r *request) unlessNegative(position int) (*int, error) {
	n, err := oscall.CInt(r.t, r.args[position])
	if n < 0 {
		return nil, err
	}
	return &n, err
}

func (r *request) readIdentity() (err error) {
	user, group, groups := r.args[argUID], r.args[argGID], r.args[argGroups]
	if user.IsNone() && group.IsNone() && groups.IsNone() {
		return nil
	}
	_, ownUser := r.t.Runtime.Host.UserIDs()
	_, ownGroup := r.t.Runtime.Host.GroupIDs()
	uid, gid := oscall.ID(ownUser), oscall.ID(ownGroup)
	if !user.IsNone() {
		err = uid.FromValue(r.t, user, "uid")
	}
	if err == nil && !group.IsNone() {
		err = gid.FromValue(r.t, group, "gid")
	}
	r.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid), NoSetGroups: groups.IsNone()}
	if err != nil || groups.IsNone() {
		return err
	}
	ids, err := oscall.GroupIDs(r.t, groups)
	if object.ErrorIs(err, object.OverflowError) {
		return object.ValueError.Errorf("invalid group id")
	}
	for _, id := range ids {
		r.Credential.Groups = append(r.Credential.Groups, uint32(id))
	}
	return err
}

// readFolder checks cwd here, since Go doesn't say which step of starting a child failed.
func (r *request) readFolder() (err error) {
	cwd := r.args[argCwd]
	if cwd.IsNone() {
		return nil
	}
	if r.Dir, err = oscall.Encode(r.t, cwd); err != nil {
		return err
	}
	_, err = oscall.None(r.t, func(h host.Host) error {
		if r.Dir == "" {
			return unix.ENOENT
		}
		return h.Access(host.Cwd, r.Dir+"/.", unix.X_OK, 0)
	}, cwd)
	return err
}
