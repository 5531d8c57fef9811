package host

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func namelessFile() (int, error) {
	name := filepath.Join(os.TempDir(), "gorgon-"+rand.Text())
	fd, err := OS{}.Open(Cwd, name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o600)
	if err != nil {
		return -1, err
	}
	_ = unix.Unlink(name) // the file is as good with a name
	return fd, nil
}
