package text

import (
	"math/bits"
	"slices"
)

// PowersOfTen holds those that fit 64 bits.
var PowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// CountDigits returns the number of decimal digits of n.
func CountDigits(n uint64) int {
	count := bits.Len64(n|1) * 1233 >> 12 // times the logarithm of 2
	if n|1 >= PowersOfTen[count] {
		count++
	}
	return count
}

// IntWidth returns the length of n in decimal.
func IntWidth(n int) int {
	if n < 0 {
		return 1 + CountDigits(uint64(-n))
	}
	return CountDigits(uint64(n))
}

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899"

// PutDigits fills room with the last decimal digits of n, which zeros precede.
func PutDigits(room []byte, n uint64) {
	i := len(room)
	for ; i >= 2; i, n = i-2, n/100 {
		pair := digitPairs[2*(n%100):][:2]
		room[i-2], room[i-1] = pair[0], pair[1]
	}
	if i == 1 {
		room[0] = '0' + byte(n%10)
	}
}

// PutInt fills room, whose length is IntWidth(n), with n in decimal.
func PutInt(room []byte, n int) {
	if n < 0 {
		room[0], room, n = '-', room[1:], -n
	}
	PutDigits(room, uint64(n))
}

// AppendDigits appends what PutDigits would put in so many bytes.
func AppendDigits(b []byte, n uint64, count int) []byte {
	b = slices.Grow(b, count)[:len(b)+count]
	PutDigits(b[len(b)-count:], n)
	return b
}

// AppendInt appends n in decimal. Unlike package strconv, it writes the digits in place.
func AppendInt(b []byte, n int) []byte {
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	return AppendDigits(b, uint64(n), CountDigits(uint64(n)))
}
