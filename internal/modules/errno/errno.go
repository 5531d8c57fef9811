// Package errno is the module of the system's error numbers.
package errno

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

// aliases are the names that errorcode passes over for others of the same number.
var aliases = map[string]bool{"EWOULDBLOCK": true, "EDEADLK": true, "EOPNOTSUPP": true, "EFSBADCRC": true, "EFSCORRUPTED": true}

func init() {
	object.RegisterModule("errno", func(t *object.Thread, m *object.Module) error {
		oscall.AddConstants(t, m, sysconst.Errno)
		names := object.NewDict(t)
		for _, c := range sysconst.Errno {
			if _, err := names.Update(t, object.Int64(c.Value), func(old object.Value) object.Value {
				if !old.IsNil() && aliases[c.Name] {
					return old
				}
				return object.Intern(c.Name).Value()
			}); err != nil {
				return err
			}
		}
		m.Set(t, "errorcode", names.Value())
		return nil
	})
}
