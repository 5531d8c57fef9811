package sqlite3

import (
	"container/list"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// A session is what one call of Connection.__init__ opened. Its lock guards it,
// with its cursors and blobs, and is held while callbacks, adapters and converters run.
type session struct {
	lock     *object.ReentrantLock
	db       *sqlite.Conn
	registry *registry
	creator  uint64 // the only thread that may use the session, or 0
	detect   int32
	inMemory bool
	// An embedding program can stop a query. A signal cannot, as that would roll its transaction back.
	cancellable bool

	closed object.Word
	users  int            // operations in progress; the last one to end frees a closed session
	thread *object.Thread // that is in SQLite
	frozen string         // why SQLite cannot be entered again now, if so
	stop   error          // what a poll raised during the current call
	slept  time.Duration  // by the current call

	cache     map[string]*statement
	recent    list.List // of the cache, the last used first
	cacheSize int
	running   int                // statements that have rows left
	orphans   object.Ref[orphan] // see abandoned.go

	callbacks
}

func errClosed() error { return programmingError.Errorf("Cannot operate on a closed database.") }

func (s *session) checkThread(t *object.Thread) error {
	if s.creator != 0 && s.creator != t.Ident {
		return programmingError.Errorf("SQLite objects created in a thread can only be used in that same thread. "+
			"The object was created in thread id %d and this is thread id %d.", s.creator, t.Ident)
	}
	return nil
}

// enter starts an operation, which leave must end.
func (s *session) enter(t *object.Thread) error {
	if err := s.checkThread(t); err != nil {
		return err
	}
	s.hold(t)
	err := s.usable()
	if err != nil {
		s.leave(t)
	}
	return err
}

func (s *session) usable() error {
	if s.closed.Load() != 0 {
		return errClosed()
	} else if s.frozen != "" {
		return operationalError.Errorf("cannot use a connection while it is %s", s.frozen)
	}
	return nil
}

func (s *session) freeze(reason string) (before string) {
	before, s.frozen = s.frozen, reason
	return before
}

func (s *session) thaw(before string) { s.frozen = before }

// hold is enter without the checks.
func (s *session) hold(t *object.Thread) {
	s.lock.MustLock(t)
	s.users++
}

func (s *session) leave(t *object.Thread) {
	if s.users == 1 {
		s.tidy(t)
	}
	s.users--
	s.lock.Unlock(t)
}

func (s *session) tidy(t *object.Thread) {
	if s.orphans.Load() != nil {
		s.releaseOrphans(t)
	}
	if s.closed.Load() != 0 && s.cache != nil {
		s.cache = nil
		s.wait(t, s.db.Close)
		s.callbacks = callbacks{}
		openDatabases.Get(t).Add(-1)
	}
}

// freed reports whether SQLite's objects are gone.
func (s *session) freed() bool { return s.cache == nil }

// unlocked runs Python code that may wait for another user of the session.
func (s *session) unlocked(t *object.Thread, run func()) error {
	s.lock.Unlock(t)
	run()
	s.lock.MustLock(t)
	return s.usable()
}

// wait runs a call of SQLite that may take long or call back.
func (s *session) wait(t *object.Thread, call func()) {
	s.thread, s.slept, s.stop = t, 0, nil
	t.Block(sched.Wait{Kind: sched.ForIO})
	call()
	t.Unblock()
}

// outcome returns the exception for the result of the last wait.
func (s *session) outcome(t *object.Thread, err error) error {
	if s.stop != nil {
		return s.stop
	}
	return raise(t, err)
}

// try is wait for a call that can fail.
func (s *session) try(t *object.Thread, call func() error) (err error) {
	s.wait(t, func() { err = call() })
	if err != nil && s.resolves(t, err) {
		s.wait(t, func() { err = call() })
	}
	return s.outcome(t, err)
}

func (s *session) exec(t *object.Thread, script string) (err error) {
	s.wait(t, func() {
		err = s.db.Exec(script, func(err error) bool {
			defer s.suspend(s.resume())
			return s.resolves(t, err)
		})
	})
	return s.outcome(t, err)
}

// end commits or rolls back, if there is a transaction.
func (s *session) end(t *object.Thread, verb string) error {
	if !s.db.InTransaction() {
		return nil
	}
	return s.exec(t, verb)
}
