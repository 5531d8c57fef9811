package race

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func at(s *vm.Site) observe.Place { return observe.Place{Code: s.Code, Offset: s.Offset} }

// isNews reports whether the lines of two accesses have not been reported together.
func (t *Thread) isNews(mine, other *access) bool {
	if _, seen := t.seenSites.Load([2]*vm.Site{mine.site, other.site}); seen {
		return false
	}
	t.seenSites.Store([2]*vm.Site{mine.site, other.site}, nil)
	sites := [2]*vm.Site{mine.site, other.site}
	if other.check == mine.site { // the same race as if this thread had acted too
		sites[0] = other.site
	}
	var lines [2]string
	for i, s := range sites {
		lines[i] = fmt.Sprint(s.Code.Filename, ":", at(s).Line())
	}
	slices.Sort(lines[:])
	_, seen := t.seenLines.LoadOrStore(lines, nil)
	return !seen
}

func (t *Thread) report(a *vm.Access, mine, other access) {
	if !t.isNews(&mine, &other) {
		return
	}
	t.reports.Add(1)
	mine.stack = t.stack()
	var out strings.Builder
	fmt.Fprintf(&out, "gorgon: data race on %s\n", subject(a))
	for _, side := range []*access{&mine, &other} {
		fmt.Fprintf(&out, "  %q %s:\n", side.who.Name(), deed(side))
		t.WriteStack(&out, "    ", side.stack.Stack)
	}
	t.WriteOrigin(&out, "  ", mine.who)
	t.WriteOrigin(&out, "  ", other.who)
	fmt.Fprintf(&out, "  %s\n\n", consequence(&mine, &other))
	t.print(out.String())
}

func subject(a *vm.Access) string {
	switch a.Kind {
	case vm.Global:
		return fmt.Sprintf("the global '%s'", a.Label)
	case vm.Cell:
		return fmt.Sprintf("the variable '%s'", a.Label)
	case vm.Attribute:
		if class, ok := object.AsType(a.Target); ok {
			return fmt.Sprintf("the attribute '%s' of the class %s", a.Name, class.Name())
		}
		return fmt.Sprintf("the attribute '%s' of an instance of %s", a.Name, a.Target.TypeName())
	}
	container := "a " + a.Target.TypeName()
	if a.Label != "" {
		container = fmt.Sprintf("the %s '%s'", a.Target.TypeName(), a.Label)
	}
	const longest = 60
	if a.Kind == vm.Size || a.Value.IsNil() && a.Action != vm.Read && isSequence(a.Target) {
		return "the length of " + container
	} else if key, ok := object.AsStr(a.Key); ok && key.Len() < longest {
		return fmt.Sprintf("the item %q of %s", key, container)
	} else if a.Key.IsSmall() {
		return fmt.Sprintf("the item %d of %s", a.Key.Small(), container)
	}
	return "an item of " + container
}

func deed(a *access) string {
	switch {
	case a.site.Action == vm.Read:
		return "reads it"
	case a.check == nil:
		return "writes it"
	}
	return fmt.Sprintf("reads it at %s, and then writes it", at(a.check))
}

func consequence(mine, other *access) string {
	switch {
	case mine.atomic && (other.atomic || other.check == nil), other.atomic && mine.check == nil && mine.site.Action != vm.Read:
		return "This update is atomic on Gorgon, but unsafe on free-threaded CPython."
	case other.check == mine.site:
		return "Nothing orders the two. Had this test come sooner, both threads would have acted on it."
	case mine.check != nil || other.check != nil:
		return "Nothing orders the two, so one thread can act on a value that the other has replaced."
	}
	return "Nothing orders the two."
}
