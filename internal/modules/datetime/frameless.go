package datetime

import (
	"cmp"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The short ways that machine code takes for the exact types; see ops.Frameless.

type value = object.Value

func init() {
	addReader("datetime.date.year", dateType, func(d *date) value { return object.SmallInt(int(d.year)) })
	addReader("datetime.date.month", dateType, func(d *date) value { return object.SmallInt(int(d.month)) })
	addReader("datetime.date.day", dateType, func(d *date) value { return object.SmallInt(int(d.day)) })
	addReader("datetime.date.weekday", dateType, func(d *date) value { return object.SmallInt(weekday(int(d.ordinal))) })
	addReader("datetime.date.toordinal", dateType, func(d *date) value { return object.SmallInt(int(d.ordinal)) })
	addReader("datetime.datetime.hour", dateTimeType, func(v *dateTime) value { return object.SmallInt(v.at.clock().hour) })
	addReader("datetime.datetime.minute", dateTimeType, func(v *dateTime) value { return object.SmallInt(v.at.clock().minute) })
	addReader("datetime.datetime.second", dateTimeType, func(v *dateTime) value { return object.SmallInt(v.at.clock().second) })
	addReader("datetime.datetime.tzinfo", dateTimeType, func(v *dateTime) value { return v.at.tz })
	addReader("datetime.datetime.date", dateTimeType, (*dateTime).plainDate)
	addReader("datetime.timedelta.days", deltaType, func(d *delta) value { return object.SmallInt(d.days) })
	addReader("datetime.timedelta.seconds", deltaType, func(d *delta) value { return object.SmallInt(d.seconds()) })
	addReader("datetime.timedelta.total_seconds", deltaType, (*delta).quickSeconds)

	addOperator("datetime.datetime.__add__", dateTimeType, func(a, b value) value { return quickShift(a, b, 1) })
	addOperator("datetime.datetime.__sub__", nil, quickSubtract)
	addOperator("datetime.date.__add__", dateType, func(a, b value) value { return quickShiftDate(a, b, 1) })
	addOperator("datetime.date.__sub__", nil, quickSubtractDate)
	addOperator("datetime.timedelta.__add__", deltaType, func(a, b value) value { return quickSum(a, b, 1) })
	addOperator("datetime.timedelta.__sub__", deltaType, func(a, b value) value { return quickSum(a, b, -1) })
	for op, name := range object.CompareNames {
		for _, typ := range [...]string{"datetime.date.", "datetime.datetime.", "datetime.timedelta."} {
			ops.AddFrameless(typ+name.String(), 2, ops.Frameless{Returns: object.BoolType, Func: func(_ *object.Thread, a, b, _, _ value) value {
				if order, ok := quickOrder(a, b); ok {
					return object.Bool(object.CompareOp(op).Holds(order))
				}
				return object.Nil
			}})
		}
	}
}

func addReader[T any](name string, typ *object.Type, get func(*T) value) {
	ops.AddFrameless(name, 1, ops.Frameless{Func: func(_ *object.Thread, v, _, _, _ value) value {
		if v.Is(dateTimeType) && typ == dateType || v.Is(typ) {
			return get(object.Unchecked[T](v))
		}
		return object.Nil
	}})
}

func addOperator(name string, returns *object.Type, operate func(a, b value) value) {
	ops.AddFrameless(name, 2, ops.Frameless{Returns: returns, Func: func(_ *object.Thread, a, b, _, _ value) value { return operate(a, b) }})
}

// quickDistance returns x - y in microseconds, if their zones are the same or both fixed.
func quickDistance(x, y *dateTime) (micros int64, ok bool) {
	if micros = x.wall() - y.wall(); x.at.tz == y.at.tz {
		return micros, true
	} else if !x.at.tz.Is(timeZoneType) || !y.at.tz.Is(timeZoneType) {
		return 0, false
	}
	return micros - asTimeZone(x.at.tz).micros + asTimeZone(y.at.tz).micros, true
}

func quickOrder(a, b value) (order int, ok bool) {
	switch {
	case a.Is(dateTimeType) && b.Is(dateTimeType):
		micros, ok := quickDistance(object.Unchecked[dateTime](a), object.Unchecked[dateTime](b))
		return int(micros), ok
	case a.Is(dateType) && b.Is(dateType):
		return int(object.Unchecked[date](a).ordinal - object.Unchecked[date](b).ordinal), true
	case a.Is(deltaType) && b.Is(deltaType):
		x, y := object.Unchecked[delta](a), object.Unchecked[delta](b)
		return cmp.Or(x.days-y.days, int(x.micros-y.micros)), true
	}
	return 0, false
}

func quickShift(a, b value, sign int) value {
	if !a.Is(dateTimeType) || !b.Is(deltaType) {
		return object.Nil
	}
	v, by := object.Unchecked[dateTime](a), object.Unchecked[delta](b)
	if moved := v.moved(sign*by.days, int64(sign)*by.micros, v.at.tz); moved != nil {
		return moved.Value()
	}
	return object.Nil
}

func quickSubtract(a, b value) value {
	if !a.Is(dateTimeType) || !b.Is(dateTimeType) {
		return quickShift(a, b, -1)
	} else if micros, ok := quickDistance(object.Unchecked[dateTime](a), object.Unchecked[dateTime](b)); ok {
		return makeDelta(0, micros).Value()
	}
	return object.Nil
}

func quickShiftDate(a, b value, sign int) value {
	if !a.Is(dateType) || !b.Is(deltaType) {
		return object.Nil
	}
	if ordinal := int(object.Unchecked[date](a).ordinal) + sign*object.Unchecked[delta](b).days; isOrdinal(ordinal) {
		return newPlainDate(dayOf(ordinal))
	}
	return object.Nil
}

func quickSubtractDate(a, b value) value {
	if a.Is(dateType) && b.Is(dateType) {
		return makeDelta(int(object.Unchecked[date](a).ordinal-object.Unchecked[date](b).ordinal), 0).Value()
	}
	return quickShiftDate(a, b, -1)
}

func quickSum(a, b value, sign int) value {
	if !a.Is(deltaType) || !b.Is(deltaType) {
		return object.Nil
	}
	x, y := object.Unchecked[delta](a), object.Unchecked[delta](b)
	if sum := makeDelta(x.days+sign*y.days, x.micros+int64(sign)*y.micros); -maxDays <= sum.days && sum.days <= maxDays {
		return sum.Value()
	}
	return object.Nil
}
