package interp

import (
	"sync"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// lazyImports starts an embedded runtime's import system at its first import,
// as that costs several times what the rest of a runtime does.
type lazyImports struct {
	begin sync.Once
	done  chan struct{}
	ready atomic.Bool
	err   error
	begun bool // the main thread's alone
}

func init() {
	importModule := object.Hooks.Import
	object.Hooks.Import = func(t *object.Thread, name *object.Str, globals, fromlist object.Value, level int) (object.Value, error) {
		if t.Caller != nil {
			if err := CallerOf(t).needImports(); err != nil {
				return object.Nil, err
			}
		}
		return importModule(t, name, globals, fromlist, level)
	}
}

// needImports leaves the work to the main thread, where neither a cancelled
// call nor a deep stack can leave it half done.
func (c *Caller) needImports() error {
	e, imports := c.e, &c.e.imports
	if imports.ready.Load() {
		return nil
	}
	if c == e.main {
		return e.importsOnMain(c.T)
	}
	imports.begin.Do(func() {
		imports.done = make(chan struct{})
		e.starting.Go(func() {
			defer close(imports.done)
			imports.err = e.onMain(e.importsOnMain)
			imports.ready.Store(imports.err == nil)
		})
	})
	if _, err := c.T.Persist(func() sched.Outcome { return c.T.Await(sched.Wait{Kind: sched.ForWork}, imports.done, sched.Forever) }); err != nil {
		return err
	}
	if imports.err != nil {
		return object.ImportError.Errorf("the import system could not start: %s", imports.err)
	}
	return nil
}

// importsOnMain does nothing when called again, as it is by its own imports.
func (e *Embedded) importsOnMain(t *object.Thread) error {
	if e.imports.begun {
		return nil
	}
	e.imports.begun = true
	return startImports(t)
}
