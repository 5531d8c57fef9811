// Package armor holds Python's dialects of the encodings that carry bytes as
// ASCII: base 64, hexadecimal, uuencoding and quoted-printable.
//
// The text of each error is that of the exception.
package armor

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// An Error is malformed input.
type Error string

func (e Error) Error() string { return string(e) }

func isBase64(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '+' || c == '/' }

// DecodeBase64 decodes s. Unless strict is set, it skips what is not data or is misplaced padding.
func DecodeBase64(s string, strict bool) ([]byte, error) {
	// Go's decoder skips line breaks.
	if !strict || !strings.ContainsAny(s, "\r\n") {
		if out, err := base64.StdEncoding.DecodeString(s); err == nil {
			return out, nil
		}
	}
	digits, pads, err := base64Digits(s, strict)
	switch partial := len(digits) % 4; {
	case err != nil:
		return nil, err
	case partial == 1:
		return nil, Error(fmt.Sprintf("Invalid base64-encoded string: "+
			"number of data characters (%d) cannot be 1 more than a multiple of 4", len(digits)))
	case partial != 0 && partial+pads < 4:
		return nil, Error("Incorrect padding")
	}
	return base64.RawStdEncoding.AppendDecode(nil, digits)
}

// base64Digits returns the data characters of s, and the number of pads after the last.
func base64Digits(s string, strict bool) (digits []byte, pads int, err error) {
	digits = make([]byte, 0, len(s))
	for i := range len(s) {
		c, partial := s[i], len(digits)%4
		var flaw Error
		switch {
		case c == '=':
			if pads++; partial == 1 && strict {
				return digits, pads, nil
			} else if i == 0 {
				flaw = "Leading padding not allowed"
			} else if partial == 0 || partial+pads > 4 {
				flaw = "Excess padding not allowed"
			}
		case !isBase64(c):
			flaw = "Only base64 data is allowed"
		default:
			if partial+pads == 4 {
				flaw = "Excess data after padding"
			} else if pads > 0 {
				flaw = "Discontinuous padding not allowed"
			}
			digits, pads = append(digits, c), 0
		}
		if strict && flaw != "" {
			return nil, 0, flaw
		}
	}
	return digits, pads, nil
}
