package resource

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func extensionMembers() []object.Member {
	return []object.Member{bind.Const("RLIMIT_OFILE", unix.RLIMIT_NOFILE), bind.F3("prlimit(pid, resource, limits=None, /)", processLimit)}
}

func processLimit(t *object.Thread, pid, resource int32, limits object.Value) (_ object.Value, err error) {
	if _, err := limit(t, resource); err != nil {
		return object.Nil, err
	}
	var next *unix.Rlimit
	if err = object.Hooks.Audit(t, "resource.prlimit", object.Int(int(pid)), object.Int(int(resource)), limits); err == nil && !limits.IsNone() {
		next, err = parseLimits(t, limits)
	}
	if err != nil {
		return object.Nil, err
	}
	previous, err := t.Runtime.Host.ProcessLimit(int(pid), int(resource), next)
	return limitsValue(previous), failure(t, err, "current limit exceeds maximum limit")
}
