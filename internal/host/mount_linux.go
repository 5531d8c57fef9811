package host

import "golang.org/x/sys/unix"

func namelessFile() (int, error) { return unix.MemfdCreate("mounted", unix.MFD_CLOEXEC) }
