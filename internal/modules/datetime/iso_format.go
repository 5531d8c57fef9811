package datetime

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The lengths of a time of day in ISO 8601, by its last field.
const (
	toHours        = len("00")
	toMinutes      = len("00:00")
	toSeconds      = len("00:00:00")
	toMilliseconds = len("00:00:00.000")
	toMicroseconds = len("00:00:00.000000")

	longestISO = len("0000-00-00T+") + 2*toMicroseconds
)

var timespecs = map[string]int{
	"hours": toHours, "minutes": toMinutes, "seconds": toSeconds, "milliseconds": toMilliseconds, "microseconds": toMicroseconds,
}

// appendPair appends the last two digits of n.
func appendPair(b []byte, n int) []byte {
	return append(b, byte('0'+uint32(n)/10%10), byte('0'+uint32(n)%10))
}

func (c civil) appendISO(b []byte) []byte {
	b = appendPair(appendPair(b, c.year/100), c.year)
	return appendPair(append(appendPair(append(b, '-'), c.month), '-'), c.day)
}

func (c clock) appendISO(b []byte, length int) []byte {
	start := len(b)
	b = append(appendPair(append(appendPair(b, c.hour), ':'), c.minute), ':')
	if b = appendPair(b, c.second); length > toSeconds {
		b = c.appendMicroseconds(append(b, '.'))
	}
	return b[:start+length]
}

func (c clock) appendMicroseconds(b []byte) []byte {
	return appendPair(appendPair(appendPair(b, c.microsecond/10000), c.microsecond/100), c.microsecond)
}

func (c clock) autoLength() int {
	if c.microsecond != 0 {
		return toMicroseconds
	}
	return toSeconds
}

// appendISO appends nothing for an offset that is not known.
func (o offset) appendISO(b []byte) []byte {
	if !o.known {
		return b
	}
	sign := byte('+')
	if o.micros < 0 {
		sign, o.micros = '-', -o.micros
	}
	c, length := clockOf(o.micros, 0), toMinutes
	if o.micros%minute != 0 {
		length = c.autoLength()
	}
	return c.appendISO(append(b, sign), length)
}

// finishISO returns b followed by v's time of day and offset.
func finishISO(t *object.Thread, b []byte, v timed, timespec string) (object.Value, error) {
	c := v.dayTime().clock()
	length := c.autoLength()
	if timespec != "auto" {
		if length = timespecs[timespec]; length == 0 {
			return object.Nil, object.ValueError.Errorf("Unknown timespec value")
		}
	}
	o, err := utcOffset(t, v)
	return object.NewStrFromBytes(o.appendISO(c.appendISO(b, length))).Value(), err
}

func dateTimeISO(t *object.Thread, v *dateTime, sep object.Value, timespec string) (object.Value, error) {
	const what, want = "isoformat() argument 1", "a unicode character"
	separator, ok := object.AsStr(sep)
	if !ok {
		return object.Nil, bind.WrongType(what, want, sep)
	} else if separator.Len() != 1 {
		return object.Nil, object.TypeError.Errorf("%s must be %s, not a string of length %d", what, want, separator.Len())
	}
	return finishISO(t, append(v.civil().appendISO(make([]byte, 0, longestISO)), separator.String()...), v, timespec)
}
