package mmap

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func constants() []object.Member {
	return []object.Member{
		bind.Const("PROT_READ", unix.PROT_READ),
		bind.Const("PROT_WRITE", unix.PROT_WRITE),
		bind.Const("PROT_EXEC", unix.PROT_EXEC),
		bind.Const("MAP_SHARED", unix.MAP_SHARED),
		bind.Const("MAP_PRIVATE", unix.MAP_PRIVATE),
		bind.Const("MAP_ANON", unix.MAP_ANON),
		bind.Const("MAP_ANONYMOUS", unix.MAP_ANON),
		bind.Const("MAP_NORESERVE", unix.MAP_NORESERVE),
		bind.Const("MADV_NORMAL", unix.MADV_NORMAL),
		bind.Const("MADV_RANDOM", unix.MADV_RANDOM),
		bind.Const("MADV_SEQUENTIAL", unix.MADV_SEQUENTIAL),
		bind.Const("MADV_WILLNEED", unix.MADV_WILLNEED),
		bind.Const("MADV_DONTNEED", unix.MADV_DONTNEED),
		bind.Const("MADV_FREE", unix.MADV_FREE),
	}
}
