package socket

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// The flags and errors of getaddrinfo and getnameinfo, numbered as in glibc.
const (
	flagPassive     = 1
	flagCanonical   = 2
	flagNumericHost = 4
	flagNumericPort = 1024

	nameNumericHost    = 1
	nameNumericService = 2
	nameRequired       = 8
	nameDatagram       = 16

	errNoName    = -2
	errAgain     = -3
	errFamily    = -6
	errNoService = -8
)

var lookupErrors = map[int]string{
	errNoName: "Name or service not known", errAgain: "Temporary failure in name resolution",
	errFamily: "ai_family not supported", errNoService: "Servname not supported for ai_socktype",
}

var (
	lookupErrorType = object.NewExceptionType("socket.gaierror", object.OSError)
	hostErrorType   = object.NewExceptionType("socket.herror", object.OSError)
)

func nameMembers() []object.Member {
	return []object.Member{
		lookupErrorType, hostErrorType,
		bind.Const("AI_PASSIVE", flagPassive), bind.Const("AI_CANONNAME", flagCanonical), bind.Const("AI_NUMERICHOST", flagNumericHost),
		bind.Const("AI_ADDRCONFIG", 32), bind.Const("AI_NUMERICSERV", flagNumericPort),
		bind.Const("EAI_NONAME", errNoName), bind.Const("EAI_AGAIN", errAgain), bind.Const("EAI_FAMILY", errFamily), bind.Const("EAI_SERVICE", errNoService),
		// Programs compare errors with these, which no look-up here gives.
		bind.Const("EAI_BADFLAGS", -1), bind.Const("EAI_FAIL", -4), bind.Const("EAI_NODATA", -5), bind.Const("EAI_SOCKTYPE", -7),
		bind.Const("EAI_ADDRFAMILY", -9), bind.Const("EAI_MEMORY", -10), bind.Const("EAI_SYSTEM", -11), bind.Const("EAI_OVERFLOW", -12),
		bind.F6("getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)", addressInfo),
		bind.F1("gethostbyname(host, /)", hostByName),
		bind.F1("gethostbyaddr(host, /)", hostByAddress),
		bind.F0("gethostname()", func(t *object.Thread) (object.Value, error) {
			if err := object.Hooks.Audit(t, "socket.gethostname"); err != nil {
				return object.Nil, err
			}
			system, err := t.Runtime.Host.Uname()
			if err != nil {
				return object.Nil, object.OSErrorFrom(t, err)
			}
			return oscall.FSDecode(unix.ByteSliceToString(system.Nodename[:])).Value(), nil
		}),
		bind.F1("gethostbyname_ex(host, /)", hostEntryByName),
		bind.F2("getnameinfo(sockaddr, flags, /)", nameInfo),
		bind.Const("NI_NUMERICHOST", nameNumericHost), bind.Const("NI_NUMERICSERV", nameNumericService),
		bind.Const("NI_NAMEREQD", nameRequired), bind.Const("NI_DGRAM", nameDatagram),
	}
}

func lookupError(t *object.Thread, code int) error {
	return object.Raise(t, lookupErrorType.Value(), object.Int(code), object.NewStr(lookupErrors[code]).Value())
}

// hostName is a parameter that takes a str, which it encodes as IDNA, or bytes.
type hostName string

func (n *hostName) FromValue(t *object.Thread, v object.Value, _ string) error {
	if s, ok := object.AsStr(v); ok && s.IsASCII() {
		*n = hostName(s.String())
	} else if ok {
		encoded, err := object.Hooks.Encode(t, s, "idna", "strict")
		if err != nil {
			return object.TypeError.Errorf("encoding of hostname failed")
		}
		*n = hostName(encoded.String())
	} else if data, err := object.BytesOf(t, v); err == nil {
		*n = hostName(data)
	} else {
		return object.TypeError.Errorf("str, bytes or bytearray expected, not %s", v.TypeName())
	}
	if strings.Contains(string(*n), "\x00") {
		return object.TypeError.Errorf("host name must not contain null character")
	}
	return nil
}

