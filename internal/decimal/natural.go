package decimal

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"sync/atomic"
)

// A natural is a coefficient. It is immutable, and large only if it needs over 128 bits.
type natural struct {
	lo, hi uint64
	large  *big.Int
}

const (
	wordDigits  = 19 // always fit in 64 bits
	smallDigits = 38 // always fit in 128
	// MaxDigits is the length of the longest coefficient.
	MaxDigits = 100_000_000
)

// ErrTooLong is the value of the panic that ends an operation before it makes
// a coefficient of over [MaxDigits] digits.
var ErrTooLong = errors.New("coefficient is too long")

func checkLength(digits int) {
	if digits > MaxDigits {
		panic(ErrTooLong)
	}
}

var smallPowers = func() (powers [smallDigits + 1]struct{ lo, hi uint64 }) {
	powers[0].lo = 1
	for i := 1; i < len(powers); i++ {
		carry, lo := bits.Mul64(powers[i-1].lo, 10)
		powers[i].lo, powers[i].hi = lo, powers[i-1].hi*10+carry
	}
	return powers
}()

type rememberedPower struct {
	exponent int
	value    natural
}

var recentPowers [256]atomic.Pointer[rememberedPower]

func powerOfTen(n int) natural {
	if n <= smallDigits {
		return natural{lo: smallPowers[n].lo, hi: smallPowers[n].hi}
	}
	return largePowerOfTen(n)
}

func largePowerOfTen(n int) natural {
	const longestRemembered = 100_000
	checkLength(n)
	place := &recentPowers[n%len(recentPowers)]
	if known := place.Load(); known != nil && known.exponent == n {
		return known.value
	}
	power := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n)), nil)
	result := natural{large: power.Lsh(power, uint(n))}
	if n <= longestRemembered {
		place.Store(&rememberedPower{n, result})
	}
	return result
}

func word(n uint64) natural { return natural{lo: n} }

// naturalOf keeps x, which is not negative.
func naturalOf(x *big.Int) natural {
	switch words := x.Bits(); len(words) {
	case 0:
		return natural{}
	case 1:
		return natural{lo: uint64(words[0])}
	case 2:
		return natural{lo: uint64(words[0]), hi: uint64(words[1])}
	}
	return natural{large: x}
}

// big returns a number that must not be changed.
func (n natural) big() *big.Int {
	if n.large != nil {
		return n.large
	}
	both := &struct {
		big.Int
		words [2]big.Word
	}{words: [2]big.Word{big.Word(n.lo), big.Word(n.hi)}}
	return both.SetBits(both.words[:])
}

func (n natural) isWord() bool { return n.hi == 0 && n.large == nil }
func (n natural) isZero() bool { return n.lo|n.hi == 0 && n.large == nil }

func (n natural) isOdd() bool { return n.bit(0) }

func (n natural) bit(i int) bool {
	if n.large != nil {
		return n.large.Bit(i) != 0
	}
	return (n.lo>>i|n.hi>>uint(i-64))&1 != 0
}

func (n natural) bitLen() int {
	if n.large != nil {
		return n.large.BitLen()
	} else if n.hi != 0 {
		return 64 + bits.Len64(n.hi)
	}
	return bits.Len64(n.lo)
}

func (n natural) isMultipleOfFive() bool {
	if n.large != nil {
		sum := uint64(0)
		for _, w := range n.large.Bits() {
			sum += uint64(w % 5)
		}
		return sum%5 == 0
	}
	return (n.hi%5+n.lo%5)%5 == 0 // 2**64 leaves 1
}

// digits is 1 for zero.
func (n natural) digits() int {
	if n.large != nil {
		return n.largeDigits()
	}
	size := bits.Len64(n.lo | 1)
	if n.hi != 0 {
		size = 64 + bits.Len64(n.hi)
	}
	digits := size * 1233 >> 12 // 1233/4096 is close to log10(2)
	if p := &smallPowers[digits]; n.hi > p.hi || n.hi == p.hi && n.lo|1 >= p.lo {
		digits++
	}
	return digits
}

func (n natural) largeDigits() int {
	if size := n.large.BitLen(); size < 680 { // as long as the estimate holds
		digits := size * 1233 >> 12
		if n.large.Cmp(powerOfTen(digits).big()) >= 0 {
			digits++
		}
		return digits
	}
	log := n.log10()
	nearest := math.Round(log)
	if math.Abs(log-nearest) > 1e-6 {
		return int(log) + 1
	} else if n.compare(powerOfTen(int(nearest))) < 0 {
		return int(nearest)
	}
	return int(nearest) + 1
}

