package schedule

import (
	"math/rand/v2"
	"slices"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
)

// A strategy picks the thread to run.
type strategy interface {
	// pick chooses among the runnable threads, of which there are several.
	// usual is the one that a plain run would choose, and last the one that has just run.
	pick(runnable []*thread, last, usual *thread) *thread
}

// horizonUnit splits a seed. The part above it, if it is from 1 to maxHorizon, says
// that the program makes about 2^that choices. Otherwise the number is guessed.
const (
	horizonUnit = 1_000_000
	maxHorizon  = 40
)

// newStrategy returns what a seed stands for, and how many steps a thread may take in a row.
func newStrategy(seed uint64) (s strategy, quantum int) {
	random := rand.New(rand.NewPCG(seed, seed^0x6a09e667f3bcc909))
	quantum = 1 << (9 + random.IntN(6))
	exponent := seed / horizonUnit
	if exponent == 0 || exponent > maxHorizon {
		exponent = 3 + random.Uint64N(8)
	}
	p := &pct{random: random}
	switch seed % 4 {
	case 1:
		p.salt, p.oneIn = random.Uint64(), 2<<random.IntN(4)
		return p, quantum
	case 3:
		return &walk{random, 2 << random.IntN(5)}, quantum
	}
	for range [...]int{1, 1, 2, 0, 1, 2, 1, 3}[seed/2%8] {
		p.changes = append(p.changes, random.Int64N(1<<exponent))
	}
	return p, quantum
}

// pct is probabilistic concurrency testing (Burckhardt et al., 2010). It runs the
// thread of highest priority, and at d-1 random choices drops that to the lowest.
// With n threads and k choices, a bug that needs d orderings shows with a chance of at least 1/(n·k^(d-1)).
type pct struct {
	random  *rand.Rand
	lowest  float64
	changes []int64
	choices int64
	// In a variant, the priority drops whenever a thread reaches one of a random set of
	// instructions, about one in oneIn. That gathers threads that run the same code.
	salt, oneIn uint64
}

func (p *pct) pick(runnable []*thread, last, usual *thread) *thread {
	// A thread that has used up its quantum may be spinning.
	if slices.Contains(p.changes, p.choices) || last.state == ready && (usual != last || p.stopsAt(last.at)) {
		p.lowest--
		last.priority = p.lowest
	}
	p.choices++
	best := runnable[0]
	for _, t := range runnable {
		if t.priority == 0 {
			t.priority = 1 + p.random.Float64()
		}
		if t.priority > best.priority {
			best = t
		}
	}
	return best
}

func (p *pct) stopsAt(at observe.Place) bool {
	if p.oneIn == 0 || at.Code == nil {
		return false
	}
	return rand.NewPCG(p.salt, uint64(at.Code.FirstLine)<<32|uint64(at.Offset)).Uint64()%p.oneIn == 0
}

// A walk switches at random, about once in so many steps. It has no bound, but
// is quick to find the bugs that have many chances to show.
type walk struct {
	random *rand.Rand
	oneIn  int
}

func (w *walk) pick(runnable []*thread, last, usual *thread) *thread {
	if usual == last && w.random.IntN(w.oneIn) != 0 {
		return last
	}
	return runnable[w.random.IntN(len(runnable))]
}

// A plan departs from a plain run only where it is told to.
type plan map[[2]int]int // a thread's number and its count of moves → the next thread's number

func (p plan) pick(runnable []*thread, last, usual *thread) *thread {
	if number, listed := p[[2]int{last.Number, last.moves}]; listed {
		if i := slices.IndexFunc(runnable, func(t *thread) bool { return t.Number == number }); i >= 0 {
			return runnable[i]
		}
	}
	return usual
}