// consult asks the resolver on a goroutine of its own, so that a signal can end the wait.
func consult[T any](t *object.Thread, ask func(context.Context, host.Host) ([]T, error)) (answers []T, temporary bool, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var found []T
	var failure error
	done := make(chan struct{})
	go func() {
		defer close(done)
		found, failure = ask(ctx, t.Runtime.Host)
	}()
	if _, err := t.Persist(func() sched.Outcome { return t.Await(sched.Wait{Kind: sched.ForIO}, done, sched.Forever) }); err != nil {
		return nil, false, err
	}
	dnsError, ok := errors.AsType[*net.DNSError](failure)
	return found, ok && !dnsError.IsNotFound, nil
}

func inFamily(ips []netip.Addr, family int) []netip.Addr {
	return slices.DeleteFunc(ips, func(ip netip.Addr) bool { return family != unix.AF_UNSPEC && family != familyOfIP(ip) })
}

// resolve returns at least one address.
func (n hostName) resolve(t *object.Thread, family int, numericOnly bool) (ips []netip.Addr, err error) {
	temporary := false
	if ip, notNumeric := netip.ParseAddr(string(n)); notNumeric == nil {
		ips = append(ips, ip)
	} else if !numericOnly {
		ips, temporary, err = consult(t, func(ctx context.Context, h host.Host) ([]netip.Addr, error) { return h.LookupHost(ctx, string(n)) })
		for i := range ips {
			ips[i] = ips[i].Unmap()
		}
	}
	switch ips = inFamily(ips, family); {
	case err != nil || len(ips) > 0:
		return ips, err
	case temporary:
		return nil, lookupError(t, errAgain)
	}
	return nil, lookupError(t, errNoName)
}

func anyAddress(family int) []netip.Addr {
	return inFamily([]netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}, family)
}

// resolveForSocket is resolve, with the two special names that socket addresses can have.
func (n hostName) resolveForSocket(t *object.Thread, family int) ([]netip.Addr, error) {
	switch n {
	case "":
		return anyAddress(family), nil
	case "<broadcast>":
		n = "255.255.255.255"
	}
	return n.resolve(t, family, false)
}

func hostByName(t *object.Thread, name hostName) (object.Value, error) {
	ips, err := name.resolveForSocket(t, unix.AF_INET)
	if err != nil {
		return object.Nil, err
	}
	return ipValue(ips[0]), nil
}

func hostEntry(t *object.Thread, names []string, ips []netip.Addr) object.Value {
	aliases, addresses := object.NewList(t), object.NewList(t)
	for _, alias := range names[1:] {
		aliases.Append(t, oscall.FSDecode(alias).Value())
	}
	for _, ip := range ips {
		addresses.Append(t, ipValue(ip))
	}
	return object.NewTuple(oscall.FSDecode(names[0]).Value(), aliases.Value(), addresses.Value()).Value()
}

func hostEntryByName(t *object.Thread, name hostName) (object.Value, error) {
	ips, err := name.resolveForSocket(t, unix.AF_INET)
	return hostEntry(t, []string{string(name)}, ips), err
}

func namesOf(t *object.Thread, ip netip.Addr) ([]string, error) {
	names, _, err := consult(t, func(ctx context.Context, h host.Host) ([]string, error) { return h.LookupAddress(ctx, ip) })
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ".")
	}
	return names, err
}

func hostByAddress(t *object.Thread, name hostName) (object.Value, error) {
	ips, err := name.resolveForSocket(t, unix.AF_UNSPEC)
	if err != nil {
		return object.Nil, err
	}
	names, err := namesOf(t, ips[0])
	if err != nil {
		return object.Nil, err
	} else if len(names) == 0 {
		return object.Nil, object.Raise(t, hostErrorType.Value(), object.Int(1), object.NewStr("Unknown host").Value())
	}
	return hostEntry(t, names, ips[:1]), nil
}

func nameInfo(t *object.Thread, address object.Value, flags int32) (object.Value, error) {
	if _, ok := object.AsTuple(address); !ok {
		return object.Nil, object.TypeError.Errorf("getnameinfo() argument 1 must be a tuple")
	}
	e, err := parseEndpoint(t, "getnameinfo", unix.AF_INET6, address)
	if err != nil {
		return object.Nil, err
	}
	ips, err := e.host.resolve(t, unix.AF_UNSPEC, true)
	if err != nil {
		return object.Nil, err
	}
	name, err := describeHost(t, ips[0], e.scope, flags)
	service, transport := strconv.Itoa(e.port), "tcp"
	if flags&nameDatagram != 0 {
		transport = "udp"
	}
	if flags&nameNumericService == 0 {
		known, _ := serviceName(t, e.port, transport)
		service = cmp.Or(known, service)
	}
	return object.NewTuple(oscall.FSDecode(name).Value(), oscall.FSDecode(service).Value()).Value(), err
}

