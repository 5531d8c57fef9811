package socket

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
)

func ownAddressValue(unix.Sockaddr) object.Value { return object.None }

func parseOwnAddress(_ *object.Thread, method string, _ int, _ object.Value) (unix.Sockaddr, error) {
	return nil, badFamily(method)
}
