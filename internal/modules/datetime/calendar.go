package datetime

import (
	"time"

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

// The conversions count in years that begin in March, so that a leap day comes last.
const (
	daysPerEra = 146097 // 400 years
	// eraShift puts the count of days well above zero, whatever the ordinal.
	eraShift     = 1 << 20
	marchOrdinal = -305 - eraShift*daysPerEra // of the day that the count starts from
)

func civilOf(ordinal int) civil {
	quarters := 4*uint(ordinal-marchOrdinal) + 3
	century, inCentury := quarters/daysPerEra, uint32(quarters%daysPerEra)|3
	dayOfYear := inCentury % 1461 / 4
	month := (5*dayOfYear + 2) / 153
	c := civil{int(century)*100 + int(inCentury/1461) - 400*eraShift, int(month) + 3, int(dayOfYear-(153*month+2)/5) + 1}
	if c.month > 12 {
		c.year, c.month = c.year+1, c.month-12
	}
	return c
}

func midnight(ordinal int) time.Time {
	return time.Unix(int64(ordinal-unixOrdinal)*secondsPerDay, 0).UTC()
}

// ordinal also serves for any day, and for month 13.
func (c civil) ordinal() int {
	year, month := uint(c.year+400*eraShift), uint(c.month-3)
	if c.month < 3 {
		year, month = year-1, month+12
	}
	return int(year*365+year/4-year/100+year/400+(153*month+2)/5) + c.day - 1 + marchOrdinal
}

func (c civil) daysInMonth() int {
	return civil{c.year, c.month + 1, 1}.ordinal() - civil{c.year, c.month, 1}.ordinal()
}

func (c civil) isValid() bool {
	const shortestMonth = 28
	return minYear <= c.year && c.year <= maxYear && 1 <= c.month && c.month <= 12 && c.day >= 1 && (c.day <= shortestMonth || c.day <= c.daysInMonth())
}

// isoWeek returns the year and week of a day in the calendar of ISO 8601, which are those of its Thursday.
func isoWeek(ordinal int) (year, week int) {
	thursday := ordinal - weekday(ordinal) + 3
	year = civilOf(thursday).year
	return year, (thursday-civil{year, 1, 1}.ordinal())/7 + 1
}

func (c civil) check() error {
	switch {
	case c.isValid():
		return nil
	case c.year < minYear || c.year > maxYear:
		return outOfRange("year", c.year, minYear, maxYear)
	case c.month < 1 || c.month > 12:
		return outOfRange("month", c.month, 1, 12)
	}
	return object.ValueError.Errorf("day %d must be in range 1..%d for month %d in year %d", c.day, c.daysInMonth(), c.month, c.year)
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
	seconds := uint32(uint64(micros) / second)
	return clock{int(seconds / 3600), int(seconds / 60 % 60), int(seconds % 60), int(uint64(micros) % second), fold}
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
	if days, rest = int(micros/day), micros%day; rest < 0 {
		return days - 1, rest + day
	}
	return days, rest
}

func isOrdinal(ordinal int) bool { return 1 <= ordinal && ordinal <= maxOrdinal }

func checkOrdinal(ordinal int) error {
	if !isOrdinal(ordinal) {
		return object.OverflowError.Errorf("date value out of range")
	}
	return nil
}
