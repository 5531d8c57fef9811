package sqlite3

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// The values of autocommit.
const (
	legacyControl = -1 // a transaction begins before a change, as isolation_level says
	manualControl = 0  // a transaction is always open
	sqliteControl = 1
)

func transactionMembers() []object.Member {
	return []object.Member{
		bind.F1("commit($self, /)", func(t *object.Thread, c *connection) (object.Value, error) { return c.end(t, "COMMIT") }),
		bind.F1("rollback($self, /)", func(t *object.Thread, c *connection) (object.Value, error) { return c.end(t, "ROLLBACK") }),
		bind.F1("__enter__($self, /)", func(_ *object.Thread, c *connection) (object.Value, error) {
			_, err := c.open()
			return c.Value(), err
		}),
		bind.F4("__exit__($self, type, value, traceback, /)", exitConnection),
		bind.Getter("in_transaction", func(t *object.Thread, c *connection) (object.Value, error) {
			return c.inspect(t, func(db *sqlite.Conn) object.Value { return object.Bool(db.InTransaction()) })
		}),
		bind.GetSet("isolation_level", func(_ *object.Thread, c *connection) (object.Value, error) {
			_, err := c.open()
			return c.isolation.Load(), err
		}, setIsolation),
		bind.GetSet("autocommit", getAutocommit, setAutocommit),
	}
}

func parseIsolation(v object.Value) (object.Value, error) {
	if v.IsNone() {
		return v, nil
	} else if !object.IsStr(v) {
		return object.Nil, object.TypeError.Errorf("isolation_level must be str or None")
	}
	text, err := bind.String(v, "isolation_level")
	if err != nil {
		return object.Nil, err
	}
	for _, level := range [...]string{"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"} {
		if len(text) == len(level) && strings.EqualFold(text, level) {
			return object.Intern(level).Value(), nil
		}
	}
	return object.Nil, object.ValueError.Errorf("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
}

func setIsolation(t *object.Thread, c *connection, v object.Value) error {
	if v.IsNil() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	level, err := parseIsolation(v)
	if err != nil {
		return err
	}
	if c.isolation.Store(level); level.IsNone() {
		_, err = c.end(t, "COMMIT")
	}
	return err
}

func parseAutocommit(v object.Value) (int, error) {
	switch n, _ := object.AsInt64(v); {
	case v == object.True, v == object.False, n == legacyControl:
		return int(n), nil
	}
	return 0, object.ValueError.Errorf("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
}

func getAutocommit(t *object.Thread, c *connection) (object.Value, error) {
	if _, err := c.do(t, func(*session) error { return nil }); err != nil {
		return object.Nil, err
	}
	if mode := c.autocommit.Load(); mode != legacyControl {
		return object.Bool(mode == sqliteControl), nil
	}
	return object.Int(legacyControl), nil
}

func setAutocommit(t *object.Thread, c *connection, v object.Value) error {
	if v.IsNil() {
		return object.AttributeError.Errorf("cannot delete autocommit attribute")
	}
	mode, err := parseAutocommit(v)
	if err != nil {
		return err
	}
	_, err = c.do(t, func(s *session) error {
		if c.autocommit.Store(mode); mode == sqliteControl {
			return s.end(t, "COMMIT")
		} else if mode == manualControl && !s.db.InTransaction() {
			return s.exec(t, "BEGIN")
		}
		return nil
	})
	return err
}

// end is commit or rollback.
func (c *connection) end(t *object.Thread, verb string) (object.Value, error) {
	return c.do(t, func(s *session) error {
		switch c.autocommit.Load() {
		case legacyControl:
			return s.end(t, verb)
		case manualControl:
			if err := s.exec(t, verb); err != nil {
				return err
			}
			return s.exec(t, "BEGIN")
		}
		return nil
	})
}

// beginImplicitly precedes a statement that changes rows.
func (c *connection) beginImplicitly(t *object.Thread, s *session) error {
	level, begins := object.AsStr(c.isolation.Load())
	if !begins || c.autocommit.Load() != legacyControl || s.db.InTransaction() {
		return nil
	}
	return s.exec(t, "BEGIN "+level.String())
}

func exitConnection(t *object.Thread, c *connection, class, value, traceback object.Value) (object.Value, error) {
	var failure error
	if class.IsNone() && value.IsNone() && traceback.IsNone() {
		if _, failure = c.end(t, "COMMIT"); failure == nil {
			return object.False, nil
		}
	}
	_, err := c.end(t, "ROLLBACK")
	if err == nil {
		return object.False, failure
	} else if failure != nil {
		err = object.WithContext(err, failure)
	}
	return object.Nil, err
}
