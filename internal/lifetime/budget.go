package lifetime

import (
	"sync/atomic"
	"time"
)

// A budget limits searches to an allowance plus a share of the run time.
type budget struct {
	since     time.Time
	allowance time.Duration
	oneIn     time.Duration // the share's denominator
	// spent is the total so far, and needed the estimate for the next search.
	spent, needed atomic.Int64
}

func (b *budget) begin(allowance time.Duration, oneIn int) {
	b.since, b.allowance, b.oneIn = time.Now(), allowance, time.Duration(oneIn)
}

func (b *budget) left() time.Duration {
	if b.oneIn == 0 {
		return 0
	}
	return b.allowance + time.Since(b.since)/b.oneIn - time.Duration(b.spent.Load())
}

func (b *budget) suffices() bool { return b.left() > time.Duration(b.needed.Load()) }

// charge records a search. One that was cut short waits for twice the time,
// so that no more than half of the budget is wasted.
func (b *budget) charge(cost time.Duration, finished bool) {
	b.spent.Add(int64(cost))
	if !finished {
		cost *= 2
	}
	b.needed.Store(int64(cost))
}
