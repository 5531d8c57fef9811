package oscall

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/signals"
)

var signalTables = object.NewPerRuntime[*signals.Table]()

// OwnSignals gives r the process's signals.
func OwnSignals(r *object.Runtime, table *signals.Table) { *signalTables.Of(r) = table }

// Signals returns nil unless r owns the process's signals.
func Signals(r *object.Runtime) *signals.Table { return *signalTables.Of(r) }

// OwnedSignals returns the process's signals, if they are t's runtime's to change.
func OwnedSignals(t *object.Thread) (*signals.Table, error) {
	if table := Signals(t.Runtime); table != nil {
		return table, nil
	}
	return nil, object.RuntimeError.Errorf("signals belong to the program that embeds this interpreter")
}

// SignalSet is a parameter that takes an iterable of signal numbers.
type SignalSet signals.Set

// FromValue implements bind.Converter.
func (s *SignalSet) FromValue(t *object.Thread, v object.Value, _ string) error {
	return object.Each(t, v, func(item object.Value) error {
		number, err := object.Size(t, item, nil)
		if err != nil {
			return err
		}
		if number < 1 || number >= signals.Count {
			return object.ValueError.Errorf("signal number %d out of range [1; %d]", number, signals.Count-1)
		}
		*s |= SignalSet(signals.SetOf(unix.Signal(number)))
		return nil
	})
}
