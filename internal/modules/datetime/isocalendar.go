package datetime

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var isoCalendarType = object.NewType[object.Tuple]("datetime.IsoCalendarDate", object.TupleType, 0)

func init() {
	field := func(name string, i int) bind.Attr {
		return bind.ReadOnly(name, func(fields *object.Tuple) object.Value { return fields.Get(i) })
	}
	isoCalendarType.Define(object.Spec{
		Doc: "The year, week and weekday of a date in the calendar of ISO 8601.",
		Slots: object.Slots{Repr: func(t *object.Thread, v object.Value) (object.Value, error) {
			fields := object.Unchecked[object.Tuple](v)
			return object.Sprintf(t, "%s(year=%v, week=%v, weekday=%v)", v.TypeName(), fields.At(0), fields.At(1), fields.At(2))
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F4("IsoCalendarDate($type, /, year, week, weekday)", newISOCalendar)),
				field("year", 0), field("week", 1), field("weekday", 2),
				method("__reduce__", func(fields *object.Tuple) object.Value {
					return tuple(object.TupleType.Value(), tuple(tuple(fields.Items()...)))
				}),
			}
		},
	})
}

func newISOCalendar(t *object.Thread, cls *object.Type, year, week, isoWeekday int) (object.Value, error) {
	return object.NewTupleOf(t, cls, []object.Value{object.Int(year), object.Int(week), object.Int(isoWeekday)}).Value(), nil
}

func isoCalendar(t *object.Thread, d *date) (object.Value, error) {
	year, week := isoWeek(int(d.ordinal))
	return newISOCalendar(t, isoCalendarType, year, week, weekday(int(d.ordinal))+1)
}
