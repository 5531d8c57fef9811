package sandbox

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// A look-up would itself be traffic that nobody granted, and would hide the name
// from the dialer. So a name gets a stand-in address, which leads back to it.

// standIns is the range that RFC 2544 keeps off the internet.
var standIns = netip.MustParsePrefix("198.18.0.0/16")

const (
	maxNames      = 1 << 12
	maxNameLength = 253
)

func (h *Host) online() bool { return h.grants.Dial != nil || h.grants.Listen != nil }

func (h *Host) LookupHost(_ context.Context, name string) ([]netip.Addr, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.Index(h.names, name)
	if i < 0 {
		if i = len(h.names); !h.online() || i == maxNames || len(name) > maxNameLength {
			return nil, &net.DNSError{Name: name, IsNotFound: true}
		}
		h.names = append(h.names, name)
	}
	address := standIns.Addr().As4()
	address[2], address[3] = byte((i+1)>>8), byte(i+1)
	return []netip.Addr{netip.AddrFrom4(address)}, nil
}

func (h *Host) LookupAddress(_ context.Context, address netip.Addr) ([]string, error) {
	if name := h.nameOf(address); name != address.String() {
		return []string{name}, nil
	}
	return nil, &net.DNSError{Name: address.String(), IsNotFound: true}
}

func (h *Host) Interfaces() ([]net.Interface, error) { return nil, nil }

// nameOf returns the name that an address stands in for, or else its text.
func (h *Host) nameOf(address netip.Addr) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if standIns.Contains(address) {
		if b := address.As4(); int(b[2])<<8|int(b[3]) <= len(h.names) && address != standIns.Addr() {
			return h.names[int(b[2])<<8|int(b[3])-1]
		}
	}
	return address.String()
}

// textOf returns an address in the form that net.Dial takes.
func (h *Host) textOf(address unix.Sockaddr) (string, error) {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return net.JoinHostPort(h.nameOf(netip.AddrFrom4(a.Addr)), strconv.Itoa(a.Port)), nil
	case *unix.SockaddrInet6:
		return net.JoinHostPort(h.nameOf(netip.AddrFrom16(a.Addr).Unmap()), strconv.Itoa(a.Port)), nil
	}
	return "", unix.EAFNOSUPPORT
}

// sockaddrOf returns the unspecified address for one that is nil or does not fit the family.
func sockaddrOf(family int, address net.Addr) unix.Sockaddr {
	var known netip.AddrPort
	if tcp, ok := address.(*net.TCPAddr); ok {
		known = tcp.AddrPort()
	}
	if family == unix.AF_INET6 {
		return &unix.SockaddrInet6{Port: int(known.Port()), Addr: known.Addr().As16()}
	}
	result := &unix.SockaddrInet4{Port: int(known.Port())}
	if ip := known.Addr().Unmap(); ip.Is4() {
		result.Addr = ip.As4()
	}
	return result
}
