package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A mismatch is a value that does not fit. It gathers its path on its way out of a conversion.
type mismatch struct {
	class   *object.Type
	problem string
	path    []string // innermost first
}

func (m *mismatch) Error() string { return m.problem }

func wrongType(v object.Value, want reflect.Type) error {
	return &mismatch{class: object.TypeError, problem: fmt.Sprintf("cannot convert Python %s to Go %s", v.TypeName(), want)}
}

// misfit is for a value whose type would do.
func misfit(class *object.Type, v object.Value, want reflect.Type, format string, args ...any) error {
	return &mismatch{class: class, problem: wrongType(v, want).Error() + ": " + fmt.Sprintf(format, args...)}
}

func noPythonForm(typ reflect.Type, why string) error {
	return &mismatch{class: object.TypeError, problem: fmt.Sprintf("cannot convert Go %s to a Python object: %s", typ, why)}
}

// within adds a step to the path of err, if it is a mismatch.
func within(err error, format string, args ...any) error {
	if m, ok := err.(*mismatch); ok {
		m.path = append(m.path, fmt.Sprintf(format, args...))
	}
	return err
}

// explain turns a mismatch into an exception, and leaves any other error as it is.
func explain(err error, label string) error {
	const longestPath = 24
	m, ok := err.(*mismatch)
	if !ok {
		return err
	}
	slices.Reverse(m.path)
	if len(m.path) > longestPath {
		m.path = append(m.path[:longestPath], "...")
	}
	return object.NewException(m.class, stringToPython(label+strings.Join(m.path, "")+": "+m.problem))
}

func argumentLabel(function string, index int) string {
	if function == "" {
		return fmt.Sprintf("argument %d", index+1)
	}
	return fmt.Sprintf("%s() argument %d", function, index+1)
}
