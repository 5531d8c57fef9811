package datetime

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// A scanner reads ISO 8601. Once it has failed, what it returns means nothing.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) skip(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

func (s *scanner) require(condition bool) { s.failed = s.failed || !condition }

// digits returns how many digits come next.
func (s *scanner) digits() (n int) {
	for n < len(s.rest) && s.rest[n]-'0' < 10 {
		n++
	}
	return n
}

func (s *scanner) number(width int) (n int) {
	rest := s.rest
	for i := range width {
		if i == len(rest) || rest[i]-'0' >= 10 {
			s.failed = true
			return 0
		}
		n = n*10 + int(rest[i]-'0')
	}
	s.rest = rest[width:]
	return n
}

// date reads a calendar date or a week date, with or without hyphens.
func (s *scanner) date() (c civil) {
	c.year = s.number(4)
	hyphens := s.skip('-')
	if !s.skip('W') {
		c.month = s.number(2)
		s.require(s.skip('-') == hyphens)
		c.day = s.number(2)
		return c
	}
	week, isoWeekday := s.number(2), 1
	if s.weekdayFollows(hyphens) {
		s.skip('-')
		isoWeekday = s.number(1)
	}
	c, err := fromISOWeek(c.year, week, isoWeekday)
	s.require(err == nil)
	return c
}

// weekdayFollows tells a weekday from the start of a time, since any character may separate that from a date.
func (s *scanner) weekdayFollows(hyphens bool) bool {
	if hyphens {
		return strings.HasPrefix(s.rest, "-") && (len(s.rest) <= 2 || s.rest[2]-'0' >= 10)
	}
	n := s.digits()
	return n == 1 || n > 0 && n%2 == 0
}

// clock reads hours and any later fields, with or without colons.
func (s *scanner) clock() (c clock) {
	c.hour = s.number(2)
	colons := strings.HasPrefix(s.rest, ":")
	for _, field := range [...]*int{&c.minute, &c.second} {
		if colons && !s.skip(':') || !colons && s.digits() == 0 {
			return c
		}
		*field = s.number(2)
	}
	if s.skip('.') || s.skip(',') {
		var full bool
		c.microsecond, full = s.fraction()
		s.require(full || !strings.HasPrefix(s.rest, " "))
		s.rest = s.rest[s.digits():]
	}
	return c
}

// fraction reads one to six decimals of a second.
func (s *scanner) fraction() (microseconds int, full bool) {
	const places = 6
	width := min(max(s.digits(), 1), places)
	microseconds = s.number(width)
	for range places - width {
		microseconds *= 10
	}
	return microseconds, width == places
}

func (s *scanner) offset() offset {
	if s.rest == "" {
		return offset{}
	}
	switch s.skip(' '); {
	case s.skip('Z'):
		return offset{0, true}
	case s.skip('+'):
		return offset{s.clock().micros(), true}
	}
	s.require(s.skip('-'))
	return offset{-s.clock().micros(), true}
}

func newScanner(v object.Value) (scanner, error) {
	if s, ok := object.AsStr(v); ok {
		return scanner{rest: s.String()}, nil
	}
	return scanner{}, object.TypeError.Errorf("fromisoformat: argument must be str")
}

// finish fails unless all of source has been read.
func (s *scanner) finish(t *object.Thread, source object.Value) error {
	if s.failed || s.rest != "" {
		return object.Raisef(t, object.ValueError, "Invalid isoformat string: %v", source)
	}
	return nil
}

// finishWithTime reads the time and offset that end source. Hour 24 becomes hour 0 of the next day.
func (s *scanner) finishWithTime(t *object.Thread, source object.Value) (r reading, nextDay bool, err error) {
	r = reading{s.clock(), object.None}
	o := s.offset()
	if err = s.finish(t, source); err == nil && o.known && -day < o.micros && o.micros < day {
		r.tz = unnamedZone(o.micros).Value()
	} else if err == nil && o.known {
		r.tz, err = newTimeZone(t, timeZoneType, makeDelta(0, o.micros).Value(), object.Nil)
	}
	if nextDay = r.hour == 24; nextDay && err == nil {
		if r.hour = 0; r.micros() != 0 {
			err = object.ValueError.Errorf("minute, second, and microsecond must be 0 when hour is 24")
		}
	}
	return r, nextDay, err
}

func dateFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	s, err := newScanner(source)
	if err != nil {
		return object.Nil, err
	}
	c := s.date()
	if err := s.finish(t, source); err != nil {
		return object.Nil, err
	}
	return makeDate(t, cls, c)
}

func timeFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	s, err := newScanner(source)
	if err != nil {
		return object.Nil, err
	}
	s.skip('T')
	r, _, err := s.finishWithTime(t, source)
	if err != nil {
		return object.Nil, err
	}
	return makeTime(t, cls, r)
}

func dateTimeFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	s, err := newScanner(source)
	if err != nil {
		return object.Nil, err
	}
	c, r, nextDay := s.date(), reading{tz: object.None}, false
	if s.rest == "" {
		err = s.finish(t, source)
	} else {
		_, separator := text.Str.First(s.rest)
		s.rest = s.rest[separator:]
		r, nextDay, err = s.finishWithTime(t, source)
	}
	if err == nil && nextDay {
		c, err = civilOf(c.ordinal()+1), c.check()
	}
	if err != nil {
		return object.Nil, err
	}
	return makeDateTime(t, cls, c, r)
}
