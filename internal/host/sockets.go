package host

import (
	"context"
	"net"
	"net/netip"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Resolver looks up names on the network. Its errors are the net package's.
type Resolver interface {
	LookupHost(ctx context.Context, name string) ([]netip.Addr, error)
	LookupAddress(ctx context.Context, address netip.Addr) (names []string, err error)
	Interfaces() ([]net.Interface, error)
}

func (OS) Interfaces() ([]net.Interface, error) { return net.Interfaces() }

func (OS) LookupHost(ctx context.Context, name string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
}

func (OS) LookupAddress(ctx context.Context, address netip.Addr) ([]string, error) {
	return net.DefaultResolver.LookupAddr(ctx, address.String())
}

// closingOnExec marks what create makes, before any child can inherit it.
func closingOnExec(create func() ([]int, error)) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := create()
	if err != nil {
		return err
	}
	for _, fd := range fds {
		unix.CloseOnExec(fd)
	}
	return nil
}

func (OS) Socket(family, kind, protocol int) (fd int, err error) {
	err = closingOnExec(func() ([]int, error) {
		fd, err = unix.Socket(family, kind, protocol)
		return []int{fd}, err
	})
	return fd, err
}

func (OS) SocketPair(family, kind, protocol int) (fds [2]int, err error) {
	err = closingOnExec(func() ([]int, error) {
		fds, err = unix.Socketpair(family, kind, protocol)
		return fds[:], err
	})
	return fds, err
}

func (OS) Bind(fd int, address unix.Sockaddr) error    { return unix.Bind(fd, address) }
func (OS) Listen(fd, backlog int) error                { return unix.Listen(fd, backlog) }
func (OS) Connect(fd int, address unix.Sockaddr) error { return unix.Connect(fd, address) }
func (OS) Shutdown(fd, how int) error                  { return unix.Shutdown(fd, how) }
func (OS) LocalAddress(fd int) (unix.Sockaddr, error)  { return unix.Getsockname(fd) }
func (OS) PeerAddress(fd int) (unix.Sockaddr, error)   { return unix.Getpeername(fd) }

func (OS) Send(fd int, p, control []byte, to unix.Sockaddr, flags int) (int, error) {
	return unix.SendmsgN(fd, p, control, to, flags)
}

func (OS) Receive(fd int, p, control []byte, flags int) (r Received, err error) {
	r.Size, r.ControlSize, r.Flags, r.From, err = unix.Recvmsg(fd, p, control, flags)
	return r, err
}

func (OS) SocketOption(fd, level, option int, value []byte) (int, error) {
	size := uint32(len(value))
	_, err := result(unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(fd), uintptr(level), uintptr(option),
		uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(unsafe.Pointer(&size)), 0))
	return int(size), err
}

func (OS) SetSocketOption(fd, level, option int, value []byte) error {
	return unix.SetsockoptString(fd, level, option, string(value))
}
