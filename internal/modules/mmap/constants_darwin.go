package mmap

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func systemConstants() []object.Member {
	return []object.Member{
		bind.Const("MAP_HASSEMAPHORE", unix.MAP_HASSEMAPHORE),
		bind.Const("MAP_NOCACHE", unix.MAP_NOCACHE),
		bind.Const("MAP_NOEXTEND", unix.MAP_NOEXTEND),
		bind.Const("MADV_FREE_REUSABLE", unix.MADV_FREE_REUSABLE),
		bind.Const("MADV_FREE_REUSE", unix.MADV_FREE_REUSE),
	}
}
