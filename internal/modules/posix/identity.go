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
		bind.F2("getgrouplist(user, group, /)", groupsOf),
		bind.F2("initgroups(username, gid, /)", func(t *object.Thread, user oscall.Encoded, group oscall.ID) (object.Value, error) {
			groups, err := groupsOf(t, oscall.FSDecode(string(user)), group)
			if err != nil {
				return object.Nil, err
			}
			return setGroups(t, groups)
		}),
		bind.F1("setgroups(groups, /)", setGroups),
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

func setGroups(t *object.Thread, groups object.Value) (object.Value, error) {
	ids, err := oscall.GroupIDs(t, groups)
	if err != nil {
		return object.Nil, err
	}
	return oscall.None(t, func(h host.Host) error { return h.SetGroups(ids) })
}

// groupsOf lists first, and then the other groups that name the user as a member.
func groupsOf(t *object.Thread, user *object.Str, first oscall.ID) (object.Value, error) {
	const idField, membersField = 2, 3
	all, err := callIn(t, "grp", "getgrall")
	if err != nil {
		return object.Nil, err
	}
	ids := object.NewList(t, object.Int(int(first)))
	return ids.Value(), object.Each(t, all, func(group object.Value) error {
		fields, err := object.ToTuple(t, group)
		if err != nil {
			return err
		}
		isMember, err := object.Contains(t, fields.Get(membersField).OrNone(), user.Value())
		if isMember && fields.At(idField) != ids.At(0) {
			ids.Append(t, fields.At(idField))
		}
		return err
	})
}
