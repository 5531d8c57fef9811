package sandbox

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// All of host.Administration is refused.

func (h *Host) WaitFor(int, int, int) (host.ChildChange, error) {
	return host.ChildChange{}, unix.EPERM
}

func (h *Host) ProcessLimit(int, int, *unix.Rlimit) (unix.Rlimit, error) {
	return unix.Rlimit{}, unix.EPERM
}

func (h *Host) SetAffinity(int, unix.CPUSet) error       { return unix.EPERM }
func (h *Host) Scheduling(int) (host.Scheduling, error)  { return host.Scheduling{}, unix.EPERM }
func (h *Host) SetScheduling(int, host.Scheduling) error { return unix.EPERM }
func (h *Host) TimeSlice(int) (time.Duration, error)     { return 0, unix.EPERM }
func (h *Host) AllIDs(bool) ([3]int, error)              { return [3]int{}, unix.EPERM }
func (h *Host) SetAllIDs(bool, [3]int) error             { return unix.EPERM }
func (h *Host) Chroot(string) error                      { return unix.EPERM }
func (h *Host) Allocate(int, int64, int64) error         { return unix.EPERM }
func (h *Host) AdviseFile(int, int64, int64, int) error  { return unix.EPERM }
