package armor

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// EncodeHex writes data in hexadecimal with sep between groups of the given
// size, counted from the right, or from the left if it is negative. Zero means one group.
func EncodeHex(data []byte, sep byte, group int) []byte {
	size := max(group, -group)
	if size == 0 || size >= len(data) {
		return hex.AppendEncode(make([]byte, 0, 2*len(data)), data)
	}
	first := size
	if group > 0 {
		first = (len(data)-1)%size + 1
	}
	out := hex.AppendEncode(make([]byte, 0, 2*len(data)+len(data)/size), data[:first])
	for i := first; i < len(data); i += size {
		out = hex.AppendEncode(append(out, sep), data[i:min(i+size, len(data))])
	}
	return out
}

// hexDigit returns the value of c, or -1.
func hexDigit(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int((c|0x20)-'a') + 10
	}
	return -1
}

// DecodeSpacedHex decodes pairs of hexadecimal digits with optional white space between them.
func DecodeSpacedHex(s string) ([]byte, error) {
	out := make([]byte, 0, len(s)/2)
	for i := 0; i < len(s); i++ {
		high := hexDigit(s[i])
		switch {
		case high < 0 && strings.IndexByte(" \t\n\v\f\r", s[i]) >= 0:
			continue
		case high < 0:
			return nil, NotHex(i)
		case i+1 == len(s):
			return nil, Error("fromhex() arg must contain an even number of hexadecimal digits")
		}
		i++
		low := hexDigit(s[i])
		if low < 0 {
			return nil, NotHex(i)
		}
		out = append(out, byte(high<<4|low))
	}
	return out, nil
}

// NotHex is the error of fromhex for a bad character at the given position.
func NotHex(position int) error {
	return Error("non-hexadecimal number found in fromhex() arg at position " + strconv.Itoa(position))
}
