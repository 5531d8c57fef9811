package imp

import (
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A scout runs ahead of imports on another core. It follows a module's import statements into the
// library's cache, and lowers the bodies of the modules, their classes and their
// usual functions. It runs no Python code, so a wrong guess costs only its own time, and
// it has no goroutine while it has no work.
type scout struct {
	_ object.Unsearched // it does not stop with the threads

	library *library
	pack    *pack
	root    string // the library's folder, with a slash
	// thread belongs to no scheduler. Making constants needs one.
	thread *object.Thread

	mu       sync.Mutex
	errands  []func() // the last is the most urgent
	busy     bool
	modules  map[string]*fetched // by file name
	compiled []*object.Code      // see NoteUsage
}

// fetched is a module that the scout or an import has come to.
type fetched struct {
	load sync.Once
	code *object.Code // nil once an import has taken it
}

// newScout returns nil where a scout would be of no use.
func newScout(r *object.Runtime, l *library) *scout {
	p, ok := l.cache.(*pack)
	if !ok || runtime.NumCPU() == 1 || vm.Probes.Of(r).Handle != nil {
		return nil
	}
	return &scout{library: l, pack: p, root: l.root + "/", thread: &object.Thread{Runtime: r}, modules: map[string]*fetched{}}
}

func (s *scout) send(errand func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.errands = append(s.errands, errand); !s.busy {
		s.busy = true
		go s.work()
	}
}

func (s *scout) work() {
	for errand := s.nextErrand(); errand != nil; errand = s.nextErrand() {
		errand()
	}
}

func (s *scout) nextErrand() (errand func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.errands) - 1
	if s.busy = last >= 0; s.busy {
		errand, s.errands[last], s.errands = s.errands[last], nil, s.errands[:last]
	}
	return errand
}

// claim returns a file's entry, and whether it falls to the caller to have it visited.
func (s *scout) claim(filename string) (m *fetched, first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m = s.modules[filename]; m == nil {
		m, first = new(fetched), true
		s.modules[filename] = m
	}
	return m, first
}

// take returns the cached code of a file, or nil. Each call gets a code object of its own.
func (s *scout) take(t *object.Thread, filename string) (code *object.Code) {
	m, first := s.claim(filename)
	m.load.Do(func() {})
	s.mu.Lock()
	code, m.code = m.code, nil
	s.mu.Unlock()
	if code == nil {
		code = s.library.cached(t, filename)
	}
	if code != nil && first {
		s.send(func() { s.prepare(code) })
	}
	return code
}

// follow has the scout explore a module that is running and about to import.
func (s *scout) follow(code *object.Code) {
	if code.Name != "<module>" {
		return
	}
	if _, first := s.claim(code.Filename); first {
		s.send(func() { s.explore(code) })
	}
}

// visit fetches a file, and reports whether the cache has it.
func (s *scout) visit(filename string) bool {
	if !s.pack.has(filename) {
		return false
	}
	m, first := s.claim(filename)
	if !first {
		return true
	}
	var code *object.Code
	m.load.Do(func() {
		code = s.library.cached(s.thread, filename)
		m.code = code
	})
	if code != nil {
		vm.LowerAhead(s.thread, code)
		s.prepare(code)
	}
	return true
}

func (s *scout) prepare(module *object.Code) {
	s.explore(module)
	s.lowerUsed(module)
}

// visitModule visits the packages on the way to a module, and then that. It returns the folder if the last is a package.
func (s *scout) visitModule(folder, dotted string) string {
	for part := range strings.SplitSeq(dotted, ".") {
		if part == "" {
			continue
		}
		if !s.visit(folder + part + "/__init__.py") {
			s.visit(folder + part + ".py")
			return ""
		}
		folder += part + "/"
	}
	return folder
}

// explore goes through a body in the order that it runs. It keeps out of conditional
// statements and handlers, where imports are mostly for other systems or other uses.
func (s *scout) explore(code *object.Code) {
	var earlier [2]object.Value // the last two constants
	constants, startsClass := code.Complete().Constants, false
	for op, arg := range bytecode.MainPath(code.Code.Code) {
		switch {
		case op == bytecode.LoadBuildClass:
			startsClass = true
		case op == bytecode.LoadSmallInt:
			earlier = [2]object.Value{earlier[1], object.Int(arg)}
		case op == bytecode.LoadConst && arg < constants.Len():
			earlier = [2]object.Value{earlier[1], constants.At(arg)}
			if body, ok := object.AsCode(earlier[1]); ok && startsClass {
				startsClass = false
				vm.LowerAhead(s.thread, body)
			}
		case op == bytecode.ImportName && arg < len(code.Names) && earlier[0].IsSmall():
			s.visitImport(code.Filename, code.Names[arg], earlier[0].Small(), earlier[1])
		}
	}
}

func (s *scout) visitImport(importer, name string, level int, fromlist object.Value) {
	folder := s.root
	if name == deferredModule {
		return
	} else if level > 0 {
		for folder = importer; level > 0 && strings.HasPrefix(folder, s.root); level-- {
			folder = path.Dir(folder)
		}
		folder += "/"
	}
	names, ok := object.ExactTuple(fromlist)
	if folder = s.visitModule(folder, name); folder == "" || !ok {
		return
	}
	for _, item := range names.Items() {
		if submodule, ok := object.ExactStr(item); ok {
			s.visitModule(folder, submodule.String())
		}
	}
}