func (n natural) log10() float64 {
	lo, hi, dropped := n.lo, n.hi, 0
	if n.large != nil {
		words := n.large.Bits()
		dropped = len(words) - 2
		lo, hi = uint64(words[dropped]), uint64(words[dropped+1])
	}
	return math.Log10(float64(hi)*(1<<64)+float64(lo)) + float64(dropped)*(64*math.Ln2/math.Ln10)
}

func (n natural) compare(m natural) int {
	switch {
	case n.large != nil || m.large != nil:
		return n.big().Cmp(m.big())
	case n.hi != m.hi:
		return cmp.Compare(n.hi, m.hi)
	}
	return cmp.Compare(n.lo, m.lo)
}

func (n natural) add(m natural) natural {
	lo, carry := bits.Add64(n.lo, m.lo, 0)
	hi, carry := bits.Add64(n.hi, m.hi, carry)
	if carry != 0 || n.large != nil || m.large != nil {
		return natural{large: new(big.Int).Add(n.big(), m.big())}
	}
	return natural{lo: lo, hi: hi}
}

// sub needs n >= m.
func (n natural) sub(m natural) natural {
	if n.large != nil {
		return naturalOf(new(big.Int).Sub(n.large, m.big()))
	}
	lo, borrow := bits.Sub64(n.lo, m.lo, 0)
	return natural{lo: lo, hi: n.hi - m.hi - borrow}
}

func (n natural) mul(m natural) natural {
	if n.isWord() && m.isWord() {
		hi, lo := bits.Mul64(n.lo, m.lo)
		return natural{lo: lo, hi: hi}
	} else if n.large == nil && m.large == nil {
		if w := wideProduct(n, m); w.isSmall() {
			return w.low()
		}
	}
	x, y := n.big(), m.big()
	checkLength((x.BitLen() + y.BitLen()) * 1233 >> 12)
	return naturalOf(new(big.Int).Mul(x, y))
}

func (n natural) divMod(m natural) (quotient, remainder natural) {
	switch {
	case n.isWord() && m.isWord():
		return word(n.lo / m.lo), word(n.lo % m.lo)
	case n.large == nil && m.large == nil:
		return wide{w0: n.lo, w1: n.hi}.divMod(m)
	}
	q, r := new(big.Int).QuoRem(n.big(), m.big(), new(big.Int))
	return naturalOf(q), naturalOf(r)
}

// shiftLeft appends zeros.
func (n natural) shiftLeft(count int) natural {
	if count == 0 || n.isZero() {
		return n
	}
	return n.mul(powerOfTen(count))
}

// split cuts off the last count digits.
func (n natural) split(count int) (high, low natural) {
	if count > smallDigits && count > n.digits() {
		return natural{}, n
	}
	return n.divMod(powerOfTen(count))
}

// trim removes up to limit zeros from the end of n, which is not zero.
func (n natural) trim(limit int) (_ natural, removed int) {
	twos := bits.TrailingZeros64(n.lo)
	if n.large != nil {
		twos = int(n.large.TrailingZeroBits())
	} else if n.lo == 0 {
		twos += bits.TrailingZeros64(n.hi)
	}
	if limit = min(limit, twos); limit <= 0 || !n.isMultipleOfFive() {
		return n, 0
	}
	for step := 1 << (bits.Len(uint(limit)) - 1); step > 0; step /= 2 {
		if removed+step <= limit {
			if high, low := n.split(step); low.isZero() {
				n, removed = high, removed+step
			}
		}
	}
	return n, removed
}

func (n natural) appendDigits(out []byte) []byte {
	if n.large != nil {
		return append(out, n.large.Text(10)...)
	} else if n.hi == 0 {
		return strconv.AppendUint(out, n.lo, 10)
	}
	const chunk = wordDigits - 1 // leaves room for a leading 1, which keeps the zeros
	high, low := n.split(chunk)
	var buffer [chunk + 1]byte
	return append(high.appendDigits(out), strconv.AppendUint(buffer[:0], smallPowers[chunk].lo+low.lo, 10)[1:]...)
}
