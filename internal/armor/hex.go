package armor

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
)

// EncodeHex writes data in hexadecimal with sep between groups of the given
// size, counted from the right, or from the left if it is negative. Zero means one group.
func EncodeHex(data []byte, sep byte, group int) []byte {
	size := max(group, -group)
	if size == 0 || size >= len(data) {
		return AppendHex(make([]byte, 0, 2*len(data)), data)
	}
	first := size
	if group > 0 {
		first = (len(data)-1)%size + 1
	}
	out := AppendHex(make([]byte, 0, 2*len(data)+len(data)/size), data[:first])
	for i := first; i < len(data); i += size {
		out = AppendHex(append(out, sep), data[i:min(i+size, len(data))])
	}
	return out
}

// AppendHex appends data in hexadecimal. It converts four bytes at a time, which encoding/hex does not.
func AppendHex(out, data []byte) []byte {
	const ones = 0x0101010101010101
	for ; len(data) >= 4; data = data[4:] {
		x := uint64(binary.BigEndian.Uint32(data))
		x = (x | x<<16) & 0x0000ffff0000ffff
		x = (x | x<<8) & 0x00ff00ff00ff00ff
		x = (x | x<<4) & (0x0f * ones) // a digit's value in each byte
		letters := (x + 6*ones) >> 4 & ones
		out = binary.BigEndian.AppendUint64(out, x+'0'*ones+letters*('a'-'0'-10))
	}
	return hex.AppendEncode(out, data)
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

// DecodeHex fills out from pairs of hexadecimal digits, up to any fault, and returns how far it came.
// It converts eight digits at a time, which encoding/hex does not.
func DecodeHex(out []byte, s string) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+4 <= len(out); n += 4 {
		x := binary.BigEndian.Uint64([]byte(s[2*n : 2*n+8]))
		digits := (x + (0x80-'0')*ones) &^ (x + (0x7f-'9')*ones)
		letters := ((x | 0x20*ones) + (0x80-'a')*ones) &^ ((x | 0x20*ones) + (0x7f-'f')*ones)
		if (digits|letters)&^x&highs != highs {
			break
		}
		x = x&(0x0f*ones) + letters>>7&ones*9 // a digit's value in each byte
		x = (x | x>>4) & 0x00ff00ff00ff00ff
		x = (x | x>>8) & 0x0000ffff0000ffff
		binary.BigEndian.PutUint32(out[n:], uint32(x|x>>16))
	}
	for ; n < len(out) && hexDigit(s[2*n])|hexDigit(s[2*n+1]) >= 0; n++ {
		out[n] = byte(hexDigit(s[2*n])<<4 | hexDigit(s[2*n+1]))
	}
	return n
}

// DecodeSpacedHex decodes pairs of hexadecimal digits with optional white space between them.
func DecodeSpacedHex(s string) ([]byte, error) {
	out := make([]byte, len(s)/2)
	out = out[:DecodeHex(out, s)]
	for i := 2 * len(out); i < len(s); i++ {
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
