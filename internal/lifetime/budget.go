package lifetime

import (
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/timeshare"
)

// A budget limits searches.
type budget struct {
	timeshare.Budget
	needed atomic.Int64 // the estimate for the next search
}

func (b *budget) suffices() bool { return b.Left() > time.Duration(b.needed.Load()) }

// charge records a search. One that was cut short waits for twice the time,
// so that no more than half of the budget is wasted.
func (b *budget) charge(cost time.Duration, finished bool) {
	b.Spend(cost)
	if !finished {
		cost *= 2
	}
	b.needed.Store(int64(cost))
}
