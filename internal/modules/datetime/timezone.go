package datetime

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A timeZone has a fixed offset.
type timeZone struct {
	tzInfo
	micros int64
	delta  *delta
	name   object.Value // or Nil
}

var (
	timeZoneType = object.NewType[timeZone]("datetime.timezone", tzInfoType, 0)
	utc          = fixedZone(0, object.Nil)
)

func init() {
	timeZoneType.Define(object.Spec{
		Doc: "A time zone with a fixed offset from UTC.",
		Slots: object.Slots{
			Repr:    timeZoneRepr,
			Compare: compareTimeZones,
			Str:     func(_ *object.Thread, v object.Value) (object.Value, error) { return asTimeZone(v).label(), nil },
			Hash: func(t *object.Thread, v object.Value) (int64, error) {
				return object.Hash(t, asTimeZone(v).delta.Value())
			},
		},
		Members: timeZoneMembers,
	})
}

func timeZoneMembers() []object.Member {
	return []object.Member{
		bind.New(bind.F3("timezone($type, /, offset, name=?)", newTimeZone)),
		constantAnswer("utcoffset", func(z *timeZone) object.Value { return z.delta.Value() }),
		constantAnswer("dst", func(*timeZone) object.Value { return object.None }),
		constantAnswer("tzname", (*timeZone).label),
		bind.F2("fromutc($self, dt, /)", func(t *object.Thread, z *timeZone, argument object.Value) (object.Value, error) {
			v, err := fromUTCArgument(z.Value(), argument)
			if err != nil {
				return object.Nil, err
			}
			return v.shifted(t, 0, z.micros, z.Value())
		}),
		method("__getinitargs__", func(z *timeZone) object.Value {
			if z.name.IsNil() {
				return tuple(z.delta.Value())
			}
			return tuple(z.delta.Value(), z.name)
		}),
		bind.Const("utc", utc),
		bind.Const("min", fixedZone(minute-day, object.Nil)),
		bind.Const("max", fixedZone(day-minute, object.Nil)),
	}
}

func asTimeZone(v object.Value) *timeZone { return object.Unchecked[timeZone](v) }

func fixedZone(micros int64, name object.Value) *timeZone {
	return &timeZone{tzInfo{timeZoneType.ObjectHeader()}, micros, makeDelta(0, micros), name}
}

// commonZones holds the unnamed zones that parsers have needed, by quarters of an hour. They are immutable.
var commonZones [2 * day / quarter]object.Ref[timeZone]

const quarter = 15 * minute

// unnamedZone takes an offset of less than a day.
func unnamedZone(micros int64) *timeZone {
	if micros == 0 {
		return utc
	} else if micros%quarter != 0 {
		return fixedZone(micros, object.Nil)
	}
	known := &commonZones[(micros+day)/quarter]
	if known.Load() == nil {
		known.Store(fixedZone(micros, object.Nil))
	}
	return known.Load()
}

func newTimeZone(t *object.Thread, _ *object.Type, offsetValue, name object.Value) (object.Value, error) {
	d, ok := asDelta(offsetValue)
	if !ok {
		return object.Nil, bind.WrongType("timezone() argument 1", deltaType.Name(), offsetValue)
	}
	if !name.IsNil() && !object.IsStr(name) {
		return object.Nil, bind.WrongType("timezone() argument 2", "str", name)
	}
	o, err := offsetOf(t, d)
	if o.micros == 0 && name.IsNil() {
		return utc.Value(), err
	}
	return (&timeZone{tzInfo{timeZoneType.ObjectHeader()}, o.micros, d, name}).Value(), err
}

// constantAnswer declares a method that checks its datetime and then ignores it.
func constantAnswer(name string, answer func(*timeZone) object.Value) bind.Def {
	return bind.F2(name+"($self, dt, /)", func(_ *object.Thread, z *timeZone, v object.Value) (object.Value, error) {
		if !v.IsNone() && !dateTimeType.Accepts(v) {
			return object.Nil, object.TypeError.Errorf("%s(dt) argument must be a datetime instance or None, not %s", name, v.TypeName())
		}
		return answer(z), nil
	})
}

func (z *timeZone) label() object.Value {
	if !z.name.IsNil() {
		return z.name
	}
	return object.NewStrFromBytes(offset{z.micros, z.micros != 0}.appendISO([]byte("UTC"))).Value()
}

func timeZoneRepr(t *object.Thread, v object.Value) (object.Value, error) {
	switch z := asTimeZone(v); {
	case z == utc:
		return str(v.TypeName() + ".utc"), nil
	case z.name.IsNil():
		return object.Sprintf(t, "%s(%v)", v.TypeName(), z.delta.Value())
	default:
		return object.Sprintf(t, "%s(%v, %v)", v.TypeName(), z.delta.Value(), z.name)
	}
}

func compareTimeZones(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() || !b.Is(timeZoneType) {
		return object.NotImplemented, nil
	}
	return object.Bool((asTimeZone(a).micros == asTimeZone(b).micros) == (op == object.Eq)), nil
}
