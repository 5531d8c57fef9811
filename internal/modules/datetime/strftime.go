package datetime

import (
	"fmt"
	"strings"
	"time"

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
	if spec.Len() > 0 && (v.Is(dateTimeType) || v.Is(dateType)) {
		return formatDate(t, object.Unchecked[date](v), spec)
	} else if spec.Len() > 0 {
		return object.CallMethod(t, v, nameStrftime, spec.Value())
	}
	s, err := object.StrOf(t, v)
	return s.Value(), err
}

var nameStrftime, nameTimeTuple = object.Intern("strftime"), object.Intern("timetuple")

// appendPlain formats a date from the year 1000 on, whose timetuple would run no Python
// code. It reports false for any other, and for all but the common conversions.
func appendPlain(t *object.Thread, out []byte, d *date, format string) (_ []byte, ok bool) {
	at := dayTime{tz: object.None}
	if d.Value().Is(dateTimeType) {
		at = object.Unchecked[dateTime](d.Value()).at
	} else if !d.Value().Is(dateType) {
		return nil, false
	}
	if d.year < 1000 || !at.tz.IsNone() && !at.tz.Is(timeZoneType) && !at.tz.Is(zoneInfoType) {
		return nil, false
	}
	c := at.clock()
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			out = append(out, format[i])
		} else if i++; i == len(format) {
			return nil, false
		} else if format[i] == 'z' && !at.tz.IsNone() {
			o, err := utcOffset(t, object.Unchecked[dateTime](d.Value()))
			if err != nil || o.micros%minute != 0 {
				return nil, false
			}
			shown := o.appendISO(make([]byte, 0, longestISO))
			out = append(append(out, shown[:len("+00")]...), shown[len("+00:"):]...)
		} else if out, ok = appendConversion(out, format[i], d, &c); !ok {
			return nil, false
		}
	}
	return out, true
}

func appendConversion(out []byte, conversion byte, d *date, c *clock) (_ []byte, ok bool) {
	dayName := func() string { return time.Weekday((weekday(int(d.ordinal)) + 1) % 7).String() }
	switch conversion {
	case 'Y':
		return appendPair(appendPair(out, int(d.year)/100), int(d.year)), true
	case 'y':
		return appendPair(out, int(d.year)), true
	case 'm':
		return appendPair(out, int(d.month)), true
	case 'd':
		return appendPair(out, int(d.day)), true
	case 'j':
		dayOfYear := int(d.ordinal) - civil{int(d.year), 1, 0}.ordinal()
		return appendPair(append(out, byte('0'+dayOfYear/100)), dayOfYear), true
	case 'F':
		return d.civil().appendISO(out), true
	case 'H':
		return appendPair(out, c.hour), true
	case 'I':
		return appendPair(out, (c.hour+11)%12+1), true
	case 'p':
		return append(out, "AP"[c.hour/12], 'M'), true
	case 'M':
		return appendPair(out, c.minute), true
	case 'S':
		return appendPair(out, c.second), true
	case 'f':
		return c.appendMicroseconds(out), true
	case 'T':
		return c.appendISO(out, toSeconds), true
	case 'a':
		return append(out, dayName()[:3]...), true
	case 'A':
		return append(out, dayName()...), true
	case 'b':
		return append(out, time.Month(d.month).String()[:3]...), true
	case 'B':
		return append(out, time.Month(d.month).String()...), true
	case '%':
		return append(out, '%'), true
	}
	return out, false
}

func formatDate(t *object.Thread, d *date, format *object.Str) (object.Value, error) {
	if out, ok := appendPlain(t, make([]byte, 0, 64), d, format.String()); ok {
		return object.NewStrFromBytes(out).Value(), nil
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
		return string(v.dayTime().clock().appendMicroseconds(nil)), nil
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
		year, _ := isoWeek(ordinal)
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
