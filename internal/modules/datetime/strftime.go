package datetime

import (
	"fmt"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/localtime"
	"github.com/gorgon-py/gorgon/internal/object"
)

// callLibrary calls a function of a module.
func callLibrary(t *object.Thread, module, name string, args ...object.Value) (object.Value, error) {
	function, err := object.ImportFrom(t, module, name)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, function, args...)
}

// strptime declares the class method of the named type.
func strptime(typeName string) bind.Def {
	return bind.F3("strptime($type, string, format, /)", func(t *object.Thread, cls object.Value, s, format *object.Str) (object.Value, error) {
		return callLibrary(t, "_strptime", "_strptime_datetime_"+typeName, cls, s.Value(), format.Value())
	})
}

func ctime(ordinal int32, micros int64) object.Value {
	return str(midnight(int(ordinal)).Add(time.Duration(micros) * time.Microsecond).Format(time.ANSIC))
}

func timeTuple(t *object.Thread, ordinal int, micros int64, dst int) (object.Value, error) {
	c, at := civilOf(ordinal), clockOf(micros, 0)
	var fields []object.Value
	for _, n := range [...]int{c.year, c.month, c.day, at.hour, at.minute, at.second, weekday(ordinal), midnight(ordinal).YearDay(), dst} {
		fields = append(fields, object.Int(n))
	}
	return callLibrary(t, "time", "struct_time", tuple(fields...))
}

func localTimeTuple(t *object.Thread, v *dateTime) (object.Value, error) {
	_, saving, err := ask(t, v, nameDST)
	if err != nil {
		return object.Nil, err
	}
	dst := -1
	if saving.micros != 0 {
		dst = 1
	} else if saving.known {
		dst = 0
	}
	return timeTuple(t, int(v.ordinal), v.at.micros, dst)
}

func utcTimeTuple(t *object.Thread, v *dateTime) (object.Value, error) {
	o, err := utcOffset(t, v)
	ordinal, micros := splitDays(v.wall() - o.micros)
	if err == nil {
		err = checkOrdinal(ordinal)
	}
	if err != nil {
		return object.Nil, err
	}
	return timeTuple(t, ordinal, micros, 0)
}

func formatBySpec(t *object.Thread, v object.Value, spec *object.Str) (object.Value, error) {
	if spec.Len() > 0 {
		return object.CallMethod(t, v, nameStrftime, spec.Value())
	}
	s, err := object.StrOf(t, v)
	return s.Value(), err
}

var nameStrftime, nameTimeTuple = object.Intern("strftime"), object.Intern("timetuple")

// isPlainFormat reports whether a format has only conversions of the date and the time of day,
// on which datetime and time.strftime agree from the year 1000 on.
func isPlainFormat(format string) bool {
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return true
		} else if rest == "" || strings.IndexByte("YmdHMSaAbBIpjyeFT%", rest[0]) < 0 {
			return false
		}
		format = rest[1:]
	}
}

// plainFields returns the fields of a date or datetime whose timetuple would run no Python code.
func plainFields(d *date) (f localtime.Fields, ok bool) {
	var at clock
	if d.Value().Is(dateTimeType) {
		v := object.Unchecked[dateTime](d.Value())
		at, ok = v.at.clock(), v.at.tz.IsNone() || v.at.tz.Is(timeZoneType)
	} else {
		ok = d.Value().Is(dateType)
	}
	ordinal := int(d.ordinal)
	c := civilOf(ordinal)
	return localtime.Fields{
		Year: c.year, Month: c.month, Day: c.day, Hour: at.hour, Minute: at.minute, Second: at.second,
		Weekday: (weekday(ordinal) + 1) % 7, YearDay: ordinal - civil{c.year, 1, 1}.ordinal() + 1,
	}, ok && c.year >= 1000
}

func formatDate(t *object.Thread, d *date, format *object.Str) (object.Value, error) {
	if f, ok := plainFields(d); ok && isPlainFormat(format.String()) {
		return str(f.Format(format.String(), time.UTC)), nil
	}
	fields, err := object.CallMethod(t, d.Value(), nameTimeTuple)
	if err != nil {
		return object.Nil, err
	}
	var v timed = &timeOfDay{at: dayTime{tz: object.None}}
	if withTime, ok := asDateTime(d.Value()); ok {
		v = withTime
	}
	return strftime(t, format.String(), fields, int(d.ordinal), v)
}

func formatTime(t *object.Thread, v *timeOfDay, format *object.Str) (object.Value, error) {
	ordinal := civil{1900, 1, 1}.ordinal()
	fields, err := timeTuple(t, ordinal, v.at.micros, -1)
	if err != nil {
		return object.Nil, err
	}
	return strftime(t, format.String(), fields, ordinal, v)
}

// strftime fills in the conversions that time.strftime lacks or does otherwise, and leaves it the rest.
func strftime(t *object.Thread, format string, fields object.Value, ordinal int, v timed) (object.Value, error) {
	var prepared strings.Builder
	for {
		literal, rest, _ := strings.Cut(format, "%")
		if rest == "" {
			return callLibrary(t, "time", "strftime", str(prepared.String()+format), fields)
		}
		conversion := rest[:1]
		if strings.HasPrefix(rest, ":z") {
			conversion = ":z"
		}
		replacement, err := convert(t, conversion, ordinal, v)
		if err != nil {
			return object.Nil, err
		}
		prepared.WriteString(literal)
		prepared.WriteString(replacement)
		format = rest[len(conversion):]
	}
}

// convert returns the format that stands for a conversion.
func convert(t *object.Thread, conversion string, ordinal int, v timed) (string, error) {
	switch conversion {
	case "f":
		return fmt.Sprintf("%06d", v.dayTime().clock().microsecond), nil
	case ":z":
		o, err := utcOffset(t, v)
		return string(o.appendISO(nil)), err
	case "z":
		withColons, err := convert(t, ":z", ordinal, v)
		return strings.ReplaceAll(withColons, ":", ""), err
	case "Z":
		name, err := zoneName(t, v)
		if err != nil || name.IsNone() {
			return "", err
		}
		return escapePercents(t, name)
	case "F":
		return string(civilOf(ordinal).appendISO(nil)), nil
	case "Y":
		return string(civilOf(ordinal).appendISO(nil)[:4]), nil
	case "C":
		return string(appendPair(nil, civilOf(ordinal).year/100)), nil
	case "G":
		year, _ := midnight(ordinal).ISOWeek()
		return fmt.Sprintf("%04d", year), nil
	}
	return "%" + conversion, nil
}

func escapePercents(t *object.Thread, name object.Value) (string, error) {
	escaped, err := object.CallMethod(t, name, object.Intern("replace"), str("%"), str("%%"))
	if err != nil {
		return "", err
	}
	if s, ok := object.AsStr(escaped); ok {
		return s.String(), nil
	}
	return "", object.TypeError.Errorf("tzname.replace() did not return a string")
}
