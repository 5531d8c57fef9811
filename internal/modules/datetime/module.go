// Package datetime is the _datetime module. All of its objects are immutable.
package datetime

import (
	"encoding/binary"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// Lengths of time, in microseconds.
const (
	millisecond = 1000
	second      = 1000 * millisecond
	minute      = 60 * second
	hour        = 60 * minute
	day         = 24 * hour
)

const (
	minYear = 1
	maxYear = 9999
)

func init() {
	object.RegisterModule("_datetime", func(t *object.Thread, m *object.Module) error {
		m.Add(t, dateType, dateTimeType, timeType, deltaType, tzInfoType, timeZoneType,
			bind.Const("MINYEAR", minYear), bind.Const("MAXYEAR", maxYear), bind.Const("UTC", utc))
		return nil
	})
}

func str(s string) object.Value { return object.NewStr(s).Value() }

func tuple(items ...object.Value) object.Value { return object.NewTuple(items...).Value() }

// intAttribute declares a read-only attribute that is an int.
func intAttribute[T any](name string, get func(T) int) bind.Attr {
	return bind.ReadOnly(name, func(self T) object.Value { return object.Int(get(self)) })
}

// method declares a method that takes no arguments and cannot fail.
func method[T any](name string, get func(T) object.Value) bind.Def {
	return bind.F1(name+"($self, /)", func(_ *object.Thread, self T) (object.Value, error) { return get(self), nil })
}

// callingMethod returns a slot that calls the named method, which a subclass may override.
func callingMethod(name string, args ...object.Value) object.UnaryFunc {
	method := object.Intern(name)
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		return object.CallMethod(t, v, method, args...)
	}
}

// hashMoment hashes a count of microseconds unpredictably, since dates often come from outside.
func hashMoment(micros int64) int64 {
	return object.HashString(text.View(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(micros))))
}

// readFields converts int arguments into fields, and leaves alone those whose argument is Nil.
func readFields(t *object.Thread, args []object.Value, fields ...*int) error {
	for i, field := range fields {
		if v := args[i]; v.IsNil() {
			continue
		} else if v.IsSmall() && v.Small() == int(int32(v.Small())) {
			*field = v.Small()
			continue
		}
		n, err := object.Size(t, args[i], nil)
		switch *field = n; {
		case err != nil:
			return err
		case n > 0 && n != int(int32(n)):
			return object.OverflowError.Errorf("signed integer is greater than maximum")
		case n != int(int32(n)):
			return object.OverflowError.Errorf("signed integer is less than minimum")
		}
	}
	return nil
}

func outOfRange(name string, n, least, most int) error {
	return object.ValueError.Errorf("%s must be in %d..%d, not %d", name, least, most, n)
}
