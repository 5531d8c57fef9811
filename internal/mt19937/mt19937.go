// Package mt19937 is the Mersenne Twister of Matsumoto and Nishimura, which
// Python's random module promises: one seed gives one sequence everywhere.
package mt19937

// Size is the number of words of state.
const Size = 624

// State is a generator. It must be seeded or restored before use.
type State struct {
	Words [Size]uint32
	Next  int // the index of the next word to output, at most Size
}

// Seed initializes the generator from a key of at least one word.
func (s *State) Seed(key []uint32) {
	w, last := &s.Words, uint32(19650218)
	w[0] = last
	for i := 1; i < Size; i++ {
		last = 1812433253*(last^last>>30) + uint32(i)
		w[i] = last
	}
	keyed := max(Size, len(key))
	last = w[0]
	for step, i, j := 0, 1, 0; step < keyed+Size-1; step++ {
		if spread := last ^ last>>30; step < keyed {
			last = (w[i] ^ spread*1664525) + (key[j] + uint32(j))
		} else {
			last = (w[i] ^ spread*1566083941) - uint32(i)
		}
		if w[i], i = last, i+1; i == Size {
			i = 1
		}
		if j++; j == len(key) {
			j = 0
		}
	}
	w[0], s.Next = 1<<31, Size
}

// A pair is two neighbouring words, the first in its low half, which are worked on at once.
type pair = uint64

const bothHalves pair = 1<<32 | 1

func (s *State) pairAt(i int) pair { return pair(s.Words[i]) | pair(s.Words[i+1])<<32 }

func mix(upper, lower, lagged pair) pair {
	const top = 1 << 31 * bothHalves
	return lagged ^ (upper&top|lower&^top)>>1&^top ^ lower&bothHalves*0x9908B0DF
}

// twist replaces every word of the state.
func (s *State) twist() {
	const lag = 397
	w := &s.Words
	two := func(i, lagged int) {
		both := mix(s.pairAt(i), s.pairAt(i+1), s.pairAt(lagged))
		w[i], w[i+1] = uint32(both), uint32(both>>32)
	}
	for i := 0; i < Size-lag-1; i += 2 {
		two(i, i+lag)
	}
	w[Size-lag-1] = uint32(mix(pair(w[Size-lag-1]), pair(w[Size-lag]), pair(w[Size-1])))
	for i := Size - lag; i < Size-2; i += 2 {
		two(i, i+lag-Size)
	}
	w[Size-1] = uint32(mix(pair(w[Size-1]), pair(w[0]), pair(w[lag-1])))
	s.Next = 0
}

func temper(y pair) pair {
	y ^= y >> 11 & (0x001FFFFF * bothHalves)
	y ^= y << 7 & (0x9D2C5680 * bothHalves)
	y ^= y << 15 & (0xEFC60000 * bothHalves)
	return y ^ y>>18&(0x00003FFF*bothHalves)
}

// Uint32 is the next 32 bits.
func (s *State) Uint32() uint32 {
	if s.Next >= Size {
		s.twist()
	}
	s.Next++
	return uint32(temper(pair(s.Words[s.Next-1])))
}

// Float64 is a multiple of 2**-53 in [0, 1), made from two outputs.
func (s *State) Float64() float64 {
	var both pair
	if i := s.Next; uint(i) < Size-1 {
		both, s.Next = temper(s.pairAt(i)), i+2
	} else {
		both = pair(s.Uint32()) | pair(s.Uint32())<<32
	}
	return float64(int64(uint32(both)>>5)<<26|int64(both>>38)) / (1 << 53)
}

// Bits is the next n bits, for n from 0 to 64. It takes an output for each 32
// bits, least significant first, and the top of the output for the remainder.
func (s *State) Bits(n uint) uint64 {
	switch {
	case n == 0:
		return 0
	case n <= 32:
		return uint64(s.Uint32() >> (32 - n))
	}
	low := uint64(s.Uint32())
	return uint64(s.Uint32()>>(64-n))<<32 | low
}
