package host

import (
	"cmp"

	"golang.org/x/sys/unix"
)

// A mounted file has no extended attributes, which copying it asks for.

func (m *mount) AttributeNames(file Target, names []byte) (int, error) {
	if name, ok := m.nameOf(Cwd, file.Path); ok && !file.IsFD {
		_, err := m.status(name)
		return 0, err
	}
	return m.Host.AttributeNames(file, names)
}

func (m *mount) Attribute(file Target, attribute string, value []byte) (int, error) {
	if name, ok := m.nameOf(Cwd, file.Path); ok && !file.IsFD {
		_, err := m.status(name)
		return 0, cmp.Or(err, error(unix.ENODATA))
	}
	return m.Host.Attribute(file, attribute, value)
}
