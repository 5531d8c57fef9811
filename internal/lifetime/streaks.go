package lifetime

import "sync"

// streaks counts, for each `del`, how often in a row it has dropped an object that lived on.
// Libraries delete their variables for tidiness, and would otherwise use up the budget.
type streaks struct {
	mu      sync.Mutex
	byPlace map[uintptr]int
}

// allows counts one more, and reports whether it is worth a search.
func (s *streaks) allows(place uintptr) bool {
	const trusted, maxPlaces = 8, 1024
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byPlace == nil || len(s.byPlace) > maxPlaces {
		s.byPlace = map[uintptr]int{}
	}
	s.byPlace[place]++
	streak := s.byPlace[place]
	return streak < trusted || streak&(streak-1) == 0
}

func (s *streaks) end(place uintptr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byPlace, place)
}
