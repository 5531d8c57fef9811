package datetime

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type tzInfo struct{ object.Header }

var tzInfoType = object.NewType[tzInfo]("datetime.tzinfo", object.ObjectType, object.Subclassable)

var (
	nameUTCOffset = object.Intern("utcoffset")
	nameDST       = object.Intern("dst")
	nameTZName    = object.Intern("tzname")
	nameFromUTC   = object.Intern("fromutc")
)

func init() {
	tzInfoType.Define(object.Spec{Doc: "The abstract base class of time zones.", Members: func() []object.Member {
		return []object.Member{
			bind.New(bind.Raw("tzinfo($type, /, *args, **kwargs)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
				return object.Alloc(t, object.Unchecked[object.Type](args[0])), nil
			})),
			abstract("utcoffset"), abstract("dst"), abstract("tzname"),
			bind.F2("fromutc($self, dt, /)", fromUTC),
			bind.F1("__reduce__($self, /)", reduceZone),
		}
	}})
}

func abstract(name string) bind.Def {
	return bind.F2(name+"($self, dt, /)", func(*object.Thread, object.Value, object.Value) (object.Value, error) {
		return object.Nil, object.NotImplementedError.Errorf("a tzinfo subclass must implement %s()", name)
	})
}

func checkZone(tz object.Value) error {
	if tz.IsNone() || tz.Is(timeZoneType) || tzInfoType.Accepts(tz) {
		return nil
	}
	return object.TypeError.Errorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", tz.TypeName())
}

// An offset is a difference from UTC, which a naive time lacks.
type offset struct {
	micros int64
	known  bool
}

func offsetOf(t *object.Thread, d *delta) (offset, error) {
	if d.days == 0 || d.days == -1 && d.micros > 0 {
		return offset{int64(d.days)*day + d.micros, true}, nil
	}
	return offset{}, object.Raisef(t, object.ValueError,
		"offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not %v", d.Value())
}

// ask calls utcoffset or dst of v's zone, and returns the answer both as it came and converted.
func ask(t *object.Thread, v timed, method *object.Str) (answer object.Value, o offset, err error) {
	tz := v.dayTime().tz
	if tz.IsNone() {
		return object.None, o, nil
	}
	if tz.Is(timeZoneType) && method == nameUTCOffset {
		zone := object.Unchecked[timeZone](tz)
		return zone.delta.Value(), offset{zone.micros, true}, nil
	}
	if tz.Is(zoneInfoType) && method == nameUTCOffset {
		p, err := object.Unchecked[zoneInfo](tz).periodOf(t, v.zoneArgument())
		if p == nil {
			return object.None, o, err
		}
		o, err = offsetOf(t, object.Unchecked[delta](p.offset))
		return p.offset, o, err
	}
	if answer, err = object.CallMethod(t, tz, method, v.zoneArgument()); err != nil || answer.IsNone() {
		return answer, o, err
	}
	d, ok := asDelta(answer)
	if !ok {
		return answer, o, object.TypeError.Errorf("tzinfo.%s() must return None or timedelta, not '%s'", method, answer.TypeName())
	}
	o, err = offsetOf(t, d)
	return answer, o, err
}

func askDelta(t *object.Thread, v timed, method *object.Str) (object.Value, error) {
	answer, _, err := ask(t, v, method)
	return answer, err
}

func utcOffset(t *object.Thread, v timed) (offset, error) {
	_, o, err := ask(t, v, nameUTCOffset)
	return o, err
}

// zoneName returns a str or None.
func zoneName(t *object.Thread, v timed) (object.Value, error) {
	tz := v.dayTime().tz
	if tz.IsNone() {
		return object.None, nil
	}
	name, err := object.CallMethod(t, tz, nameTZName, v.zoneArgument())
	if err == nil && !name.IsNone() && !object.IsStr(name) {
		err = object.TypeError.Errorf("tzinfo.tzname() must return None or a string, not '%s'", name.TypeName())
	}
	return name, err
}

// fromUTCArgument checks the argument of tz.fromutc.
func fromUTCArgument(tz, argument object.Value) (*dateTime, error) {
	v, ok := asDateTime(argument)
	if !ok {
		return nil, object.TypeError.Errorf("fromutc: argument must be a datetime")
	} else if v.at.tz != tz {
		return nil, object.ValueError.Errorf("fromutc: dt.tzinfo is not self")
	}
	return v, nil
}

// fromUTC moves to the zone's standard time, and then adds the daylight saving that applies there.
func fromUTC(t *object.Thread, tz, argument object.Value) (object.Value, error) {
	require := func(v *dateTime, method *object.Str, missing string) (int64, error) {
		_, o, err := ask(t, v, method)
		if err == nil && !o.known {
			err = object.ValueError.Errorf("fromutc: %s", missing)
		}
		return o.micros, err
	}
	v, err := fromUTCArgument(tz, argument)
	if err != nil {
		return object.Nil, err
	}
	total, err := require(v, nameUTCOffset, "non-None utcoffset() result required")
	if err != nil {
		return object.Nil, err
	}
	saving, err := require(v, nameDST, "non-None dst() result required")
	if err != nil {
		return object.Nil, err
	}
	standard, err := v.shifted(t, 0, total-saving, tz)
	if err == nil {
		v, err = fromUTCArgument(tz, standard)
	}
	if err == nil {
		saving, err = require(v, nameDST, "tz.dst() gave inconsistent results; cannot convert")
	}
	if err != nil || saving == 0 {
		return standard, err
	}
	return v.shifted(t, 0, saving, tz)
}

func reduceZone(t *object.Thread, tz object.Value) (object.Value, error) {
	args := object.EmptyTuple.Value()
	getArgs, err := object.LookupAttr(t, tz, object.Intern("__getinitargs__"))
	if err == nil && !getArgs.IsNil() {
		args, err = object.Call(t, getArgs)
	}
	if err != nil {
		return object.Nil, err
	}
	state, err := object.CallMethod(t, tz, object.Intern("__getstate__"))
	return tuple(tz.Type().Value(), args, state), err
}
