package oracle

import "testing"

func TestRunsThePinnedCPython(t *testing.T) {
	const program = "import sys; print(sys.implementation.name, sys.version_info[:3], input(), sys.argv[1])"
	got := string(Run(t, program, []byte("é\n"), "argument"))
	if want := "cpython (3, 14, 6) é argument\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