func describeHost(t *object.Thread, ip netip.Addr, scope int, flags int32) (string, error) {
	if flags&nameNumericHost == 0 {
		if names, err := namesOf(t, ip); err != nil {
			return "", err
		} else if len(names) > 0 {
			return names[0], nil
		}
	}
	if flags&nameRequired != 0 {
		return "", lookupError(t, errNoName)
	}
	if scope != 0 {
		found, _ := findInterface(t, func(i net.Interface) bool { return i.Index == scope }, unix.ENXIO)
		ip = ip.WithZone(cmp.Or(found.Name, strconv.Itoa(scope)))
	}
	return ip.String(), nil
}

func parsePort(t *object.Thread, v object.Value, flags int32) (port int, err error) {
	if object.HasIndex(v) {
		port, err = object.Size(t, v, nil)
	} else if !v.IsNone() {
		if s, ok := object.AsStr(v); ok && !s.IsASCII() {
			if _, err := object.Hooks.Encode(t, s, "utf-8", "strict"); err != nil {
				return 0, err
			}
		}
		var service hostName
		if service.FromValue(t, v, "") != nil {
			return 0, object.OSError.Errorf("Int or String expected")
		}
		var notNumeric error
		if port, notNumeric = strconv.Atoi(string(service)); notNumeric != nil && service != "" {
			if flags&flagNumericPort != 0 {
				return 0, lookupError(t, errNoName)
			} else if port, ok := numberOf(t, servicesFile, string(service), ""); ok {
				return port, nil
			}
			port = -1
		}
	}
	if port < 0 || port > math.MaxUint16 {
		return 0, lookupError(t, errNoService)
	}
	return port, err
}

func addressesOf(t *object.Thread, name object.Value, family int, flags int32) ([]netip.Addr, error) {
	switch {
	case family != unix.AF_UNSPEC && family != unix.AF_INET && family != unix.AF_INET6:
		return nil, lookupError(t, errFamily)
	case name.IsNone() && flags&flagPassive != 0:
		return anyAddress(family), nil
	case name.IsNone():
		return inFamily([]netip.Addr{netip.IPv6Loopback(), netip.AddrFrom4([4]byte{127, 0, 0, 1})}, family), nil
	}
	var encoded hostName
	if err := encoded.FromValue(t, name, ""); err != nil {
		return nil, err
	}
	return encoded.resolve(t, family, flags&flagNumericHost != 0)
}

var transports = []struct{ kind, protocol int32 }{{unix.SOCK_STREAM, unix.IPPROTO_TCP}, {unix.SOCK_DGRAM, unix.IPPROTO_UDP}, {unix.SOCK_RAW, 0}}

func addressInfo(t *object.Thread, name, service object.Value, family, kind, protocol, flags int32) (object.Value, error) {
	if err := object.Hooks.Audit(t, "socket.getaddrinfo", name, service, object.Int(int(family)), object.Int(int(kind)), object.Int(int(protocol))); err != nil {
		return object.Nil, err
	} else if name.IsNone() && service.IsNone() {
		return object.Nil, lookupError(t, errNoName)
	}
	port, err := parsePort(t, service, flags)
	if err != nil {
		return object.Nil, err
	}
	ips, err := addressesOf(t, name, int(family), flags)
	results, canonical := object.NewList(t), object.EmptyStr.Value()
	if flags&flagCanonical != 0 && object.IsStr(name) {
		canonical = name
	}
	for _, ip := range ips {
		for _, transport := range transports {
			if (kind == 0 || kind == transport.kind) && (protocol == 0 || protocol == transport.protocol) {
				results.Append(t, object.NewTuple(object.Int(familyOfIP(ip)), object.Int(int(transport.kind)), object.Int(int(transport.protocol)),
					canonical, addressValue(ipAddress(t, ip, port, 0))).Value())
				canonical = object.EmptyStr.Value()
			}
		}
	}
	if err == nil && results.Len() == 0 {
		err = lookupError(t, errNoService)
	}
	return results.Value(), err
}
