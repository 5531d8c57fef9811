package socket

import (
	"math"
	"net"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

const (
	servicesFile  = "/etc/services"
	protocolsFile = "/etc/protocols"
)

func serviceMembers() []object.Member {
	return []object.Member{
		bind.F2("getservbyname(servicename, protocolname=?, /)", func(t *object.Thread, name, transport string) (object.Value, error) {
			if port, ok := numberOf(t, servicesFile, name, transport); ok {
				return object.Int(port), nil
			}
			return object.Nil, object.OSError.Errorf("service/proto not found")
		}),
		bind.F2("getservbyport(port, protocolname=?, /)", func(t *object.Thread, port int32, transport string) (object.Value, error) {
			if port < 0 || port > math.MaxUint16 {
				return object.Nil, object.OverflowError.Errorf("getservbyport: port must be 0-65535.")
			} else if name, ok := serviceName(t, int(port), transport); ok {
				return oscall.FSDecode(name).Value(), nil
			}
			return object.Nil, object.OSError.Errorf("port/proto not found")
		}),
		bind.F1("getprotobyname(name, /)", func(t *object.Thread, name string) (object.Value, error) {
			if number, ok := numberOf(t, protocolsFile, name, ""); ok {
				return object.Int(number), nil
			}
			return object.Nil, object.OSError.Errorf("protocol not found")
		}),
		bind.F0("if_nameindex()", interfaceList),
		bind.F1("if_nametoindex(oname, /)", func(t *object.Thread, name oscall.Encoded) (object.Value, error) {
			found, err := findInterface(t, func(i net.Interface) bool { return i.Name == string(name) }, unix.ENODEV)
			return object.Int(found.Index), err
		}),
		bind.F1("if_indextoname(if_index, /)", interfaceName),
	}
}

// An entry is a line of the services or protocols file.
type entry struct {
	names     []string
	number    int
	transport string
}

// findEntry returns the first entry that is wanted. An empty transport stands for any.
func findEntry(t *object.Thread, file, transport string, wanted func(entry) bool) (entry, bool) {
	data, _ := oscall.Get(t, func(h host.Host) ([]byte, error) { return host.ReadFile(h, file) }) // without it, none is known
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		digits, over, _ := strings.Cut(fields[1], "/")
		number, err := strconv.Atoi(digits)
		if e := (entry{slices.Delete(fields, 1, 2), number, over}); err == nil && (transport == "" || transport == over) && wanted(e) {
			return e, true
		}
	}
	return entry{names: []string{""}}, false
}

func numberOf(t *object.Thread, file, name, transport string) (int, bool) {
	e, ok := findEntry(t, file, transport, func(e entry) bool { return slices.Contains(e.names, name) })
	return e.number, ok
}

func serviceName(t *object.Thread, port int, transport string) (string, bool) {
	e, ok := findEntry(t, servicesFile, transport, func(e entry) bool { return e.number == port })
	return e.names[0], ok
}

func findInterface(t *object.Thread, wanted func(net.Interface) bool, missing unix.Errno) (net.Interface, error) {
	all, err := oscall.Get(t, host.Host.Interfaces)
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i], nil
	} else if err == nil {
		err = missing
	}
	return net.Interface{}, object.OSErrorFrom(t, err)
}

func interfaceList(t *object.Thread) (object.Value, error) {
	all, err := oscall.Get(t, host.Host.Interfaces)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	pairs := object.NewList(t)
	for _, i := range all {
		pairs.Append(t, object.NewTuple(object.Int(i.Index), oscall.FSDecode(i.Name).Value()).Value())
	}
	return pairs.Value(), nil
}

func interfaceName(t *object.Thread, given object.Value) (object.Value, error) {
	index, err := object.Uint(t, given, 32)
	if err != nil {
		return object.Nil, err
	}
	found, err := findInterface(t, func(i net.Interface) bool { return i.Index == int(index) }, unix.ENXIO)
	return oscall.FSDecode(found.Name).Value(), err
}

// scopeOf returns the index that the zone of an IPv6 address names, or 0.
func scopeOf(t *object.Thread, zone string) int {
	if index, err := strconv.Atoi(zone); err == nil || zone == "" {
		return index
	}
	found, _ := findInterface(t, func(i net.Interface) bool { return i.Name == zone }, unix.ENODEV)
	return found.Index
}
