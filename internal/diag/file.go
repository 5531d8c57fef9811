package diag

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// A file is a descriptor that the program cannot close or replace.
type file struct {
	host host.Host
	fd   int
}

// setAside copies fd, clear of the low numbers that programs count on.
func setAside(h host.Host, fd int) (*file, error) {
	const lowest = 40
	copied, err := h.Fcntl(fd, unix.F_DUPFD_CLOEXEC, lowest)
	if err != nil {
		return nil, err
	}
	host.Reserve(copied)
	return &file{h, copied}, nil
}

// create returns nil for an empty path. It leaves what the file holds until there is something to replace it.
func create(h host.Host, path string) (*file, error) {
	if path == "" {
		return nil, nil
	}
	fd, err := h.Open(host.Cwd, path, unix.O_WRONLY|unix.O_CREAT, 0o666)
	if err != nil {
		return nil, err
	}
	defer func() { _ = h.Close(fd) }() // nothing was written
	return setAside(h, fd)
}

func (f *file) Write(p []byte) (done int, err error) {
	for done < len(p) {
		n, err := f.host.Write(f.fd, p[done:])
		if err != nil && err != unix.EINTR {
			return done, err
		}
		done += max(n, 0)
	}
	return done, nil
}

// save replaces the contents of f, whose name is path, and reports any failure.
func (s *Session) save(f *file, path string, write func(io.Writer) error) {
	_ = f.host.Ftruncate(f.fd, 0) // a pipe has nothing to drop
	out := bufio.NewWriterSize(f, 1<<16)
	if err := cmp.Or(write(out), out.Flush()); err != nil {
		s.unwritten.Store(true)
		s.print(fmt.Sprintf("gorgon: cannot write %s: %v\n", path, err))
	}
}
