package timeline

import (
	"slices"
	"time"
)

// thin merges ever longer spans, until half of the room is free again.
func (r *Recorder) thin() {
	if !r.thinning.TryLock() {
		return
	}
	defer r.thinning.Unlock()
	r.mu.Lock()
	lanes, grain := r.lanes, r.grain
	r.mu.Unlock()
	for grain = max(grain, 10*time.Microsecond); ; grain *= 2 {
		kept := 0
		for _, l := range lanes {
			l.mu.Lock()
			r.mu.Lock()
			activities := r.activities
			r.mu.Unlock()
			l.spans = merge(l.spans, l.first, grain, activities)
			kept += len(l.spans)
			l.mu.Unlock()
		}
		if r.spans.Store(int64(kept)); kept <= maxSpans/2 {
			break
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.grain = grain
}

// merge replaces each stretch of spans shorter than grain by one span for each
// state in it. That keeps the share of each state, and every longer span.
func merge(spans []span, start, grain time.Duration, activities []activity) []span {
	kept := spans[:0]
	for len(spans) > 0 {
		var shares [numStates]time.Duration
		n, end, states := 0, start, 0
		for ; n < len(spans) && spans[n].end-end < grain && end-start < grain; n++ {
			s := activities[spans[n].activity].state
			if shares[s] == 0 {
				states++
			}
			shares[s], end = shares[s]+spans[n].end-end, spans[n].end
		}
		if n == states { // there is nothing to gain
			n = max(n, 1)
			end = spans[n-1].end
			kept = append(kept, spans[:n]...)
		} else {
			for s, share := range shares {
				if start += share; share > 0 {
					kept = append(kept, span{start, mergedActivity(state(s))})
				}
			}
		}
		spans, start = spans[n:], end
	}
	return slices.Clone(kept)
}
