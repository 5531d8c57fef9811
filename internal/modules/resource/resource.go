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
		oscall.AddConstants(t, m, sysconst.Resource)
		return nil
	})
}

func limitValue(limit uint64) object.Value { return object.Int64(int64(limit)) }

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
	return object.NewTuple(limitValue(l.Cur), limitValue(l.Max)).Value(), failure(t, err, "invalid resource specified")
}

func setLimit(t *object.Thread, resource int32, limits object.Value) (object.Value, error) {
	if _, err := limit(t, resource); err != nil {
		return object.Nil, err
	}
	if err := object.Hooks.Audit(t, "resource.setrlimit", object.Int(int(resource)), limits); err != nil {
		return object.Nil, err
	}
	pair, err := object.Collect(t, limits)
	if err != nil {
		return object.Nil, err
	} else if len(pair) != 2 {
		return object.Nil, object.ValueError.Errorf("expected a tuple of 2 integers")
	}
	var l unix.Rlimit
	for i, field := range []*uint64{&l.Cur, &l.Max} {
		n, err := object.Size(t, pair[i], object.OverflowError)
		if err != nil {
			return object.Nil, err
		}
		*field = uint64(n)
	}
	if err = t.Runtime.Host.SetLimit(int(resource), l); err == unix.EPERM {
		return object.Nil, object.ValueError.Errorf("not allowed to raise maximum limit")
	}
	return object.None, failure(t, err, "current limit exceeds maximum limit")
}
