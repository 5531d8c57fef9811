package object

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/localtime"
)

var localZones = NewPerRuntime[Ref[time.Location]]()

// LocalZone returns the runtime's time zone.
func LocalZone(t *Thread) *time.Location {
	if zone := localZones.Get(t).Load(); zone != nil {
		return zone
	}
	return ReloadLocalZone(t)
}

// ReloadLocalZone reads the time zone from the environment again, as time.tzset does.
func ReloadLocalZone(t *Thread) *time.Location {
	zone := localtime.Zone(t.Runtime.Host)
	localZones.Get(t).Store(zone)
	return zone
}
