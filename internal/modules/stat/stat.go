// Package stat is the module _stat: fast versions of the functions in stat.py,
// which defines the constants.
package stat

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("_stat", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bits("S_IFMT", unix.S_IFMT), bits("S_IMODE", 0o7777),
			test("DIR", unix.S_IFDIR), test("CHR", unix.S_IFCHR), test("BLK", unix.S_IFBLK), test("REG", unix.S_IFREG),
			test("FIFO", unix.S_IFIFO), test("LNK", unix.S_IFLNK), test("SOCK", unix.S_IFSOCK))
		return nil
	})
}

// mode is a parameter that takes a file's mode.
type mode int

func (m *mode) FromValue(t *object.Thread, v object.Value, _ string) error {
	n, err := object.Size(t, v, nil)
	if n < 0 || n > math.MaxUint32 {
		return object.OverflowError.Errorf("mode out of range")
	}
	*m = mode(n)
	return err
}

func bits(name string, mask mode) bind.Def {
	return bind.F1(name+"(mode, /)", func(_ *object.Thread, m mode) (object.Value, error) { return object.Int(int(m & mask)), nil })
}

func test(name string, kind mode) bind.Def {
	return bind.F1("S_IS"+name+"(mode, /)", func(_ *object.Thread, m mode) (object.Value, error) {
		return object.Bool(m&unix.S_IFMT == kind), nil
	})
}
