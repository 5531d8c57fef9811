package sqlite3

import (
	"errors"
	"math"
	"strings"
	"time"

	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// A cursor that is dropped with rows left holds SQLite's locks and snapshot until
// it is finalized, which CPython does at once. So garbage is looked for whenever
// it could show. Most cursors reach their end, so a connection holds its latest
// one strongly, and has it watched only when another comes or a search begins.

// openDatabases is counted because SQLite's memory is outside Go's heap.
var openDatabases = object.NewPerRuntime[lifetime.Tally]()

func init() { object.OnCollection(func(t *object.Thread) { watchLatestCursors(t) }) }

// watchLatestCursors returns how many cursors and blobs await finalization.
func watchLatestCursors(t *object.Thread) (open int) {
	if registries.Get(t).adapters.Load() == nil {
		return 0
	}
	for _, v := range t.Runtime.Watched(math.MaxUint64) {
		if c, ok := object.Cast[connection](v, connectionType); ok && c.watchLatest(t) || v.IsA(cursorType) || v.Is(blobType) {
			open++
		}
	}
	return open
}

func (c *connection) watchLatest(t *object.Thread) bool {
	latest := c.latest.Load()
	if latest == nil || !c.latest.CompareAndSwap(latest, nil) {
		return false
	}
	latest.watched.Store(1)
	t.WatchLifetime(latest.Value())
	return true
}

// dropStaleReaders precedes a statement of cursor, which may be nil. Other
// processes cannot ask for a search, so it is done for them.
func (c *connection) dropStaleReaders(t *object.Thread, cursor *cursor) {
	if c.latest.Load() != cursor && c.watchLatest(t) && !c.session.Load().inMemory {
		lifetime.Stalled(t)
	}
}

// resolves reports whether garbage may have caused err, and has been finalized.
func (s *session) resolves(t *object.Thread, err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok || s.users > 1 || s.stop != nil {
		return false
	}
	code := failure.Primary()
	conflict := code == lib.SQLITE_BUSY || code == lib.SQLITE_LOCKED || code == lib.SQLITE_ERROR && s.running > 0 &&
		(strings.Contains(failure.Message, "in progress") || strings.HasSuffix(failure.Message, " is locked") || strings.HasSuffix(failure.Message, "within a transaction"))
	// An interruption lasts until no statement is running.
	lingers := code == lib.SQLITE_INTERRUPT && s.running > 0
	if !conflict && !lingers || watchLatestCursors(t) == 0 || s.collect(t) == 0 {
		return false
	}
	s.releaseOrphans(t)
	return conflict
}

func (s *session) collect(t *object.Thread) (found int) {
	defer s.thaw(s.freeze("waiting for a lock"))
	return lifetime.Collect(t)
}

// Sleep looks for garbage once in a long wait.
func (s *session) Sleep(d time.Duration) {
	const patience = 100 * time.Millisecond
	if s.slept < patience && s.slept+d >= patience {
		t := s.resume()
		s.collect(t)
		s.suspend(t)
	}
	s.slept += d
	if !s.stopped() {
		time.Sleep(d)
	}
}

// An orphan is a finalized cursor or blob. A finalizer can run
// in any thread and at any poll, so it never waits for the session.
type orphan struct {
	cursor *cursor
	blob   *sqlite.Blob
	next   *orphan
}

func (s *session) adopt(t *object.Thread, o *orphan) {
	for o.next = s.orphans.Load(); !s.orphans.CompareAndSwap(o.next, o); {
		o.next = s.orphans.Load()
	}
	if s.lock.TryLock(t) {
		s.users++
		s.leave(t)
	}
}

func (s *session) releaseOrphans(t *object.Thread) {
	o := s.orphans.Load()
	for !s.orphans.CompareAndSwap(o, nil) {
		o = s.orphans.Load()
	}
	for ; o != nil && !s.freed(); o = o.next {
		if o.blob != nil {
			s.wait(t, func() { _ = o.blob.Close() })
		} else if q := o.cursor.query.Load(); q.connection.session.Load() == s && q.session == s && !q.busy {
			o.cursor.finish(t, q)
		}
	}
}
