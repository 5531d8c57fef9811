package lifetime

import (
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

const (
	// spareConnections is below the 100 that servers commonly allow.
	spareConnections = 64
	// heapPerConnection keeps a large heap from being collected as often as a small one.
	heapPerConnection = 2 << 20
)

type socketCount struct {
	open       atomic.Int64
	survivors  atomic.Int64 // of the last collection that they caused
	collecting object.ReentrantLock
}

var socketCounts = object.NewPerRuntime[socketCount]()

// CountSockets records that sockets were opened or closed.
func CountSockets(t *object.Thread, change int64) { socketCounts.Get(t).open.Add(change) }

func (c *socketCount) crowded() bool {
	survivors := c.survivors.Load()
	added := c.open.Load() - survivors
	return added >= max(spareConnections, survivors/2) && added >= liveBytes()/heapPerConnection
}

// Connecting closes dropped connections if many may have piled up. requests.get, for one,
// leaves each to a finalizer, and the server would run out long before this process did.
func Connecting(t *object.Thread) error {
	count := socketCounts.Get(t)
	if !count.crowded() || count.collecting.OwnedBy(t) {
		return nil
	}
	// The wait has an end, since a finalizer may need a lock that this thread holds.
	if locked, err := count.collecting.Lock(t, t.After(time.Second)); !locked {
		return err
	}
	defer count.collecting.Unlock(t)
	if count.crowded() {
		if _, complete := finalizeGarbage(t); !complete {
			Collect(t)
		}
		count.survivors.Store(count.open.Load())
	}
	return nil
}
