package datetime

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/object"
)

type date struct {
	object.Header
	calendarDay
}

type calendarDay struct {
	ordinal    int32
	year       int16
	month, day int8
}

var dateType = object.NewType[date]("datetime.date", object.ObjectType, object.Subclassable)

func init() {
	slots := object.Slots{Repr: dateRepr, Str: callingMethod("isoformat"), Compare: compareDates}
	slots = slots.Hashing(hashDate)
	slots.QuickOrder = quickOrder
	slots.Binary[object.Add], slots.Binary[object.Sub] = addToDate, subtractFromDate
	dateType.Define(object.Spec{Doc: "A day of the proleptic Gregorian calendar.", Slots: slots, Members: dateMembers})
}

func hashDate(v object.Value) int64 { return hashMoment(int64(object.Unchecked[date](v).ordinal)) }

func dateMembers() []object.Member {
	const replaceParameters = "($self, /, year=?, month=?, day=?)"
	return []object.Member{
		bind.New(bind.Many("date($type, /, year, month=?, day=?)", newDate)),
		bind.F1("today($type, /)", today),
		bind.F2("fromtimestamp($type, timestamp, /)", dateFromTimestamp),
		bind.F2("fromordinal($type, ordinal, /)", fromOrdinal),
		bind.F2("fromisoformat($type, string, /)", dateFromISO),
		bind.Many("fromisocalendar($type, /, year, week, day)", fromISOCalendar),
		strptime("date"),
		intAttribute("year", func(d *date) int { return int(d.year) }),
		intAttribute("month", func(d *date) int { return int(d.month) }),
		intAttribute("day", func(d *date) int { return int(d.day) }),
		method("toordinal", func(d *date) object.Value { return object.Int(int(d.ordinal)) }),
		method("weekday", func(d *date) object.Value { return object.Int(weekday(int(d.ordinal))) }),
		method("isoweekday", func(d *date) object.Value { return object.Int(weekday(int(d.ordinal)) + 1) }),
		bind.F1("isocalendar($self, /)", isoCalendar),
		method("isoformat", func(d *date) object.Value {
			return object.NewStrFromBytes(d.civil().appendISO(make([]byte, 0, longestISO))).Value()
		}),
		method("ctime", func(d *date) object.Value { return ctime(d.ordinal, 0) }),
		bind.F1("timetuple($self, /)", func(t *object.Thread, d *date) (object.Value, error) {
			return timeTuple(t, int(d.ordinal), 0, -1)
		}),
		bind.F2("strftime($self, /, format)", formatDate),
		bind.F2("__format__($self, format, /)", formatBySpec),
		bind.Many("replace"+replaceParameters, replaceDate),
		bind.Many("__replace__"+replaceParameters, replaceDate),
		method("__reduce__", func(d *date) object.Value { return reduction(d.Value(), d.civil().appendState(nil, 0), object.None) }),
		bind.Const("min", allocDate(nil, dateType, civilOf(1))),
		bind.Const("max", allocDate(nil, dateType, civilOf(maxOrdinal))),
		bind.Const("resolution", makeDelta(1, 0)),
	}
}

func (d *date) civil() civil { return civil{int(d.year), int(d.month), int(d.day)} }

func (c civil) at(ordinal int) calendarDay {
	return calendarDay{int32(ordinal), int16(c.year), int8(c.month), int8(c.day)}
}

func dayOf(ordinal int) calendarDay { return civilOf(ordinal).at(ordinal) }

func newPlainDate(day calendarDay) object.Value {
	d := (*date)(blocks.Bytes(int(unsafe.Sizeof(date{})))) // the type needs no pointer to keep it alive
	d.Header, d.calendarDay = dateType.ObjectHeader(), day
	return d.Value()
}

func allocDate(t *object.Thread, cls *object.Type, c civil) object.Value {
	if cls == dateType {
		return newPlainDate(c.at(c.ordinal()))
	}
	d := object.New[date](t, cls)
	d.calendarDay = c.at(c.ordinal())
	return d.Value()
}

// asPlainDate returns v if it is a date and not a datetime.
func asPlainDate(v object.Value) (*date, bool) {
	if v.Is(dateType) {
		return object.Unchecked[date](v), true
	}
	d, ok := object.Cast[date](v, dateType)
	return d, ok && !dateTimeType.Accepts(v)
}

