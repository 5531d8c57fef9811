package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
)

// totals are a thread's sums, which nothing thins.
type totals struct {
	time  [numStates]time.Duration
	locks map[lockKey]*contention
}

// The locks that one line makes count as one.
type lockKey struct {
	kind string
	made observe.Place
}

type contention struct {
	waits   int
	waited  time.Duration
	holders map[*observe.Thread]time.Duration
	places  map[observe.Place]time.Duration
}

func (t *totals) lock(key lockKey) *contention {
	if t.locks[key] == nil {
		if t.locks == nil {
			t.locks = map[lockKey]*contention{}
		}
		t.locks[key] = &contention{holders: map[*observe.Thread]time.Duration{}, places: map[observe.Place]time.Duration{}}
	}
	return t.locks[key]
}

func (c *contention) blame(holder *observe.Thread, d time.Duration) {
	const maxHolders = 64
	if _, known := c.holders[holder]; holder != nil && (known || len(c.holders) < maxHolders) {
		c.holders[holder] += d
	}
}

func (t *totals) countWait(a activity, d time.Duration, fresh bool) {
	c := t.lock(lockKey{a.kind, a.made})
	if c.waited += d; fresh {
		c.waits++
	}
	c.places[a.call.Place] += d
	c.blame(a.holder, d)
}

func (t *totals) add(other *totals) {
	for s, d := range other.time {
		t.time[s] += d
	}
	for key, theirs := range other.locks {
		c := t.lock(key)
		c.waits, c.waited = c.waits+theirs.waits, c.waited+theirs.waited
		for holder, d := range theirs.holders {
			c.blame(holder, d)
		}
		for place, d := range theirs.places {
			c.places[place] += d
		}
	}
}

// A summary describes a whole run. Its times are in seconds.
type summary struct {
	Command  string             `json:"command"`
	Policy   string             `json:"policy"`
	Wall     float64            `json:"wall"`
	CPU      float64            `json:"cpu"`
	Cores    int                `json:"cores"`
	Threads  int                `json:"threads"`
	Switches int64              `json:"switches"`
	Totals   map[string]float64 `json:"totals"`
	Locks    []lockSummary      `json:"locks"`
	Limit    string             `json:"limit"`
	// Dropped says what detail is missing, if any.
	Dropped []string `json:"dropped"`
}

type lockSummary struct {
	Name   string  `json:"name"`
	Source string  `json:"source"`
	Waits  int     `json:"waits"`
	Waited float64 `json:"waited"`
	Holder string  `json:"holder"` // that others waited for longest
	At     string  `json:"at"`     // where they waited longest
}

func lockName(kind string, made observe.Place) string {
	return (&observe.Lock{Kind: kind, Made: made}).Name()
}

func longest[K comparable](times map[K]time.Duration) (key K) {
	for candidate, d := range times {
		if d > times[key] {
			key = candidate
		}
	}
	return key
}

func (r *Recorder) contendedLocks(all *totals) []lockSummary {
	const shown = 10
	keys := slices.SortedFunc(maps.Keys(all.locks), func(a, b lockKey) int { return cmp.Compare(all.locks[b].waited, all.locks[a].waited) })
	locks := []lockSummary{}
	for _, key := range keys[:min(len(keys), shown)] {
		c := all.locks[key]
		locks = append(locks, lockSummary{lockName(key.kind, key.made), r.Source(key.made), c.waits, c.waited.Seconds(), nameOf(longest(c.holders)), longest(c.places).String()})
	}
	return locks
}

func nameOf(t *observe.Thread) string {
	if t == nil {
		return ""
	}
	return t.Name()
}

// limit says in a sentence what keeps the program from being faster.
func (s *summary) limit(times [numStates]time.Duration, busiest *Lane) string {
	work, gil, locks := times[running].Seconds(), times[forGIL].Seconds(), times[forLock].Seconds()
	atOnce, idle := work/s.Wall, "sleeping"
	if times[forIO] > times[asleep] {
		idle = "waiting for I/O"
	}
	switch {
	case s.CPU < min(atOnce, float64(s.Cores))*s.Wall/2 && atOnce > 0.5:
		return fmt.Sprintf("The program is limited by a busy machine: its threads were ready to run for %s, and got %s of CPU time.", brief(work), brief(s.CPU))
	case atOnce > 0.85*float64(s.Cores):
		return fmt.Sprintf("The program is limited by the cores: on average %.1f threads were running, and it may use %d.", atOnce, s.Cores)
	case gil > locks && gil > work/4:
		return fmt.Sprintf("The program is limited by the GIL: threads waited %s for it, and ran for %s.", brief(gil), brief(work))
	case locks > work/4 && locks > s.Wall/10:
		return fmt.Sprintf("The program is limited by a lock: threads waited %s for the %s, and ran for %s.", brief(s.Locks[0].Waited), s.Locks[0].Name, brief(work))
	case atOnce < 0.5 && max(times[forIO], times[asleep]).Seconds() > s.Wall/4:
		return fmt.Sprintf("The program is limited by %s: its threads ran for only %s in %s.", idle, brief(work), brief(s.Wall))
	case atOnce < 0.5:
		return fmt.Sprintf("The program is limited by threads waiting for each other: they ran for only %s in %s.", brief(work), brief(s.Wall))
	case busiest.totals.time[running].Seconds() > 0.7*work:
		return fmt.Sprintf("The program is limited by one thread: %s did %.0f%% of the running.", busiest.who.Name(), 100*busiest.totals.time[running].Seconds()/work)
	}
	return fmt.Sprintf("The program is limited by how its work is shared out: on average %.1f threads had any, and it may use %d cores.", atOnce, s.Cores)
}

func brief(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.3g ms", min(seconds*1000, 999))
	}
	return fmt.Sprintf("%.2f s", seconds)
}
