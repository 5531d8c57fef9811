package localtime

import (
	"strings"
	"testing"
	"time"
)

func TestRuleNeedsNoZoneFile(t *testing.T) {
	zone, err := time.LoadLocationFromTZData("", zoneFile("CET-1CEST,M3.5.0,M10.5.0/3"))
	if err != nil {
		t.Fatal(err)
	}
	const midsummer = 1_719_000_000
	f, _ := Split(midsummer, zone)
	if got, want := f.Format("%F %T %Z %z %s", zone), "2024-06-21 22:00:00 CEST +0200 1719000000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add("%c %-5d %^#Z %Ey %", int64(0))
	f.Add("%G-%V %010Y", int64(-1<<40))
	f.Fuzz(func(t *testing.T, format string, seconds int64) {
		fields, ok := Split(seconds, time.UTC)
		if !ok {
			return
		}
		if got := fields.Join(time.UTC); got != seconds {
			t.Errorf("%d came back as %d", seconds, got)
		}
		literal, _, _ := strings.Cut(format, "%")
		if got := fields.Format(format, time.UTC); !strings.HasPrefix(got, literal) {
			t.Errorf("%q gave %q", format, got)
		}
	})
}
