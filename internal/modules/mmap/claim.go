package mmap

import (
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

// openMaps is counted because their memory is outside Go's heap.
var openMaps = object.NewPerRuntime[lifetime.Tally]()

// A claim is what an open map must give back. It is apart from the map so that it can outlive that.
type claim struct {
	fd    int       // -1 if anonymous, not tracked or closed
	host  host.Host // that has fd
	tally *lifetime.Tally
	units int64
}

// count enters the map's present size in the tally.
func (c *claim) count(size int) { c.setUnits(int64(1 + size/lifetime.UnitBytes)) }

func (c *claim) setUnits(units int64) {
	c.tally.Add(units - c.units)
	c.units = units
}

func (c *claim) release() error {
	c.setUnits(0)
	fd := c.fd
	if c.fd = -1; fd < 0 {
		return nil
	}
	return c.host.Close(fd)
}
