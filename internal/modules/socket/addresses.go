package socket

import (
	"cmp"
	"encoding/binary"
	"math"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func conversionMembers() []object.Member {
	return []object.Member{
		byteOrder("htons", 2), byteOrder("ntohs", 2), byteOrder("htonl", 4), byteOrder("ntohl", 4),
		bind.F2("inet_pton(af, ip, /)", pack("inet_pton")),
		bind.F1("inet_aton(ip_addr, /)", func(t *object.Thread, text string) (object.Value, error) {
			return pack("inet_aton")(t, unix.AF_INET, text)
		}),
		bind.F2("inet_ntop(af, packed_ip, /)", unpack),
		bind.F1("inet_ntoa(packed_ip, /)", func(t *object.Thread, packed []byte) (object.Value, error) {
			if len(packed) != 4 {
				return object.Nil, object.OSError.Errorf("packed IP wrong length")
			}
			return unpack(t, unix.AF_INET, packed)
		}),
	}
}

// byteOrder declares a conversion between this machine's order and the network's.
func byteOrder(name string, size int) bind.Def {
	return bind.F1(name+"(integer, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
		n, err := object.Uint(t, v, 8*size)
		return object.Uint64(binary.NativeEndian.Uint64(binary.BigEndian.AppendUint64(nil, n<<(64-8*size)))), err
	})
}

func familyOfIP(ip netip.Addr) int {
	if ip.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

func pack(function string) func(*object.Thread, int32, string) (object.Value, error) {
	return func(t *object.Thread, family int32, text string) (object.Value, error) {
		if family != unix.AF_INET && family != unix.AF_INET6 {
			return object.Nil, object.OSErrorFrom(t, unix.EAFNOSUPPORT)
		}
		ip, err := netip.ParseAddr(text)
		if err != nil || familyOfIP(ip) != int(family) || ip.Zone() != "" {
			return object.Nil, object.OSError.Errorf("illegal IP address string passed to %s", function)
		}
		return object.NewBytes(ip.AsSlice()).Value(), nil
	}
}

func unpack(_ *object.Thread, family int32, packed []byte) (object.Value, error) {
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return object.Nil, object.ValueError.Errorf("unknown address family %d", family)
	}
	ip, ok := netip.AddrFromSlice(packed)
	if !ok || familyOfIP(ip) != int(family) {
		return object.Nil, object.ValueError.Errorf("invalid length of packed IP address string")
	}
	return ipValue(ip), nil
}

func ipValue(ip netip.Addr) object.Value { return object.NewStr(ip.WithZone("").String()).Value() }

func familyOf(address unix.Sockaddr) int {
	switch address.(type) {
	case *unix.SockaddrInet4:
		return unix.AF_INET
	case *unix.SockaddrInet6:
		return unix.AF_INET6
	case *unix.SockaddrUnix:
		return unix.AF_UNIX
	}
	return unix.AF_UNSPEC
}

func addressValue(address unix.Sockaddr) object.Value {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return object.NewTuple(ipValue(netip.AddrFrom4(a.Addr)), object.Int(a.Port)).Value()
	case *unix.SockaddrInet6:
		return object.NewTuple(ipValue(netip.AddrFrom16(a.Addr)), object.Int(a.Port), object.Int(0), object.Int(int(a.ZoneId))).Value()
	case *unix.SockaddrUnix:
		// Go writes the NUL that starts an abstract name as "@", and so shows no name at all.
		if name, abstract := strings.CutPrefix(a.Name, "@"); abstract && name != "" {
			return object.NewBytesFromString("\x00" + name).Value()
		}
		return oscall.FSDecode(strings.TrimPrefix(a.Name, "@")).Value()
	}
	return ownAddressValue(address)
}

func ipAddress(t *object.Thread, ip netip.Addr, port, scope int) unix.Sockaddr {
	if ip.Is4() {
		return &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	return &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: uint32(cmp.Or(scope, scopeOf(t, ip.Zone())))}
}

// destination converts the address given to a method, and raises the method's audit event.
func (s *socket) destination(t *object.Thread, method string, v object.Value) (address unix.Sockaddr, err error) {
	switch family := s.family.Load(); family {
	case unix.AF_UNIX:
		address, err = parseUnixAddress(t, v)
	case unix.AF_INET, unix.AF_INET6:
		address, err = parseIPAddress(t, method, family, v)
	default:
		address, err = parseOwnAddress(t, method, family, v)
	}
	if err != nil {
		return nil, err
	}
	return address, object.Hooks.Audit(t, "socket."+method, s.Value(), v)
}

func badFamily(method string) error { return object.OSError.Errorf("%s(): bad family", method) }

func parseUnixAddress(t *object.Thread, v object.Value) (_ unix.Sockaddr, err error) {
	var name string
	if s, ok := object.AsStr(v); ok {
		name, err = oscall.FSEncode(t, s)
	} else {
		var data []byte
		data, err = object.BytesOf(t, v)
		name = string(data)
	}
	if strings.HasPrefix(name, "@") {
		name = "./" + name // or Go would take it for abstract
	}
	// An abstract name needs no NUL at its end.
	if len(strings.TrimPrefix(name, "\x00")) >= len(unix.RawSockaddrUnix{}.Path) {
		err = object.OSError.Errorf("AF_UNIX path too long")
	}
	return &unix.SockaddrUnix{Name: name}, err
}

// An endpoint is an address tuple, before its host is resolved.
type endpoint struct {
	host              hostName
	port, flow, scope int
}

func parseEndpoint(t *object.Thread, method string, family int, v object.Value) (e endpoint, err error) {
	label, shape, numbers := "AF_INET", "pair (host, port)", []*int{&e.port}
	if family == unix.AF_INET6 {
		label, shape, numbers = "AF_INET6", "tuple (host, port[, flowinfo[, scopeid]])", append(numbers, &e.flow, &e.scope)
	}
	fields, ok := object.AsTuple(v)
	if !ok {
		return e, object.TypeError.Errorf("%s(): %s address must be tuple, not %s", method, label, v.TypeName())
	} else if fields.Len() < 2 || fields.Len() > 1+len(numbers) {
		return e, object.TypeError.Errorf("%s address must be a %s", label, shape)
	}
	for i, field := range fields.Items()[1:] {
		if *numbers[i], err = object.Size(t, field, nil); err != nil {
			return e, err
		}
	}
	if e.port < 0 || e.port > math.MaxUint16 {
		return e, object.OverflowError.Errorf("%s(): port must be 0-65535.", method)
	} else if e.flow < 0 || e.flow >= 1<<20 {
		return e, object.OverflowError.Errorf("%s(): flowinfo must be 0-1048575.", method)
	}
	err = e.host.FromValue(t, fields.At(0), "")
	return e, err
}

func parseIPAddress(t *object.Thread, method string, family int, v object.Value) (unix.Sockaddr, error) {
	e, err := parseEndpoint(t, method, family, v)
	if err != nil {
		return nil, err
	}
	ips, err := e.host.resolveForSocket(t, family)
	if err != nil {
		return nil, err
	}
	return ipAddress(t, ips[0], e.port, e.scope), nil
}
