package imp

import (
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// stopwatch is a thread's account of its imports, for -X importtime.
type stopwatch struct {
	depth  int
	nested time.Duration // spent on the imports of the module that is loading
}

var (
	stopwatches = object.NewPerThread[stopwatch]()
	headings    = object.NewPerRuntime[sync.Once]()
)

// timeImport returns the function that ends the timing, and reports it.
func timeImport(t *object.Thread, name *object.Str) func() {
	w, began := stopwatches.Get(t), t.Runtime.Host.Monotonic()
	outer := *w
	*w = stopwatch{depth: outer.depth + 1}
	return func() {
		total := t.Runtime.Host.Monotonic() - began
		own := total - w.nested
		*w = stopwatch{outer.depth, outer.nested + total}
		reportImport(t, own.Microseconds(), total.Microseconds(), name)
	}
}

func reportImport(t *object.Thread, own, total any, name *object.Str) {
	heading := ""
	headings.Get(t).Do(func() { heading = "import time: self [us] | cumulative | imported package\n" })
	line := fmt.Appendf(nil, "%simport time: %9v | %10v | %*s%s\n", heading, own, total, 2*stopwatches.Get(t).depth, "", name)
	_, _ = oscall.Write(t, unix.Stderr, line) // it may be closed
}
