package datetime

import (
	"math"
	"syscall"
	"time"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/localtime"
	"github.com/gorgon-py/gorgon/internal/object"
)

// An instant is a time since the start of 1970 in UTC.
type instant struct {
	seconds     int64
	microsecond int
}

// toInstant converts a timestamp. round takes a float's microseconds to a whole number.
func toInstant(t *object.Thread, v object.Value, round func(float64) float64) (instant, error) {
	tooFar := func() error { return object.OverflowError.Errorf("timestamp out of range for platform time_t") }
	if f, ok := object.AsFloat(v); ok {
		if math.IsNaN(f) {
			return instant{}, object.ValueError.Errorf("Invalid value NaN (not a number)")
		} else if math.Abs(f) >= math.MaxInt64 {
			return instant{}, tooFar()
		}
		whole, fraction := math.Modf(f)
		micros := int64(round(fraction * second))
		return instant{int64(whole) + arith.FloorDiv(micros, second), int(arith.Mod(micros, second))}, nil
	}
	seconds, err := object.Size(t, v, object.OverflowError)
	if object.ErrorIs(err, object.OverflowError) {
		err = tooFar()
	}
	return instant{seconds: int64(seconds)}, err
}

func currentInstant(t *object.Thread) instant {
	current := t.Runtime.Host.Now()
	return instant{current.Unix(), current.Nanosecond() / int(time.Microsecond)}
}

// in breaks down i in a zone.
func (i instant) in(t *object.Thread, zone *time.Location) (civil, clock, error) {
	f, ok := localtime.Split(i.seconds, zone)
	if !ok {
		return civil{}, clock{}, object.OSErrorFrom(t, syscall.EOVERFLOW)
	}
	c := clock{f.Hour, f.Minute, f.Second, i.microsecond, 0}
	if zone != time.UTC && localToUnix(zone, i.seconds+int64(f.Offset), 0) != i.seconds {
		c.fold = 1
	}
	return civil{f.Year, f.Month, f.Day}, c, nil
}

func zoneOffset(zone *time.Location, seconds int64) int64 {
	_, east := time.Unix(seconds, 0).In(zone).Zone()
	return int64(east)
}

// localToUnix converts a wall time, counted in seconds as if it were UTC. Where the time is
// repeated or skipped, fold 0 takes the offset from before the change and 1 that from after.
func localToUnix(zone *time.Location, wall int64, fold int) int64 {
	offsets := [...]int64{zoneOffset(zone, wall-secondsPerDay), zoneOffset(zone, wall+secondsPerDay)}
	preferred, other := offsets[fold], offsets[1-fold]
	if preferred != other && zoneOffset(zone, wall-preferred) != preferred && zoneOffset(zone, wall-other) == other {
		return wall - other
	}
	return wall - preferred
}

// showIn returns a plain datetime for a time in microseconds since 1970, in tz or else in zone.
// It returns nil if tz may run Python code, or if the time is near the limits.
func showIn(t *object.Thread, unix int64, tz object.Value, zone *time.Location) (*dateTime, error) {
	ordinal, micros := splitDays(unix + unixOrdinal*day)
	if !isOrdinal(ordinal-2) || !isOrdinal(ordinal+2) {
		return nil, nil
	}
	universal := dateTime{date{calendarDay: dayOf(ordinal)}, dayTime{micros: micros}}
	var east int64
	var repeated bool
	switch {
	case tz.Is(timeZoneType):
		east = asTimeZone(tz).micros
	case tz.Is(zoneInfoType):
		p, again, err := object.Unchecked[zoneInfo](tz).periodAt(t, &universal)
		if err != nil {
			return nil, err
		}
		east, repeated = int64(p.seconds)*second, again
	case tz.IsNone():
		seconds := arith.FloorDiv(unix, second)
		east = zoneOffset(zone, seconds)
		east, repeated = east*second, zoneOffset(zone, seconds-secondsPerDay) != east && localToUnix(zone, seconds+east, 0) != seconds
	default:
		return nil, nil
	}
	v := universal.moved(0, east, tz)
	if v != nil && repeated {
		v.at.fold = 1
	}
	return v, nil
}

