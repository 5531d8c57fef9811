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

// twist replaces every word of the state.
func (s *State) twist() {
	const lag = 397
	w := &s.Words
	mix := func(upper, lower, lagged uint32) uint32 {
		return lagged ^ (upper&(1<<31)|lower&^(1<<31))>>1 ^ -(lower&1)&0x9908B0DF
	}
	for i := range Size - lag {
		w[i] = mix(w[i], w[i+1], w[i+lag])
	}
	for i := Size - lag; i < Size-1; i++ {
		w[i] = mix(w[i], w[i+1], w[i+lag-Size])
	}
	w[Size-1] = mix(w[Size-1], w[0], w[lag-1])
	s.Next = 0
}

// Uint32 is the next 32 bits.
func (s *State) Uint32() uint32 {
	if s.Next >= Size {
		s.twist()
	}
	y := s.Words[s.Next]
	s.Next++
	y ^= y >> 11
	y ^= y << 7 & 0x9D2C5680
	y ^= y << 15 & 0xEFC60000
	return y ^ y>>18
}

// Float64 is a multiple of 2**-53 in [0, 1), made from two outputs.
func (s *State) Float64() float64 {
	high, low := int64(s.Uint32()>>5), int64(s.Uint32()>>6)
	return float64(high<<26|low) / (1 << 53)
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
