package bridge

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

// temporal holds the module _datetime, which needs no import system.
var temporal = object.NewPerRuntime[object.Ref[object.Module]]()

// construct calls one of the classes of datetime.
func construct(t *object.Thread, class string, args ...object.Value) (object.Value, error) {
	module := temporal.Get(t)
	if module.Load() == nil {
		made, err := object.NewBuiltinModule(t, "_datetime")
		if err != nil {
			return object.Nil, err
		}
		module.Store(made)
	}
	return object.CallMethod(t, module.Load().Value(), object.Intern(class), args...)
}

func isTemporal(v object.Value, class string) bool {
	name, ok := strings.CutPrefix(v.Type().StaticBase().Name(), "datetime.")
	return ok && name == class
}

// durationToPython drops what is finer than a microsecond, as timeToPython does. Python has no place for it.
func durationToPython(t *object.Thread, d time.Duration) (object.Value, error) {
	return construct(t, "timedelta", object.Int(0), object.Int(0), object.Int64(d.Microseconds()))
}

func timeToPython(t *object.Thread, moment time.Time) (object.Value, error) {
	name, offset := moment.Zone()
	if year := moment.Year(); year < 1 || year > 9999 {
		return object.Nil, &mismatch{class: object.OverflowError, problem: fmt.Sprintf("cannot convert Go time.Time to Python datetime: the year %d is out of range", year)}
	}
	delta, err := durationToPython(t, time.Duration(offset)*time.Second)
	if err != nil {
		return object.Nil, err
	}
	zoneArgs := []object.Value{delta}
	if name != "" && name != "UTC" {
		zoneArgs = append(zoneArgs, stringToPython(name))
	}
	zone, err := construct(t, "timezone", zoneArgs...)
	if err != nil {
		return object.Nil, err
	}
	var args []object.Value
	for _, n := range []int{moment.Year(), int(moment.Month()), moment.Day(), moment.Hour(), moment.Minute(), moment.Second(), moment.Nanosecond() / 1000} {
		args = append(args, object.Int(n))
	}
	return construct(t, "datetime", append(args, zone)...)
}

// integers reads attributes that are ints.
func (c *converter) integers(v object.Value, names ...string) ([]int, error) {
	values := make([]int, len(names))
	for i, name := range names {
		attribute, err := object.GetAttr(c.T, v, object.Intern(name))
		if err == nil {
			values[i], err = object.Size(c.T, attribute, object.OverflowError)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (c *converter) storeDuration(v object.Value, into reflect.Value) error {
	if !isTemporal(v, "timedelta") {
		return wrongType(v, into.Type())
	}
	n, err := c.integers(v, "days", "seconds", "microseconds")
	if err != nil {
		return err
	}
	const secondsPerDay, maxDays = 24 * 60 * 60, 1 << 20
	micros := (n[0]*secondsPerDay+n[1])*1e6 + n[2]
	if max(n[0], -n[0]) > maxDays || max(micros, -micros) > math.MaxInt64/1000 {
		return misfit(object.OverflowError, v, into.Type(), "%d days is out of range", n[0])
	}
	into.SetInt(int64(micros) * 1000)
	return nil
}

// storeTime reads a date or a naive datetime in the runtime's local zone, as Python does.
func (c *converter) storeTime(v object.Value, into reflect.Value) error {
	names, zone := []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}, object.LocalZone(c.T)
	var err error
	switch {
	case isTemporal(v, "date"):
		names = names[:3]
	case isTemporal(v, "datetime"):
		zone, err = c.zoneOf(v, zone)
	default:
		return wrongType(v, into.Type())
	}
	if err != nil {
		return err
	}
	n, err := c.integers(v, names...)
	if n = append(n, 0, 0, 0, 0); err == nil {
		into.Set(reflect.ValueOf(time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], n[6]*1000, zone)))
	}
	return err
}

func (c *converter) zoneOf(v object.Value, naive *time.Location) (*time.Location, error) {
	delta, err := object.CallMethod(c.T, v, object.Intern("utcoffset"))
	if err != nil || delta.IsNone() {
		return naive, err
	}
	offset, err := c.toGo(delta, durationType)
	if err != nil {
		return nil, err
	} else if offset.Int()%int64(time.Second) != 0 {
		return nil, misfit(object.ValueError, v, timeType, "its offset is not in whole seconds")
	}
	named, err := object.CallMethod(c.T, v, object.Intern("tzname"))
	if err != nil {
		return nil, err
	}
	name, _ := plainString(named)
	if name == "UTC" && offset.Int() == 0 {
		return time.UTC, nil
	}
	return time.FixedZone(name, int(offset.Int()/int64(time.Second))), nil
}
