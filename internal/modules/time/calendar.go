package time

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/localtime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var structTime = structseq.New(structseq.Spec{
	Name:   "time.struct_time",
	Doc:    "The time value as returned by gmtime(), localtime(), and strptime(), and accepted by asctime(), mktime() and strftime().",
	Fields: "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst", Hidden: "tm_zone tm_gmtoff",
})

const timeTupleSize = 9

var greenwich = time.FixedZone("GMT", 0)

func addCalendar(t *object.Thread, m *object.Module) {
	m.Add(t, structTime, bind.Const("_STRUCT_TM_ITEMS", timeTupleSize+2),
		bind.F1("gmtime(seconds=None, /)", func(t *object.Thread, when object.Value) (object.Value, error) { return brokenDown(t, when, greenwich) }),
		bind.F1("localtime(seconds=None, /)", func(t *object.Thread, when object.Value) (object.Value, error) {
			return brokenDown(t, when, object.LocalZone(t))
		}),
		bind.F1("mktime(tuple, /)", makeTime),
		bind.F2("strftime(format, tuple=?, /)", format),
		bind.F1("asctime(tuple=?, /)", func(t *object.Thread, tuple object.Value) (object.Value, error) {
			return asctime(checkedFields(t, "asctime", tuple))
		}),
		bind.F1("ctime(seconds=None, /)", func(t *object.Thread, when object.Value) (object.Value, error) {
			return asctime(split(t, when, object.LocalZone(t)))
		}),
		bind.F1("strptime(*args)", func(t *object.Thread, args *object.Tuple) (object.Value, error) {
			parse, err := object.ImportFrom(t, "_strptime", "_strptime_time")
			if err != nil {
				return object.Nil, err
			}
			return object.Call(t, parse, args.Items()...)
		}),
		bind.F0("tzset()", func(t *object.Thread) (object.Value, error) {
			loadZone(t, m)
			return object.None, nil
		}))
	loadZone(t, m)
}

// zoneTimes returns the standard and the summer time of this year.
func zoneTimes(t *object.Thread) (standard, summer localtime.Fields) {
	sample := func(month time.Month) localtime.Fields {
		f, _ := localtime.Split(time.Date(t.Runtime.Host.Now().UTC().Year(), month, 1, 0, 0, 0, 0, time.UTC).Unix(), object.LocalZone(t))
		return f
	}
	if standard, summer = sample(time.January), sample(time.July); standard.Offset > summer.Offset {
		return summer, standard
	}
	return standard, summer
}

func loadZone(t *object.Thread, m *object.Module) {
	object.ReloadLocalZone(t)
	standard, summer := zoneTimes(t)
	m.Set(t, "timezone", object.Int(-standard.Offset))
	m.Set(t, "altzone", object.Int(-summer.Offset))
	m.Set(t, "daylight", object.Int(min(summer.Offset-standard.Offset, 1)))
	m.Set(t, "tzname", object.NewTuple(oscall.FSDecode(standard.Zone).Value(), oscall.FSDecode(summer.Zone).Value()).Value())
}

func split(t *object.Thread, when object.Value, zone *time.Location) (f localtime.Fields, err error) {
	instant := t.Runtime.Host.Now().Unix()
	if !when.IsNone() {
		if instant, err = oscall.Timestamp(t, when); err != nil {
			return f, err
		}
	}
	f, ok := localtime.Split(instant, zone)
	if !ok {
		return f, object.OSErrorFrom(t, unix.EOVERFLOW)
	}
	f.Zone = oscall.FSDecode(f.Zone).String()
	return f, nil
}

func brokenDown(t *object.Thread, when object.Value, zone *time.Location) (object.Value, error) {
	f, err := split(t, when, zone)
	if err != nil {
		return object.Nil, err
	}
	return structTime.Make(t, object.Int(f.Year), object.Int(f.Month), object.Int(f.Day), object.Int(f.Hour), object.Int(f.Minute), object.Int(f.Second),
		object.Int((f.Weekday+6)%7), object.Int(f.YearDay), object.Int(f.DST), object.NewStr(f.Zone).Value(), object.Int(f.Offset)), nil
}

func parseFields(t *object.Thread, function string, v object.Value) (f localtime.Fields, err error) {
	tuple, ok := object.AsTuple(v)
	if !ok {
		return f, object.TypeError.Errorf("Tuple or struct_time argument required")
	} else if tuple.Len() != timeTupleSize {
		return f, object.TypeError.Errorf("%s(): illegal time tuple argument", function)
	}
	for i, field := range []*int{&f.Year, &f.Month, &f.Day, &f.Hour, &f.Minute, &f.Second, &f.Weekday, &f.YearDay, &f.DST} {
		if *field, err = object.Size(t, tuple.At(i), nil); err != nil {
			return f, err
		} else if *field > math.MaxInt32 {
			return f, object.OverflowError.Errorf("signed integer is greater than maximum")
		} else if *field < math.MinInt32 {
			return f, object.OverflowError.Errorf("signed integer is less than minimum")
		}
	}
	if f.Year < localtime.MinYear {
		return f, object.OverflowError.Errorf("year out of range")
	}
	f.Weekday = (f.Weekday + 1) % 7
	if v.Type() == structTime.Type {
		extra := tuple.Hidden(2)
		if zone, ok := object.AsStr(extra[0]); ok {
			f.Zone = zone.String()
		}
		if !extra[1].IsNone() {
			f.Offset, err = oscall.CInt(t, extra[1])
		}
	}
	return f, err
}

// checkedFields is parseFields for formatting, where tuple may be Nil for now.
func checkedFields(t *object.Thread, function string, tuple object.Value) (localtime.Fields, error) {
	if tuple.IsNil() {
		return split(t, object.None, object.LocalZone(t))
	}
	f, err := parseFields(t, function, tuple)
	if err != nil {
		return f, err
	}
	for _, c := range []struct {
		field       *int
		least, most int
		name        string
	}{
		{&f.Month, 1, 12, "month"}, {&f.Day, 1, 31, "day of month"}, {&f.Hour, 0, 23, "hour"}, {&f.Minute, 0, 59, "minute"},
		{&f.Second, 0, 61, "seconds"}, {&f.Weekday, 0, 6, "day of week"}, {&f.YearDay, 1, 366, "day of year"},
	} {
		if *c.field < 0 || *c.field > c.most {
			return f, object.ValueError.Errorf("%s out of range", c.name)
		}
		*c.field = max(*c.field, c.least)
	}
	return f, nil
}

func asctime(f localtime.Fields, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.NewStr(f.Format("%c", time.UTC)).Value(), nil
}

func format(t *object.Thread, layout *object.Str, tuple object.Value) (object.Value, error) {
	f, err := checkedFields(t, "strftime", tuple)
	if err != nil {
		return object.Nil, err
	}
	if f.Zone == "" && f.DST >= 0 {
		zone, summer := zoneTimes(t)
		if f.DST > 0 {
			zone = summer
		}
		f.Zone = oscall.FSDecode(zone.Zone).String()
	}
	return object.NewStr(f.Format(layout.String(), object.LocalZone(t))).Value(), nil
}

func makeTime(t *object.Thread, tuple object.Value) (object.Value, error) {
	f, err := parseFields(t, "mktime", tuple)
	if err != nil {
		return object.Nil, err
	}
	return object.Float(float64(f.Join(object.LocalZone(t)))), nil
}
