package oscall

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Spawn starts child with the first of the executables that works. Failing
// that, it reports the first error that says more than "not there".
func Spawn(t *object.Thread, child *host.Child, executables []string) (pid int, err error) {
	FlushRegularFiles(t)
	return Get(t, func(h host.Host) (int, error) {
		var failure error = unix.ENOENT
		for _, child.Path = range executables {
			pid, err := h.Spawn(child)
			if err == nil {
				return pid, nil
			} else if failure == unix.ENOENT || failure == unix.ENOTDIR {
				failure = err
			}
		}
		return 0, failure
	})
}
