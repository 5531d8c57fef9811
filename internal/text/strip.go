package text

import "strings"

// Sides selects the ends of a string.
type Sides uint8

// The ends of a string.
const (
	Left Sides = 1 << iota
	Right
	Both = Left | Right
)

// Match reports whether s has affix at the side, which is Left or Right.
func (side Sides) Match(s, affix string) bool {
	if len(affix) > len(s) {
		return false
	} else if side == Right {
		s = s[len(s)-len(affix):]
	}
	return affix == "" || s[0] == affix[0] && s[:len(affix)] == affix
}

// StripSpace removes white space from the given sides of s.
func (k Kind) StripSpace(s string, sides Sides) string {
	for sides&Left != 0 && s != "" && s[0] == ' ' {
		s = s[1:]
	}
	for sides&Right != 0 && s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\n') {
		s = s[:len(s)-1]
	}
	if sides&Left != 0 && s != "" && maySpace(s[0]) {
		s = s[k.spaceRun(s, true):]
	}
	if sides&Right != 0 && s != "" && maySpace(s[len(s)-1]) {
		s = s[:k.lastSpaceRun(s, true)]
	}
	return s
}

// maySpace reports whether c can be a byte of a white space character.
func maySpace(c byte) bool { return int8(c) <= ' ' }

// hasByte suits a set of characters, which is seldom long enough for a wider search to pay.
func hasByte(set string, c byte) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// Strip removes the characters in chars from the given sides of s.
func (k Kind) Strip(s, chars string, sides Sides) string {
	for sides&Left != 0 && s != "" && hasByte(chars, s[0]) {
		_, size := k.First(s)
		if size > 1 && !strings.Contains(chars, s[:size]) {
			break
		}
		s = s[size:]
	}
	for sides&Right != 0 && s != "" && hasByte(chars, s[len(s)-1]) {
		_, size := k.Last(s)
		if size > 1 && !strings.Contains(chars, s[len(s)-size:]) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}
