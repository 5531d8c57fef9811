package posix

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func identityMembers() []object.Member {
	return append(append(
		idMembers("uid", host.Host.UserIDs, host.Host.Setuid, host.Host.Setreuid),
		idMembers("gid", host.Host.GroupIDs, host.Host.Setgid, host.Host.Setregid)...),
		bind.F0("getgroups()", func(t *object.Thread) (object.Value, error) {
			return get(t, host.Host.Groups, func(ids []int) object.Value { return object.NewList(t, ints(ids...)...).Value() })
		}),
		bind.F1("setgroups(groups, /)", func(t *object.Thread, groups object.Value) (object.Value, error) {
			ids, err := oscall.GroupIDs(t, groups)
			if err != nil {
				return object.Nil, err
			}
			return oscall.None(t, func(h host.Host) error { return h.SetGroups(ids) })
		}),
	)
}

// idMembers declares the functions that get and set the real and effective "uid" or "gid".
func idMembers(kind string, ids func(host.Host) (int, int), setAll func(host.Host, int) error, set func(host.Host, int, int) error) []object.Member {
	setEach := func(t *object.Thread, real, effective oscall.ID) (object.Value, error) {
		return oscall.None(t, func(h host.Host) error { return set(h, int(real), int(effective)) })
	}
	return []object.Member{
		bind.F0("get"+kind+"()", func(t *object.Thread) (object.Value, error) {
			real, _ := ids(t.Runtime.Host)
			return object.Int(real), nil
		}),
		bind.F0("gete"+kind+"()", func(t *object.Thread) (object.Value, error) {
			_, effective := ids(t.Runtime.Host)
			return object.Int(effective), nil
		}),
		bind.F1("set"+kind+"(id, /)", func(t *object.Thread, id oscall.ID) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error { return setAll(h, int(id)) })
		}),
		bind.F1("sete"+kind+"(id, /)", func(t *object.Thread, id oscall.ID) (object.Value, error) { return setEach(t, -1, id) }),
		bind.F2("setre"+kind+"(real, effective, /)", setEach),
	}
}
