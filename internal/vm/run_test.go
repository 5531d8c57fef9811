package vm

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

// A call in the dispatch loop would make Go keep its state on the stack.
func TestTheDispatchLoopCallsOnlyItsHandlers(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(build.Environ(), "GOARCH=amd64", "GOOS="+runtime.GOOS)
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	_, body, found := strings.Cut(string(listing), "/vm.run STEXT")
	if !found {
		t.Fatal("the listing lacks the function run")
	}
	body, _, _ = strings.Cut(body, " STEXT")
	allowed := regexp.MustCompile(`^[A-Z0-9]+$|^runtime\.(gcWriteBarrier|morestack|panic)|\.(unwind|divert|sample)\(SB\)$`)
	for _, call := range regexp.MustCompile(`\tCALL\t(\S+)`).FindAllStringSubmatch(body, -1) {
		if !allowed.MatchString(call[1]) {
			t.Errorf("run calls %s", call[1])
		}
	}
}

func TestTwoInstructionsFillACacheLine(t *testing.T) {
	if size := unsafe.Sizeof(instr{}); size != 32 {
		t.Errorf("an instruction takes %d bytes", size)
	}
}
