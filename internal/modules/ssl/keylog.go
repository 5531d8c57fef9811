package ssl

import (
	"cmp"
	"io"
	"path"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// keyLog appends secrets to a file, with which a packet analyser can read the
// traffic. It opens the file for each line, and so needs no closing.
type keyLog struct {
	host host.Host
	path string
}

func (l keyLog) append(line []byte, onlyIfEmpty bool) error {
	fd, err := l.host.Open(host.Cwd, l.path, unix.O_WRONLY|unix.O_APPEND|unix.O_CREAT, 0o600)
	if err != nil {
		return err
	}
	if size, _ := l.host.Lseek(fd, 0, io.SeekEnd); size == 0 || !onlyIfEmpty {
		_, err = l.host.Write(fd, line)
	}
	return cmp.Or(err, l.host.Close(fd))
}

func (l keyLog) Write(line []byte) (int, error) { return len(line), l.append(line, false) }

func setKeyLog(t *object.Thread, c *context, name object.Value) error {
	var writer io.Writer
	if !name.IsNone() {
		file, err := oscall.Encode(t, name)
		if err != nil {
			return err
		}
		if _, err := oscall.None(t, func(h host.Host) error {
			if cwd, err := h.Getwd(); err == nil && !path.IsAbs(file) {
				file = cwd + "/" + file
			}
			return keyLog{h, file}.append([]byte("# TLS secrets, logged by Python's ssl module\n"), true)
		}, name); err != nil {
			return err
		}
		writer = keyLog{t.Runtime.Host, file}
	}
	c.keyLogName.Store(name)
	_, err := c.set(func(config *configuration) { config.KeyLog = writer })
	return err
}
