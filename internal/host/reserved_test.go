package host

import (
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAPollerThatIsAlreadyOpenIsReserved(t *testing.T) {
	time.Sleep(time.Microsecond) // a timer needs the poller
	file, err := os.Open("reserved.go")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	StartPoller()
	found := 0
	for fd := range reserved.Range {
		if found++; fd == int(file.Fd()) || fd.(int) <= unix.Stderr {
			t.Errorf("descriptor %d is not the poller's", fd)
		}
	}
	if found == 0 {
		t.Error("nothing is reserved")
	}
}
