package sqlite3

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

func serialize(t *object.Thread, c *connection, schema cText) (object.Value, error) {
	s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer s.leave(t)
	var image []byte
	var ok bool
	if s.wait(t, func() { image, ok = s.db.Serialize(string(schema)) }); !ok {
		return object.Nil, operationalError.Errorf("unable to serialize '%s'", schema)
	}
	return object.AdoptBytes(image).Value(), nil
}

func deserialize(t *object.Thread, c *connection, data object.Value, schema cText) (_ object.Value, err error) {
	var image []byte
	if text, ok := object.AsStr(data); ok {
		image = []byte(text.String())
	} else if image, err = object.BytesOf(t, data); err != nil {
		return object.Nil, err
	}
	return c.do(t, func(s *session) error {
		if s.users > 1 {
			return operationalError.Errorf("database is locked")
		}
		return s.try(t, func() error { return s.db.Deserialize(string(schema), image) })
	})
}

// enterBoth never waits for b while it holds a, since a backup that holds b releases a between its steps.
func enterBoth(t *object.Thread, a, b *connection) (first, second *session, err error) {
	for {
		if first, err = a.enter(t); err != nil {
			return nil, nil, err
		} else if b.lock.TryLock(t) {
			break
		}
		first.leave(t)
		b.lock.MustLock(t)
		b.lock.Unlock(t)
	}
	defer b.lock.Unlock(t)
	if second, err = b.enter(t); err != nil {
		first.leave(t)
	}
	return first, second, err
}

func backUp(t *object.Thread, c, other *connection, pages int32, progress object.Value, schema cText, pause float64) (object.Value, error) {
	source, target, err := enterBoth(t, c, other)
	if err != nil {
		return object.Nil, err
	}
	defer source.leave(t)
	defer target.leave(t)
	switch {
	case c == other:
		return object.Nil, object.ValueError.Errorf("target cannot be the same connection instance")
	case !progress.IsNone() && !object.Callable(progress):
		return object.Nil, object.TypeError.Errorf("progress argument must be a callable")
	case pages == 0:
		pages = -1
	}
	var backup *sqlite.Backup
	if err := source.try(t, func() (err error) { backup, err = source.db.BackUp(string(schema), target.db); return err }); err != nil {
		return object.Nil, err
	}
	defer target.thaw(target.freeze("the target of a backup"))
	interruption := source.copyPages(t, backup, pages, progress, pause)
	if source.wait(t, func() { err = backup.Finish() }); interruption != nil {
		return object.Nil, interruption
	}
	return object.None, raise(t, err)
}

func (s *session) copyPages(t *object.Thread, backup *sqlite.Backup, pages int32, progress object.Value, pause float64) (err error) {
	for more := true; more && err == nil; {
		var code int
		var locked bool
		s.wait(t, func() { code, more, locked = backup.Step(pages) })
		remaining, total := backup.Progress()
		// Other threads may write to the source between steps.
		_ = s.unlocked(t, func() {
			if !progress.IsNone() {
				_, err = object.Call(t, progress, object.Int(code), object.Int(remaining), object.Int(total))
			}
			if locked && err == nil {
				err = t.Sleep(max(0, duration(pause)))
			}
		})
	}
	return err
}
