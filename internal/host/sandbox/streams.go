package sandbox

import (
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

const nullDevice = "/dev/null"

var deviceStatus = host.Stat{Mode: unix.S_IFCHR | 0o666, Nlink: 1, Blksize: 4096}

// A stream needs no real descriptor. It has nothing to read, and what is written goes to a writer, if there is one.
type stream struct {
	access int // O_RDONLY, O_WRONLY or O_RDWR
	to     io.Writer
}

func streamFile(access int, to io.Writer) *file {
	f := &file{fd: -1, stream: &stream{access, to}}
	f.blocking.Store(true)
	return f
}

func (s *stream) read() (int, error) {
	if s.access == unix.O_WRONLY {
		return 0, unix.EBADF
	}
	return 0, nil
}

func (h *Host) writeStream(s *stream, p []byte) (int, error) {
	if s.access == unix.O_RDONLY {
		return 0, unix.EBADF
	} else if s.to == nil {
		return len(p), nil
	}
	h.output.Lock()
	defer h.output.Unlock()
	n, err := s.to.Write(p)
	if n == 0 && err != nil {
		return 0, errnoOf(err, unix.EIO)
	}
	return n, nil
}

func (h *Host) openStreams() error {
	input, err := h.input()
	if err != nil {
		return err
	}
	for _, f := range []*file{input, streamFile(unix.O_WRONLY, h.grants.Stdout), streamFile(unix.O_WRONLY, h.grants.Stderr)} {
		if _, err := h.install(f, 0, true); err != nil {
			return err
		}
	}
	return nil
}

// input returns a pipe, which can be waited for, and fills it once the program
// wants to read. Shut does not wait for that, as a Read cannot be interrupted.
func (h *Host) input() (*file, error) {
	if h.grants.Stdin == nil {
		return streamFile(unix.O_RDONLY, nil), nil
	}
	r, w, err := system.Pipe(unix.O_CLOEXEC | unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	f, end := waitingFile(r, true), os.NewFile(uintptr(w), "stdin")
	h.stdin = end
	f.feed = sync.OnceFunc(func() {
		go func() {
			_, _ = io.Copy(end, h.grants.Stdin) // the program sees any failure as the end
			_ = end.Close()
		}()
	})
	return f, nil
}
