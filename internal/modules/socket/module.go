// Package socket is the module _socket, for the families AF_INET, AF_INET6, AF_UNIX and AF_NETLINK.
package socket

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

// defaultTimeout holds a float, or Nil for none.
var defaultTimeout = object.NewPerRuntime[object.Field]()

func init() {
	object.RegisterModule("_socket", func(t *object.Thread, m *object.Module) error {
		m.Add(t, slices.Concat(conversionMembers(), nameMembers(), serviceMembers(), []object.Member{
			socketType, bind.Const("SocketType", socketType), bind.Const("has_ipv6", true),
			bind.Const("error", object.OSError), bind.Const("timeout", object.TimeoutError),
			bind.Const("INADDR_ANY", 0), bind.Const("INADDR_BROADCAST", 0xffffffff), bind.Const("INADDR_LOOPBACK", 0x7f000001),
			bind.Const("INADDR_NONE", 0xffffffff), bind.Const("IPPORT_RESERVED", 1024),
			bind.F3("socketpair(family=1, type=1, proto=0, /)", socketPair),
			bind.F1("close(integer, /)", func(t *object.Thread, fd int32) (object.Value, error) { return closeDescriptor(t, int(fd)) }),
			bind.F1("dup(integer, /)", func(t *object.Thread, fd int32) (object.Value, error) {
				return oscall.Int(t, func(h host.Host) (int, error) { return h.Dup(int(fd)) })
			}),
			bind.F0("getdefaulttimeout()", func(t *object.Thread) (object.Value, error) { return defaultTimeout.Get(t).Load().OrNone(), nil }),
			bind.F1("setdefaulttimeout(timeout, /)", func(t *object.Thread, limit timeout) (object.Value, error) {
				defaultTimeout.Get(t).Store(limit.value())
				return object.None, nil
			}),
			controlSize("CMSG_LEN", unix.CmsgLen, unix.CmsgLen(0)), controlSize("CMSG_SPACE", unix.CmsgSpace, unix.CmsgSpace(1)),
		})...)
		oscall.AddConstants(t, m, sysconst.Socket)
		return nil
	})
}

// timeout is a parameter that takes seconds, or None for oscall.Forever.
type timeout time.Duration

func (d *timeout) FromValue(t *object.Thread, v object.Value, _ string) error {
	if v.IsNilOrNone() {
		*d = timeout(oscall.Forever)
		return nil
	}
	length, err := oscall.Duration(t, v)
	if *d = timeout(length); length < 0 {
		return object.ValueError.Errorf("Timeout value out of range")
	}
	return err
}

func (d timeout) value() object.Value {
	if d < 0 {
		return object.None
	}
	return object.Float(float64(d) / 1e9)
}

func controlSize(name string, size func(int) int, overhead int) bind.Def {
	return bind.F1(name+"(length, /)", func(_ *object.Thread, length int) (object.Value, error) {
		if length < 0 || length > math.MaxInt32-overhead {
			return object.Nil, object.OverflowError.Errorf("%s() argument out of range", name)
		}
		return object.Int(size(length)), nil
	})
}
