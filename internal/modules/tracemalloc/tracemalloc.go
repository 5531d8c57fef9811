// Package tracemalloc implements _tracemalloc. Go's allocator tells how much the
// heap holds but not who asked for it, so there are totals and no traces.
package tracemalloc

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// meter measures the growth of the heap from the moment that it was made.
type meter struct {
	sync.Mutex
	base, peak int64
}

type state struct {
	meter  object.Ref[meter] // nil unless tracing
	frames object.Word
}

var states = object.NewPerRuntime[state]()

func init() {
	object.RegisterModule("_tracemalloc", func(t *object.Thread, m *object.Module) error {
		s := states.Get(t)
		m.Add(t,
			bind.F1("start(nframe=1, /)", s.start).Doc("Start to measure the heap."),
			bind.F0("stop()", func(*object.Thread) (object.Value, error) {
				s.meter.Store(nil)
				return object.None, nil
			}).Doc("Stop measuring."),
			bind.F0("is_tracing()", func(*object.Thread) (object.Value, error) { return object.Bool(s.meter.Load() != nil), nil }),
			bind.F0("clear_traces()", s.clear).Doc("Measure from the heap's present size."),
			bind.F0("get_traced_memory()", s.read).Doc("Collect garbage, and return by how many bytes the heap has grown, now and at its peak."),
			bind.F0("reset_peak()", s.resetPeak).Doc("Set the peak to the present size."),
			bind.F0("get_traceback_limit()", func(*object.Thread) (object.Value, error) { return object.Int(max(s.frames.Load(), 1)), nil }),
			bind.F0("get_tracemalloc_memory()", func(*object.Thread) (object.Value, error) { return object.Int(0), nil }).Doc("Return the size of the traces, of which there are none."),
			bind.F1("_get_object_traceback(obj, /)", func(*object.Thread, object.Value) (object.Value, error) { return object.None, nil }),
			bind.F0("_get_traces()", func(*object.Thread) (object.Value, error) {
				return object.Nil, object.NotImplementedError.Errorf("snapshots are not supported: Gorgon does not record where objects are allocated")
			}),
		)
		return nil
	})
}

// heapSize includes the garbage that has not been collected.
func heapSize() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func liveSize(t *object.Thread) int64 {
	t.Block(sched.Wait{Kind: sched.ForWork})
	defer t.Unblock()
	runtime.GC()
	return heapSize()
}

// note returns the peak, after raising it to size.
func (m *meter) note(size int64) int64 {
	m.Lock()
	defer m.Unlock()
	m.peak = max(m.peak, size)
	return m.peak
}

// watch notes the heap's size at each collection, for as long as the meter is in use.
func watch(used weak.Pointer[meter]) {
	if m := used.Value(); m != nil {
		m.note(heapSize())
		runtime.AddCleanup(new(*byte), watch, used)
	}
}

func newMeter(t *object.Thread) *meter {
	m := &meter{base: liveSize(t)}
	watch(weak.Make(m))
	return m
}

func (s *state) start(t *object.Thread, frames int32) (object.Value, error) {
	if frames < 1 || frames > math.MaxUint16 {
		return object.Nil, object.ValueError.Errorf("the number of frames must be in range [1; %d]", math.MaxUint16)
	}
	if s.meter.Load() == nil && s.meter.CompareAndSwap(nil, newMeter(t)) {
		s.frames.Store(int(frames))
	}
	return object.None, nil
}

func (s *state) clear(t *object.Thread) (object.Value, error) {
	if old := s.meter.Load(); old != nil {
		s.meter.CompareAndSwap(old, newMeter(t))
	}
	return object.None, nil
}

func (s *state) read(t *object.Thread) (object.Value, error) {
	var now, peak int64
	if m := s.meter.Load(); m != nil {
		m.note(heapSize())
		live := liveSize(t)
		now, peak = max(live-m.base, 0), max(m.note(live)-m.base, 0)
	}
	return object.NewTuple(object.Int64(now), object.Int64(peak)).Value(), nil
}

func (s *state) resetPeak(t *object.Thread) (object.Value, error) {
	if old := s.meter.Load(); old != nil {
		// The old meter's watcher may have yet to report what has just been collected.
		m := newMeter(t)
		m.base = old.base
		s.meter.CompareAndSwap(old, m)
	}
	return object.None, nil
}
