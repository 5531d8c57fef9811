// Package timeshare limits optional work to an allowance plus a share of the run time.
package timeshare

import (
	"sync/atomic"
	"time"
)

// A Budget is such a limit. Until it begins, it has nothing left.
type Budget struct {
	since     time.Time
	allowance time.Duration
	oneIn     time.Duration // the share's denominator
	spent     atomic.Int64
}

// Begin starts the clock.
func (b *Budget) Begin(allowance time.Duration, oneIn int) {
	b.since, b.allowance, b.oneIn = time.Now(), allowance, time.Duration(oneIn)
}

// Left returns what may still be spent, which may be negative.
func (b *Budget) Left() time.Duration {
	if b.oneIn == 0 {
		return 0
	}
	return b.allowance + time.Since(b.since)/b.oneIn - time.Duration(b.spent.Load())
}

// Spend records some work.
func (b *Budget) Spend(cost time.Duration) { b.spent.Add(int64(cost)) }
