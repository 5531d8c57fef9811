package numfmt

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/text"
)

// signText is the sign that the spec shows before a number.
func (s *Spec) signText(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Sign == '+':
		return "+"
	case s.Sign == ' ':
		return " "
	}
	return ""
}

// layOut groups and pads a number: head is its sign and base prefix, digits
// its whole part and tail whatever follows.
func (s *Spec) layOut(dst []byte, head, digits, tail string, groupSize int) ([]byte, error) {
	if s.Width > maxLength {
		return nil, errTooLong
	}
	if s.Grouping|s.FracGrouping == 0 && tail == "" {
		return s.pad(dst, head, digits, len(head)+len(digits))
	}
	tail = groupFraction(tail, s.FracGrouping)
	body := make([]byte, 0, shortNumber)
	if s.Grouping != 0 && digits != "" {
		minWidth := 0
		if s.Fill == "0" && s.Align == '=' {
			minWidth = s.Width - len(head) - len(tail)
		}
		body = appendGrouped(body, digits, s.Grouping, groupSize, minWidth)
	} else {
		body = append(body, digits...)
	}
	body = append(body, tail...)
	return s.pad(dst, head, text.View(body), len(head)+len(body))
}

// shortNumber is the size of the buffers, on the stack, for a number's text.
const shortNumber = 40

// pad aligns head+body, which together are length characters long, in the
// spec's width. The '=' alignment puts the padding between them.
func (s *Spec) pad(dst []byte, head, body string, length int) ([]byte, error) {
	if s.Width <= length {
		return append(append(dst, head...), body...), nil
	}
	padding := s.Width - length
	if padding > maxLength/len(s.Fill) {
		return nil, errTooLong
	}
	var before, between int
	switch s.Align {
	case '>':
		before = padding
	case '^':
		before = padding / 2
	case '=':
		between = padding
	}
	dst = slices.Grow(dst, len(head)+len(body)+padding*len(s.Fill))
	dst = text.AppendPadded(dst, head, s.Fill, before, between)
	return text.AppendPadded(dst, body, s.Fill, 0, padding-before-between), nil
}

// appendGrouped separates digits into groups from the right, adding leading zeros
// until the result is minWidth long and starts with a digit.
func appendGrouped(dst []byte, digits string, separator byte, size, minWidth int) []byte {
	width := max(len(digits)+(len(digits)-1)/size, minWidth)
	if width%(size+1) == 0 {
		width++
	}
	start := len(dst)
	dst = append(dst, make([]byte, width)...)
	next, inGroup := len(digits)-1, 0
	for i := len(dst) - 1; i >= start; i-- {
		dst[i] = '0'
		if inGroup++; inGroup > size {
			dst[i], inGroup = separator, 0
		} else if next >= 0 {
			dst[i] = digits[next]
			next--
		}
	}
	return dst
}

// groupFraction separates the digits after the point that tail may start with.
func groupFraction(tail string, separator byte) string {
	if separator == 0 || tail == "" || tail[0] != '.' {
		return tail
	}
	n := countDigits(tail[1:], 10)
	out := append(make([]byte, 0, len(tail)+n/3), '.')
	for i := range n {
		if i > 0 && i%3 == 0 {
			out = append(out, separator)
		}
		out = append(out, tail[1+i])
	}
	return string(out) + tail[1+n:]
}
