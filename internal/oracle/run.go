package oracle

import (
	"bytes"
	"testing"
)

// Run runs program on CPython in isolated UTF-8 mode, feeding it stdin, and
// returns what it printed. It fails the test if the program does.
func Run(t testing.TB, program string, stdin []byte, args ...string) []byte {
	t.Helper()
	cmd, err := Command(append([]string{"-I", "-X", "utf8", "-c", program}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("CPython: %v\n%s", err, &stderr)
	}
	return stdout
}
