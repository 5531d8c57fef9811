package datetime

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Days are numbered by ordinals, from 1 for the first day of year 1.
const (
	unixOrdinal   = 719163
	maxOrdinal    = 3652059
	secondsPerDay = day / second
)

// A civil is a day of the proleptic Gregorian calendar.
type civil struct{ year, month, day int }

func civilOf(ordinal int) civil {
	year, month, day := midnight(ordinal).Date()
	return civil{year, int(month), day}
}

func midnight(ordinal int) time.Time {
	return time.Unix(int64(ordinal-unixOrdinal)*secondsPerDay, 0).UTC()
}

// ordinal also serves for a day or month beyond its range.
func (c civil) ordinal() int {
	return int(time.Date(c.year, time.Month(c.month), c.day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay) + unixOrdinal
}

func (c civil) check() error {
	const shortestMonth = 28
	switch {
	case c.year < minYear || c.year > maxYear:
		return outOfRange("year", c.year, minYear, maxYear)
	case c.month < 1 || c.month > 12:
		return outOfRange("month", c.month, 1, 12)
	case 1 <= c.day && c.day <= shortestMonth:
		return nil
	}
	if days := (civil{c.year, c.month + 1, 1}).ordinal() - (civil{c.year, c.month, 1}).ordinal(); c.day < 1 || c.day > days {
		return object.ValueError.Errorf("day %d must be in range 1..%d for month %d in year %d", c.day, days, c.month, c.year)
	}
	return nil
}

// weekday counts from 0 for Monday.
func weekday(ordinal int) int { return (ordinal + 6) % 7 }

// fromISOWeek returns a day of the ISO 8601 week calendar.
func fromISOWeek(year, week, isoWeekday int) (civil, error) {
	if err := (civil{year, 1, 1}).check(); err != nil {
		return civil{}, err
	}
	inFirstWeek := civil{year, 1, 4}.ordinal()
	monday := inFirstWeek - weekday(inFirstWeek) + 7*(week-1)
	if actual, _ := midnight(monday).ISOWeek(); actual != year {
		return civil{}, object.ValueError.Errorf("Invalid week: %d", week)
	}
	if isoWeekday < 1 || isoWeekday > 7 {
		return civil{}, object.ValueError.Errorf("Invalid weekday: %d (range is [1, 7])", isoWeekday)
	}
	return civilOf(monday + isoWeekday - 1), nil
}

// A clock is a time of day.
type clock struct{ hour, minute, second, microsecond, fold int }

func clockOf(micros int64, fold int) clock {
	n := int(micros)
	return clock{n / hour, n / minute % 60, n / second % 60, n % second, fold}
}

func (c clock) micros() int64 {
	return int64(c.hour*hour + c.minute*minute + c.second*second + c.microsecond)
}

func (c clock) check() error {
	switch {
	case uint(c.hour) >= 24:
		return outOfRange("hour", c.hour, 0, 23)
	case uint(c.minute) >= 60:
		return outOfRange("minute", c.minute, 0, 59)
	case uint(c.second) >= 60:
		return outOfRange("second", c.second, 0, 59)
	case uint(c.microsecond) >= second:
		return outOfRange("microsecond", c.microsecond, 0, second-1)
	case uint(c.fold) > 1:
		return object.ValueError.Errorf("fold must be either 0 or 1, not %d", c.fold)
	}
	return nil
}

// splitDays divides microseconds into whole days and a remainder that is not negative.
func splitDays(micros int64) (days int, rest int64) {
	return int(arith.FloorDiv(micros, day)), arith.Mod(micros, day)
}

func checkOrdinal(ordinal int) error {
	if ordinal < 1 || ordinal > maxOrdinal {
		return object.OverflowError.Errorf("date value out of range")
	}
	return nil
}
