package posix

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
)

// device is a parameter that takes a device number, or a part of one. -1 means none.
type device uint64

const noDevice = math.MaxUint64

func (d *device) FromValue(t *object.Thread, v object.Value, _ string) error {
	index, err := object.Index(t, v)
	if *d = noDevice; err != nil || index == object.SmallInt(-1) {
		return err
	} else if object.Sign(index) < 0 {
		return object.OverflowError.Errorf("can't convert negative int to unsigned")
	}
	n, err := object.Unsigned(t, index, 64, "int too big to convert")
	*d = device(n)
	return err
}

func devicePart(part func(uint64) uint32) func(*object.Thread, device) (object.Value, error) {
	return func(_ *object.Thread, d device) (object.Value, error) {
		if n := part(uint64(d)); n != part(noDevice) {
			return object.Int(int(n)), nil
		}
		return object.Int(-1), nil
	}
}

func makeDevice(_ *object.Thread, major, minor device) (object.Value, error) {
	if major != noDevice && major > math.MaxUint32 || minor != noDevice && minor > math.MaxUint32 {
		return object.Nil, object.OverflowError.Errorf("Python int too large to convert to C unsigned int")
	} else if d := unix.Mkdev(uint32(major), uint32(minor)); d != noDevice {
		return object.Uint64(d), nil
	}
	return object.Int(-1), nil
}
