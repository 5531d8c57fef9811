package schedule

import (
	"encoding/json"
	"io"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
)

// A plain run lets each thread go on until it waits or its quantum ends, and
// then turns to the next. A departure is a choice that differs from that.
type departure struct {
	from, to *observe.Thread
	moves    int
	at       observe.Place
	waited   bool
}

// maxDepartures bounds the log.
const maxDepartures = 100_000

// A switchRecord is a departure as gorgon.explore reads it, and writes it back in a plan.
type switchRecord struct {
	Thread int `json:"thread"`
	Moves  int `json:"moves"`
	Next   int `json:"next"`

	From   string `json:"from"`
	To     string `json:"to"`
	At     string `json:"at"`
	Source string `json:"source"`
	Waited bool   `json:"waited"`
}

// WriteLog writes the run's departures as JSON, and the first of the seeds that suit a run of its length.
func (s *Scheduler) WriteLog(out io.Writer) error {
	s.mu.Lock()
	departures, choices, unreliable := s.departures, s.choices, s.unreliable
	s.mu.Unlock()
	switches := make([]switchRecord, len(departures))
	for i, d := range departures {
		switches[i] = switchRecord{d.from.Number, d.moves, d.to.Number, d.from.Name(), d.to.Name(), d.at.String(), s.Source(d.at), d.waited}
	}
	return json.NewEncoder(out).Encode(map[string]any{
		"switches":   switches,
		"first_seed": min(max(bits.Len(choices), 1), maxHorizon) * horizonUnit,
		"unreliable": unreliable,
	})
}

// Follow replaces the seed's choices by the switches in data, a list from a log.
func (s *Scheduler) Follow(data []byte) error {
	var switches []switchRecord
	if err := json.Unmarshal(data, &switches); err != nil {
		return err
	}
	p := plan{}
	for _, r := range switches {
		p[[2]int{r.Thread, r.Moves}] = r.Next
	}
	s.strategy = p
	return nil
}
