//go:build amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

package blocks

import "testing"

func TestThisReleaseOfGoHasTheExpectedSpans(t *testing.T) {
	if !takesRuns {
		t.Error("the runtime's spans have changed, so blocks are allocated one by one")
	}
}
