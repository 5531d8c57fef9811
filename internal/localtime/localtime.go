// Package localtime converts between instants and calendar fields, and formats
// those, as the C library does in its "C" locale.
package localtime

import (
	"encoding/binary"
	"math"
	"path"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/host"
)

// Fields is a broken-down time. Months and days of the year count from 1,
// and weekdays from 0 for Sunday.
type Fields struct {
	Year, Month, Day     int
	Hour, Minute, Second int
	Weekday, YearDay     int
	DST                  int // positive in summer time, negative if unknown
	Zone                 string
	Offset               int // seconds east of Greenwich
}

// The years that C's struct tm can hold.
const (
	MinYear = math.MinInt32 + 1900
	MaxYear = math.MaxInt32 + 1900
)

// Zone returns the time zone that the TZ variable of h names or describes.
func Zone(h host.Host) *time.Location {
	name, set := h.LookupEnv("TZ")
	if !set {
		name = "/etc/localtime"
	}
	name = strings.TrimPrefix(name, ":")
	file := name
	if !path.IsAbs(name) {
		file = path.Join("/usr/share/zoneinfo", name)
	}
	data, err := host.ReadFile(h, file)
	if err != nil {
		data = zoneFile(name)
	}
	zone, err := time.LoadLocationFromTZData(name, data)
	if err != nil {
		return time.UTC
	}
	return zone
}

// zoneFile wraps a POSIX rule, such as "EST5EDT,M3.2.0,M11.1.0", in a file
// without transitions (RFC 8536): the only way to reach Go's parser for rules.
func zoneFile(rule string) []byte {
	section := append([]byte("TZif2"), make([]byte, 15+4*4)...)
	section = binary.BigEndian.AppendUint32(section, 1) // types
	section = binary.BigEndian.AppendUint32(section, 4) // bytes of names
	section = append(section, "\x00\x00\x00\x00\x00\x00UTC\x00"...)
	return append(append(section, section...), "\n"+rule+"\n"...)
}

// Split breaks down an instant. It fails if the year is out of range.
func Split(seconds int64, zone *time.Location) (_ Fields, ok bool) {
	// Further out, time.Time itself overflows.
	const limit = 1 << 60
	if seconds < -limit || seconds > limit {
		return Fields{}, false
	}
	t := time.Unix(seconds, 0).In(zone)
	year, month, day := t.Date()
	f := Fields{Year: year, Month: int(month), Day: day, Weekday: int(t.Weekday()), YearDay: t.YearDay()}
	f.Hour, f.Minute, f.Second = t.Clock()
	f.Zone, f.Offset = t.Zone()
	if t.IsDST() {
		f.DST = 1
	}
	return f, MinYear <= year && year <= MaxYear
}

// Join is the inverse of Split, for fields that may lie outside their ranges.
func (f *Fields) Join(zone *time.Location) int64 {
	month := time.Month(f.Month)
	wall := time.Date(f.Year, month, f.Day, f.Hour, f.Minute, f.Second, 0, time.UTC).Unix()
	if f.DST >= 0 {
		if offset, ok := nearestOffset(time.Unix(wall, 0).In(zone), f.DST > 0); ok {
			return wall - int64(offset)
		}
	}
	instant := time.Date(f.Year, month, f.Day, f.Hour, f.Minute, f.Second, 0, zone)
	if f.DST > 0 {
		return instant.Unix() - 3600
	}
	return instant.Unix()
}

// nearestOffset finds the offset of summer or standard time within a year of t.
func nearestOffset(t time.Time, summer bool) (offset int, ok bool) {
	for weeks := range 53 {
		for _, direction := range [...]int{-1, 1} {
			if probe := t.AddDate(0, 0, 7*weeks*direction); probe.IsDST() == summer {
				_, offset = probe.Zone()
				return offset, true
			}
		}
	}
	return 0, false
}
