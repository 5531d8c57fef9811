package lifetime

import (
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

const (
	// spareUnits is below the 100 connections that servers commonly allow.
	spareUnits = 64
	// UnitBytes is the memory that weighs as much as a connection. It keeps a large heap from being collected as often as a small one.
	UnitBytes = 2 << 20
)

// A Tally counts a resource that finalizers give back, and whose use does not bring on Go's collector.
type Tally struct {
	open       atomic.Int64
	survivors  atomic.Int64 // of the last collection that it caused
	collecting object.ReentrantLock
}

// Add records that units were taken or given back.
func (c *Tally) Add(units int64) {
	if open := c.open.Add(units); open < c.survivors.Load() {
		c.survivors.Store(open)
	}
}

func (c *Tally) crowded() bool {
	survivors := c.survivors.Load()
	added := c.open.Load() - survivors
	return added >= max(spareUnits, survivors/2) && added >= liveBytes()/UnitBytes
}

// MakeRoom precedes the taking of more, and finalizes garbage if much may have piled up.
func (c *Tally) MakeRoom(t *object.Thread) error {
	if !c.crowded() || c.collecting.OwnedBy(t) {
		return nil
	}
	// The wait has an end, since a finalizer may need a lock that this thread holds.
	if locked, err := c.collecting.Lock(t, t.After(time.Second)); !locked {
		return err
	}
	defer c.collecting.Unlock(t)
	if c.crowded() {
		if _, complete := finalizeGarbage(t); !complete {
			Collect(t)
		}
		c.survivors.Store(c.open.Load())
	}
	return nil
}
