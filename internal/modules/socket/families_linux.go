package socket

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
)

// ownAddressValue converts an address of a family that only Linux has.
func ownAddressValue(address unix.Sockaddr) object.Value {
	if a, ok := address.(*unix.SockaddrNetlink); ok {
		return object.NewTuple(object.Int(int(a.Pid)), object.Int(int(a.Groups))).Value()
	}
	return object.None
}

func parseOwnAddress(t *object.Thread, method string, family int, v object.Value) (unix.Sockaddr, error) {
	if family != unix.AF_NETLINK {
		return nil, badFamily(method)
	}
	fields, ok := object.AsTuple(v)
	if !ok || fields.Len() != 2 {
		return nil, object.TypeError.Errorf("AF_NETLINK address must be a pair (pid, groups)")
	}
	pid, err := object.Uint(t, fields.At(0), 32)
	groups, groupsErr := object.Uint(t, fields.At(1), 32)
	return &unix.SockaddrNetlink{Pid: uint32(pid), Groups: uint32(groups)}, cmp.Or(err, groupsErr)
}
