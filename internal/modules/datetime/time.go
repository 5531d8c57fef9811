package datetime

import (
	"cmp"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A timeOfDay is a datetime.time.
type timeOfDay struct {
	object.Header
	at dayTime
}

func (v *timeOfDay) dayTime() *dayTime          { return &v.at }
func (v *timeOfDay) zoneArgument() object.Value { return object.None }

var timeType = object.NewType[timeOfDay]("datetime.time", object.ObjectType, object.Subclassable)

func init() {
	timeType.Define(object.Spec{
		Doc:     "A time of day, with or without a time zone.",
		Slots:   object.Slots{Repr: timeRepr, Str: callingMethod("isoformat"), Compare: compareTimes, Hash: hashTime},
		Members: timeMembers,
	})
}

func timeMembers() []object.Member {
	const replaceParameters = "($self, /, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)"
	return append(dayTimeMembers[*timeOfDay](),
		bind.New(bind.Many("time($type, /, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)", newTime)),
		bind.F2("fromisoformat($type, string, /)", timeFromISO),
		strptime("time"),
		bind.F2("isoformat($self, /, timespec='auto')", func(t *object.Thread, v *timeOfDay, timespec string) (object.Value, error) {
			return finishISO(t, make([]byte, 0, longestISO), v, timespec)
		}),
		bind.F2("strftime($self, /, format)", formatTime),
		bind.F2("__format__($self, format, /)", formatBySpec),
		bind.Many("replace"+replaceParameters, replaceTime),
		bind.Many("__replace__"+replaceParameters, replaceTime),
		bind.F2("__reduce_ex__($self, protocol, /)", func(_ *object.Thread, v *timeOfDay, protocol int32) (object.Value, error) {
			return v.reduce(protocol), nil
		}),
		method("__reduce__", func(v *timeOfDay) object.Value { return v.reduce(0) }),
		bind.Const("min", allocTime(nil, timeType, dayTime{tz: object.None})),
		bind.Const("max", allocTime(nil, timeType, dayTime{micros: day - 1, tz: object.None})),
	)
}

func allocTime(t *object.Thread, cls *object.Type, at dayTime) object.Value {
	v := object.New[timeOfDay](t, cls)
	v.at = at
	return v.Value()
}

// makeTime makes an instance of cls, through its constructor if it is a subclass.
func makeTime(t *object.Thread, cls *object.Type, r reading) (object.Value, error) {
	if cls != timeType {
		return r.construct(t, cls)
	}
	return checkedTime(t, cls, r)
}

func checkedTime(t *object.Thread, cls *object.Type, r reading) (object.Value, error) {
	if err := r.check(); err != nil {
		return object.Nil, err
	}
	return allocTime(t, cls, r.dayTime()), nil
}

func newTime(t *object.Thread, args []object.Value) (object.Value, error) {
	r := reading{tz: object.None}
	state, err := timeLayout.stateIn(t, args[1], args[3].IsNil())
	if state != "" {
		r, err = readingFromState(state, args[2])
	} else if err == nil {
		err = r.read(t, args[1:])
	}
	if err != nil {
		return object.Nil, err
	}
	return checkedTime(t, object.Unchecked[object.Type](args[0]), r)
}

func replaceTime(t *object.Thread, args []object.Value) (object.Value, error) {
	r := object.Unchecked[timeOfDay](args[0]).at.reading()
	if err := r.read(t, args[1:]); err != nil {
		return object.Nil, err
	}
	return makeTime(t, args[0].Type(), r)
}

func (v *timeOfDay) reduce(protocol int32) object.Value {
	return reduction(v.Value(), v.at.clock().appendState(nil, v.at.foldFlag(protocol)), v.at.tz)
}

func timeRepr(t *object.Thread, v object.Value) (object.Value, error) {
	positional, tz, fold, err := object.Unchecked[timeOfDay](v).at.reprParts(t)
	return str(v.TypeName() + "(" + positional + tz + fold + ")"), err
}

func compareTimes(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x := object.Unchecked[timeOfDay](a)
	y, ok := object.Cast[timeOfDay](b, timeType)
	if !ok {
		return object.NotImplemented, nil
	}
	ahead, comparable, err := relativeOffset(t, x, y)
	if err == nil && !comparable {
		return compareMixed(op, "time")
	}
	return object.Bool(op.Holds(cmp.Compare(x.at.micros-ahead, y.at.micros))), err
}

func hashTime(t *object.Thread, v object.Value) (int64, error) {
	x := object.Unchecked[timeOfDay](v)
	offset, err := utcOffset(t, x)
	return hashMoment(x.at.micros - offset.micros), err
}
