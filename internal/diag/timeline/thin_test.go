package timeline

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

func newRecorder() *Recorder { return New(&observe.Program{Runtime: object.NewRuntime(host.OS{})}) }

func sums(spans []span, start time.Duration, activities []activity) (times [numStates]time.Duration) {
	for _, s := range spans {
		times[activities[s.activity].state], start = times[activities[s.activity].state]+s.end-start, s.end
	}
	return times
}

func TestMergingKeepsEachStateAndEachLongSpan(t *testing.T) {
	activities := newRecorder().activities
	rapid.Check(t, func(t *rapid.T) {
		grain := time.Duration(rapid.IntRange(1, 200).Draw(t, "grain"))
		var spans, long []span
		var end time.Duration
		for _, length := range rapid.SliceOf(rapid.IntRange(1, 100)).Draw(t, "lengths") {
			end += time.Duration(length)
			s := span{end, rapid.Uint32Range(0, uint32(numStates)-1).Draw(t, "state")}
			if spans = append(spans, s); time.Duration(length) >= grain {
				long = append(long, s)
			}
		}
		merged := merge(slices.Clone(spans), 0, grain, activities)
		if got, want := sums(merged, 0, activities), sums(spans, 0, activities); got != want || len(merged) > len(spans) {
			t.Fatalf("%v became %v", spans, merged)
		}
		for _, s := range long {
			if !slices.Contains(merged, s) {
				t.Fatalf("%v is not in %v", s, merged)
			}
		}
	})
}

func TestALongRunStaysWithinItsRoom(t *testing.T) {
	r := newRecorder()
	l := r.NewLane(new(object.Thread), new(observe.Thread))
	for i := range 2 * maxSpans {
		if l.add(activity{state: state(i % 3)}, l.last+time.Microsecond); r.spans.Load() > maxSpans {
			r.thin()
		}
	}
	if len(l.spans) > maxSpans+64 || len(r.losses()) != 1 || sums(l.spans, l.first, r.activities) != l.totals.time {
		t.Errorf("%d spans are kept, and the losses are %q", len(l.spans), r.losses())
	}
}
