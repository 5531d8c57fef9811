// Package sandbox is a host that offers a runtime only what its embedder has
// granted. It has its own descriptor numbers, working directory, environment and
// children, so that nothing a program does reaches those of the process.
//
// It spells out every method of host.Host and embeds no other host, so a call
// that is added to the interface cannot pass through unexamined.
package sandbox

import (
	"context"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// Grants is what a runtime may reach. The zero value grants nothing.
type Grants struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Mounts         []Mount
	Env            []string
	Dial           func(ctx context.Context, network, address string) (net.Conn, error)
	Listen         func(ctx context.Context, network, address string) (net.Listener, error)
	AllowProcess   func(path string, args []string) bool
	// MaxMapped bounds the bytes that are mapped and backed by no file, unless it is 0.
	MaxMapped int64
}

// Host is a host.Host that is confined to its Grants.
type Host struct {
	grants Grants
	mounts []*mount // deepest first
	// ctx ends with Shut, which then waits for the goroutines in pumps.
	ctx    context.Context
	cancel context.CancelFunc
	pumps  sync.WaitGroup
	output sync.Mutex // one write at a time, since Stdout may be Stderr
	mapped atomic.Int64
	stdin  io.Closer // the end of its pipe that is written, or nil

	mu       sync.Mutex
	table    []descriptor
	cwd      string
	umask    int
	env      []string
	names    []string // by stand-in address
	children map[int]*child
	regions  map[*byte]int // the anonymous bytes of each mapping
}

var (
	_      host.Host = (*Host)(nil)
	system host.OS
)

// New returns a host with the three standard descriptors open.
func New(g Grants) (*Host, error) {
	mounts, err := arrange(g.Mounts)
	if err != nil {
		return nil, err
	}
	h := &Host{grants: g, mounts: mounts, cwd: "/", umask: 0o022, env: slices.Clone(g.Env)}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	if err := h.openStreams(); err != nil {
		h.Shut()
		return nil, err
	}
	return h, nil
}

// Shut ends the children, closes every descriptor, and waits for the goroutines that served them.
func (h *Host) Shut() {
	h.killChildren()
	if h.stdin != nil {
		_ = h.stdin.Close() // it may be closed already
	}
	fds, _ := h.OpenDescriptors()
	for _, fd := range fds {
		_ = h.Close(fd) // nobody is left to tell
	}
	// What was sent just before may still be on its way to a connection.
	linger := time.AfterFunc(lingerTime, h.cancel)
	h.pumps.Wait()
	linger.Stop()
	h.cancel()
}

func (h *Host) Confined() bool { return true }

func (h *Host) Environ() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.env)
}

func (h *Host) LookupEnv(name string) (string, bool) {
	for _, entry := range slices.Backward(h.Environ()) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// maxEnvironment bounds the bytes of the variables, which no search of Python's objects would find.
const maxEnvironment = 2 << 20

func (h *Host) Setenv(name, value string) error {
	if name == "" || strings.Contains(name, "=") {
		return unix.EINVAL
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	env, size := append(without(h.env, name), name+"="+value), 0
	for _, entry := range env {
		size += len(entry)
	}
	if size > maxEnvironment {
		return unix.ENOMEM
	}
	h.env = env
	return nil
}

func (h *Host) Unsetenv(name string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.env = without(h.env, name)
	return nil
}

func without(env []string, name string) []string {
	prefix := name + "="
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
}

func (h *Host) Uname() (unix.Utsname, error) {
	name, err := system.Uname()
	clear(name.Nodename[:])
	copy(name.Nodename[:], "localhost")
	return name, err
}

func (h *Host) Executable() (string, error) { return "", unix.ENOENT }
func (h *Host) CPUCount() int               { return system.CPUCount() }
func (h *Host) Random(p []byte) error       { return system.Random(p) }
func (h *Host) Now() time.Time              { return system.Now() }
func (h *Host) Monotonic() time.Duration    { return system.Monotonic() }

func (h *Host) ReadClock(id int32) (time.Duration, error) { return askClock(system.ReadClock, id) }

func (h *Host) ClockResolution(id int32) (time.Duration, error) {
	return askClock(system.ClockResolution, id)
}

// askClock refuses the negative numbers, which name other processes and descriptors.
func askClock(ask func(int32) (time.Duration, error), id int32) (time.Duration, error) {
	if id < 0 {
		return 0, unix.EINVAL
	}
	return ask(id)
}

func (h *Host) UserIDs() (real, effective int)  { return system.UserIDs() }
func (h *Host) GroupIDs() (real, effective int) { return system.GroupIDs() }
func (h *Host) Groups() ([]int, error)          { return nil, nil }
func (h *Host) Setuid(int) error                { return unix.EPERM }
func (h *Host) Setgid(int) error                { return unix.EPERM }
func (h *Host) Setreuid(int, int) error         { return unix.EPERM }
func (h *Host) Setregid(int, int) error         { return unix.EPERM }
func (h *Host) SetGroups([]int) error           { return unix.EPERM }
