package host

import (
	"crypto/rand"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func (OS) Environ() []string                    { return syscall.Environ() }
func (OS) LookupEnv(name string) (string, bool) { return syscall.Getenv(name) }
func (OS) Setenv(name, value string) error      { return syscall.Setenv(name, value) }
func (OS) Unsetenv(name string) error           { return syscall.Unsetenv(name) }
func (OS) Executable() (string, error)          { return os.Executable() }
func (OS) Confined() bool                       { return false }
func (OS) CPUCount() int                        { return runtime.NumCPU() }

func (OS) Uname() (name unix.Utsname, err error) {
	err = unix.Uname(&name)
	return name, err
}

func (OS) Random(p []byte) error {
	_, err := rand.Read(p)
	return err
}
