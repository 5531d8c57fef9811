package object

import (
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// A respite is a time during which polls leave the queued finalizers alone.
type respite struct {
	end       atomic.Pointer[time.Time]
	postponed atomic.Bool // whether a thread was asked to run some
}

// StartRespite starts one that lasts until EndRespite, but no longer than limit.
func (r *Runtime) StartRespite(limit time.Duration) {
	r.finalizers.respite.end.Store(new(time.Now().Add(limit)))
}

// EndRespite lets finalizers run again.
func (r *Runtime) EndRespite() {
	r.finalizers.respite.end.Store(nil)
	r.repeatFinalizeRequest()
}

// postponesFinalizers reports whether there is a respite, after which the request will come again.
func (r *Runtime) postponesFinalizers() bool {
	respite := &r.finalizers.respite
	end := respite.end.Load()
	if end == nil || time.Until(*end) <= 0 {
		return false
	} else if !respite.postponed.Swap(true) {
		time.AfterFunc(time.Until(*end), r.repeatFinalizeRequest)
	}
	return true
}

func (r *Runtime) repeatFinalizeRequest() {
	if r.finalizers.respite.postponed.Swap(false) {
		r.RequestAny(sched.Finalize)
	}
}
