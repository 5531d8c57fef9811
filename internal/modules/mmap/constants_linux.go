package mmap

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func systemConstants() []object.Member {
	return []object.Member{
		bind.Const("MAP_DENYWRITE", unix.MAP_DENYWRITE),
		bind.Const("MAP_EXECUTABLE", unix.MAP_EXECUTABLE),
		bind.Const("MAP_POPULATE", unix.MAP_POPULATE),
		bind.Const("MAP_STACK", unix.MAP_STACK),
		bind.Const("MADV_REMOVE", unix.MADV_REMOVE),
		bind.Const("MADV_DONTFORK", unix.MADV_DONTFORK),
		bind.Const("MADV_DOFORK", unix.MADV_DOFORK),
		bind.Const("MADV_MERGEABLE", unix.MADV_MERGEABLE),
		bind.Const("MADV_UNMERGEABLE", unix.MADV_UNMERGEABLE),
		bind.Const("MADV_HUGEPAGE", unix.MADV_HUGEPAGE),
		bind.Const("MADV_NOHUGEPAGE", unix.MADV_NOHUGEPAGE),
		bind.Const("MADV_DONTDUMP", unix.MADV_DONTDUMP),
		bind.Const("MADV_DODUMP", unix.MADV_DODUMP),
	}
}