// dateTime makes an instance of cls that shows i in tz, or in zone with no tzinfo if tz is None.
func (i instant) dateTime(t *object.Thread, cls *object.Type, tz object.Value, zone *time.Location) (object.Value, error) {
	if err := checkZone(tz); err != nil {
		return object.Nil, err
	} else if !tz.IsNone() {
		zone = time.UTC
	}
	if cls == dateTimeType && max(i.seconds, -i.seconds) < maxOrdinal*secondsPerDay && i.seconds != math.MinInt64 {
		if v, err := showIn(t, i.seconds*second+int64(i.microsecond), tz, zone); v != nil || err != nil {
			return v.Value(), err
		}
	}
	c, at, err := i.in(t, zone)
	if err != nil {
		return object.Nil, err
	}
	v, err := makeDateTime(t, cls, c, reading{at, tz})
	if err != nil || tz.IsNone() || tz == utc.Value() {
		return v, err
	}
	return object.CallMethod(t, tz, nameFromUTC, v)
}

func today(t *object.Thread, cls object.Value) (object.Value, error) {
	i := currentInstant(t)
	return object.CallMethod(t, cls, object.Intern("fromtimestamp"), object.Float(float64(i.seconds)+float64(i.microsecond)/second))
}

func dateFromTimestamp(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	i, err := toInstant(t, v, math.Floor)
	if err != nil {
		return object.Nil, err
	}
	c, _, err := i.in(t, object.LocalZone(t))
	if err != nil {
		return object.Nil, err
	}
	return makeDate(t, cls, c)
}

func now(t *object.Thread, cls *object.Type, tz object.Value) (object.Value, error) {
	return currentInstant(t).dateTime(t, cls, tz, object.LocalZone(t))
}

func fromTimestamp(t *object.Thread, cls *object.Type, v, tz object.Value) (object.Value, error) {
	return timestampIn(t, cls, v, tz, object.LocalZone(t))
}

func timestampIn(t *object.Thread, cls *object.Type, v, tz object.Value, zone *time.Location) (object.Value, error) {
	if _, isFloat := object.AsFloat(v); !isFloat && !object.HasIndex(v) {
		return object.Nil, object.TypeError.Errorf("argument must be int or float, not %s", v.Type().FullName())
	}
	i, err := toInstant(t, v, math.RoundToEven)
	if err != nil {
		return object.Nil, err
	}
	return i.dateTime(t, cls, tz, zone)
}

func warnAboutNaiveUTC(t *object.Thread, method, replacement string) error {
	return object.Warn(t, object.DeprecationWarning, "datetime.datetime.%s() is deprecated and scheduled for removal in a future version. "+
		"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime.%s.", method, replacement)
}

func utcNow(t *object.Thread, cls *object.Type) (object.Value, error) {
	if err := warnAboutNaiveUTC(t, "utcnow", "now(datetime.UTC)"); err != nil {
		return object.Nil, err
	}
	return currentInstant(t).dateTime(t, cls, object.None, time.UTC)
}

func utcFromTimestamp(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	if err := warnAboutNaiveUTC(t, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)"); err != nil {
		return object.Nil, err
	}
	return timestampIn(t, cls, v, object.None, time.UTC)
}

// unixWall returns v's wall time in microseconds since the start of 1970.
func (v *dateTime) unixWall() int64 { return v.wall() - unixOrdinal*day }

// localOffset returns v's offset from UTC if it is taken as local time.
func (v *dateTime) localOffset(t *object.Thread) int64 {
	wall := arith.FloorDiv(v.unixWall(), second)
	return (wall - localToUnix(object.LocalZone(t), wall, v.at.fold)) * second
}

func timestamp(t *object.Thread, v *dateTime) (object.Value, error) {
	if v.at.tz.IsNone() {
		micros := v.unixWall() - v.localOffset(t)
		return object.Float(float64(arith.FloorDiv(micros, second)) + float64(arith.Mod(micros, second))/second), nil
	}
	o, err := utcOffset(t, v)
	if err == nil && !o.known {
		err = cannotSubtractMixed()
	}
	return object.Float(arith.TrueDiv(v.unixWall()-o.micros, second)), err
}

// inZone is astimezone.
func inZone(t *object.Thread, v *dateTime, tz object.Value) (object.Value, error) {
	if err := checkZone(tz); err != nil || tz == v.at.tz && !tz.IsNone() {
		return v.Value(), err
	}
	o, err := utcOffset(t, v)
	if err != nil {
		return object.Nil, err
	} else if !o.known {
		o.micros = v.localOffset(t)
	}
	if tz.IsNone() {
		name, east := time.UnixMicro(v.unixWall() - o.micros).In(object.LocalZone(t)).Zone()
		tz = fixedZone(int64(east)*second, str(name)).Value()
	}
	if v.Value().Is(dateTimeType) {
		if local, err := showIn(t, v.unixWall()-o.micros, tz, nil); local != nil || err != nil {
			return local.Value(), err
		}
	}
	universal, err := v.shifted(t, 0, -o.micros, tz)
	if err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, tz, nameFromUTC, universal)
}
