// Package resource is the module of resource usage and limits.
package resource

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

func init() {
	object.RegisterModule("resource", func(t *object.Thread, m *object.Module) error {
		m.Add(t, oscall.Usage, bind.Const("error", object.OSError), bind.Const("RLIM_INFINITY", limitValue(unix.RLIM_INFINITY)),
			bind.F1("getrusage(who, /)", usage),
			bind.F1("getrlimit(resource, /)", limit),
			bind.F2("setrlimit(resource, limits, /)", setLimit),
			bind.F0("getpagesize()", func(*object.Thread) (object.Value, error) { return object.Int(unix.Getpagesize()), nil }))
		m.Add(t, extensionMembers()...)
		oscall.AddConstants(t, m, sysconst.Resource)
		return nil
	})
}

func limitValue(limit uint64) object.Value {
	if limit == unix.RLIM_INFINITY {
		return object.Int64(int64(limit))
	}
	return object.Uint64(limit)
}

func limitsValue(l unix.Rlimit) object.Value {
	return object.NewTuple(limitValue(l.Cur), limitValue(l.Max)).Value()
}

func parseLimits(t *object.Thread, limits object.Value) (*unix.Rlimit, error) {
	pair, err := object.Collect(t, limits)
	if err != nil {
		return nil, err
	} else if len(pair) != 2 {
		return nil, object.ValueError.Errorf("expected a tuple of 2 integers")
	}
	var l unix.Rlimit
	for i, field := range []*uint64{&l.Cur, &l.Max} {
		n, err := object.Index(t, pair[i])
		if *field = unix.RLIM_INFINITY; err == nil && n != limitValue(unix.RLIM_INFINITY) {
			*field, err = object.Unsigned(t, n, 64, "Python int too large to convert to C rlim_t")
		}
		if err != nil {
			return nil, err
		}
	}
	return &l, nil
}

// failure converts an error of the host, where EINVAL means a bad argument.
func failure(t *object.Thread, err error, invalid string) error {
	switch err {
	case nil:
		return nil
	case unix.EINVAL:
		return object.ValueError.Errorf("%s", invalid)
	}
	return object.OSErrorFrom(t, err)
}

func usage(t *object.Thread, who int32) (object.Value, error) {
	u, err := t.Runtime.Host.Usage(int(who))
	return oscall.Usage.Make(t, oscall.UsageFields(&u)...), failure(t, err, "invalid who parameter")
}

func limit(t *object.Thread, resource int32) (object.Value, error) {
	l, err := t.Runtime.Host.Limit(int(resource))
	return limitsValue(l), failure(t, err, "invalid resource specified")
}

func setLimit(t *object.Thread, resource int32, limits object.Value) (object.Value, error) {
	if _, err := limit(t, resource); err != nil {
		return object.Nil, err
	}
	if err := object.Hooks.Audit(t, "resource.setrlimit", object.Int(int(resource)), limits); err != nil {
		return object.Nil, err
	}
	l, err := parseLimits(t, limits)
	if err != nil {
		return object.Nil, err
	}
	if err = t.Runtime.Host.SetLimit(int(resource), *l); err == unix.EPERM {
		return object.Nil, object.ValueError.Errorf("not allowed to raise maximum limit")
	}
	return object.None, failure(t, err, "current limit exceeds maximum limit")
}
