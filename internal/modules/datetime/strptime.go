package datetime

import (
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// strptime declares the class method of the named type. The library's parser
// takes whatever is not a whole date with full-width fields, and words all errors.
func strptime(typeName string) bind.Def {
	return bind.F3("strptime($type, string, format, /)", func(t *object.Thread, cls object.Value, s, format *object.Str) (object.Value, error) {
		if c, r, ok := scanFormatted(s.String(), format.String()); ok && cls == dateTimeType.Value() {
			return allocDateTime(t, dateTimeType, c, r.dayTime()).Value(), nil
		} else if ok && cls == dateType.Value() {
			return allocDate(t, dateType, c), nil
		}
		return callLibrary(t, "_strptime", "_strptime_datetime_"+typeName, cls, s.Value(), format.Value())
	})
}

func scanFormatted(source, format string) (c civil, r reading, ok bool) {
	s, seen := scanner{rest: source}, uint64(0)
	r.tz = object.None
	for i := 0; i < len(format) && !s.failed; i++ {
		if format[i] != '%' || i+1 == len(format) {
			s.require(format[i] != '%' && s.skip(format[i]))
			continue
		}
		i++
		field := uint64(1) << (s.field(format[i], &c, &r) % 64)
		s.require(seen&field == 0)
		seen |= field
	}
	return c, r, !s.failed && s.rest == "" && c.isValid() && r.clock.check() == nil
}

// field reads one conversion, and returns the usual letter for the field that it sets.
func (s *scanner) field(conversion byte, c *civil, r *reading) byte {
	switch conversion {
	case 'Y':
		c.year = s.number(4)
	case 'y':
		const firstYear = 1969
		c.year = firstYear + (s.number(2)+100-firstYear%100)%100
		return 'Y'
	case 'm':
		c.month = s.number(2)
	case 'b':
		c.month = s.shortMonth()
		return 'm'
	case 'd':
		c.day = s.number(2)
	case 'H':
		r.hour = s.number(2)
	case 'M':
		r.minute = s.number(2)
	case 'S':
		r.second = s.number(2)
	case 'f':
		r.microsecond, _ = s.fraction()
	case 'z':
		r.tz = s.finalZone()
	default:
		s.failed = true
	}
	return conversion
}

func (s *scanner) shortMonth() int {
	for month := time.January; month <= time.December; month++ {
		if rest, found := strings.CutPrefix(s.rest, month.String()[:3]); found {
			s.rest = rest
			return int(month)
		}
	}
	return 0
}

// finalZone reads Z, or hours and minutes, which must end the text.
func (s *scanner) finalZone() object.Value {
	micros := 0
	if !s.skip('Z') {
		sign := 1
		if !s.skip('+') {
			s.require(s.skip('-'))
			sign = -1
		}
		hours := s.number(2)
		s.skip(':')
		minutes := s.number(2)
		s.require(hours < 24 && minutes < 60)
		micros = sign * (hours*hour + minutes*minute)
	}
	if s.require(s.rest == ""); s.failed {
		return object.None
	}
	return unnamedZone(int64(micros)).Value()
}
