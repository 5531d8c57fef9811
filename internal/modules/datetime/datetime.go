package datetime

import (
	"cmp"
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type dateTime struct {
	date
	at dayTime
}

func (v *dateTime) dayTime() *dayTime          { return &v.at }
func (v *dateTime) zoneArgument() object.Value { return v.Value() }

// wall returns what the clock and calendar show, in microseconds since the day with ordinal 0.
func (v *dateTime) wall() int64 { return int64(v.ordinal)*day + v.at.micros }

var dateTimeType = object.NewType[dateTime]("datetime.datetime", dateType, object.Subclassable)

func init() {
	slots := object.Slots{Repr: dateTimeRepr, Str: callingMethod("isoformat", str(" ")), Compare: compareDateTimes, Hash: hashDateTime}
	slots.QuickOrder, slots.QuickHash = quickOrder, quickHash
	slots.Binary[object.Add], slots.Binary[object.Sub] = addToDateTime, subtractFromDateTime
	collection.RankBy(dateTimeType, func(v object.Value) (int64, object.Value) {
		moment := object.Unchecked[dateTime](v)
		if moment.at.tz.Is(timeZoneType) {
			return moment.wall() - asTimeZone(moment.at.tz).micros, utc.Value()
		}
		return moment.wall(), moment.at.tz
	})
	collection.RankBy(dateType, func(v object.Value) (int64, object.Value) {
		return int64(object.Unchecked[date](v).ordinal), object.None
	})
	dateTimeType.Define(object.Spec{Doc: "A date and a time of day, with or without a time zone.", Slots: slots, Members: dateTimeMembers})
}

func dateTimeMembers() []object.Member {
	const afterYear = "month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)"
	return append(dayTimeMembers[*dateTime](),
		bind.New(bind.Many("datetime($type, /, year, "+afterYear, newDateTime)),
		bind.F2("now($type, /, tz=None)", now),
		bind.F1("utcnow($type, /)", utcNow),
		bind.F3("fromtimestamp($type, /, timestamp, tz=None)", fromTimestamp),
		bind.F2("utcfromtimestamp($type, timestamp, /)", utcFromTimestamp),
		bind.F4("combine($type, /, date, time, tzinfo=?)", combine),
		bind.F2("fromisoformat($type, string, /)", dateTimeFromISO),
		strptime("datetime"),
		method("date", (*dateTime).plainDate),
		method("time", func(v *dateTime) object.Value {
			return allocTime(nil, timeType, dayTime{v.at.micros, object.None, v.at.fold})
		}),
		method("timetz", func(v *dateTime) object.Value { return allocTime(nil, timeType, v.at) }),
		method("ctime", func(v *dateTime) object.Value { return ctime(v.ordinal, v.at.micros) }),
		bind.F1("timetuple($self, /)", localTimeTuple),
		bind.F1("utctimetuple($self, /)", utcTimeTuple),
		bind.F1("timestamp($self, /)", timestamp),
		bind.F2("astimezone($self, /, tz=None)", inZone),
		bind.F3("isoformat($self, /, sep='T', timespec='auto')", dateTimeISO),
		bind.Many("replace($self, /, year=?, "+afterYear, replaceDateTime),
		bind.Many("__replace__($self, /, year=?, "+afterYear, replaceDateTime),
		bind.F2("__reduce_ex__($self, protocol, /)", func(_ *object.Thread, v *dateTime, protocol int32) (object.Value, error) {
			return v.reduce(protocol), nil
		}),
		method("__reduce__", func(v *dateTime) object.Value { return v.reduce(0) }),
		bind.Const("min", allocDateTime(nil, dateTimeType, civilOf(1), dayTime{tz: object.None})),
		bind.Const("max", allocDateTime(nil, dateTimeType, civilOf(maxOrdinal), dayTime{micros: day - 1, tz: object.None})),
	)
}

func asDateTime(v object.Value) (*dateTime, bool) { return object.Cast[dateTime](v, dateTimeType) }

func (v *dateTime) plainDate() object.Value { return newPlainDate(v.calendarDay) }

func newPlainDateTime(day calendarDay, at dayTime) *dateTime {
	v := new(dateTime)
	v.Header, v.calendarDay, v.at.micros, v.at.tz, v.at.fold = dateTimeType.ObjectHeader(), day, at.micros, at.tz, at.fold
	return v
}

func allocDateTime(t *object.Thread, cls *object.Type, c civil, at dayTime) *dateTime {
	if cls == dateTimeType {
		return newPlainDateTime(c.at(c.ordinal()), at)
	}
	v := object.New[dateTime](t, cls)
	v.calendarDay, v.at = c.at(c.ordinal()), at
	return v
}

// makeDateTime makes an instance of cls, through its constructor if it is a subclass.
func makeDateTime(t *object.Thread, cls *object.Type, c civil, r reading) (object.Value, error) {
	if cls != dateTimeType {
		return r.construct(t, cls, object.Int(c.year), object.Int(c.month), object.Int(c.day))
	}
	return checkedDateTime(t, cls, c, r)
}

func checkedDateTime(t *object.Thread, cls *object.Type, c civil, r reading) (object.Value, error) {
	if err := c.check(); err != nil {
		return object.Nil, err
	}
	if err := r.check(); err != nil {
		return object.Nil, err
	}
	return allocDateTime(t, cls, c, r.dayTime()).Value(), nil
}

func newDateTime(t *object.Thread, args []object.Value) (object.Value, error) {
	c, r := civil{}, reading{tz: object.None}
	state, err := dateTimeLayout.stateIn(t, args[1], args[3].IsNil())
	if state != "" {
		r, err = readingFromState(state[dateLayout.size:], args[2])
		c, r.fold = civilFromState(state)
	} else if err == nil {
		if err = c.readRequired(t, args[1:]); err == nil {
			err = r.read(t, args[4:])
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return checkedDateTime(t, object.Unchecked[object.Type](args[0]), c, r)
}

func replaceDateTime(t *object.Thread, args []object.Value) (object.Value, error) {
	v := object.Unchecked[dateTime](args[0])
	c, r := v.civil(), v.at.reading()
	if err := c.read(t, args[1:]); err != nil {
		return object.Nil, err
	}
	if err := r.read(t, args[4:]); err != nil {
		return object.Nil, err
	}
	return makeDateTime(t, v.Type(), c, r)
}

func combine(t *object.Thread, cls *object.Type, dateValue, timeValue, tz object.Value) (object.Value, error) {
	d, ok := object.Cast[date](dateValue, dateType)
	if !ok {
		return object.Nil, bind.WrongType("combine() argument 1", dateType.Name(), dateValue)
	}
	at, ok := object.Cast[timeOfDay](timeValue, timeType)
	if !ok {
		return object.Nil, bind.WrongType("combine() argument 2", timeType.Name(), timeValue)
	}
	return makeDateTime(t, cls, d.civil(), reading{at.at.clock(), cmp.Or(tz, at.at.tz)})
}

func (v *dateTime) reduce(protocol int32) object.Value {
	return reduction(v.Value(), v.at.clock().appendState(v.civil().appendState(nil, v.at.foldFlag(protocol)), 0), v.at.tz)
}

func dateTimeRepr(t *object.Thread, self object.Value) (object.Value, error) {
	v := object.Unchecked[dateTime](self)
	positional, tz, fold, err := v.at.reprParts(t)
	return str(fmt.Sprintf("%s(%d, %d, %d, %s%s%s)", self.TypeName(), v.year, v.month, v.day, positional, fold, tz)), err
}

// withFold returns v, or a copy with another fold.
func (v *dateTime) withFold(t *object.Thread, fold int) *dateTime {
	if v.at.fold == fold {
		return v
	}
	return allocDateTime(t, v.Type(), v.civil(), dayTime{v.at.micros, v.at.tz, fold})
}

func compareDateTimes(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x := object.Unchecked[dateTime](a)
	y, ok := asDateTime(b)
	if !ok {
		return object.NotImplemented, nil
	}
	if micros, ok := quickDistance(x, y); ok {
		return object.Bool(op.Holds(int(micros))), nil
	}
	ahead, comparable, err := relativeOffset(t, x, y)
	if err == nil && !comparable {
		return compareMixed(op, "datetime")
	}
	order := cmp.Compare(x.wall()-ahead, y.wall())
	if err == nil && order == 0 && op.IsEquality() {
		// PEP 495: a time that is repeated or skipped equals none in another zone.
		var unclear bool
		if unclear, err = x.dependsOnFold(t); err == nil && !unclear {
			unclear, err = y.dependsOnFold(t)
		}
		return object.Bool(unclear == (op == object.Ne)), err
	}
	return object.Bool(op.Holds(order)), err
}

func (v *dateTime) dependsOnFold(t *object.Thread) (bool, error) {
	first, err := utcOffset(t, v.withFold(t, 0))
	if err != nil {
		return false, err
	}
	again, err := utcOffset(t, v.withFold(t, 1))
	return first != again, err
}

func quickHash(self object.Value, _ int) (hash int64, ok bool) {
	switch v := object.Unchecked[dateTime](self); {
	case v.at.tz.IsNone():
		return hashMoment(v.wall()), true
	case v.at.tz.Is(timeZoneType):
		return hashMoment(v.wall() - asTimeZone(v.at.tz).micros), true
	}
	return 0, false
}

func hashDateTime(t *object.Thread, self object.Value) (int64, error) {
	v := object.Unchecked[dateTime](self)
	offset, err := utcOffset(t, v.withFold(t, 0))
	return hashMoment(v.wall() - offset.micros), err
}

// moved is shifted with a plain datetime for a result, or nil if that is out of range.
func (v *dateTime) moved(days int, micros int64, tz object.Value) *dateTime {
	carry, micros := splitDays(v.at.micros + micros)
	day := v.calendarDay
	if days += carry; days != 0 {
		ordinal := int(day.ordinal) + days
		if !isOrdinal(ordinal) {
			return nil
		}
		day = dayOf(ordinal)
	}
	return newPlainDateTime(day, dayTime{micros: micros, tz: tz})
}

// shifted returns the wall time some days and microseconds after v's, in the zone tz.
func (v *dateTime) shifted(t *object.Thread, days int, micros int64, tz object.Value) (object.Value, error) {
	if v.Value().Is(dateTimeType) {
		if moved := v.moved(days, micros, tz); moved != nil {
			return moved.Value(), nil
		}
	}
	ordinal, micros := splitDays(v.wall() + micros)
	if err := checkOrdinal(ordinal + days); err != nil {
		return object.Nil, err
	}
	return makeDateTime(t, v.Type(), civilOf(ordinal+days), reading{clockOf(micros, 0), tz})
}

func addToDateTime(t *object.Thread, a, b object.Value) (object.Value, error) {
	if v := quickShift(a, b, 1); !v.IsNil() {
		return v, nil
	} else if _, ok := asDelta(a); ok {
		a, b = b, a
	}
	v, isDateTime := asDateTime(a)
	if by, isDelta := asDelta(b); isDateTime && isDelta {
		return v.shifted(t, by.days, by.micros, v.at.tz)
	}
	return object.NotImplemented, nil
}

func subtractFromDateTime(t *object.Thread, a, b object.Value) (object.Value, error) {
	if v := quickSubtract(a, b); !v.IsNil() {
		return v, nil
	}
	x, ok := asDateTime(a)
	if !ok {
		return object.NotImplemented, nil
	}
	if y, ok := asDateTime(b); ok {
		ahead, comparable, err := relativeOffset(t, x, y)
		if err == nil && !comparable {
			err = cannotSubtractMixed()
		}
		return makeDelta(0, x.wall()-ahead-y.wall()).Value(), err
	}
	if by, ok := asDelta(b); ok {
		return x.shifted(t, -by.days, -by.micros, x.at.tz)
	}
	return object.NotImplemented, nil
}

func cannotSubtractMixed() error {
	return object.TypeError.Errorf("can't subtract offset-naive and offset-aware datetimes")
}
