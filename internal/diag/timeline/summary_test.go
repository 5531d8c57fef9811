package timeline

import (
	"strings"
	"testing"
	"time"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
)

func TestTheSentenceNamesTheLimit(t *testing.T) {
	const tenth = time.Second / 10
	for want, times := range map[string][numStates]time.Duration{
		"the cores":             {running: 39 * tenth, forLock: 10 * tenth},
		"a busy machine":        {running: 39 * tenth},
		"the GIL":               {running: 10 * tenth, forGIL: 30 * tenth},
		"a lock":                {running: 2 * tenth, forLock: 30 * tenth, asleep: 9 * tenth},
		"waiting for I/O":       {running: tenth, forIO: 30 * tenth},
		"sleeping":              {running: tenth, asleep: 9 * tenth},
		"threads waiting":       {running: tenth, forThread: 19 * tenth},
		"one thread":            {running: 10 * tenth, asleep: 10 * tenth},
		"how its work is share": {running: 20 * tenth, forThread: 20 * tenth},
	} {
		s, busiest := summary{Wall: 1, CPU: min(times[running].Seconds(), 4), Cores: 4, Locks: []lockSummary{{}}}, &Lane{who: new(observe.Thread)}
		if want == "a busy machine" {
			s.CPU = 1
		}
		busiest.totals.time[running] = min(times[running], time.Second)
		if got := s.limit(times, busiest); !strings.HasPrefix(got, "The program is limited by "+want) {
			t.Errorf("want %q: %s", want, got)
		}
	}
}