// makeDate makes an instance of cls, through its constructor if it is a subclass.
func makeDate(t *object.Thread, cls *object.Type, c civil) (object.Value, error) {
	if cls != dateType {
		return object.Call(t, cls.Value(), object.Int(c.year), object.Int(c.month), object.Int(c.day))
	}
	if err := c.check(); err != nil {
		return object.Nil, err
	}
	return allocDate(t, cls, c), nil
}

func newDate(t *object.Thread, args []object.Value) (object.Value, error) {
	var c civil
	state, err := dateLayout.stateIn(t, args[1], args[2].IsNil())
	if state != "" {
		c, _ = civilFromState(state)
	} else if err == nil {
		err = c.readRequired(t, args[1:])
	}
	if err == nil {
		err = c.check()
	}
	if err != nil {
		return object.Nil, err
	}
	return allocDate(t, object.Unchecked[object.Type](args[0]), c), nil
}

func (c *civil) read(t *object.Thread, args []object.Value) error {
	return readFields(t, args, &c.year, &c.month, &c.day)
}

func (c *civil) readRequired(t *object.Thread, args []object.Value) error {
	if err := c.read(t, args); err != nil || !args[0].IsNil() && !args[1].IsNil() && !args[2].IsNil() {
		return err
	}
	missing := slices.Index(args, object.Nil)
	return object.TypeError.Errorf("function missing required argument '%s' (pos %d)", [...]string{"year", "month", "day"}[missing], missing+1)
}

func replaceDate(t *object.Thread, args []object.Value) (object.Value, error) {
	c := object.Unchecked[date](args[0]).civil()
	if err := c.read(t, args[1:]); err != nil {
		return object.Nil, err
	}
	return makeDate(t, args[0].Type(), c)
}

func fromOrdinal(t *object.Thread, cls *object.Type, ordinal int32) (object.Value, error) {
	if ordinal < 1 {
		return object.Nil, object.ValueError.Errorf("ordinal must be >= 1")
	}
	return makeDate(t, cls, civilOf(int(ordinal)))
}

func fromISOCalendar(t *object.Thread, args []object.Value) (object.Value, error) {
	var year, week, isoWeekday int
	if err := readFields(t, args[1:], &year, &week, &isoWeekday); object.ErrorIs(err, object.OverflowError) {
		return object.Nil, object.ValueError.Errorf("ISO calendar component out of range")
	} else if err != nil {
		return object.Nil, err
	}
	c, err := fromISOWeek(year, week, isoWeekday)
	if err != nil {
		return object.Nil, err
	}
	return makeDate(t, object.Unchecked[object.Type](args[0]), c)
}

func dateRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	d := object.Unchecked[date](v)
	return str(fmt.Sprintf("%s(%d, %d, %d)", v.TypeName(), d.year, d.month, d.day)), nil
}

func compareDates(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x, aIsDate := asPlainDate(a)
	if y, bIsDate := asPlainDate(b); aIsDate && bIsDate {
		return object.Bool(op.Holds(cmp.Compare(x.ordinal, y.ordinal))), nil
	}
	return object.NotImplemented, nil
}

func addToDate(t *object.Thread, a, b object.Value) (object.Value, error) {
	if _, ok := asDelta(a); ok {
		a, b = b, a
	}
	return shiftDate(t, a, b, 1)
}

func subtractFromDate(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, aIsDate := asPlainDate(a)
	if y, bIsDate := asPlainDate(b); aIsDate && bIsDate {
		return makeDelta(int(x.ordinal-y.ordinal), 0).Value(), nil
	}
	return shiftDate(t, a, b, -1)
}

func shiftDate(t *object.Thread, a, b object.Value, sign int) (object.Value, error) {
	d, isDate := asPlainDate(a)
	by, isDelta := asDelta(b)
	if !isDate || !isDelta {
		return object.NotImplemented, nil
	}
	ordinal := int(d.ordinal) + sign*by.days
	if err := checkOrdinal(ordinal); err != nil {
		return object.Nil, err
	}
	return makeDate(t, d.Type(), civilOf(ordinal))
}
